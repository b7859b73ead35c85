"""Setup against simulated HUB75 panels of every type that it offers, answered only from what they show."""

import numpy as np
import pytest

from lifeled.cli.setup import guide
from lifeled.displays.base import Display
from lifeled.displays.hub75.panels import FOLDINGS, SIZES, Chain, Hub75Settings
from lifeled.displays.kind import kind_of
from lifeled.errors import DeviceError
from lifeled.system.config import load_settings
from lifeled.system.setup.dialog import Dialog
from lifeled.system.setup.lamp import Lamp
from tests.support.fake_pi import FakePi
from tests.support.matrix import Matrix, answer

ROWS = ("progressive", "top-left", "rows")


def long_rows(chain):
    """Return the y and the x of each LED, by its lane, its address and its place in the shift register."""
    column, row = np.meshgrid(range(chain.row_length), range(2 * chain.parallel * chain.addresses))
    x, y = np.vectorize(chain.unfolded)(column, row)
    return tuple(each.reshape(-1, chain.addresses, chain.row_length) for each in (y, x))


class Viewer(Dialog, Display):
    """Panels of one type, whatever the driver takes them for, and the person in front of them."""

    def __init__(self, panel, grid=(1, 1), **truth):
        self.matrix = Matrix(panel, ROWS, "RGB", grid, ("progressive", "top-right", "rows"))
        size, panel_size = ("{}x{}".format(*each) for each in (self.matrix.size, panel))
        flags = {"display": "hub75", "pinout": "regular", "size": size, "panel_size": panel_size}
        truth = load_settings(None, flags | truth)
        self.own, self.chain = truth.own(Hub75Settings), Chain(truth)
        self.leds = long_rows(self.chain)
        self.is_awake, self.asked, self.frame = self.own.panel_type == "none", [], None

    def open(self, settings):
        self.driven, self.driven_chain = settings.own(Hub75Settings), Chain(settings)
        if self.driven.panel_type != "none":  # a chip keeps its registers until the power is cut
            self.is_awake = self.own.panel_type in ("none", self.driven.panel_type)
        return self

    def show(self, frame):
        self.frame = frame

    def close(self):
        pass

    def seen(self):
        """Return the light of each panel in turn, row by row."""
        chain, (wide, high) = self.chain, self.matrix.panel
        pixels = np.frombuffer(self.frame.leds, np.uint8).reshape(-1, chain.columns, 3)
        sent, light = pixels[long_rows(self.driven_chain)], np.zeros_like(pixels)
        # A register that is longer than the driver thinks still holds the row of the plane before.
        held = np.tile(sent, (1, 1, 4, 1))[:, :, -chain.row_length :]
        for address in range(held.shape[1] * self.is_awake):
            for row in self.rows_chosen(address):
                light[self.leds[0][:, row], self.leds[1][:, row]] |= held[:, address]
        return light.reshape(chain.parallel, high, -1, wide, 3).swapaxes(1, 2)[:, ::-1].tobytes()

    def rows_chosen(self, address):
        kind, count = self.own.row_address_type, self.chain.addresses
        if self.driven.row_address_type == kind:
            return [address % count]
        if kind == 2:  # each line that is low chooses a row
            return [row for row in range(count) if not address >> row & 1]
        return [address % 2] if kind in (0, 3) else []  # a wrong signal gives a few rows, or none

    def say(self, text=""):
        if text.startswith("\n"):
            self.asked.append(text)

    def hear(self, prompt):
        assert len(self.asked) < 60
        if "ribbons" in self.asked[-1]:
            return str(self.chain.parallel)
        return answer(self.matrix, self.seen() if self.frame else b"", self.asked[-1])


def set_up(tmp_path, viewer, model="4", **flags):
    before = load_settings(None, {"display": "hub75", "pinout": "regular"} | flags)
    lamp, computer = Lamp(viewer.open, viewer.say), FakePi(tmp_path, model).computer
    return guide(viewer, lamp, lambda _: None, computer, before)


def smallest_panel(multiplexing):
    return tuple(map(int, SIZES.get(multiplexing, ["32x16"])[0].split("x")))


@pytest.mark.parametrize(
    ("panel", "grid", "truth"),
    [
        *((smallest_panel(number), (1, 1), {"multiplexing": number}) for number in FOLDINGS),
        *(((32, 32), (1, 1), {"row_address_type": kind}) for kind in (1, 3, 4, 5)),
        ((32, 16), (1, 1), {"row_address_type": 2, "multiplexing": 4}),
        ((32, 32), (1, 1), {"panel_type": "fm6126a"}),
        ((32, 32), (1, 1), {"panel_type": "fm6127", "row_address_type": 5}),
        ((32, 32), (1, 1), {"panel_type": "fm6126a", "row_address_type": 1}),
        ((32, 16), (2, 2), {"panel_type": "fm6126a", "multiplexing": 2, "parallel": 2}),
        ((32, 16), (1, 3), {"parallel": 3}),
    ],
    ids=str,
)
def test_it_reaches_the_right_picture_even_after_the_power_has_been_cut(tmp_path, panel, grid, truth):
    viewer = Viewer(panel, grid, **truth)
    found = set_up(tmp_path, viewer)
    own = found.own(Hub75Settings)
    assert viewer.own.panel_type in ("none", own.panel_type)
    assert (own.row_address_type, own.parallel) == (viewer.own.row_address_type, viewer.own.parallel)
    assert np.array_equal(long_rows(Chain(found)), viewer.leds)
    width = viewer.matrix.size[0]
    assert kind_of(found).cell_of_led().tolist() == [y * width + x for x, y in viewer.matrix.places()]


def test_a_plain_panel_and_one_that_flags_describe_take_one_question(tmp_path):
    for flags in ({}, {"multiplexing": 3, "panel_type": "fm6127"}):
        set_up(tmp_path, viewer := Viewer((64, 32), **flags), **flags)
        assert sum("unbroken" in question or "Every LED" in question for question in viewer.asked) == 1


def test_the_driver_is_started_again_only_for_other_panels():
    viewer, opened = Viewer((64, 32)), []
    lamp = Lamp(lambda settings: opened.append(settings) or viewer, viewer.say)
    plain = load_settings(None, {"display": "hub75"})
    for changes in ({}, {"first_corner": "top-right"}, {"multiplexing": 0}, {"multiplexing": 1}):
        lamp.display(plain.changed(**changes))
    assert [kind_of(each).multiplexing for each in opened] == [0, 1]


def test_it_gives_up_on_what_a_pi_5_cannot_drive(tmp_path):
    with pytest.raises(DeviceError, match="no type of panel"):
        set_up(tmp_path, Viewer((32, 32), row_address_type=1), model="5")
