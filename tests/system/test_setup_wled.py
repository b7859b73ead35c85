"""WLED in one step, against a controller on loopback."""

import subprocess
import sys

import pytest

from lifeled.displays import wled as reader
from lifeled.displays.kind import kind_named
from lifeled.system.config import load_settings, value_of
from lifeled.system.setup.dialog import Dialog
from tests.support.fake_pi import FakePi
from tests.support.matrix import Matrix
from tests.support.system import LIFELED, ROOT, lifeled, need
from tests.support.wled import AS_SHIPPED, INFO, Wled


class Typist(Dialog):
    def __init__(self, *answers):
        self.answers, self.said = list(answers), ""

    def say(self, text=""):
        self.said += text + "\n"

    def hear(self, prompt):
        return self.answers.pop(0)


@pytest.fixture
def ask(tmp_path, monkeypatch):
    searches, pi = [], FakePi(tmp_path)
    monkeypatch.setattr(reader, "search", lambda: searches.append(1) or {})

    def ask(info, config=None, first=(), **flags):
        with Wled(pages={"/json/info": info, "/json/cfg": config}) as wled:
            dialog, settings = Typist(*first, f"http://{wled.host}/"), load_settings(None, flags)
            return kind_named("ddp")(settings, pi.computer).ask(dialog, settings), dialog.said

    ask.searches, ask.pi = searches, pi
    return ask


def test_size_and_layout_come_from_the_controller(tmp_path):
    config = tmp_path / "t.toml"
    config.write_text('[matrix]\nsize = "4x4"\nwiring = "serpentine"\nskip = 1\n[panels]\nsize = "2x2"\n')
    with Wled(pages={"/json/info": INFO, "/json/cfg": AS_SHIPPED}) as wled:
        done = lifeled("setup", "--display=ddp", "--config", config, input=f"{wled.host}\n4 A\nyes\n")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Hall (WLED 0.15.0) has 96 LEDs as a 12x8 matrix" in done.stdout
    assert done.stdout.count("  - Config, ") == 3
    assert all(words in done.stdout for words in ("Force max brightness", "850 mA", "after power up"))
    *_, picture = filter(any, wled.frames)
    lit = Matrix((12, 8), ("progressive", "top-left", "rows"), "RGB").light(picture)
    assert (lit[0, 0], lit[11, 0], lit[0, 7], wled.frames[-1]) == ("R", "G", "B", bytes(288))
    settings = load_settings(config)
    assert (settings.size, settings.led_count, settings.wiring) == ((12, 8), 96, "progressive")
    assert (settings.panel_size, value_of(settings, "host")) == (None, wled.host)


def test_search_lists_what_announces_itself(tmp_path):
    alone = [
        need("unshare", "util-linux"),
        "-rn",
        "sh",
        "-c",
        f'{need("ip", "iproute2")} link set lo up && exec "$@"',
        "-",
    ]
    if subprocess.run([*alone, "true"], capture_output=True).returncode:
        pytest.skip("needs network namespaces")
    command = [*alone, sys.executable, "-m", "tests.support.wled", *LIFELED, "setup", "--display=ddp"]
    options = {"input": "search\n\nusb\nyes\n", "capture_output": True, "text": True, "cwd": ROOT}
    done = subprocess.run([*command, "--config", tmp_path / "t"], timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1. wled-hall at 127.0.0.1:" in done.stdout
    assert load_settings(tmp_path / "t").size == (12, 8)


def test_it_searches_only_when_asked(ask):
    ask(INFO)
    assert not ask.searches
    assert "None answered" in ask(INFO, first=["Search"])[1]
    ask.pi.set(missing=["zeroconf"])
    assert "pip install zeroconf" in ask(INFO, first=["search"])[1]
    assert len(ask.searches) == 1


@pytest.mark.parametrize(
    ("live", "words"),
    [
        ({"en": False}, "Receive UDP realtime"),
        ({"no-gc": False}, "gamma"),
        ({"rlm": False}, "Respect LED Maps"),
        ({"mso": True}, "main segment"),
        ({"offset": -3}, "LED offset"),
        ({"dmx": {"addr": 4}}, "DMX start address"),
        ({"timeout": 5}, "Timeout"),
    ],
)
def test_it_names_just_the_setting_that_is_wrong(ask, live, words):
    right = {
        "en": True,
        "no-gc": True,
        "rlm": True,
        "mso": False,
        "offset": 0,
        "dmx": {"addr": 1},
        "timeout": 25,
    }
    assert "suit lifeled" in ask(INFO, {"if": {"live": right}})[1]
    said = ask(INFO, {"if": {"live": right | live}})[1]
    assert (said.count("  - "), words in said) == (1, True)


def test_a_plain_rgbw_strip_behind_a_pin(ask):
    changes, said = ask({"name": "A\x1b[2J", "leds": {"count": 60, "rgbw": True}})
    assert (changes["color_order"], "size" in changes, "wiring" in changes) == ("GRBW", False, False)
    assert all(words in said for words in ("A\\x1b[2J", "no 2D layout", "could not be read. Check"))


def test_a_turned_matrix_of_big_cells(ask):
    assert ask(INFO, rotate=90, leds_per_cell="2x2")[0]["size"] == (4, 6)
    assert "size" not in ask({"leds": {"count": 300, "matrix": {"w": 300, "h": 1}}})[0]


@pytest.mark.parametrize("info", [None, b"<html>", [], {"leds": {"count": "9"}}, b"[" * 9999], ids=range(5))
def test_what_is_no_wled_leads_to_the_questions(ask, info):
    changes, said = ask(info)
    assert (list(changes), "so setup asks you instead" in said) == (["host"], True)


def test_it_says_when_the_controllers_layout_replaces_a_shape(ask):
    changes, said = ask(INFO, skip=2)
    assert (changes["skip"], "left to it" in said, "left to it" in ask(INFO)[1]) == (0, True, False)
