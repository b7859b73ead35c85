"""A made-up kind of display, whole in this one module: one bit a pixel, written to a file as lines of hex.

Run as a program, it is lifeled with this kind's line added to the registry.
"""

import runpy
import sys
from dataclasses import dataclass

import numpy as np

from lifeled.displays import registry
from lifeled.displays.base import Display, Frame
from lifeled.displays.kind import DisplayKind, FrameLimit, PowerModel
from lifeled.pi.computer import Needs
from lifeled.pi.findings import Finding
from lifeled.settings import values
from lifeled.settings.spec import setting

IDLE, PER_DOT = 7, 3  # milliamps


@dataclass(frozen=True)
class DotsSettings:
    dots_file: str = setting("display.dots_file", "/dev/dots0", values.text, "FILE", "The dots.", live=False)
    latch: int = setting("display.latch", 5, values.pin, "GPIO", "The dots' latch pin.", live=False)


def draw_of(leds):
    return IDLE + PER_DOT * int.from_bytes(leds).bit_count()


class DotsEncoder:
    def __init__(self, settings):
        self._shape = settings.size[::-1]
        self.adjust(settings)

    def adjust(self, settings):
        self.max_milliamps = KIND.power_budget(settings)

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
    def __init__(self, settings):
        self._path, self._black = settings.own(DotsSettings).dots_file, DotsEncoder(settings).black()

    def show(self, frame):
        with open(self._path, "a") as file:
            print(frame.leds.hex(), file=file)

    def close(self):
        self.show(self._black)


class DotsKind(DisplayKind):
    own_settings = DotsSettings

    def encoder(self, settings):
        return DotsEncoder(settings)

    def open(self, settings):
        return DotsDisplay(settings)

    def frame_limit(self, computer, settings):
        return FrameLimit(12, "the dots' magnets", "buy quicker dots")

    def power(self, settings):
        return PowerModel(IDLE, IDLE + PER_DOT * settings.led_count, IDLE + settings.led_count)

    def pins(self, settings):
        return {settings.own(DotsSettings).latch: "display.latch"}

    def needs(self, computer, settings):
        return Needs(groups=("spi",), devices=(settings.own(DotsSettings).dots_file,), modules=("dots",))

    def check(self, computer, settings):
        if not computer.exists(path := settings.own(DotsSettings).dots_file):
            yield Finding("dots", "fault", f"{path} is missing", "plug the dots in.")

    def connections(self, computer, settings):
        return {"to some dots": {}}

    def ask(self, dialog, computer, before, chosen):
        return {"dots_file": dialog.ask("Which file are the dots?", values.text)}


KIND = DotsKind()

if __name__ == "__main__":
    registry.MODULES["dots"] = "tests.displays.dots"
    if sys.argv[1] == "--on-pi":
        del sys.argv[1]
        runpy.run_module("tests.support.pi_drivers", run_name="__main__")
    else:
        runpy.run_module("lifeled", run_name="__main__")
