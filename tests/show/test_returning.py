"""The show always comes back."""

import logging

import pytest

from lifeled.show.commands.handlers import Command
from tests.support.gliders import Referee
from tests.support.tables import VirtualTable

BLOCK = [[1, 1], [1, 2], [2, 1], [2, 2]]


def is_show(table):
    return not table.game.run.is_chosen


def test_what_a_button_chose_stays_five_untouched_minutes_even_across_a_restart(tmp_path):
    table = VirtualTable(["1:next"], fps=1, state_dir=str(tmp_path)).run(3)
    chosen = table.status["pattern"]
    table.save()
    assert table.run(200).status["pattern"] == chosen is not None
    table.do("brighter")
    assert table.run(298).status["pattern"] == chosen
    assert is_show(table.run(3))
    table = VirtualTable(fps=1, state_dir=str(tmp_path))
    assert table.run(298).status["pattern"] == chosen
    assert is_show(table.run(3))


def test_what_a_button_chose_gives_way_within_seconds_if_it_has_died():
    table = VirtualTable(fps=4, size="32x32")
    while table.status["pattern"] != "Diehard":
        table.daemon.press(Command("next"))
        table.run(0.25)
    while table.status["population"]:
        table.run(0.25)
    assert is_show(table.run(1))
    table.do("undo")
    assert (table.status["pattern"], table.status["population"]) == ("Diehard", 7)


def test_the_clear_button_and_gliders_after_it_are_not_for_ever():
    assert is_show(VirtualTable(["1:clear"], fps=1).run(12))
    table = VirtualTable(["1:clear", "2:glider"], fps=1)
    assert not is_show(table.run(290))
    assert is_show(table.run(20))


def test_a_lesson_that_the_buttons_began_ends_when_everybody_has_left():
    table = VirtualTable(["1:fill:3", "1:glider:3"], lesson_chord=True, fps=1, speed=2, gliders="random")
    assert table.run(290).status["lesson"]["on_board"]
    assert is_show(table.run(20))
    assert not table.status["paused"]
    table.do("undo")
    assert table.status["lesson"]["on_board"]


def test_what_a_script_chose_stays_unless_return_after_is_set():
    for return_after in ("off", 60):
        table = VirtualTable(fps=1, return_after=return_after)
        table.do("next")
        assert not is_show(table.run(58))
        assert is_show(table.run(300)) == (return_after == 60)


def test_time_spent_paused_does_not_count():
    table = VirtualTable(pattern="glider", return_after=20, fps=1)
    table.do("pause")
    table.run(100).do("resume")
    assert not is_show(table.run(18))
    assert is_show(table.run(4))


@pytest.mark.parametrize("flags", [{}, {"speed": 1000}, {"when_settled": "glider", "size": "12x12"}])
def test_one_undo_brings_a_drawing_back_however_many_fills_have_passed(flags):
    table = VirtualTable(return_after=10, fps=1, **flags)
    table.do("clear")
    table.do("draw", add=BLOCK)
    assert table.run(60).game.edits > 4
    table.do("undo")
    assert table.cells == set(map(tuple, BLOCK))


@pytest.mark.parametrize(
    ("key", "value"), [("life.text", "Tea is ready now"), ("patterns.playlist", "tour:2")]
)
def test_one_undo_brings_back_a_pattern_that_a_new_show_replaced(key, value):
    table = VirtualTable(pattern="block", fps=2)
    table.do("set", key=key, value=value)
    assert table.run(80).game.edits > 3
    table.do("undo")
    assert table.status["pattern"] == "Block"


def test_undo_takes_back_a_later_edit_first():
    table = VirtualTable(pattern="block", return_after=1, fps=1).run(2)
    before = table.cells
    table.do("clear")
    table.do("undo")
    assert table.cells == before


def test_a_small_table_is_seldom_black():
    referee = Referee()
    VirtualTable(size="8x8", fps=8, seen=referee).run(200)
    assert referee.black_frames / referee.frames < 0.02


def test_a_playlist_goes_on_past_a_pattern_at_the_planes_limit(monkeypatch):
    monkeypatch.setattr("lifeled.world.open_plane.MAX_POPULATION", 5000)
    table = VirtualTable(edges="infinite", playlist="spacefiller:60,glider:10", speed=200, fps=2, hold=0)
    assert (table.run(4).status["pattern"], table.status["paused"]) == ("Glider", False)


def test_a_fill_at_the_planes_limit_says_so_and_is_soon_replaced(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "lifeled")
    monkeypatch.setattr("lifeled.world.open_plane.MAX_POPULATION", 100)
    table = VirtualTable(edges="infinite", rule="B12/S12345", speed=100, fps=4)
    table.do("fill")
    assert "past the limit" in table.run(2).status["notice"]
    assert caplog.text.count("past the limit") == 1
    while table.status["run"] == 2 and table.clock.now() < 4:
        table.run(0.25)
    assert (table.status["run"], table.status["notice"]) == (3, None)


def test_a_playlists_turn_waits_while_a_choice_shows():
    table = VirtualTable(playlist="fill:20,glider:20", when_settled="refill", fps=1)
    table.do("set", key="life.pattern", value="blinker")
    assert table.run(35).status["playing"] == "Playlist: a random fill, 15 s left"


def test_one_undo_brings_back_what_the_fill_button_replaced_long_ago():
    table = VirtualTable(pattern="glider", fps=1)
    table.do("fill")
    assert table.run(120).status["run"] > 2
    table.do("undo")
    assert table.status["pattern"] == "Glider"


def test_the_lessons_pause_ends_even_if_a_button_has_replaced_its_row():
    table = VirtualTable(fps=1)
    for name in ("lesson", "next"):
        table.daemon.press(Command(name))
    assert table.run(290).status["paused"]
    assert is_show(table.run(20))
    assert not table.status["paused"]
