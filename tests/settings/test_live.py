"""Every live setting takes effect on a running table, and comes back after a restart."""

import pytest

from lifeled.settings.definitions import SPECS
from lifeled.settings.spec import Declared, setting
from lifeled.settings.values import whole
from lifeled.system import config
from tests.support.tables import VirtualTable

LIVE = {spec.key: name for name, spec in config.all_specs().items() if spec.live}
PANELS = {"panel_size": "4x4"}
ALL_NIGHT = "00:01-00:00"
STILL = {"pattern": "block"}


def frames(table):
    """Return what the LEDs show during a second and a half."""
    shown = []
    table.seen = lambda table, now: shown.append(table.output.frame.leds)
    table.run(1.5)
    return shown


def next_fill(table):
    table.run(0.2).do("fill")
    return table.cells


def next_sunset(table):
    table.clock.began = 1_800_000_000  # in January
    table.do("set", key="timetable", value=[{"hours": "sunset-sunrise", "off": True}])
    return table.run(0.1).status["next"]


def runs_after(seconds):
    return lambda table: table.run(seconds).status["run"]


def brightest_at_night(table):
    return table.run(62).light.max()


# For each key: a new value, the flags under which it shows, and where to look.
CASES = {
    "matrix.wiring": ("progressive", {}, frames),
    "matrix.first_corner": ("bottom-right", {}, frames),
    "matrix.direction": ("columns", {}, frames),
    "matrix.rotate": (90, {}, frames),
    "matrix.mirror": ("on", {}, frames),
    "panels.size": ("4x4", {}, frames),
    "panels.wiring": ("serpentine", PANELS, frames),
    "panels.first_corner": ("top-right", PANELS, frames),
    "panels.direction": ("columns", PANELS, frames),
    "panels.rotations": ("0,90,180,270", PANELS, frames),
    "life.rule": ("Seeds", {}, frames),
    "life.edges": ("dead", {}, frames),
    "life.speed": (2, {}, frames),
    "life.engine": ("naive", {}, lambda table: engines_in(table.game.world)),
    "life.camera": ("fixed", {"edges": "infinite"}, lambda table: table.status["camera"]["following"]),
    "life.seed": (2, {}, next_fill),
    "life.pattern": ("glider", {}, frames),
    "life.soup": ("DZ7H-SM3G-ER0E", {}, frames),
    "life.scene": ("embers", {}, frames),
    "life.text": ("Hi", {}, frames),
    "life.clock": (12, {"size": "16x16"}, frames),
    "life.hold": (1, {}, lambda table: (table.do("fill"), frames(table))),
    "life.when_settled": ("refill", STILL, runs_after(35)),
    "life.gliders": ("random", STILL | {"size": "16x16"}, lambda t: t.do("glider") or t.cells),
    "life.linger": (100, STILL | {"when_settled": "refill"}, runs_after(35)),
    "life.refill_after": (1, {"edges": "infinite", "pattern": "acorn", "when_settled": "refill",
                              "speed": 0.1, "lookahead": 100, "fps": 1}, runs_after(32)),
    "life.return_after": (2, STILL, runs_after(3)),
    "life.lookahead": (100, {"pattern": "glider", "size": "17x16"}, lambda t: t.run(0.3).status["ending"]),
    "fills.density": (80, {}, next_fill),
    "fills.symmetry": ("mirror", {}, next_fill),
    "fills.audition": ("on", {}, next_fill),
    "fills.tend": ("off", {"size": "48x24", "density": 8, "fps": 4}, lambda table: table.run(4).cells),
    "patterns.playlist": ("glider,fill:5", {}, frames),
    "patterns.playlist_seconds": (1, {"playlist": "block,blinker"}, runs_after(35)),
    "light.brightness": (90, {}, frames),
    "light.max_milliamps": (70, {}, frames),
    "light.gamma": (1, {}, frames),
    "light.white_balance": ("#ffb0f0", {}, frames),
    "light.colors": ("age", {}, frames),
    "light.palette": ("ember", {}, frames),
    "light.color": ("red", {}, frames),
    "light.fade": (0, {}, frames),
    "light.trails": (2, {}, frames),
    "night.hours": (ALL_NIGHT, STILL | {"night_wake": 1}, brightest_at_night),
    "night.brightness": (0, STILL | {"night": ALL_NIGHT, "night_wake": 1}, brightest_at_night),
    "night.wake": (1, STILL | {"night": ALL_NIGHT}, brightest_at_night),
    "timetable": ([{"brightness": 5}], {}, frames),
    "place.latitude": (-40, {"latitude": 40, "longitude": 0}, next_sunset),
    "place.longitude": (-40, {"latitude": 40, "longitude": 0}, next_sunset),
    "display.fps": (5, {}, lambda table: len(frames(table))),
}  # fmt: skip


def engines_in(world):
    return {type(part) for part in vars(world).values()}


@pytest.mark.parametrize("key", sorted(LIVE.keys() | CASES.keys()))
def test_a_live_setting_takes_effect_and_comes_back(key, tmp_path):
    value, flags, look = CASES[key]
    flags = {"size": "8x8", "fps": 20} | flags

    def running_table(**more):
        table = VirtualTable(**flags, **more).run(0.05)
        table.do("resume")  # a touch, as the change is
        return table

    table = running_table(state_dir=str(tmp_path))
    described = table.do("set", key=key, value=value)["settings"][key]
    assert described["source"] == "live"
    table.save()
    unchanged = look(running_table())
    assert look(running_table()) == unchanged
    assert look(table) != unchanged

    again = VirtualTable(**flags, state_dir=str(tmp_path))
    assert again.do("get", key=key)["settings"][key] == described
    assert getattr(again.settings, LIVE[key]) == getattr(table.settings, LIVE[key])
    assert again.do("unset", key=key) == running_table().do("get", key=key)


def test_a_new_live_setting_needs_only_its_row(tmp_path, monkeypatch):
    class Sparkles(Declared):
        sparkle: int = setting("light.sparkle", 3, whole(0, 9), "N", "How many sparkles.")

    VirtualTable(state_dir=str(tmp_path)).save()  # by a lifeled that did not have it
    monkeypatch.setattr(config, "SPECS", SPECS | Sparkles.specs)
    table = VirtualTable(state_dir=str(tmp_path))
    assert table.settings.own(Sparkles).sparkle == 3
    table.do("set", key="light.sparkle", value="+2")
    table.save()
    assert VirtualTable(state_dir=str(tmp_path)).settings.own(Sparkles).sparkle == 5
    assert VirtualTable(state_dir=str(tmp_path), sparkle="7").settings.own(Sparkles).sparkle == 7
    assert not list(tmp_path.glob("state.set-aside*"))
