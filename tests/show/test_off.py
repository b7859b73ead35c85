"""ctl off and on."""

import pytest

from tests.support.slow_clock import ChargingClock
from tests.support.tables import VirtualTable


def test_a_table_that_is_off_is_dark_and_goes_on_from_where_it_was():
    table = VirtualTable(playlist="fill:2,glider:2", trails=5, fps=10).run(1)
    table.do("off")
    before = table.status
    assert not table.run(0.1).light.any()
    table.do("brightness", value=90)
    assert not table.run(60).light.any()
    assert table.output.is_idle
    assert (table.status["on"], table.status["paused"], table.status["rows"]) == (
        False,
        False,
        before["rows"],
    )
    table.do("on")
    assert table.run(0.5).light.any()
    assert table.status["run"] == before["run"]
    assert table.status["generation"] - before["generation"] in (4, 5)


@pytest.mark.parametrize("press", ["1:fill", "1:pause", "1:glider", "1:fill:3", "1:clear"])
def test_any_button_switches_it_on_and_does_nothing_else(press):
    table = VirtualTable(presses=[press], pattern="block", fps=10)
    block = table.cells
    table.do("off")
    assert table.run(5).light.any()
    assert (table.status["on"], table.status["paused"], table.cells) == (True, False, block)


@pytest.mark.parametrize("press", ["1:fill", "1:pause", "1:glider"])
def test_a_press_lights_a_table_that_somebody_turned_down_to_nothing(press):
    table = VirtualTable(presses=[press], pattern="block", brightness=30, fps=10)
    block = table.cells
    table.do("brightness", value=0)
    assert not table.run(0.5).light.any()
    assert table.run(2).light.any()
    assert (table.status["brightness"], table.status["paused"], table.cells) == (30, False, block)


def test_off_is_remembered_until_something_new_is_asked_for(tmp_path):
    table = VirtualTable(state_dir=str(tmp_path))
    table.do("off")
    table.save()
    lit = []
    VirtualTable(state_dir=str(tmp_path), seen=lambda table, now: lit.append(table.light.any())).run(0.5)
    assert set(lit) == {False}
    assert VirtualTable(state_dir=str(tmp_path), pattern="glider").status["on"]


def test_a_table_that_is_off_does_not_search_for_its_ending():
    with ChargingClock(slice=0.001) as clock:
        table = VirtualTable(clock=clock, rule="Seeds", fps=10)
        table.do("off")
        slices = table.run(1).clock.counts["search"]
        assert table.run(1).clock.counts["search"] == slices
        table.do("on")
        assert table.run(1).clock.counts["search"] > slices + 100
