"""The encoders of LEDs with more levels than a byte has, the APA102, and with fewer, the Sense HAT."""

import random

import numpy as np
import pytest

from lifeled.errors import LifeledError
from lifeled.settings.palettes import SCHEMES
from lifeled.system.config import load_settings
from tests.support.panels import dotstars, sense_levels
from tests.support.tables import VirtualTable

KINDS = ["apa102", "sense-hat"]


def table_of(display, **flags):
    return VirtualTable(display=display, size="8x8", wiring="progressive", **flags)


def shares(table):
    """Return each LED's red, green and blue, out of 1."""
    leds = table.output.frame.leds
    if table.settings.display == "apa102":
        return np.array(dotstars(leds, 64))[:, ::-1].reshape(8, 8, 3) / 255
    lit = sense_levels(leds)
    return np.array([[lit.get((x, y), [0] * 3) for x in range(8)] for y in range(8)]) / 31


@pytest.mark.parametrize(("display", "error"), [("apa102", 0.003), ("sense-hat", 0.05)])
def test_the_leds_give_the_picture_with_gamma_applied_once(display, error):
    table = table_of(display, brightness=100, max_milliamps=5000).run(0.17)
    frame = table.output.frame
    assert ((frame.light > 0.2) & (frame.light < 0.8)).any()
    assert np.abs(shares(table) - frame.light).max() < error
    assert np.abs(table.output.encoder.decode(frame) - frame.light).max() < error


@pytest.mark.parametrize("display", KINDS)
def test_live_cells_are_lit_at_any_brightness_and_brighter_is_never_dimmer(display):
    table, totals = table_of(display, max_milliamps=5000, colors="age"), []
    table.do("pause")
    for brightness in (1, 5, 10, 40, 70, 100):
        table.do("brightness", value=brightness)
        light = shares(table.run(0.3))
        assert {(x, y) for y, x in zip(*light.any(axis=2).nonzero(), strict=True)} == table.cells
        totals.append(light.sum())
    assert totals == sorted(totals)


@pytest.mark.parametrize("display", KINDS)
@pytest.mark.parametrize("brightness", [1, 5, 40])
def test_a_pause_shows_in_dim_light(display, brightness):
    table = table_of(display, pattern="block", color="blue", brightness=brightness)
    playing = shares(table.run(0.3)).sum()
    table.do("pause")
    assert 0 < shares(table.run(0.3)).sum() < 0.7 * playing


def test_the_5_bit_level_keeps_dim_colors_that_a_ws2812_loses():
    fine, plain = (VirtualTable(display=name, brightness=10).output for name in ("apa102", "neopixel"))
    errors = [np.abs(each.encoder.decode(each.frame) - each.frame.light).max() for each in (fine, plain)]
    assert errors[0] < 0.01 < errors[1] / 5


@pytest.mark.parametrize("display", KINDS)
@pytest.mark.parametrize("seed", range(6))
def test_the_budget_holds_on_the_final_bytes(display, seed):
    chance, drawn = random.Random(seed), []
    idle, channel = (64, 20) if display == "apa102" else (20, 1.25)
    budget = idle + chance.choice([0, 1, 5, 25])
    flags = {"rule": chance.choice(["life", "B0/S", "B1/S1"]), "white_balance": "#ffb0f0", "trails": 1}
    table = table_of(display, max_milliamps=budget, brightness=100, fps=20, pattern="8o$8o!", **flags)
    table.seen = lambda it, _: drawn.append((idle + channel * shares(it).sum() - 1e-9, it.output.frame))
    for _ in range(10):
        table.do(chance.choice(["fill", "toggle", "clear", "faster", "step"]))
        table.do("colors", value=chance.choice(SCHEMES))
        table.run(0.15)
    assert all(milliamps <= frame.milliamps <= budget for milliamps, frame in drawn)
    assert any(frame.limiting for _, frame in drawn)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"display": "apa102", "color_order": "GRBW"}, "no white channel"),
        ({"display": "sense-hat", "size": "16x16"}, "8x8 LEDs, not 16x16"),
        ({"display": "sense-hat", "gap": 1}, "remove matrix.gap"),
        ({"display": "sense-hat", "gpio": "on", "button_fill": 23}, "the Sense HAT are both GPIO 23"),
    ],
)
def test_what_cannot_be_driven_is_refused(flags, words):
    with pytest.raises(LifeledError, match=words):
        load_settings(None, flags)
