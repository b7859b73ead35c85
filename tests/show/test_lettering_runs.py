"""Words and the time on a running table, and starts that stand still."""

import itertools

import pytest

from lifeled import Board, LifeledError
from lifeled.lettering.layout import lay_out
from tests.support.tables import VirtualTable, cells_of, trace


def runs_of(table, seconds):
    """Return the start time and the name of each run, which is "fill" for a fill."""
    runs = {}
    table.seen = lambda table, now: runs.setdefault(table.game.number, (now, table.game.run.name or "fill"))
    table.run(seconds)
    return list(runs.values())


def with_clock(hours, **flags):
    table = VirtualTable(**flags)
    table.do("set", key="life.clock", value=hours)
    return table


def names_of(table, seconds):
    return [name for _, name in runs_of(table, seconds)]


def test_the_time_stands_still_and_then_dissolves_by_the_rule():
    ticks = trace("--clock --time-of-day 23:59 --seconds 62 --fps 4 --speed 4 --size 32x8")
    assert ticks[0]["rows"] == ticks[23]["rows"] != ticks[26]["rows"]
    for before, after in itertools.pairwise(ticks):
        if before["run"] == after["run"]:
            board = Board.from_cells(32, 8, cells_of(before["rows"]))
            assert board.step(after["generation"] - before["generation"]).cells == cells_of(after["rows"])
    assert ticks[240]["rows"] == trace("--clock 24 --time-of-day 00:00 --seconds 0 --size 32x8")[0]["rows"]


@pytest.mark.parametrize(
    "more", [{}, {"hold": 100}, {"when_settled": "keep"}, {"playlist": "pulsar:50,fill:7"}]
)
def test_the_clock_comes_back_on_each_minute(more):
    runs = runs_of(with_clock(12, fps=2, speed=2, **more), 181)
    assert [run for run in runs if "clock" in run[1]][1:] == [(60 * n, f"clock 12:0{n}") for n in (1, 2, 3)]


def test_between_minutes_the_board_is_seldom_settled():
    settled = []
    table = with_clock(24, fps=2, seen=lambda table, now: settled.append(table.game.is_settled))
    assert "fill" in {table.run(10).game.run.name or "fill" for _ in range(12)}
    assert sum(settled) < len(settled) / 4


def test_the_clock_waits_for_a_drawing_and_for_a_pause():
    table = with_clock(24, fps=1, speed=1)
    table.do("draw", add=[[0, 0], [0, 1], [1, 0], [1, 1]])
    table.do("speed", value=0.1)
    assert table.run(65).status["playing"] == "A drawing"
    table.do("fill")
    table.do("pause")
    assert table.run(60).status["soup"]
    table.do("resume")
    assert table.run(4).status["pattern"] == "clock 12:02"


@pytest.mark.parametrize("away", [("off", "on"), ("pause", "resume")])
def test_a_time_that_is_past_is_not_shown_again(away):
    table = with_clock(24, fps=2).run(2)
    table.do(away[0])
    table.run(600).do(away[1])
    assert table.run(0.5).status["pattern"] == "clock 12:10"


def test_a_touch_does_not_make_a_standing_clock_late():
    table = with_clock(24, fps=2, hold=60).run(59)
    table.do("brighter")
    assert table.run(1).status["pattern"] == "clock 12:01"


def test_waking_a_dark_clock_shows_the_time_but_switching_on_a_lit_one_does_nothing():
    table = with_clock(
        24, presses=["30:glider"], fps=2, night="11:00-13:00", night_brightness=0, night_wake=9
    )
    assert not table.run(29).light.any()
    assert (table.run(2).status["pattern"], table.status["generation"]) == ("clock 12:00", 0)
    run = table.run(6).status["run"]
    table.do("on")
    assert table.status["run"] == run


def columns_seen(table, seconds):
    """Return each different picture in turn."""
    seen = []
    table.seen = lambda table, now: seen.append(tuple(table.status["rows"]))
    table.run(seconds)
    return [rows for rows, _ in itertools.groupby(seen)]


@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (64, 32)])
def test_text_that_does_not_fit_scrolls_whole_and_its_end_dissolves_by_the_rule(size):
    words, (width, height) = "Congratulations" * (1 + size[0] // 64), size
    table = VirtualTable(text=words, size=f"{width}x{height}", fps=30, when_settled="keep")
    strip = ["".join(".O"[cell] for cell in row) for row in lay_out(words, size).cells]
    windows = [tuple(row[left : left + width] for row in strip) for left in range(len(strip[0]) - width + 1)]
    pictures = columns_seen(table, table.table.banner.seconds + 6.2)
    assert pictures[: len(windows)] == windows
    assert cells_of(pictures[len(windows)]) == Board.from_cells(*size, cells_of(windows[-1])).step().cells


@pytest.mark.parametrize("size", ["8x8", "16x16", "32x8", "64x32"])
def test_scrolling_never_sets_off_the_flash_guard(size):
    acted = []
    table = VirtualTable(text="Millionillicitwillows III, Привет!", size=size, fps=20, hold=60)
    table.seen = lambda table, now: acted.append(table.output.guard.is_acting)
    table.run(table.table.banner.seconds)
    assert not any(acted)


def test_scrolling_waits_for_a_pause_and_ends_with_a_glider():
    table = VirtualTable(text="Congratulations", fps=4).run(3)
    table.do("pause")
    assert len(columns_seen(table, 30)) == 1
    table.do("resume")
    assert len(columns_seen(table, 1)) > 3
    table.do("glider")
    assert table.run(2).status["generation"] > 0


def test_text_comes_back_until_it_is_ended():
    table = VirtualTable(size="32x8", fps=2).run(1)
    table.do("set", key="life.text", value="Tea: come now!")
    assert names_of(table, 80)[:2] == ["text Tea: come now!"] * 2
    table.do("unset", key="life.text")
    assert set(names_of(table, 5)) == {"fill"}


def test_the_clock_and_a_playlist_let_long_text_finish():
    table = VirtualTable(clock_hours=24, size="32x8", fps=2, text="WORDS " * 30, playlist="fill:20,block:5")
    (text_at, text), (clock_at, clock) = runs_of(table, 200)[1:3]
    assert (text[:10], clock[:5]) == ("text WORDS", "clock")
    assert clock_at - text_at > 70


def test_a_font_adds_letters_and_a_bad_one_is_refused(tmp_path):
    font = tmp_path / "my.bdf"
    with pytest.raises(LifeledError, match="cannot read the font"):
        VirtualTable(font=str(font))
    glyph = "STARTCHAR a\nENCODING 22823\nDWIDTH 4 0\nBBX 3 2 0 0\nBITMAP\nE0\nA0\nENDCHAR"
    font.write_text(f"STARTFONT 2.1\nFONTBOUNDINGBOX 3 2 0 0\nCHARS 1\n{glyph}\nENDFONT\n")
    assert VirtualTable(font=str(font), text="\u5927", size="3x2").status["rows"] == ["OOO", "O.O"]


def test_the_word_off_is_text_too_and_survives_a_restart(tmp_path):
    table = VirtualTable(state_dir=str(tmp_path))
    table.do("set", key="life.text", value="none")
    table.save()
    assert VirtualTable(state_dir=str(tmp_path)).status["text"] == "none"


def test_what_cannot_be_shown_is_refused_and_changes_nothing():
    table = VirtualTable(size="8x4")
    for key, value, why in [
        ("clock", "on", "does not fit"),
        ("text", "A", "does not fit"),
        ("text", "\U0001f600", "font has no"),
    ]:
        with pytest.raises(LifeledError, match=why):
            table.do("set", key=f"life.{key}", value=value)
    assert (table.table.store.live, table.status["run"]) == ({}, 1)
    with pytest.raises(LifeledError, match="both --text and --pattern"):
        VirtualTable(text="HI", pattern="glider")


@pytest.mark.parametrize(
    ("options", "still_from", "still_for"),
    [
        ("--hold 2 --pattern glider", 0, 2),
        ("--hold 1 --press 1.5:fill", 1.5, 1),
        ("--playlist fill:1,glider", 1, 1.8),
        ("--press 1.3:next", 1.3, 1.8),
        ("--hold 0 --text HI", 0, 0),
        ("--pattern glider", 0, 0),
    ],
)
def test_a_start_stands_still(options, still_from, still_for):
    ticks = trace(f"{options} --seconds 3.5 --fps 20 --speed 20")
    still = [tick["t"] for tick in ticks if tick["run"] == ticks[-1]["run"] and not tick["generation"]]
    assert (still[0], still[-1] - still[0]) == pytest.approx((still_from, still_for), abs=0.11)
    assert not any(tick["paused"] for tick in ticks)


def test_undo_and_resume_end_a_hold():
    table = VirtualTable(hold=60, fps=5)
    table.do("resume")
    generation = table.run(1).status["generation"]
    table.do("fill")
    table.do("undo")
    assert table.run(1).status["generation"] > generation > 0


def test_a_glider_ends_a_hold():
    assert VirtualTable(["1:glider"], hold=60, fps=5).run(3).status["generation"] > 0


def test_paused_starts_paused_whatever_was_saved(tmp_path):
    assert {(tick["paused"], tick["generation"]) for tick in trace("--paused --seconds 1 --fps 4")} == {
        (True, 0)
    }
    table = VirtualTable(paused=True, state_dir=str(tmp_path))
    table.do("resume")
    table.save()
    assert VirtualTable(paused=True, state_dir=str(tmp_path)).status["paused"]


@pytest.mark.parametrize(("hold", "generation"), [("none", 24), (0, 24), (2, 8), (900, 0)])
def test_a_shorter_hold_applies_to_the_board_that_is_standing(hold, generation):
    table = VirtualTable(hold=600, fps=8)
    table.do("set", key="life.hold", value=hold)
    assert table.run(3).status["generation"] == generation
