"""A table with over 300,000 cells, on which nothing lists them all."""

import json
from dataclasses import replace

import numpy as np
import pytest

from lifeled import read_pattern
from lifeled.daemon.queries import FateSearch
from lifeled.life.engines.quicklife import Quicklife
from lifeled.life.engines.tiles import Tiles
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.jump import jump
from lifeled.life.rule import LIFE
from lifeled.life.work import finish
from lifeled.patterns.packing import MAX_PACKED_CELLS, pack_pattern, unpack_board
from lifeled.patterns.pattern import Pattern, pattern_of
from lifeled.show import history
from lifeled.show.runs import Moment
from lifeled.world.open_plane import MAX_POPULATION, OpenWorld
from tests.life.engines.plane import GLIDER, moved
from tests.life.fate.asking import cells_of
from tests.support.slow_clock import ChargingClock
from tests.support.tables import VirtualTable
from tests.world.making import open_world

FILLER = {"size": "64x32", "edges": "infinite", "pattern": "spacefiller", "fps": 10, "hold": 0}


@pytest.fixture
def no_listing(monkeypatch):
    listed, sliced = Quicklife.cells, Tiles.list_cells
    monkeypatch.setattr(Quicklife, "cells", lambda self: listed(self) if self.population < 2000 else 1 / 0)
    monkeypatch.setattr(Tiles, "list_cells", lambda self: sliced(self) if self.population < 2000 else 1 / 0)


def filler_at(generation, **flags):
    """Return the table, whose run has grown from the spacefiller."""
    table = VirtualTable(**FILLER | flags, paused=True)
    engine = jump(cells_of("spacefiller"), LIFE, OPEN_PLANE, generation, "quicklife")
    table.game.alter(Moment(open_world(engine.tiles(), LIFE, 64, 32), generation, table.game.run), "cut")
    return table


def answer_to(table, query):
    answer = query()
    while table.daemon.tasks.work():
        pass
    return json.loads(json.dumps(answer.result(0)))


def test_every_command_works_from_tiles(no_listing, tmp_path):
    table = filler_at(1100, state_dir=str(tmp_path))
    start = table.status
    assert start["population"] > 300_000
    table.do("resume")
    assert table.run(5).status["generation"] >= 1139
    assert table.queries.sight()["overview"]["unseen"] == 0
    table.do("back", count=table.game.generation - 1100)
    assert (table.status["population"], table.status["rows"]) == (start["population"], start["rows"])
    table.do("zoom", value=1)
    table.do("pan", dx=3000)
    table.do("draw", add=[[1, 1], [2, 1], [3, 1]])
    table.do("glider")
    assert table.status["population"] == start["population"] + 8
    table.do("undo")
    table.do("follow")
    assert table.status["camera"]["zoom"] >= 32
    table.do("step", count=2)
    table.do("set", key="life.rule", value="B38/S23")
    answer_to(table, table.queries.board)
    table.save()
    restarted = VirtualTable(**FILLER, state_dir=str(tmp_path))
    for key in ("generation", "population", "rows", "camera", "rule"):
        assert restarted.status[key] == table.status[key]
    for each in (table, restarted):
        each.do("step", count=9)
    assert restarted.status["population"] == table.status["population"]


def test_as_many_cells_as_the_table_holds_are_loaded_kept_and_foretold(tmp_path, monkeypatch, no_listing):
    blocks = np.tile(np.pad(np.ones((2, 2), np.uint8), (0, 2)), (250, 500))
    pattern = replace(pattern_of(Tiles.of_array(blocks), LIFE, "Blocks"), author="Ann", comments=("Still.",))
    assert pattern.population == MAX_PACKED_CELLS == MAX_POPULATION
    monkeypatch.setattr(Pattern, "cells", property(lambda _: 1 / 0))
    table = VirtualTable(**FILLER, paused=True, pattern_folder=str(tmp_path))
    loading = table.ask("load", pattern=pack_pattern(pattern))
    assert table.status["population"] < 1000  # it goes on meanwhile
    answer_to(table, lambda: loading)
    assert table.status["population"] == MAX_POPULATION
    assert read_pattern(table.do("keep")["path"]) == pattern
    fate = finish(FateSearch(table.game.world, 0, 450).work())
    assert (fate["settles_at"], fate["period"]) == (0, 1)


def test_a_large_board_is_saved_with_its_credits():
    table = filler_at(520)
    table.do("glider")
    assert table.status["population"] > 70_000
    saved = unpack_board(answer_to(table, table.queries.board))
    assert (saved.cells, saved.rule) == (pattern_of(table.game.world.cells()).cells, LIFE)
    filler = read_pattern("spacefiller")
    assert (saved.name, saved.author) == ("Spacefiller", filler.author) != ("Spacefiller", "")
    assert saved.comments == (*filler.comments, "At generation 520.")


def test_what_is_kept_is_the_board_as_it_was_when_asked(tmp_path):
    table = filler_at(200, pattern_folder=str(tmp_path))
    table.do("glider")
    expected = pattern_of(table.game.world.cells()).cells
    answer = table.ask("keep", name="big")
    table.do("step", count=3)
    assert table.table.library.find(answer.result(0)["kept"], "live").cells == expected


def test_history_is_bounded_by_bytes(monkeypatch):
    monkeypatch.setattr(history, "_MAX_BYTES", 1_000_000)
    table = filler_at(1100)
    table.do("step", count=60)
    table.do("back", count=1000)
    assert 1130 < table.game.generation < 1160


@pytest.mark.parametrize("command", ["pan", "draw", "glider"])
def test_a_generation_that_was_prepared_before_a_change_is_not_used(command):
    tables = [filler_at(100), filler_at(100)]
    for table in tables:
        table.do("zoom", value=1)
        while table is tables[0] and table.game.world.prepare_step():
            pass
        table.do(command, **{"pan": {"dx": 5}, "draw": {"add": [[1, 1], [1, 2]]}}.get(command, {}))
        table.do("step")
    assert tables[0].game.world.cells() == tables[1].game.world.cells()
    assert tables[0].status["rows"] == tables[1].status["rows"]


def test_generations_slow_down_while_frames_and_buttons_keep_time(monkeypatch):
    """Each slice of a generation costs 3 ms here, so a whole one lasts for several frames."""
    fleet = {cell for x in range(60) for y in range(60) for cell in moved(GLIDER, 32 * x, 32 * y)}
    prepare_step, paused_at = OpenWorld.prepare_step, []
    with ChargingClock(frame=0.002, slice=0.003) as clock:
        monkeypatch.setattr(
            OpenWorld, "prepare_step", lambda world: prepare_step(world) and not clock.spend(0.003)
        )
        table = VirtualTable(
            ["2:pause"],
            seen=lambda table, now: table.table.paused and paused_at.append(now),
            clock=clock,
            **FILLER | {"fps": 60, "speed": 30},
        )
        table.game.alter(Moment(open_world(fleet, LIFE, 64, 32), 0, table.game.run), "cut")
        table.run(2.5)
    assert 4 <= table.game.generation < 30
    assert table.output.late_frames == 0
    assert paused_at[0] < 2.05


def test_the_ending_of_a_large_field_is_found_from_its_tiles(no_listing):
    field = {
        cell for x in range(70) for y in range(70) for cell in moved({(0, 0), (1, 0), (2, 0)}, 9 * x, 9 * y)
    }
    world = open_world(field | moved(GLIDER, 700, 700) | cells_of("diehard", -99, -99), LIFE, 16, 16)
    ending = finish(world.look_ahead())
    assert (ending.settles_at, ending.period, ending.population) == (130, 4, len(field) + 5)
