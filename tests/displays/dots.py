"""A made-up kind of display, whole in this one module: one bit a pixel, written to a file as lines of hex.

Run as a program, it is lifeled with this kind's line added to KINDS.
"""

import runpy
import sys

import numpy as np

from lifeled.displays.base import Display, Frame
from lifeled.displays.kind import KINDS, DisplayKind, FrameLimit, PowerModel
from lifeled.pi.computer import Needs
from lifeled.pi.findings import Finding
from lifeled.settings import values
from lifeled.settings.spec import setting

IDLE, PER_DOT = 7, 3  # milliamps


def draw_of(leds):
    return IDLE + PER_DOT * int.from_bytes(leds).bit_count()


class DotsEncoder:
    def __init__(self, kind):
        self._kind, self._shape = kind, kind.settings.size[::-1]
        self.adjust(kind.settings)

    def adjust(self, settings):
        self.max_milliamps = self._kind.given(settings).budget

    def faintest(self, brightness):
        return 0.0

    def encode(self, picture, now):
        wanted = picture.light.max(axis=2).reshape(-1) > 0.01
        lit = wanted & (wanted.cumsum() <= (self.max_milliamps - IDLE) // PER_DOT)
        return Frame(np.packbits(lit).tobytes(), draw_of, picture.light, bool((lit != wanted).any()))

    def black(self):
        light = np.zeros((*self._shape, 3), np.float32)
        return Frame(np.packbits(light[..., 0] > 0).tobytes(), draw_of, light)

    def decode(self, frame):
        bits = np.unpackbits(np.frombuffer(frame.leds, np.uint8), count=self._shape[0] * self._shape[1])
        return bits.reshape(*self._shape, 1) * np.array([1, 0, 0], np.float32)


class DotsDisplay(Display):
    def __init__(self, kind):
        self._path, self._black = kind.dots_file, kind.encoder().black()

    def show(self, frame):
        with open(self._path, "a") as file:
            print(frame.leds.hex(), file=file)

    def close(self):
        self.show(self._black)


class DotsKind(DisplayKind):
    dots_file: str = setting("display.dots_file", "/dev/dots0", values.text, "FILE", "The dots.", live=False)
    latch: int = setting("display.latch", 5, values.pin, "GPIO", "The dots' latch pin.", live=False)
    connection = "to some dots"
    fixed_grid = True
    has_wiring = False

    def __init__(self, settings, computer):
        super().__init__(settings, computer)
        self.power = PowerModel(IDLE, IDLE + PER_DOT * settings.led_count, IDLE + settings.led_count)
        self.pins = {self.latch: "display.latch"}
        self.needs = Needs(groups=("spi",), devices=(self.dots_file,), modules=("dots",))

    def encoder(self):
        return DotsEncoder(self)

    def open(self):
        return DotsDisplay(self)

    def frame_limit(self):
        return FrameLimit(12, "the dots' magnets", "buy quicker dots")

    def check(self):
        if not self.computer.exists(self.dots_file):
            yield Finding("dots", "fault", f"{self.dots_file} is missing", "plug the dots in.")

    def ask(self, dialog, before):
        return {"dots_file": dialog.ask("Which file are the dots?", values.text)}


if __name__ == "__main__":
    KINDS["dots"] = "tests.displays.dots.DotsKind"
    if sys.argv[1] == "--on-pi":
        del sys.argv[1]
        runpy.run_module("tests.support.pi_drivers", run_name="__main__")
    else:
        runpy.run_module("lifeled", run_name="__main__")
