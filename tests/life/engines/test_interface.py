"""Copies, refusals and memory limits."""

import random
import tracemalloc

import pytest

from lifeled.errors import LifeledError
from lifeled.life.engines import ENGINE_NAMES, ENGINES_FOR_EDGES, create_engine
from lifeled.life.engines.base import Engine, Outgrown
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.rule import LIFE, parse_rule
from tests.life.engines.plane import ACORN, GLIDER, R_PENTOMINO, drawn, gliders_flying_apart, moved, soup

TORUS = Surface("wrap", 17, 11)
ON_PLANE = ENGINES_FOR_EDGES["infinite"]
EVERY_USE = [(name, TORUS) for name in ENGINES_FOR_EDGES["wrap"]] + [(name, OPEN_PLANE) for name in ON_PLANE]


def test_the_defaults():
    assert create_engine(None, (), LIFE, TORUS).name == "bitboard"
    assert create_engine(None, (), LIFE, OPEN_PLANE).name == "quicklife"


@pytest.mark.parametrize(("name", "surface"), EVERY_USE)
@pytest.mark.parametrize("copied_at", [0, 1, 6])
def test_a_copy_goes_on_by_itself(name, surface, copied_at):
    cells = soup(random.Random(3), 17, 11)
    engine, unbroken = (create_engine(name, iter(cells), LIFE, surface) for _ in range(2))
    engine.step(copied_at)
    twin, then = engine.copy(), engine.cells()
    engine.step(9)
    assert (twin.generation, twin.cells()) == (copied_at, then)
    twin.step(9)
    unbroken.step(copied_at + 9)
    assert twin.cells() == engine.cells() == unbroken.cells() != then


@pytest.mark.parametrize(("name", "surface"), EVERY_USE)
@pytest.mark.parametrize("cells", [set(), {(5, 5)}])
def test_an_empty_world_stays_empty(name, surface, cells):
    engine = create_engine(name, cells, LIFE, surface)
    engine.step(2)
    assert (engine.cells(), engine.population, engine.bounds()) == (set(), 0, None)
    assert engine.window(0, 0, 3, 2, 4).tolist() == [[0, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("name", ENGINE_NAMES[1:])
def test_an_edge_that_an_engine_lacks_is_refused_by_name(name):
    surfaces = [TORUS, Surface("dead", 8, 8)] if name in ON_PLANE else [OPEN_PLANE]
    for surface in surfaces:
        with pytest.raises(LifeledError, match=f"{name} engine does not support {surface.edges} .* bitboard"):
            create_engine(name, GLIDER, LIFE, surface)


@pytest.mark.parametrize(("name", "surface"), [("abrash", TORUS)] + [(name, OPEN_PLANE) for name in ON_PLANE])
def test_birth_from_nothing_is_refused(name, surface):
    with pytest.raises(LifeledError, match=f"({name} engine|open plane) cannot run B03/S23"):
        create_engine(name, GLIDER, parse_rule("B03/S23"), surface)


@pytest.mark.parametrize("name", ENGINES_FOR_EDGES["wrap"])
def test_a_cell_off_the_board_is_refused(name):
    with pytest.raises(LifeledError, match=r"\(-1, 0\) is off a 17x11 board"):
        create_engine(name, {(-1, 0)}, LIFE, TORUS)


@pytest.mark.parametrize(
    ("name", "limit"),
    [("bitboard", 300_000), ("sparse", 300_000), ("quicklife", 40_000), ("hashlife", 150_000)],
)
def test_growth_stops_at_the_memory_limit_on_a_whole_generation(name, limit):
    seeds, cells = parse_rule("Seeds"), soup(random.Random(4), 12, 12)
    engine = create_engine(name, cells, seeds, OPEN_PLANE)
    engine.memory_limit = limit
    with pytest.raises(Outgrown, match=f"outgrew the {name} engine's {limit / 1e6:g} MB") as error:
        engine.step(3000)
    assert f"generation {engine.generation:,} " in str(error.value)
    unlimited = create_engine("quicklife", cells, seeds, OPEN_PLANE)
    unlimited.step(engine.generation)
    assert engine.cells() == unlimited.cells()


@pytest.mark.parametrize(
    ("name", "side", "generations"),
    [
        ("bitboard", 400, 4),
        ("sparse", 100, 4),
        ("quicklife", 400, 4),
        ("quicklife", 900, 60),
        ("hashlife", 400, 128),
    ],
)
def test_an_engine_knows_roughly_how_much_memory_it_takes(monkeypatch, name, side, generations):
    estimates = []
    monkeypatch.setattr(Engine, "_require_room", lambda _, needed: estimates.append(needed))
    cells = soup(random.Random(5), side, side, 0.2)
    engine = create_engine(name, cells, LIFE, OPEN_PLANE)
    engine.copy().step(generations)  # makes what all engines share
    tracemalloc.start()
    try:
        engine.step(generations)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    estimate = engine.memory if name == "hashlife" else estimates[-1]
    assert estimate / 5 < peak < 1.25 * estimate


def test_the_bitboard_refuses_distant_cells_before_it_allocates_the_space_between():
    with pytest.raises(Outgrown):
        create_engine("bitboard", {(0, 0), (10**9, 10**9)}, LIFE, OPEN_PLANE)


def test_the_bitboard_follows_a_glider_without_growing():
    engine = create_engine("bitboard", GLIDER, LIFE, OPEN_PLANE)
    engine.memory_limit = 6500  # just enough for its first box
    engine.step(4000)
    assert engine.cells() == moved(GLIDER, 1000, 1000)


def test_quicklife_sleeps_on_still_lifes_and_blinkers():
    debris = drawn("OO...OOO", "OO......")
    cells = {cell for x in range(-99, 99, 13) for y in range(-99, 99, 7) for cell in moved(debris, x, y)}
    engine = create_engine("quicklife", cells, LIFE, OPEN_PLANE)
    engine.step(3)
    assert len(engine._tiles.awake) == 0
    assert engine.cells() != cells
    engine.step(7)
    assert engine.cells() == cells


def test_quicklife_computes_no_more_as_gliders_fly_apart():
    engine = create_engine("quicklife", gliders_flying_apart(), LIFE, OPEN_PLANE)
    for _ in range(4000):
        engine.step()
        assert 0 < len(engine._tiles.awake) <= 4 * 4
    assert engine.bounds().width > 2000


@pytest.mark.parametrize("name", ["quicklife", "hashlife"])
@pytest.mark.parametrize(
    ("cells", "generations", "population"), [(R_PENTOMINO, 1103, 116), (ACORN, 5206, 633)]
)
def test_the_methuselahs(name, cells, generations, population):
    engine = create_engine(name, cells, LIFE, OPEN_PLANE)
    engine.step(generations)
    assert engine.population == population


def test_hashlife_stays_exact_and_bounded_when_its_cache_overflows():
    engine, roomy = (create_engine("hashlife", ACORN, LIFE, OPEN_PLANE) for _ in range(2))
    engine.memory_limit = 1_000_000
    earlier, sizes = engine.copy(), []
    engine.step(5206, lambda generation: sizes.append(engine.memory))
    roomy.step(5206)
    assert engine.cells() == roomy.cells()
    assert max(sizes) < 2 * engine.memory_limit < roomy.memory
    earlier.step(5206)
    assert earlier.cells() == roomy.cells()


@pytest.mark.parametrize("name", ["quicklife", "hashlife"])
def test_a_jump_that_is_broken_off_can_go_on(name):
    engine, reports = create_engine(name, ACORN, LIFE, OPEN_PLANE), iter(range(300))
    with pytest.raises(StopIteration):
        engine.step(5206, lambda _: next(reports))
    engine.step(5206 - engine.generation)
    assert engine.population == 633
