"""Spare LEDs, big cells, white balance and LED maps, from the flags to the bytes."""

import json
import random

import numpy as np
import pytest

from lifeled.cli.service import unit_texts
from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError
from lifeled.render.picture import Picture
from lifeled.system.config import load_settings, load_store
from lifeled.system.salvage import salvage_settings
from lifeled.system.units import USUAL_INSTALLATION
from tests.support.fake_pi import FakePi
from tests.support.matrix import Matrix
from tests.support.system import ROOT
from tests.support.tables import VirtualTable, trace
from tests.system.test_setup_wiring import Bench, guided

ALL_WHITE = {"pattern": "4o$4o$4o$4o!", "rule": "B/S8", "color": "white", "brightness": 100}
DIAMOND = {"width": 3, "height": 3, "map": [-1, 0, -1, 3, 2, 1.0, -1, 5, -1]}


def leds(**flags):
    frame = VirtualTable(**({"size": "4x4"} | flags)).output.frame
    return np.frombuffer(frame.leds, np.uint8).reshape(-1, 3), frame.milliamps


def lit(**flags):
    return "".join("O" if led.any() else "." for led in leds(**flags)[0])


@pytest.fixture
def ledmap(tmp_path):
    def write(content, encoding="utf-8"):
        path = tmp_path / "ledmap.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
        return str(path)

    return write


def test_a_spare_led_is_dark_and_draws_its_idle_current():
    assert lit(skip=1, **ALL_WHITE) == "." + "O" * 16
    assert leds(skip=1, brightness=0)[1] == 17


def test_an_unused_led_at_each_turn():
    assert lit(gap=1, **ALL_WHITE) == "OOOO.OOOO.OOOO.OOOO"


def test_two_leds_a_cell():
    assert lit(leds_per_cell=2, pattern="bo$2bo$3o!") == "".join(2 * led for led in lit(pattern="bo$2bo$3o!"))
    assert len(lit(leds_per_cell=2)) == 32


def test_mirror_needs_no_value():
    plain, mirrored = (trace(f"--size 2x1 --pattern o! {flag} --seconds 0")[0] for flag in ("", "--mirror"))
    assert mirrored["leds"] == plain["leds"][6:] + plain["leds"][:6] != plain["leds"]


def test_white_balance_is_the_color_sent_for_white():
    assert leds(white_balance="#ffb0f0", color_order="RGB", **ALL_WHITE)[0].tolist() == [[255, 176, 240]] * 16


def test_the_strongest_white_balance_leaves_a_dim_paused_cell_lit():
    table = VirtualTable(pattern="block", color="blue", white_balance="#ffff40", brightness=1, paused="on")
    assert table.run(0.3).light.any(axis=2).sum() == 4


@pytest.mark.parametrize("seed", range(10))
def test_the_budget_holds_on_the_final_bytes_of_any_shape(seed):
    chance, frames = random.Random(seed), []
    flags = {"size": "6x4", "skip": chance.randrange(4), "gap": chance.randrange(3), "brightness": 100}
    flags |= {"leds_per_cell": chance.choice([1, 3, "2x2"]), "rotate": chance.choice([0, 90])}
    flags |= {"white_balance": "#ffb0f0", "color_order": chance.choice(["GRB", "GRBW"]), "rule": "B1/S1"}
    flags |= {"pattern": "4o$o2bo$4o!"}
    count = load_settings(None, flags).led_count
    budget = count + chance.choice([0, 3, 40])
    VirtualTable(max_milliamps=budget, seen=lambda it, _: frames.append(it.output.frame), **flags).run(0.5)
    assert {len(frame.leds) for frame in frames} == {count * len(flags["color_order"])}
    assert max(count + sum(frame.leds) * 20 / 255 for frame in frames) <= budget
    assert any(frame.limiting for frame in frames)


def test_the_bytes_of_any_shape_decode_to_the_picture():
    flags = {
        "rotate": 270,
        "mirror": "on",
        "skip": 1,
        "gap": 2,
        "leds_per_cell": 2,
        "white_balance": "#ffb0f0",
    }
    output = VirtualTable(size="7x5", brightness=100, **flags).output
    assert output.frame.light.max() > 0.9
    assert np.abs(output.encoder.decode(output.frame) - output.frame.light).max() < 0.01


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_map_gives_the_size_and_places_each_led(ledmap, encoding):
    path = ledmap(DIAMOND, encoding)
    assert lit(size=None, led_map=path, pattern="2o$2bo$bo!") == "OO...O"
    assert lit(size=None, led_map=path, pattern="2o$2bo$bo!", skip=1, leds_per_cell=2) == ".OOOO......OO"
    assert lit(size=None, led_map=path, pattern="2o$2bo$bo!", mirror="on") == "O..O.O"


def test_a_gap_list_follows_the_wiring(ledmap):
    def cells(gaps, **flags):
        settings = load_settings(None, {"size": "4x4", "led_map": ledmap(gaps)} | flags)
        found = kind_of(settings).cell_of_led().tolist()
        assert len(found) == settings.led_count
        return found

    round_piece = [-1, 1, 1, -1, *[1] * 8, -1, 1, 1, -1]
    assert cells(round_piece) == [1, 2, 7, 6, 5, 4, 8, 9, 10, 11, 14, 13]
    assert cells(round_piece, direction="columns", skip=1)[:5] == [-1, 4, 8, 13, 9]
    assert cells(round_piece, panel_size="2x2")[:6] == [1, 5, 4, 2, 7, 6]


def test_a_gap_lists_zero_is_an_led_that_stays_dark(ledmap):
    assert lit(led_map=ledmap([0, 1, -1, *[1] * 13]), **ALL_WHITE) == "." + "O" * 14


def test_the_manuals_map_is_one_that_wled_finds(ledmap):
    example = (ROOT / "docs/shapes.md").read_text().partition("```json")[2].partition("```")[0]
    assert '"map":[' in example  # WLED looks for this very text
    assert load_settings(None, {"led_map": ledmap(example)}).led_count == 12


def test_setup_finds_the_wiring_behind_a_gap_list(ledmap, tmp_path):
    gaps, matrix = [-1, *[1] * 34], Matrix((5, 7), ("progressive", "bottom-right", "columns"))
    places = [place for place in matrix.places() if place != (0, 0)]
    matrix.places = lambda: places
    letter = {(1, 1), (2, 1), (3, 1), (1, 3), (2, 3), (1, 5)}

    class Viewer(Bench):
        def hear(self, prompt):
            if "the picture, with" not in self.said[-1] and "Does it?" not in self.said[-1]:
                return super().hear(prompt)
            lit = matrix.light(self.frames[-1].leds)
            return (
                "yes" if (lit.get((4, 0)), lit.get((0, 6))) == ("G", "B") and letter <= lit.keys() else "no"
            )

    found = guided(tmp_path, Viewer(matrix), display="neopixel", led_map=ledmap(gaps))
    assert (found.wiring, found.first_corner, found.direction) == matrix.route


LIVE_LAYOUTS = {
    "wiring": "progressive",
    "first_corner": "bottom-left",
    "direction": "columns",
    "rotate": 90,
    "mirror": "on",
    "panel_size": "4x2",
    "panel_wiring": "serpentine",
    "panel_first_corner": "top-right",
    "panel_direction": "columns",
    "panel_rotations": "0,180,0,0",
    "white_balance": "#ffb0f0",
}


@pytest.mark.parametrize("name", LIVE_LAYOUTS)
def test_an_encoder_follows_each_change_of_layout(name):
    flags = {"size": "4x4", "panel_size": "2x2"}
    before, after = (load_settings(None, flags | more) for more in ({}, {name: LIVE_LAYOUTS[name]}))
    picture = Picture(np.random.default_rng(1).random((4, 4, 3), np.float32), 100, 0)
    encoder = kind_of(before).encoder()
    old = encoder.encode(picture, 0).leds
    encoder.adjust(after)
    assert encoder.encode(picture, 0).leds == kind_of(after).encoder().encode(picture, 0).leds != old


def test_a_map_lies_beside_its_config_and_may_go_while_the_table_runs(ledmap, tmp_path):
    ledmap({"width": 3, "map": [0, 1, 2, 5, 4, 3]})
    config = tmp_path / "t.toml"
    config.write_text('matrix.led_map = "ledmap.json"\nmatrix.rotate = 90')
    table = VirtualTable(config=config)
    assert table.settings.size == salvage_settings(config, {}).size == (2, 3)
    (tmp_path / "ledmap.json").unlink()
    table.do("set", key="matrix.mirror", value="on")
    assert len(table.run(0.1).output.frame.leds) == 18


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"map": [0, 1, 1, 2]}, r"map\[2\] is 1, and so is map\[1\]"),
        ({"map": [0, 1, "2", 3]}, r'map\[2\] is "2"'),
        ({"map": [0, True, 2, 3]}, r"map\[1\] is true"),
        ({"map": [0, 1, 2, -2]}, r"map\[3\] is -2"),
        ({"map": [0, 1.5, 2, 3]}, r"map\[1\] is 1.5"),
        ({"map": [0, 1, 2, 10**9]}, r"map\[3\] is 1000000000"),
        ({"map": [[0, 1], [2, 3]]}, r"map\[0\] is \[0, 1\]"),
        ({"map": [-1] * 4}, "no LED in it"),
        ({"map": [0, 1, 2]}, "3 entries, and 2x2 takes 4"),
        ({"map": [0, 1, 2], "width": 2}, "3 entries, and 2x2 takes 4"),
        ({"map": [0, 1, 2, 3], "width": 0}, "width is 0"),
        ({"map": [0, 1, 2, 3], "width": 4, "height": 1}, r"--size\) to 4x1"),
        ({"map": list(range(300)), "height": 1}, "at most 256 a side"),
        ([0, 1, 2, 3], "entry 2 is 2; a bare list takes"),
        ([[1, 1], [1, 1]], r"entry 0 is \[1, 1\]"),
        ([0, 0, -1, 0], "no LED in use"),
        ([1, 1, 1], "3 entries, and 2x2 takes 4"),
        ('{"map": [0, 1,\n2 3]}', "line 2 is not JSON"),
        ("\n", "it is empty"),
        pytest.param("[" * 100_000, 'no list named "map"', id="deep"),
        pytest.param(" " * (1 << 20) + "{}", "over 1 MB", id="huge"),
    ],
    ids=str,
)
def test_a_bad_map_is_refused_with_its_fault_and_off_does_without_it(ledmap, content, words):
    flags = {"size": "2x2", "led_map": ledmap(content)}
    with pytest.raises(LifeledError, match=words):
        load_settings(None, flags)
    assert salvage_settings(None, flags).led_count in (3, 4)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"size": "256x256", "leds_per_cell": 2}, "131,072 LEDs"),
        ({"leds_per_cell": 0}, "a block such as"),
        ({"white_balance": "red"}, "near white"),
        ({"rotate": 45}, "use 0, 90, 180 or 270"),
        ({"led_map": "absent.json"}, "cannot read the LED map"),
    ],
)
def test_shapes_that_are_refused(flags, words):
    with pytest.raises(LifeledError, match=words):
        load_settings(None, flags)


@pytest.mark.parametrize(("key", "value"), [("matrix.rotate", 90), ("matrix.direction", "columns")])
def test_a_live_change_cannot_change_the_leds(key, value):
    with pytest.raises(LifeledError, match="config file"):
        VirtualTable(size="8x4", gap=1).do("set", key=key, value=value)


def test_the_service_needs_a_map_that_it_can_reach(tmp_path):
    pi = FakePi(tmp_path)
    config = pi.write("/home/maker/t.toml", 'display.type = "neopixel"\nmatrix.led_map = "ledmap.json"')
    pi.write("/home/maker/ledmap.json", json.dumps(DIAMOND))
    with pytest.raises(LifeledError, match="copy it to /etc/lifeled"):
        unit_texts(pi.computer, load_store(config), USUAL_INSTALLATION, web=False)
    pi.write("/etc/lifeled/ledmap.json", json.dumps(DIAMOND)).chmod(0o644)
    assert unit_texts(pi.computer, load_store(config), USUAL_INSTALLATION, web=False)


def test_screens_draw_a_cell_with_no_led_faintly(ledmap):
    flags = {"pattern": "2o$2o!", "color": "red", "fade": 0}
    table = VirtualTable(led_map=ledmap({"width": 2, "map": [0, -1, 1, 2]}), rule="B/S012345678", **flags)
    assert table.output.frame.light[..., 0].ravel().tolist() == pytest.approx([1, 0.03, 1, 1])
    table.do("set", key="matrix.mirror", value="on")
    assert table.run(0.1).output.frame.light[..., 0].ravel().tolist() == pytest.approx([0.03, 1, 1, 1])
