"""The timetable, and a time that may not be known."""

import os
import time
from datetime import date, datetime
from pathlib import Path

import pytest

from lifeled import LifeledError
from lifeled.daemon import clocks
from lifeled.daemon.clocks import Clock, VirtualClock
from lifeled.places import on_system
from lifeled.show.timetable import coming_week
from tests.support.tables import VirtualTable, trace

HALLWAY = """
night.hours = "23:00-06:00"

[[timetable]]
days = "Mon-Fri"
hours = "06:30-17:00"
off = true

[[timetable]]
days = "weekdays"
hours = "07:00-08:30"
scene = "time"
brightness = 70

[[timetable]]
days = ["sat"]
hours = "22:00 to 02:30"
playlist = "tour"
"""
MONDAY = date(2027, 3, 22)  # Berlin's clocks go forward on the Sunday after


@pytest.fixture(autouse=True)
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def start(tmp_path):
    def start(at, day=MONDAY, config=HALLWAY, **flags):
        (tmp_path / "c.toml").write_text(config)
        clock = VirtualClock(0, int(at[:2]) * 60 + int(at[3:]), day)
        return VirtualTable(config=tmp_path / "c.toml", clock=clock, state_dir=str(tmp_path), fps=1, **flags)

    return start


def look(table):
    status = table.status
    is_tour = status["playing"].startswith("Tour")
    return "off" if not status["on"] else (is_tour or status["scene"], status["brightness"], status["night"])


def skip(table, seconds):
    table.clock.began += seconds


def week_of(table):
    """Return each change in seven days. Time jumps from one half hour to the next."""
    changes, seen = [], None
    for _ in range(7 * 48):
        skip(table, 1800)
        table.daemon.timetable.follow()
        if (now := look(table)) != seen:
            changes.append((f"{table.clock.local_time():%a %H:%M}", seen := now))
    return changes


@pytest.mark.parametrize(
    ("monday", "tour_ends"),
    [(MONDAY, "Sun 03:00"), (date(2027, 10, 25), "Sun 02:30"), (date(2027, 6, 7), "Sun 02:30")],
)
def test_a_week_goes_by_the_clock_on_the_wall(start, monday, tour_ends):
    day, night = (None, 40, False), (None, 40, True)
    times = {
        "06:00": day,
        "06:30": "off",
        "07:00": ("time", 70, False),
        "08:30": "off",
        "17:00": day,
        "23:00": night,
    }
    expected = [
        (f"{name} {at}", then) for name in ("Mon", "Tue", "Wed", "Thu", "Fri") for at, then in times.items()
    ]
    expected += [
        ("Sat 06:00", day),
        ("Sat 22:00", (True, 40, False)),
        ("Sat 23:00", (True, 40, True)),
        (tour_ends, night),
    ]
    found = week_of(start("00:00", monday))[1:]
    if monday.month == 10:  # from 02:00 to 02:30 comes twice
        expected += [("Sun 02:00", (True, 40, True)), ("Sun 02:30", night)]
    assert found == [*expected, ("Sun 06:00", day), ("Sun 23:00", night)]


def test_a_table_that_starts_in_mid_entry_obeys_it_from_its_first_frame(tmp_path):
    (tmp_path / "c.toml").write_text(HALLWAY)
    for day, is_lit in (("2027-03-22", False), ("2027-03-27", True)):
        ticks = trace(f"--config {tmp_path}/c.toml --date {day} --time-of-day 12:00 --seconds 1 --fps 4")
        assert {any(bytes.fromhex(tick["leds"])) for tick in ticks} == {is_lit}


def test_a_restart_goes_on_in_an_entry_or_leaves_one_that_has_ended(start):
    table = start("07:10").run(20)
    table.save()
    assert (start("07:10").cells, look(table)) == (table.cells, ("time", 70, False))
    assert look(start("18:00")) == (None, 40, False)
    start("12:00").save()
    assert look(start("18:00")) == (None, 40, False)


def test_a_button_or_a_command_overrides_an_entry_until_the_next_begins(start):
    table = start("06:58", presses=["1:fill"]).run(2)
    assert (look(table), table.status["next"]) == ((None, 40, False), "Time, brightness 70% at 07:00")
    assert look(table.run(120)) == ("time", 70, False)
    table.do("brightness", value="+10")
    table.do("set", key="life.scene", value="embers")
    assert look(table.run(120)) == ("embers", 80, False)
    skip(table, 24 * 3600)
    assert look(table.run(1)) == ("time", 70, False)
    skip(table, 11 * 3600)
    assert look(table.run(1)) == ("embers", 80, False)


def test_a_drawing_is_not_lost_to_an_entry(start):
    table = start("21:59", date(2027, 3, 27))
    table.do("clear")
    table.do("draw", add=[[1, 1], [1, 2], [2, 1], [2, 2]])
    assert table.run(61).status["playing"].startswith("Tour")
    table.do("undo")
    assert (table.run(120).status["playing"], len(table.cells)) == ("A drawing", 4)


@pytest.mark.parametrize("restarts", [False, True])
def test_the_scene_and_colors_that_people_chose_come_back_after_an_entry(start, restarts):
    config = "[[timetable]]\nhours = '07:00-08:00'\nscene = 'embers'\n"
    config += "[[timetable]]\nhours = '08:00-09:00'\nscene = 'time'"
    table = start("06:59", config=config, presses=["1:fill:1"]).run(3)
    table.do("palette", value="ocean")
    chosen = table.status["scene"]
    for scene in ("embers", "time"):
        skip(table, 3600)
        assert table.run(1).status["scene"] == scene != chosen
    table.save()
    skip(table, 3600)
    status = (start("09:59", config=config) if restarts else table).run(1).status
    assert (status["scene"], status["palette"]) == (chosen, "ocean") != (None, "ocean")


@pytest.mark.parametrize(("command", "ends_it"), [("lesson", "fill"), ("pause", "resume")])
def test_the_end_of_an_entry_waits_for_whoever_is_using_the_table(start, command, ends_it):
    table = start("07:00", config="[[timetable]]\nhours = '07:00-08:00'\nscene = 'embers'")
    table.do(command)
    cells = table.cells
    skip(table, 3600)
    assert table.run(2).cells == cells
    table.do(ends_it)
    assert table.run(1).status["playing"] == "A random fill"


def test_one_undo_brings_a_drawing_back_after_a_whole_entry(start):
    table = start("06:59", config="[[timetable]]\nhours = '07:00-08:00'\nscene = 'embers'")
    table.do("draw", add=[[1, 1]])
    for scene in ("embers", None):
        skip(table, 3600)
        assert table.run(1).status["scene"] == scene
    table.do("undo")
    assert table.status["playing"] == "A drawing"


def test_a_press_only_lights_a_table_that_an_entry_has_dimmed_to_nothing(start):
    table = start("12:00", config="[[timetable]]\ndays = 'every day'\nbrightness = 0", presses=["2:fill"])
    assert not table.run(1).light.any()
    assert (table.run(3).light.any(), table.status["run"]) == (True, 1)


def test_a_touch_before_the_table_went_off_does_not_brighten_the_night_afterward(start):
    config = "night = {hours = '22:00-07:00', wake = 80}\n[[timetable]]\nhours = '23:00-23:01'\noff = true"
    table = start("22:59", config=config).run(30)
    table.do("fill")
    assert look(table.run(95)) == (None, 40, True)


@pytest.mark.parametrize(
    ("place", "day", "hours", "changes"),
    [
        ((52.52, 13.40), "2027-06-21", "sunset-sunrise", ["off", "04:43", "21:32 off"]),
        ((52.52, 13.40), "2027-06-21", "sunrise-24:00", ["lit", "04:43 off"]),
        ((52.52, 13.40), "2027-12-21", "sunrise-07:00", ["lit"]),
        ((52.52, 13.40), "2027-12-21", "18:00-sunset", ["lit"]),
        ((69.65, 18.96), "2027-06-21", "sunset-sunrise", ["lit"]),
        ((69.65, 18.96), "2027-06-21", "07:00-sunset", ["lit", "07:00 off"]),
        ((69.65, 18.96), "2027-12-21", "sunset-sunrise", ["off"]),
        ((69.65, 18.96), "2027-12-21", "sunrise-sunset", ["lit"]),
        ((63.43, 10.40), "2027-06-21", "23:00-sunset", ["lit", "23:00 off", "23:37"]),
    ],
)
def test_hours_may_go_by_the_sun(start, place, day, hours, changes):
    config = f"place = {{latitude = {place[0]}, longitude = {place[1]}}}\n"
    config += f"[[timetable]]\nhours = '{hours}'\noff = true"
    midnight = datetime.fromisoformat(day)
    (_, first), *later = coming_week(start("00:00", config=config).settings, midnight)
    today = [f"{when:%H:%M}{' off' * wanted.off}" for when, wanted in later if when.date() == midnight.date()]
    assert ["off" if first.off else "lit", *today] == changes


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"days": "mon-fry", "off": True}, 'entry 1: days is "mon-fry"; use days such as'),
        ({"days": "t", "off": True}, "use days such as"),
        ({"days": [], "off": True}, "use days such as"),
        ({"hours": "7-9", "off": True}, "use two different times"),
        ({"hours": "07:00-7:00", "off": True}, "use two different times"),
        ({"hours": "07:00-09:00"}, "it does nothing; add off"),
        ({"hour": "07:00-09:00", "off": True}, 'did you mean "hours"'),
        ({"off": True, "scene": "time"}, "keep one of"),
        ({"scene": "embrs"}, 'entry 1: there is no scene "embrs"; did you mean "embers"'),
        ({"playlist": "gosper-glider-gun"}, "does not fit"),
        ({"hours": "sunset-23:00", "off": True}, r"latitude and longitude under \[place\]"),
        ("07:00-09:00", r"its own \[\[timetable\]\] heading"),
    ],
)
def test_a_bad_entry_is_named_with_its_fix_and_changes_nothing(start, entry, message):
    table = start("18:00")
    before = table.do("get", key="timetable")
    with pytest.raises(LifeledError, match=message):
        table.do("set", key="timetable", value=[entry])
    assert table.do("get", key="timetable") == before


def test_a_timetable_that_is_set_live_comes_back_as_it_was_written(start):
    entries = [{"days": "Sat, sun", "hours": "10:00-11:00", "brightness": 5}]
    table = start("18:00", config="")
    table.do("set", key="timetable", value=entries)
    table.save()
    table = start("18:00", config="")
    assert table.do("get", key="timetable")["settings"]["timetable"]["value"] == entries
    assert table.status["next"] == "The usual show, brightness 5% on Saturday at 10:00"


def test_one_pair_of_brackets_is_named_as_the_fault(start):
    with pytest.raises(LifeledError, match=r"\[\[timetable\]\]"):
        start("18:00", config="[timetable]\noff = true")


def test_until_the_time_is_known_the_show_plays_and_the_status_says_why(start):
    class Stale(VirtualClock):
        is_known = False

        def local_time(self):
            return super().local_time() if self.is_known else None

    table = VirtualTable(clock=Stale(0), clock_hours=24, night="11:00-13:00", fps=1).run(70)
    assert (table.status["pattern"], table.status["night"]) == (None, False)
    assert "does not know the time" in table.status["notice"]
    table.clock.is_known = True
    assert [table.run(1).status[key] for key in ("pattern", "night", "notice")] == ["clock 12:01", True, None]


def test_a_paused_table_does_not_show_an_old_minute():
    table = VirtualTable(clock_hours=24, fps=1)
    table.do("pause")
    assert (table.run(125).status["pattern"], table.status["paused"]) == ("clock 12:02", True)


@pytest.mark.parametrize(
    ("chip_is_behind", "answer", "is_trusted"),
    [(None, "no", False), (None, "yes", True), (0, "no", True), (10**9, "no", False)],
)
def test_the_time_is_trusted_if_the_network_or_a_chip_vouches_for_it(
    tmp_path, monkeypatch, chip_is_behind, answer, is_trusted
):
    on_system(Path("/run/systemd/system")).mkdir(parents=True)
    if chip_is_behind is not None:
        (chip := on_system(Path("/sys/class/rtc/rtc0"))).mkdir(parents=True)
        (chip / "since_epoch").write_text(f"{int(time.time()) - chip_is_behind}\n")
    (tmp_path / "timedatectl").write_text(f"#!/bin/sh\necho NTPSynchronized={answer}")
    (tmp_path / "timedatectl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert clocks.is_time_trusted() == is_trusted


def test_a_new_time_zone_is_followed(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(clocks, "is_time_trusted", lambda: True)
    monkeypatch.setattr(clocks.time, "time", lambda: 1_800_000_000 + int(os.environ["TZ"] == "JST-9"))
    before = clock.local_time()
    monkeypatch.setenv("TZ", "JST-9")
    assert (clock.local_time() - before).total_seconds() == 8 * 3600


@pytest.mark.parametrize(
    ("key", "value", "shows"),
    [
        ("timetable", [{"hours": "11:00-13:00", "off": True}], {"on": False}),
        ("timetable", [{"hours": "11:00-13:00", "scene": "brain"}], {"scene": "brain"}),
        ("night.hours", "14:00-15:00", {"next": "The usual show, night at 14:00"}),
    ],
)
def test_the_status_follows_a_change_of_the_timetable_before_the_next_frame(key, value, shows):
    table = VirtualTable()
    before = {name: table.status[name] for name in shows}
    table.do("set", key=key, value=value)
    assert {name: table.status[name] for name in shows} == shows
    table.do("unset", key=key)
    assert {name: table.status[name] for name in shows} == before
