import random

import pytest

from lifeled.library.folders import classics
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine
from lifeled.life.fate.endings import Ending
from lifeled.life.fate.search import find_fate
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.rule import LIFE
from tests.life.engines.plane import GLIDER, golly_plane, moved, soup
from tests.life.fate.asking import cells_of, counts, fate_of

HEADINGS = [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)]


def only_coasts(cells, rule):
    """Whether Golly finds, much later, that every cell has stood still or flown straight, and no other."""
    laps = 300  # 1,200 generations, which the usual periods divide
    later = golly_plane(cells, rule, 4 * laps) if cells else set()
    return len(later) == len(cells) and all(
        any((x + dx * laps, y + dy * laps) in later for dx, dy in HEADINGS) for x, y in cells
    )


def test_the_r_pentomino_settles_at_1103():
    fate = fate_of(cells_of("r-pentomino"))
    assert (fate.kind, fate.ending) == ("scatters", Ending(1103, 4, 116))
    assert counts(fate) == {
        "block": 8,
        "glider": 6,
        "beehive": 4,
        "blinker": 4,
        "boat": 1,
        "loaf": 1,
        "ship": 1,
    }
    assert fate.as_json()["peak"] == {"population": 319, "generation": 821}


def test_the_acorn_settles_at_5206():
    fate = fate_of(cells_of("acorn"))
    assert fate.ending == Ending(5206, 4, 633)
    assert counts(fate)["glider"] == 13


@pytest.mark.parametrize(
    ("seed", "rule"), [(seed, "B36/S23" if seed % 4 == 3 else "B3/S23") for seed in range(24)]
)
def test_golly_agrees_that_a_fill_ends_then_and_not_a_generation_sooner(seed, rule):
    cells = moved(soup(random.Random(seed), 12, 12), -40, -7)
    fate = fate_of(cells, rule=rule)
    before = golly_plane(cells, rule, fate.ending.settles_at - 1)
    settled = golly_plane(before, rule, 1)
    assert len(settled) == fate.ending.population
    assert only_coasts(settled, rule)
    assert not only_coasts(before, rule)


@pytest.mark.parametrize(
    ("cells", "earliest"),
    [
        pytest.param(GLIDER | cells_of("block", 300, 300), 1150, id="a glider aimed at a far block"),
        pytest.param(GLIDER | cells_of("blinker", 304, 300), 1150, id="a glider that grazes a blinker"),
        pytest.param(GLIDER | cells_of("glider", 401, 0, flip_x=True), 750, id="two gliders' paths cross"),
        pytest.param(cells_of("lwss", 300, 2) | cells_of("loafer"), 750, id="a fast ship catches a slow one"),
    ],
)
def test_a_long_calm_before_a_collision_is_no_ending(cells, earliest):
    assert fate_of(cells, limit=earliest).ending is None
    ending = fate_of(cells).ending
    assert ending.settles_at > earliest
    assert only_coasts(golly_plane(cells, "B3/S23", ending.settles_at), "B3/S23")


@pytest.mark.parametrize("lane", range(-9, 10))
def test_a_glider_on_every_lane_past_a_block_hits_or_misses_as_in_golly(lane):
    cells = GLIDER | cells_of("block", 60 + lane, 60)
    assert (fate_of(cells).ending.settles_at == 0) == only_coasts(cells, "B3/S23")


def test_paths_that_cross_at_different_times_are_an_ending():
    fate = fate_of(GLIDER | cells_of("glider", 401, 100, flip_x=True))
    assert (fate.ending.settles_at, counts(fate)) == (0, {"glider": 2})
    assert "spaceships that fly apart" in fate.summary()


def test_distance_costs_nothing_and_blurs_nothing():
    far = 10**17
    fate = fate_of(cells_of("row-7", -far, far) | cells_of("row-4", far, far) | cells_of("lwss", 0, -far))
    assert fate.ending.settles_at == 14
    assert counts(fate) == {"beehive": 5, "lightweight spaceship": 1}


@pytest.mark.parametrize(
    "entry",
    [each for each in classics() if each.kind in ("still life", "oscillator", "spaceship")],
    ids=lambda e: e.name,
)
def test_a_periodic_classic_is_one_named_object_of_its_stated_kind_and_period(entry):
    fate = fate_of(entry.pattern.cells)
    assert (fate.kind, fate.ending.settles_at, fate.ending.period) == (entry.kind, 0, entry.period or 1)
    [(species, count)] = fate.census
    assert count == 1
    assert cells_of(species.name.replace(" ", "-")) == entry.pattern.cells


def test_oscillators_of_different_periods_repeat_together():
    assert fate_of(cells_of("pulsar") | cells_of("figure-eight", 50, 0)).ending.period == 24


def test_a_gun_whose_gliders_are_eaten_is_an_oscillator():
    gun = cells_of("gosper-glider-gun")
    eaters = (cells_of("2o$obo$2bo$2b2o!", 50 + lane, 36) for lane in range(-2, 3))
    periods = [fate.ending.period for eater in eaters if (fate := fate_of(gun | eater, limit=400)).ending]
    assert periods == [30]


def test_a_gun_has_no_ending_and_says_why():
    fate = fate_of(cells_of("gosper-glider-gun"))
    assert (fate.kind, fate.ending, fate.stopped_by) == ("unknown", None, "growth")
    assert "gains 5 cells every 30 generations" in fate.summary()


@pytest.mark.parametrize(("name", "rule"), [("spacefiller", "B3/S23"), ("2o!", "B1/S012345678")])
def test_an_explosion_is_given_up_early(name, rule):
    fate = fate_of(cells_of(name), rule=rule)
    assert (fate.ending, fate.stopped_by) == (None, "population")
    assert 10_000 < fate.populations[-1] < 12_000


def test_a_limit_is_used_in_full():
    fate = fate_of(cells_of("spacefiller"), limit=300)
    assert fate.as_json()["gave_up"] == {"generation": 300, "reason": "limit"}


def test_the_memory_limit_is_an_answer_too(monkeypatch):
    monkeypatch.setattr(Engine, "memory_limit", 50_000)
    fate = fate_of(cells_of("spacefiller"), limit=5000)
    assert fate.stopped_by == "memory"
    assert "memory limit" in fate.summary()


@pytest.mark.parametrize("engine", ["bitboard", "sparse", "hashlife"])
def test_every_engine_gives_the_same_answer(engine):
    cells = cells_of("b-heptomino")
    assert fate_of(cells, engine=engine).as_json() == fate_of(cells).as_json()


def test_the_populations_are_those_of_each_generation():
    cells = cells_of("diehard")
    world, fate = create_engine("sparse", cells, LIFE, OPEN_PLANE), fate_of(cells)
    assert len(fate.populations) == 132
    for population in fate.populations:
        assert population == world.population
        world.step()


def test_the_work_comes_in_small_slices():
    slices = list(find_fate(cells_of("r-pentomino"), LIFE, OPEN_PLANE))
    assert max(slices) == 1
    assert sum(slices) > 1103
