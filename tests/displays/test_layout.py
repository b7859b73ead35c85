"""Each table shows the number of the LED behind each cell, as seen from the front."""

import numpy as np
import pytest

from lifeled.displays.strip.encoder import strip_frame, to_levels
from lifeled.displays.strip.layout import Layout, Route
from tests.support.tables import trace


def numbers(layout):
    return np.argsort(layout.cell_of_led).reshape(layout.height, layout.width).tolist()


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
    assert numbers(Layout(4, 3, Route(wiring, corner, direction))) == table(expected)


@pytest.mark.parametrize(
    ("chain", "rotations", "expected"),
    [
        (Route("progressive"), (), "0 1 4 5 / 3 2 7 6 / 8 9 12 13 / 11 10 15 14"),
        (Route("serpentine"), (), "0 1 4 5 / 3 2 7 6 / 12 13 8 9 / 15 14 11 10"),
        (Route("serpentine"), (0, 0, 180, 180), "0 1 4 5 / 3 2 7 6 / 14 15 10 11 / 13 12 9 8"),
        (Route("progressive"), (0, 90, 270, 0), "0 1 7 4 / 3 2 6 5 / 9 10 12 13 / 8 11 15 14"),
        (Route("serpentine", "bottom-right", "columns"), (), "8 9 4 5 / 11 10 7 6 / 12 13 0 1 / 15 14 3 2"),
    ],
)
def test_four_panels(chain, rotations, expected):
    assert numbers(Layout(4, 4, Route(), (2, 2), chain, rotations)) == table(expected)


def test_oblong_panels_on_their_sides():
    layout = Layout(4, 3, Route(), (2, 3), rotations=(90, 270))
    assert numbers(layout) == table("5 0 8 9 / 4 1 7 10 / 3 2 6 11")


def test_the_common_matrices():
    strip = numbers(Layout(32, 8, Route(direction="columns")))
    assert (strip[0][:3], strip[7][:3], strip[0][31]) == ([0, 15, 16], [7, 8, 23], 255)
    four = numbers(Layout(32, 32, Route(), (16, 16)))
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


@pytest.mark.parametrize("order", ["GRB", "BRG", "GRBW"])
def test_decoding_gives_back_the_picture(order):
    layout = Layout(4, 6, Route("serpentine", "bottom-right", "columns"), (2, 3))
    picture = np.random.default_rng(1).integers(0, 256, (6, 4, 3), np.uint8)
    frame = strip_frame(picture.reshape(-1, 3)[layout.cell_of_led], order)
    assert (to_levels(frame.leds, layout, order) == picture).all()
