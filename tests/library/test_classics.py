"""Run each classic on a plane that shares no code with lifeled, and check what the library says of it."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest

from lifeled.library.folders import Library, classics
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.jump import jump
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import pattern_of

ROW = 1 << 20  # a cell is the number y * ROW + x
AROUND = np.array([y * ROW + x for y in (-1, 0, 1) for x in (-1, 0, 1)], np.int64)


def generations(entry):
    cells = np.array(sorted((y + ROW // 2) * ROW + x + ROW // 2 for x, y in entry.pattern.cells), np.int64)
    while True:
        yield cells
        near, counts = np.unique(cells[:, None] + AROUND, return_counts=True)
        cells = np.sort(np.concatenate([near[counts == 3], np.intersect1d(near[counts == 4], cells, True)]))


def history(entry, length):
    return [set(cells.tolist()) for cells in itertools.islice(generations(entry), length + 1)]


def moved(cells, shift):
    return {cell + shift for cell in cells}


def shifts(entry, generations):
    """Return the moves in every direction that the entry's speed allows."""
    if not entry.speed:
        return [0]
    cells, period, direction = re.fullmatch(r"(\d*)c/(\d+) (\w+)", entry.speed).groups()
    distance = Fraction(int(cells or 1), int(period)) * generations
    steps = {"orthogonal": (1, ROW), "diagonal": (ROW + 1, ROW - 1)}[direction]
    return [int(distance) * step * sign for step in steps for sign in (1, -1) if distance.denominator == 1]


def of_kind(*kinds):
    chosen = [entry for entry in classics() if entry.kind in kinds]
    return pytest.mark.parametrize("entry", chosen, ids=lambda entry: entry.name)


def test_every_entry_is_of_a_kind_that_is_checked_below_and_has_names_of_its_own():
    kinds = {"still life", "oscillator", "spaceship", "methuselah", "row", "gun", "puffer", "spacefiller"}
    assert {entry.kind for entry in classics()} == kinds | {"breeder"}
    assert len(classics()) >= 50
    for entry in classics():
        assert all(Library([]).find(name) is entry for name in (entry.name, entry.title, *entry.aliases))


@of_kind("still life", "oscillator", "spaceship")
def test_period_and_speed(entry):
    start, *later = history(entry, entry.period)
    repeats = [cells == moved(start, min(cells) - min(start)) for cells in later]
    assert repeats.index(True) + 1 == entry.period
    assert min(later[-1]) - min(start) in shifts(entry, entry.period)
    assert (entry.kind == "still life", entry.kind == "spaceship") == (entry.period == 1, bool(entry.speed))


@of_kind("row")
def test_when_a_row_settles(entry):
    states = history(entry, entry.lifetime + (entry.period or 1))
    assert states.index(states[-1]) == entry.lifetime
    assert len(set(map(frozenset, states))) == len(states) - 1
    assert bool(states[-1]) == bool(entry.period)


@of_kind("methuselah")
def test_lifetime(entry):
    # In 12 generations the debris comes back, and each glider moves clear of its five cells.
    late = itertools.islice(generations(entry), entry.lifetime - 1, entry.lifetime + 200)
    states = [set(cells.tolist()) for cells in late]
    counts = [(len(now), len(now - later)) for now, later in zip(states, states[12:], strict=False)]
    assert len(set(counts[1:])) == 1
    assert counts[0] != counts[1]


@of_kind("gun")
def test_a_gun_returns_with_gliders_each_period(entry):
    states = history(entry, 3 * entry.period)
    assert [at for at, cells in enumerate(states) if states[0] <= cells] == [
        n * entry.period for n in range(4)
    ]
    assert len(states[-1]) - len(states[2 * entry.period]) in (5, 10)


@of_kind("puffer")
def test_a_puffer_repeats_its_front_and_leaves_a_trail(entry):
    def front(cells):
        tip = min(cells)
        return {cell - tip for cell in cells if cell // ROW < tip // ROW + 100}

    # Turned, if need be, to fly up.
    turned = entry._replace(pattern=pattern_of((y, x) for x, y in entry.pattern.cells))
    flying = min(entry, turned, key=lambda each: min(history(each, 40)[-1]))
    states = [
        set(cells.tolist()) for cells in itertools.islice(generations(flying), 1000, 1001 + entry.period)
    ]
    fronts = list(map(front, states))
    assert fronts.index(fronts[0], 1) == entry.period
    assert min(states[-1]) - min(states[0]) in shifts(entry, entry.period)
    assert len(states[-1]) > len(states[0])


@of_kind("breeder")
def test_a_breeder_grows_with_the_square_of_time(entry):
    engine = jump(entry.pattern.cells, LIFE, OPEN_PLANE, 2**14)
    halfway = engine.population
    engine.step(2**14)
    assert 3.8 < engine.population / halfway < 4


@of_kind("spacefiller")
def test_a_spacefiller_grows_with_the_square_of_time(entry):
    states = history(entry, 100)[40 :: entry.period]
    assert set(np.diff([len(cells) for cells in states], 2)) == {8}
    assert min(states[1]) - min(states[0]) in shifts(entry, entry.period)
