"""The table under rules of each family."""

import numpy as np
import pytest

from lifeled import Board, LifeledError, read_pattern
from lifeled.life.fills.fill import parse_fill_code
from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.read import parse_pattern
from lifeled.settings.palettes import PALETTES, SCHEMES
from tests.support.tables import VirtualTable, cells_of, trace

RULES = ["tlife", "Hex Life", "B2/S013V", "MAPARYX/g", "Brian's Brain", "Bloomerang"]
SHIP = "x = 3, y = 2, rule = 345/2/4\nCBA$CBA!"


def load(table, text):
    table.do("load", pattern=pack_pattern(parse_pattern(text, "test")))


def board_of(table):
    world = table.game.world
    return Board.from_cells(*table.settings.size, world.cells(), world.rule, world.edges, world.dying())


@pytest.mark.parametrize("rule", RULES)
def test_history_marks_and_a_restart_follow_the_rule(rule, tmp_path):
    options = {"rule": rule, "size": "13x10", "state_dir": str(tmp_path), "paused": True}
    table = VirtualTable(**options)
    start = board_of(table)
    for generation in range(1, 6):
        assert cells_of(table.queries.sight()["next"]) == start.step(generation).cells
        table.do("step")
    table.do("back")
    assert board_of(table) == start.step(4) != start
    table.do("draw", add=[[0, 0]], erase=[[x, 1] for x in range(13)])
    assert (0, 0) in table.cells
    assert not any(y == 1 for _, y in [*table.cells, *board_of(table).dying])
    table.do("undo")
    table.save()
    assert board_of(VirtualTable(**options)) == start.step(4)


def test_only_live_cells_are_counted_and_states_has_the_rest():
    table = VirtualTable(size="5x2", paused=True)
    assert table.status["states"] is None
    load(table, SHIP)
    status = table.status
    assert (status["rows"], status["population"]) == (["...O."] * 2, 2)
    assert status["states"] == [[0, 3, 2, 1, 0]] * 2
    line = trace("--rule /2/3 --size 8x8 --seconds 0.5")[-1]
    assert line["rows"] == ["".join(".O."[state] for state in row) for row in line["states"]]
    assert any(2 in row for row in line["states"])


def test_the_ending_and_fate_wait_for_dying_cells():
    table = VirtualTable(size="9x9", paused=True)
    load(table, "x = 1, y = 1, rule = /2/9\nA!")
    assert table.run(0.2).status["ending"] == {"settles_at": 8, "period": 1, "population": 0}
    load(table, SHIP)
    assert table.run(0.2).status["ending"] == {"settles_at": 0, "period": 9, "population": 2}


def test_a_kept_pattern_has_its_states(tmp_path):
    table = VirtualTable(pattern_folder=str(tmp_path), paused=True)
    load(table, SHIP)
    kept, ship = read_pattern(table.do("keep")["path"]), parse_pattern(SHIP, "ship")
    assert (kept.cells, kept.dying, kept.rule) == (ship.cells, ship.dying, ship.rule)


def test_a_rule_with_fewer_states_drops_the_others_until_undo():
    table = VirtualTable(size="5x2", paused=True)
    load(table, SHIP)
    table.do("rule", value="Brian's Brain")
    assert table.status["states"] == [[0, 0, 2, 1, 0]] * 2
    table.do("undo")
    assert table.status["states"] == [[0, 3, 2, 1, 0]] * 2


@pytest.mark.parametrize(
    ("rule", "key", "value", "words"),
    [
        ("Star Wars", "life.edges", "infinite", "open plane cannot run 345/2/4"),
        ("Star Wars", "life.engine", "naive", "naive engine cannot run 345/2/4"),
        ("tlife", "life.engine", "stafford", "stafford engine cannot run B3/S2-i34q"),
    ],
)
def test_what_cannot_run_the_rule_refuses_by_name(rule, key, value, words):
    table = VirtualTable(rule=rule)
    before = board_of(table)
    with pytest.raises(LifeledError, match=words):
        table.do("set", key=key, value=value)
    assert board_of(table) == before


def test_neighbors_are_those_that_the_rule_counts():
    table = VirtualTable(size="3x3", edges="dead", paused=True)
    load(table, "x = 1, y = 1, rule = B2/S34H\no!")
    assert table.queries.sight()["neighbors"] == ["110", "101", "011"]


def test_fills_suit_the_rule_unless_a_density_is_set():
    def threshold(table):
        table.do("fill")
        return parse_fill_code(table.status["soup"]).recipe.threshold

    table = VirtualTable()
    assert threshold(table) == 96
    table.do("rule", value="Seeds")
    assert threshold(table) == 13
    table.do("set", key="fills.density", value=37.5)
    assert threshold(table) == 96
    assert threshold(VirtualTable(rule="Seeds", size="8x4")) == 64


@pytest.mark.parametrize("colors", SCHEMES)
def test_dying_cells_have_colors_of_their_own_and_fade(colors):
    for palette in PALETTES:
        table = VirtualTable(size="9x6", colors=colors, palette=palette, brightness=100, speed=1, fade=0)
        load(table, SHIP)
        table.run(1.5)
        states = table.status["states"][2]
        live, first, last = (table.light[2, states.index(state)] for state in (1, 2, 3))
        assert live.max() > first.max() > last.max() > 0
        assert np.abs(live / live.max() - first / first.max()).max() > 0.04, palette
