"""The status, undo and a restart all agree on what is playing."""

import pytest

from lifeled import read_pattern
from lifeled.patterns.packing import pack_pattern
from tests.support.tables import VirtualTable, trace
from tests.support.wanderer import Wanderer


@pytest.mark.parametrize("seed", range(1, 5))
def test_the_status_names_what_is_on_the_board_whatever_is_done(seed, tmp_path):
    wanderer = Wanderer(seed, tmp_path)
    for _ in range(800):
        wanderer.move()
    kinds = ("obeyed", "refused", "undone", "waited", "restarted", "fills", "patterns", "clocks")
    assert all(wanderer.counts[kind] for kind in kinds), wanderer.counts


@pytest.mark.parametrize(
    ("flags", "seconds", "sentence"),
    [
        ({}, 0, "A random fill"),
        ({"rule": "HighLife", "paused": True}, 0, "A random fill under HighLife, paused"),
        ({"pattern": "glider"}, 0, "Glider"),
        ({"soup": "S7VQ-KM7G-YR0E"}, 0, "Fill S7VQ-KM7G-YR0E"),
        ({"scene": "embers"}, 0, "Embers"),
        ({"scene": "tide"}, 0, "Tide under Day & Night"),
        ({"scene": "brain", "rule": "Life"}, 0, "Brain under Life"),
        ({"playlist": "tour:45", "size": "16x16"}, 185, "Tour: Brian's Brain, 40 s left"),
        ({"playlist": "pulsar:600"}, 0, "Playlist: Pulsar, 10 min left"),
        ({"clock_hours": 24}, 0, "The time, 12:00"),
        ({"text": "HI"}, 0, 'The words "HI"'),
    ],
)
def test_one_sentence_says_what_is_playing(flags, seconds, sentence):
    assert VirtualTable(fps=1, **flags).run(seconds).status["playing"] == sentence


def test_the_trace_names_the_scene():
    assert [tick["scene"] for tick in trace("--playlist fill:1,brain --seconds 1 --fps 1")] == [None, "brain"]


def test_an_undo_in_mid_text_skips_none_of_it():
    table = VirtualTable(text="HELLO WORLD AGAIN", size="32x8", fps=4)
    first = table.status["rows"]
    while table.status["run"] == 1:
        table.run(0.25)
    table.run(4).do("undo")
    while table.status["run"] == 2:
        table.run(0.25)
    assert table.status["rows"] == first


def test_undo_goes_back_to_the_playlists_earlier_turn():
    table = VirtualTable(playlist="pulsar:10,brain:200", fps=1).run(12)
    table.do("undo")
    assert (table.status["playing"], table.status["scene"]) == ("Playlist: Pulsar, 10 s left", None)
    assert table.run(32).status["scene"] == "brain"


def test_undo_ends_a_scene_also_through_a_restart(tmp_path):
    table = VirtualTable(state_dir=str(tmp_path), fps=1).run(2)
    rows = table.status["rows"]
    table.do("set", key="life.scene", value="spirals")
    table.do("undo")
    table.save()
    for status in (table.status, VirtualTable(state_dir=str(tmp_path)).status):
        assert (status["scene"], status["table_rule"], status["rows"]) == (None, "B3/S23", rows)


@pytest.mark.parametrize(
    ("name", "key", "off"), [("clock 2", "life.clock", "off"), ("text 2", "life.text", "")]
)
def test_a_pattern_is_not_taken_for_lettering_by_its_name(tmp_path, name, key, off):
    (tmp_path / "mine.rle").write_text(f"#N {name}\nbo$2bo$3o!")
    table = VirtualTable(playlist="mine", pattern_folder=str(tmp_path), fps=1).run(5)
    table.do("set", key=key, value=off)
    assert (table.status["pattern"], table.status["run"]) == (name, 1)


@pytest.mark.parametrize("key", ["life.pattern", "life.soup"])
@pytest.mark.parametrize("is_live", [False, True])
def test_a_start_has_its_value_only_while_it_is_in_play(key, is_live):
    value = {"life.pattern": "glider", "life.soup": "S7VQ-KM7G-YR0E"}[key]
    table = VirtualTable(**{} if is_live else {key.removeprefix("life."): value})
    if is_live:
        table.do("set", key=key, value=value)
    seen = []
    for name in ("pause", "fill", "undo"):
        table.do(name)
        seen.append(table.do("get", key=key)["settings"][key]["value"])
    assert seen == [value, None, value]


def test_a_restart_keeps_the_board_that_was_running_under_the_clock(tmp_path):
    table = VirtualTable(clock_hours=24, state_dir=str(tmp_path), fps=1).run(10)
    table.save()
    again = VirtualTable(clock_hours=24, state_dir=str(tmp_path), fps=1, minute=800)
    assert (again.cells, again.run(1).status["run"]) == (table.cells, 1)
    assert again.run(60).status["pattern"] == "clock 13:21"


def test_a_restart_keeps_the_lessons_speed(tmp_path):
    table = VirtualTable(state_dir=str(tmp_path))
    table.do("lesson")
    table.do("faster")
    table.save()
    assert VirtualTable(state_dir=str(tmp_path)).status["speed"] == 4


@pytest.mark.parametrize("lettering", [{"clock_hours": 24}, {"text": "HI"}])
def test_a_hold_that_is_for_lettering_does_not_freeze_other_boards(lettering):
    table = VirtualTable(hold=60, fps=1, **lettering).run(5)
    assert table.status["generation"] == 0
    for name, arguments in (("fill", {}), ("load", {"pattern": pack_pattern(read_pattern("glider"))})):
        table.do(name, **arguments)
        assert table.run(2).status["generation"] > 0
