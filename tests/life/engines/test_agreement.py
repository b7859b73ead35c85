"""Every engine gives the same cells as the others, as a naive judge and as Golly."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifeled.life.board import Board
from lifeled.life.engines import ENGINES_FOR_EDGES, create_engine
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.rule import LIFE, parse_rule, rule_of
from tests.life.engines.plane import GLIDER, blocks_of, box_of, golly_plane, moved, soup
from tests.support.judges import golly_step, naive_step

ON_BOARDS, ON_PLANE = ENGINES_FOR_EDGES["wrap"], ENGINES_FOR_EDGES["infinite"]
RULES = ["B3/S23", "B36/S23", "B3678/S34678", "B2/S", "B2/S0", "B1357/S1357", "B3/S012345678", "B368/S245"]

counts = st.frozensets(st.integers(0, 8))
rules = st.just(LIFE) | st.builds(rule_of, counts, counts)
plane_rules = st.just(LIFE) | st.builds(rule_of, st.frozensets(st.integers(1, 8)), counts)
chances = st.integers(0, 2**32).map(random.Random)
# On and beside the borders of tiles and quadrants, near the origin and beyond 32 and 64 bits.
offsets = st.builds(
    int.__add__, st.sampled_from([0, 64, 32, -32, -64, 2**31, -(2**40), 2**70]), st.integers(-12, 3)
)


@settings(max_examples=150)
@given(chances, st.integers(1, 14), st.integers(1, 9), rules, st.sampled_from(["wrap", "dead"]))
def test_engines_on_a_board_agree_with_a_naive_judge(chance, width, height, rule, edges):
    cells = soup(chance, width, height, chance.random())
    names = [name for name in ON_BOARDS if name != "abrash" or 0 not in rule.birth]
    engines = [create_engine(name, cells, rule, Surface(edges, width, height)) for name in names]
    for generation in range(6):
        for engine in engines:
            assert (engine.generation, engine.cells()) == (generation, cells), engine.name
            assert (engine.population, engine.bounds()) == (len(cells), box_of(cells)), engine.name
            assert engine.bits == Board.from_cells(width, height, cells).bits
            engine.step()
        cells = naive_step(cells, width, height, rule, edges)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("rule", RULES)
def test_engines_on_a_board_agree_with_golly(rule, edges):
    chance = random.Random(rule + edges)
    width, height = chance.randint(3, 24), chance.randint(3, 24)
    cells = soup(chance, width, height)
    expected = golly_step(cells, width, height, rule, edges, 31)
    for name in ON_BOARDS:
        engine = create_engine(name, cells, parse_rule(rule), Surface(edges, width, height))
        engine.step(31)
        assert engine.cells() == expected, name


@settings(max_examples=120)
@given(chances, offsets, offsets, plane_rules, st.lists(st.integers(0, 7), min_size=1, max_size=4))
def test_engines_on_the_plane_agree_with_each_other(chance, dx, dy, rule, steps):
    cells = moved(soup(chance, 12, 12, chance.random()), dx, dy)
    engines = [create_engine(name, cells, rule, OPEN_PLANE) for name in ON_PLANE]
    for generations in steps:
        for engine in engines:
            engine.step(generations)
        cells = engines[0].cells()
        zoom = chance.choice([1, 1, 2, 4, 8, 16, 32, 64, 2**20, 2**72])
        left, top = ((start // zoom - chance.randint(0, 3)) * zoom for start in (dx, dy))
        window = (left, top, chance.randint(1, 9), chance.randint(1, 9), zoom)
        for engine in engines:
            assert (engine.generation, engine.cells()) == (engines[0].generation, cells), engine.name
            assert (engine.population, engine.bounds()) == (len(cells), box_of(cells)), engine.name
            assert engine.window(*window).tolist() == blocks_of(cells, *window), engine.name


@pytest.mark.parametrize("seed", range(16))
def test_engines_on_the_plane_agree_with_golly(seed):
    chance = random.Random(seed)
    rule, generations = (RULES[seed], 37) if seed < len(RULES) else ("B3/S23", chance.randint(150, 300))
    cells = moved(soup(chance, 20, 20), chance.randint(-50, 0), chance.randint(-50, 0))
    expected = golly_plane(cells, rule, generations)
    assert expected
    for name in ON_PLANE:
        engine = create_engine(name, cells, parse_rule(rule), OPEN_PLANE)
        engine.step(generations)
        assert engine.cells() == expected, name


@pytest.mark.parametrize("seed", range(6))
def test_debris_that_sleeps_is_woken_as_in_golly(seed):
    chance = random.Random(seed)
    cells = moved(soup(chance, 100, 100), -70, -45)
    expected = golly_plane(cells, "B3/S23", 1001)
    for name in ("quicklife", "hashlife"):
        engine = create_engine(name, cells, LIFE, OPEN_PLANE)
        engine.step(1001)
        assert engine.cells() == expected, name


@pytest.mark.parametrize("name", ON_PLANE)
@pytest.mark.parametrize(("sx", "sy"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_glider_crosses_the_corners_of_tiles(name, sx, sy):
    for lane in range(-3, 4):
        glider = {(sx * (x + lane - 6), sy * (y - 6)) for x, y in GLIDER}
        engine = create_engine(name, glider, LIFE, OPEN_PLANE)
        engine.step(4 * 45)
        assert engine.cells() == moved(glider, 45 * sx, 45 * sy)


@pytest.mark.parametrize("name", ON_PLANE)
@pytest.mark.parametrize("zoom", [1, 2, 16, 32, 64])
def test_a_window_counts_a_pattern_of_many_tiles(name, zoom):
    engine = create_engine(name, moved(soup(random.Random(1), 150, 100), -80, -70), LIFE, OPEN_PLANE)
    window = (-64, -64, 128 // zoom, 64 // zoom, zoom)
    for _ in range(2):
        assert engine.window(*window).tolist() == blocks_of(engine.cells(), *window)
        engine.step()


@pytest.mark.parametrize("name", ON_BOARDS)
def test_a_window_is_empty_beyond_a_board(name):
    cells = soup(random.Random(2), 7, 5)
    engine = create_engine(name, cells, LIFE, Surface("wrap", 7, 5))
    for window in [(-1, -1, 9, 7, 1), (2, -2, 4, 4, 2), (40, 0, 3, 3, 1)]:
        assert engine.window(*window).tolist() == blocks_of(cells, *window)
