"""Each table shows the number of the LED behind each cell, as seen from the front."""

import numpy as np
import pytest

from lifeled.displays.layout import cell_of_led
from lifeled.system.config import load_settings
from tests.support.tables import trace

SNAKING = {"panel_wiring": "serpentine"}


def numbers(size, **flags):
    settings = load_settings(None, {"size": size, **flags})
    cells = cell_of_led(settings, settings.wiring or "serpentine").tolist()
    assert len(cells) == settings.led_count
    width, height = settings.size
    return np.reshape([cells.index(cell) for cell in range(width * height)], (height, width)).tolist()


def table(text):
    return [[int(number) for number in row.split()] for row in text.strip().replace("\n", "/").split("/")]


@pytest.mark.parametrize(
    ("wiring", "corner", "direction", "expected"),
    [
        ("serpentine", "top-left", "rows", "0 1 2 3 / 7 6 5 4 / 8 9 10 11"),
        ("serpentine", "top-right", "rows", "3 2 1 0 / 4 5 6 7 / 11 10 9 8"),
        ("serpentine", "bottom-left", "rows", "8 9 10 11 / 7 6 5 4 / 0 1 2 3"),
        ("serpentine", "bottom-right", "rows", "11 10 9 8 / 4 5 6 7 / 3 2 1 0"),
        ("serpentine", "top-left", "columns", "0 5 6 11 / 1 4 7 10 / 2 3 8 9"),
        ("serpentine", "top-right", "columns", "11 6 5 0 / 10 7 4 1 / 9 8 3 2"),
        ("serpentine", "bottom-left", "columns", "2 3 8 9 / 1 4 7 10 / 0 5 6 11"),
        ("serpentine", "bottom-right", "columns", "9 8 3 2 / 10 7 4 1 / 11 6 5 0"),
        ("progressive", "top-left", "rows", "0 1 2 3 / 4 5 6 7 / 8 9 10 11"),
        ("progressive", "top-right", "rows", "3 2 1 0 / 7 6 5 4 / 11 10 9 8"),
        ("progressive", "bottom-left", "rows", "8 9 10 11 / 4 5 6 7 / 0 1 2 3"),
        ("progressive", "bottom-right", "rows", "11 10 9 8 / 7 6 5 4 / 3 2 1 0"),
        ("progressive", "top-left", "columns", "0 3 6 9 / 1 4 7 10 / 2 5 8 11"),
        ("progressive", "top-right", "columns", "9 6 3 0 / 10 7 4 1 / 11 8 5 2"),
        ("progressive", "bottom-left", "columns", "2 5 8 11 / 1 4 7 10 / 0 3 6 9"),
        ("progressive", "bottom-right", "columns", "11 8 5 2 / 10 7 4 1 / 9 6 3 0"),
    ],
)
def test_one_panel(wiring, corner, direction, expected):
    assert numbers("4x3", wiring=wiring, first_corner=corner, direction=direction) == table(expected)


@pytest.mark.parametrize(
    ("chain", "rotations", "expected"),
    [
        ({}, None, "0 1 4 5 / 3 2 7 6 / 8 9 12 13 / 11 10 15 14"),
        (SNAKING, None, "0 1 4 5 / 3 2 7 6 / 12 13 8 9 / 15 14 11 10"),
        (SNAKING, (0, 0, 180, 180), "0 1 4 5 / 3 2 7 6 / 14 15 10 11 / 13 12 9 8"),
        ({}, (0, 90, 270, 0), "0 1 7 4 / 3 2 6 5 / 9 10 12 13 / 8 11 15 14"),
        (
            SNAKING | {"panel_first_corner": "bottom-right", "panel_direction": "columns"},
            None,
            "8 9 4 5 / 11 10 7 6 / 12 13 0 1 / 15 14 3 2",
        ),
    ],
)
def test_four_panels(chain, rotations, expected):
    assert numbers("4x4", panel_size="2x2", panel_rotations=rotations, **chain) == table(expected)


def test_oblong_panels_on_their_sides():
    assert numbers("4x3", panel_size="2x3", panel_rotations="90,270") == table(
        "5 0 8 9 / 4 1 7 10 / 3 2 6 11"
    )


def test_the_common_matrices():
    strip = numbers("32x8", direction="columns")
    assert (strip[0][:3], strip[7][:3], strip[0][31]) == ([0, 15, 16], [7, 8, 23], 255)
    four = numbers("32x32", panel_size="16x16")
    assert (four[0][16], four[1][0], four[16][0], four[31][31]) == (256, 31, 512, 1008)


@pytest.mark.parametrize(("wiring", "led"), [("serpentine", 7), ("progressive", 4)])
def test_a_cell_reaches_its_led(wiring, led, tmp_path):
    path = tmp_path / "cell.rle"
    path.write_text("#CXRLE Pos=-2,-1\nx = 1, y = 1, rule = B3/S23:T4,4\no!")
    (tick,) = trace(f"--size 4x4 --wiring {wiring} --pattern {path} --seconds 0")
    assert tick["rows"] == ["....", "O...", "....", "...."]
    assert [index for index in range(16) if tick["leds"][6 * index : 6 * index + 6] != "000000"] == [led]


@pytest.mark.parametrize(
    ("order", "color", "expected"),
    [
        ("grb", "red", "00ff00"),
        ("GRBW", "red", "00ff0000"),
        ("BGR", "blue", "ff0000"),
        ("WRGB", "white", "ff000000"),
    ],
)
def test_color_orders(order, color, expected):
    (tick,) = trace(
        f"--size 2x1 --pattern 2o! --color {color} --brightness 100 --color-order {order} --seconds 0"
    )
    assert tick["leds"] == 2 * expected


@pytest.mark.parametrize(
    ("size", "flags", "expected"),
    [
        ("2x3", {"rotate": 90}, "5 0 / 4 1 / 3 2"),
        ("3x2", {"rotate": 180}, "3 4 5 / 2 1 0"),
        ("2x3", {"rotate": 270}, "2 3 / 1 4 / 0 5"),
        ("3x2", {"mirror": True}, "2 1 0 / 3 4 5"),
        ("2x3", {"rotate": 90, "mirror": True}, "0 5 / 1 4 / 2 3"),
        ("3x2", {"skip": 2, "gap": 1}, "2 3 4 / 8 7 6"),
        ("3x2", {"gap": 2, "direction": "columns"}, "0 5 8 / 1 4 9"),
        ("3x2", {"leds_per_cell": 2, "gap": 1}, "0 2 4 / 11 9 7"),
        ("3x2", {"leds_per_cell": "2x2", "wiring": "progressive"}, "0 2 4 / 12 14 16"),
        ("2x1", {"leds_per_cell": "1x3", "rotate": 90}, "3 0"),
        (
            "4x3",
            {"panel_size": "2x3", "panel_rotations": "90,0", "gap": 1},
            "6 0 7 8 / 5 1 11 10 / 4 2 13 14",
        ),
        ("2x4", {"panel_size": "2x2", "rotate": 90}, "3 0 / 2 1 / 7 4 / 6 5"),
    ],
)
def test_any_shape(size, flags, expected):
    assert numbers(size, **flags) == table(expected)
