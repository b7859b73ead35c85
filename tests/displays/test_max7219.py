"""One bit a pixel, and one intensity."""

import random
import warnings
from types import SimpleNamespace

import pytest
from luma.led_matrix.device import max7219
from PIL import Image

from lifeled.errors import LifeledError
from lifeled.system.config import load_settings
from tests.support.matrix import Matrix
from tests.support.panels import FC16, FROM_THE_RIGHT, Modules
from tests.support.tables import VirtualTable


def table_of(**flags):
    return VirtualTable(display="max7219", **flags)


def lit(table, matrix=None):
    return (Modules(matrix) if matrix else Modules()).take_frame(table.output.frame.leds).lit()


def watched(table, seconds):
    shown = []
    table.seen = lambda it, _: shown.append((lit(it), it.cells))
    table.run(seconds)
    return shown


def duty(table):
    (only,) = set(lit(table.run(0.5)).values()) or {0}
    return only


@pytest.mark.parametrize(
    ("flags", "matrix"),
    [
        ({}, Modules().matrix),
        ({"panel_first_corner": "top-left"}, Matrix((8, 8), FC16, grid=(4, 1))),
        (
            {"first_corner": "bottom-left", "direction": "columns"},
            Matrix((8, 8), FC16, grid=(4, 1), chain=FROM_THE_RIGHT, turns=(3,) * 4),
        ),
        (
            {"size": "24x16", "panel_wiring": "serpentine", "panel_rotations": "0,0,0,180,180,180"},
            Matrix((8, 8), FC16, "", (3, 2), ("serpentine", "top-right", "rows"), (0, 0, 0, 2, 2, 2)),
        ),
        (
            {"rotate": 90},
            Matrix((8, 8), FC16, "", (1, 4), ("progressive", "bottom-left", "columns"), (1,) * 4),
        ),
    ],
    ids=["four in one", "reversed", "turned", "a grid", "upright"],
)
def test_the_lit_leds_are_the_board(flags, matrix):
    table = table_of(**flags)
    assert lit(table, matrix).keys() == table.cells != set()
    seen = table.output.encoder.decode(table.output.frame)
    assert {(x, y) for y, x in zip(*seen[..., 0].nonzero(), strict=True)} == table.cells


def test_cells_of_four_leds():
    table = table_of(leds_per_cell="2x2")
    assert table.settings.size == (16, 4)
    assert lit(table).keys() == {
        (2 * x + i, 2 * y + j) for x, y in table.cells for i in (0, 1) for j in (0, 1)
    }


@pytest.mark.parametrize(
    ("orientation", "flags"),
    [
        (-90, {"rotate": 180}),  # luma's setting for an FC-16 board, with its input on the left
        (0, {"first_corner": "bottom-left", "direction": "columns", "panel_first_corner": "top-left"}),
    ],
)
def test_the_rows_are_those_that_luma_sends(orientation, flags):
    table, sent, image = table_of(**flags), [], Image.new("1", (32, 8))
    for cell in table.cells:
        image.putpixel(cell, 1)
    with warnings.catch_warnings(action="ignore"):
        bus = SimpleNamespace(data=sent.append, cleanup=list)
        max7219(bus, cascaded=4, block_orientation=orientation).display(image)
    assert table.output.frame.leds[8:] == b"".join(map(bytes, sent[-8:]))


@pytest.mark.parametrize(
    "flags",
    [
        {"colors": "forecast"},
        {"colors": "age", "trails": 3},
        {"color": "blue", "fade": 100, "speed": 2},
        {"brightness": 1},
        {"rule": "B2/S/C4"},
    ],
    ids=str,
)
def test_every_frame_shows_just_the_living(flags):
    assert all(shown.keys() == cells for shown, cells in watched(table_of(fps=20, **flags), 1.5))


def test_zoomed_out_a_sparse_block_is_lit_beside_a_full_one():
    table = table_of(edges="infinite", pattern="2o$2o60$20b2o$20b2o$100b3o!", rule="B/S012345678").run(3)
    assert table.game.view.zoom > 1
    assert len(lit(table)) == table.game.view.alive.sum() >= 3


def test_each_press_of_dimmer_shows_and_0_is_dark():
    table = table_of(brightness=100, pattern="block")
    duties = [duty(table)]
    while table.settings.brightness > 1:
        table.do("dimmer")
        duties.append(duty(table))
    assert duties == sorted(set(duties), reverse=True)
    assert (duties[0], duties[-1]) == (31 / 32, 1 / 32)
    assert duty(table_of(brightness=0)) == 0


@pytest.mark.parametrize("flags", [{"brightness": 10}, {}, {"brightness": 100, "max_milliamps": 45}], ids=str)
def test_a_paused_table_is_at_most_half_as_bright(flags):
    table = table_of(pattern="block", **flags)
    playing = duty(table)
    table.do("pause")
    assert 0 < duty(table) <= playing / 2


def test_at_the_lowest_intensity_a_pause_is_one_wink():
    table = table_of(pattern="block", brightness=1).run(0.5)
    table.do("pause")
    counts = [len(shown) for shown, _ in watched(table, 2)]
    assert 5 < counts.count(0) < 15
    assert set(counts[15:]) == {4}


def test_night_is_the_lowest_intensity_or_dark():
    night = {"pattern": "block", "night": "11:00-13:00", "night_wake": 1}
    assert duty(table_of(**night).run(1)) == 1 / 32
    assert duty(table_of(night_brightness=0, **night).run(1)) == 0


@pytest.mark.parametrize("seed", range(8))
def test_the_budget_holds_on_the_final_bytes(seed):
    chance, drawn = random.Random(seed), []
    budget = 40 + chance.choice([0, 3, 20, 60, 200])
    table = table_of(
        max_milliamps=budget, brightness=100, rule=chance.choice(["life", "B0/S", "B1/S1"]), fps=20
    )
    table.do("draw", add=[[x, y] for x in range(32) for y in range(6)])
    table.seen = lambda it, _: drawn.append((Modules().take_frame(it.output.frame.leds), it.output.frame))
    for _ in range(10):
        table.do(chance.choice(["fill", "toggle", "clear", "faster", "step", "dimmer", "brighter"]))
        table.run(0.15)
    assert all(modules.milliamps() <= frame.milliamps <= budget for modules, frame in drawn)
    assert any(frame.limiting for _, frame in drawn)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"size": "30x8"}, "multiples of 8"),
        ({"panel_size": "16x8"}, "remove panels.size"),
        ({"leds_per_cell": "3x3"}, "1, 2, 4 or 8"),
        ({"leds_per_cell": 4}, "such as 2x2"),
        ({"skip": 1}, "remove matrix.skip"),
        ({"spi_hz": "16,000,000"}, "at most 10,000,000"),
        ({"button_fill": 10}, "buttons.fill and the max7219 display's SPI bus are both GPIO 10"),
    ],
)
def test_what_cannot_be_driven_is_refused(flags, words):
    with pytest.raises(LifeledError, match=words):
        load_settings(None, {"display": "max7219", **flags})


@pytest.mark.parametrize("brightness", [1, 40])
def test_for_a_moment_only_a_new_glider_is_lit(brightness):
    table = table_of(brightness=brightness, fps=20).run(3)
    table.ask("glider")
    shown = watched(table, 2)
    alone = [lit for lit, cells in shown if len(lit) == 5 and lit.keys() < cells]
    assert 5 <= len(alone) <= 20
    assert all(lit for lit, _ in shown)
    assert shown[-1][0].keys() == shown[-1][1]


def test_switched_off_it_is_dark_and_comes_back():
    table = table_of(pattern="block")
    before = duty(table)
    table.do("off")
    assert duty(table) == 0
    table.do("on")
    assert duty(table) == before
