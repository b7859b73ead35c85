import random

import pytest

from lifeled.life.geometry import Surface
from tests.life.engines.plane import soup
from tests.life.fate.asking import cells_of, counts, fate_of
from tests.support.judges import naive_step


@pytest.mark.parametrize("seed", range(24))
def test_the_ending_is_the_first_repeat_of_a_naive_run(seed):
    chance = random.Random(seed)
    width, height = chance.randint(1, 8), chance.randint(1, 7)
    edges, rule = (
        chance.choice(["wrap", "dead"]),
        chance.choice(["B3/S23", "B36/S23", "B3/S12345", "B017/S01"]),
    )
    cells = frozenset(soup(chance, width, height))
    fate = fate_of(cells, Surface(edges, width, height), rule)
    seen = {}
    while cells not in seen:
        seen[cells] = len(seen)
        cells = frozenset(naive_step(cells, width, height, rule, edges))
    assert (fate.ending.settles_at, fate.ending.period) == (seen[cells], len(seen) - seen[cells])
    assert list(fate.populations) == [len(each) for each in (*seen, cells)]
    assert fate.ending.population == len(cells)


@pytest.mark.parametrize("engine", ["naive", "scholes", "abrash", "stafford"])
def test_every_engine_gives_the_same_answer(engine):
    cells, board = cells_of("row-7", 3, 6), Surface("dead", 13, 13)
    assert fate_of(cells, board, engine=engine).as_json() == fate_of(cells, board).as_json()


def test_a_ship_on_a_torus_has_its_own_period_and_the_board_another():
    answer = fate_of(cells_of("mwss", 5, 5), Surface("wrap", 16, 16)).as_json()
    assert (answer["fate"], answer["period"]) == ("spaceship", 32)
    assert answer["moves"] == {"dx": -2, "dy": 0, "every": 4}


def test_objects_that_lie_across_the_edges_are_recognized():
    cells = cells_of("loaf", -2, -2) | cells_of("blinker", -1, 7) | cells_of("beacon", 6, -2)
    fate = fate_of({(x % 16, y % 16) for x, y in cells}, Surface("wrap", 16, 16))
    assert counts(fate) == {"loaf": 1, "blinker": 1, "beacon": 1}


def test_a_ship_that_circles_past_debris_makes_the_board_an_oscillator():
    fate = fate_of(cells_of("glider") | cells_of("block", 12, 0), Surface("wrap", 24, 24))
    assert (fate.kind, fate.ending.period, counts(fate)) == ("oscillator", 96, {"glider": 1, "block": 1})


def test_cells_that_need_the_torus_are_no_object():
    rings = {(x, y) for x in range(12) for y in range(0, 12, 2)}
    fate = fate_of(rings, Surface("wrap", 12, 12))
    assert counts(fate) == {"other": 1}
    assert fate.summary() == "Is a still life, with 72 cells."


def test_a_limit_that_is_too_low_is_said_so():
    fate = fate_of(cells_of("glider"), Surface("wrap", 31, 29), limit=500)
    assert fate.summary() == "No ending found within 500 generations. It had 5 cells then."
