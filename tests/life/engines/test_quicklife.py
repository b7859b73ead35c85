"""quicklife's two forms, its leaps and its changes between them, beside the bitboard and Golly."""

import random
from itertools import pairwise

import pytest

from lifeled.life.engines import create_engine, many_tiles, quicklife
from lifeled.life.engines.many_tiles import ManyTiles
from lifeled.life.engines.quicklife import FewTiles, Quicklife
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.rule import LIFE, parse_rule
from tests.life.engines.plane import GLIDER, blocks_of, box_of, golly_plane, moved, soup
from tests.life.fate.asking import cells_of
from tests.support.judges import cropped, golly_evolve
from tests.support.rules import TWO_STATE_FAMILIES, random_rule, whole_board_rle


@pytest.fixture
def in_arrays(monkeypatch):
    """Make even one tile count as many."""
    monkeypatch.setattr(quicklife, "_MANY", 0)
    return lambda cells, rule=LIFE: Quicklife(cells, rule, OPEN_PLANE)


def field(cells, count, pitch):
    return {cell for x in range(count) for y in range(count) for cell in moved(cells, pitch * x, pitch * y)}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", TWO_STATE_FAMILIES)
def test_arrays_agree_with_golly_under_any_table(in_arrays, family, seed):
    chance = random.Random(f"{family}{seed}")
    rule, cells, generations = random_rule(chance, family), soup(chance, 40, 35), chance.randint(61, 75)
    engine = in_arrays(moved(cells, chance.randint(-40, 0), chance.randint(-40, 0)), parse_rule(rule))
    engine.step(3)
    engine.step(generations)
    _, expected = golly_evolve(whole_board_rle(40, 35, rule, "infinite", cells, {}), 3 + generations)
    assert cropped(engine.cells()) == expected, rule


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_steps_jumps_and_copies_agrees_with_the_bitboard(in_arrays, seed):
    chance = random.Random(seed)
    rule = parse_rule(chance.choice(["B3/S23", "B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12", "B2/S34H"]))
    start = chance.choice([0, 2**31, -(2**35), 2**70])
    cells = moved(soup(chance, 50, 40, 0.3), start - chance.randrange(50), -start - chance.randrange(40))
    engine, judge = in_arrays(cells, rule), create_engine("bitboard", cells, rule, OPEN_PLANE)
    for _ in range(8):
        generations = chance.choice([1, 2, 5, 60, 61, 65, 90])
        left_behind, engine = engine, engine.copy()
        left_behind.step(1)
        engine.step(generations)
        judge.step(generations)
        cells = judge.cells()
        assert (engine.cells(), engine.population, engine.bounds()) == (cells, len(cells), box_of(cells))
        zoom = 2 ** chance.randrange(8)
        window = ((start // zoom - 3) * zoom, (-start // zoom - 2) * zoom, 7, 5, zoom)
        assert engine.window(*window).tolist() == blocks_of(cells, *window)


@pytest.mark.parametrize("how", ["singly", "in a jump"])
@pytest.mark.parametrize(("sx", "sy"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_gliders_wake_sleeping_blocks_on_every_side_of_a_corner(in_arrays, how, sx, sy):
    cells = set()
    for lane in range(-4, 5):
        crash = moved(GLIDER, lane - 21, -20) | moved(cells_of("block"), lane + 1, lane // 2)
        cells |= {(sx * x + 96 * lane, sy * y) for x, y in crash}
    engine, judge = in_arrays(cells), create_engine("bitboard", cells, LIFE, OPEN_PLANE)
    for generations in [1] * 150 if how == "singly" else [150]:
        engine.step(generations)
    judge.step(150)
    assert engine.cells() == judge.cells()


@pytest.mark.parametrize("generations", [1, 2, 3, 60, 66, 90])
def test_what_dies_at_once_does_not_come_back_from_an_older_round(in_arrays, generations):
    engine = in_arrays({(0, 0), (100, 0), (101, 0)} | cells_of("blinker", 200, 0))
    engine.step(generations)
    assert (engine.population, type(engine._tiles)) == (3, ManyTiles)


def test_fast_growth_outruns_no_border(in_arrays):
    """Under B1 a pattern spreads at the speed of light, which uses up every cell of a leap's border."""
    rule = parse_rule("B1/S")
    engine, judge = in_arrays({(31, 0)}, rule), create_engine("bitboard", {(31, 0)}, rule, OPEN_PLANE)
    for each in (engine, judge):
        each.step(101)
    assert engine.cells() == judge.cells()


def test_pulsars_sleep_through_a_jump_but_not_through_single_steps():
    cells = field(cells_of("pulsar"), 12, 20)
    engine = create_engine("quicklife", cells, LIFE, OPEN_PLANE)
    awake = []
    engine.step(6000, lambda _: awake.append(engine.awake_in_jump))
    assert awake[0] > 50
    assert awake.count(0) > 0.9 * len(awake)
    engine.step(3)
    assert len(engine._tiles.awake) > 50
    assert engine.cells() == cells


def test_a_fill_goes_to_arrays_and_back_to_ints_as_it_burns_out():
    cells = moved(soup(random.Random(1), 600, 32), -64, -96)
    engine, forms = create_engine("quicklife", cells, LIFE, OPEN_PLANE), []
    for generations in (50, 600, 7):
        engine.step(generations, lambda _: forms.append(type(engine._tiles)))
    assert (forms[0], forms[49]) == (FewTiles, ManyTiles)
    assert engine.cells() == golly_plane(cells, "B3/S23", 657)

    cells = field(cells_of("block"), 8, 32) | cells_of("glider", 300, 300)
    engine = Quicklife(cells, LIFE, OPEN_PLANE)
    engine.step()
    assert type(engine._tiles) is ManyTiles
    for _ in range(99):
        engine.step()
    assert type(engine._tiles) is FewTiles
    assert engine.cells() == field(cells_of("block"), 8, 32) | cells_of("glider", 325, 325)


def test_the_form_can_change_after_any_round(monkeypatch):
    monkeypatch.setattr(quicklife, "_BETWEEN_CHOICES", 1)
    cells = moved(soup(random.Random(2), 50, 50), -20, -30)
    engine, chance, forms = Quicklife(cells, LIFE, OPEN_PLANE), random.Random(1), []
    for _ in range(104):
        monkeypatch.setattr(quicklife, "_MANY", chance.choice([0, 1000]))
        engine.step()
        forms.append(type(engine._tiles))
    assert engine.cells() == golly_plane(cells, "B3/S23", 104)
    assert sum(before != after for before, after in pairwise(forms)) > 30


def test_thousands_of_tiles_are_stepped_in_slices():
    cells = field(GLIDER, 50, 31)
    engine = Quicklife(cells, LIFE, OPEN_PLANE)
    assert min(len(list(engine.step_in_slices())) for _ in range(4)) > 10
    assert engine.cells() == moved(cells, 1, 1)
    engine.step(64)
    assert engine.cells() == moved(cells, 17, 17)


def test_a_jump_of_many_lone_gliders_takes_no_room_for_the_space_around_them(monkeypatch):
    monkeypatch.setattr(many_tiles, "_MOST_WITH_SPARES", 100)
    cells = field(GLIDER, 20, 301)
    engine = Quicklife(cells, LIFE, OPEN_PLANE)
    engine.memory_limit = 20 * 20 * 12_000
    engine.step(400)
    assert engine.cells() == moved(cells, 100, 100)
