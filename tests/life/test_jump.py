import random

import pytest

from lifeled.library.resolve import resolve_pattern
from lifeled.life.board import Board
from lifeled.life.engines import ENGINES_FOR_EDGES
from lifeled.life.engines.base import Outgrown
from lifeled.life.engines.hashlife import Hashlife
from lifeled.life.engines.quicklife import Quicklife
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.jump import jump
from lifeled.life.rule import LIFE, parse_rule
from tests.life.engines.plane import ACORN, GLIDER, blocks_of, golly_plane, moved, soup

GUN = resolve_pattern("gosper-glider-gun", []).cells


def test_the_gun_after_a_billion_generations():
    world = jump(GUN, LIFE, OPEN_PLANE, 10**9)
    assert (world.name, world.generation, world.population) == ("hashlife", 10**9, 166_666_713)
    assert int(world.window(-(2**30), -(2**30), 2, 2, 2**30).sum()) == 166_666_713
    # The gun has a period of 30, so near it all is as it was long before.
    early = golly_plane(GUN, "B3/S23", 300 + 10**9 % 30)
    assert world.window(-4, -4, 64, 32).tolist() == blocks_of(early, -4, -4, 64, 32, 1)


@pytest.mark.parametrize("generations", [4 * 999_999_937, 4 * 10**30])
def test_a_glider_lands_exactly_after_a_jump_of_any_length(generations):
    world = jump({(-x, -y) for x, y in GLIDER}, LIFE, OPEN_PLANE, generations)
    assert world.cells() == {(-x, -y) for x, y in moved(GLIDER, generations // 4, generations // 4)}


def test_a_block_of_more_cells_than_64_bits_count_is_full():
    world = jump(GUN, LIFE, OPEN_PLANE, 10**21)
    assert world.window(0, 0, 1, 1, 2**70).tolist() == [[2**63 - 1]]


def test_a_short_jump_or_a_named_engine_does_without_hashlife():
    assert jump(GLIDER, LIFE, OPEN_PLANE, 10).name == "quicklife"
    assert jump(GLIDER, LIFE, OPEN_PLANE, 2000, "sparse").name == "sparse"


@pytest.mark.parametrize(
    ("cells", "rule", "generations", "engine"),
    [
        (soup(random.Random(1), 150, 150), "B3/S23", 2000, "quicklife"),
        (soup(random.Random(1), 40, 40), "B3/S23", 20_000, "hashlife"),
        (resolve_pattern("spacefiller", []).cells, "B3/S23", 2000, "hashlife"),
        (soup(random.Random(1), 100, 100), "B37/S23", 3000, "quicklife"),
        (ACORN, "Seeds", 600, "quicklife"),
    ],
    ids=["a burning fill", "a fill that has burned out", "regular growth", "lasting chaos", "growing chaos"],
)
def test_the_engine_that_suits_the_work_finishes_it(cells, rule, generations, engine):
    world = jump(cells, parse_rule(rule), OPEN_PLANE, generations)
    named = jump(cells, parse_rule(rule), OPEN_PLANE, generations, engine)
    assert (world.name, world.generation) == (engine, generations)
    assert world.cells() == named.cells()


@pytest.mark.parametrize("cramped", [[Quicklife], [Hashlife], [Quicklife, Hashlife]], ids=str)
def test_a_jump_gives_up_only_when_both_engines_are_out_of_memory(monkeypatch, cramped):
    for engine in cramped:
        monkeypatch.setattr(engine, "memory_limit", 4000)
    if len(cramped) == 2:
        with pytest.raises(Outgrown):
            jump(ACORN, LIFE, OPEN_PLANE, 3000)
    else:
        assert jump(ACORN, LIFE, OPEN_PLANE, 3000).cells() == golly_plane(ACORN, "B3/S23", 3000)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("seed", range(10))
def test_skipping_cycles_gives_what_stepping_gives(seed, edges):
    cells = soup(random.Random(seed), 8, 7)
    for generations in (0, 1, 2, 31, 64, 997, 998):
        world = jump(cells, LIFE, Surface(edges, 8, 7), generations)
        assert world.generation == generations
        assert world.cells() == Board.from_cells(8, 7, cells, LIFE, edges).step(generations).cells


@pytest.mark.parametrize("engine", ENGINES_FOR_EDGES["wrap"])
def test_any_engine_on_a_board_answers_a_huge_jump_from_the_cycle(engine):
    world = jump(GLIDER, LIFE, Surface("wrap", 8, 8), 32 * 10**40 + 12, engine)
    assert (world.name, world.cells()) == (engine, moved(GLIDER, 3, 3))


def test_a_board_that_blinks_under_b0():
    populations = [jump((), parse_rule("B0/S"), Surface("wrap", 4, 4), 10**18 + n).population for n in (0, 1)]
    assert populations == [0, 16]


@pytest.mark.parametrize(
    ("surface", "engine"), [(OPEN_PLANE, None), (OPEN_PLANE, "quicklife"), (Surface("wrap", 99, 99), None)]
)
def test_a_jump_reports_as_it_goes(surface, engine):
    reports = []
    jump(ACORN, LIFE, surface, 3000, engine, reports.append)
    assert len(reports) > 5
    assert reports == sorted(reports)
    assert 0 < reports[-1] <= 3000
