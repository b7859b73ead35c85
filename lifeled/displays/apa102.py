"""The apa102 display: DotStar, APA102 or SK9822 LEDs on the Pi's SPI bus."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.encoder import StripEncoder
from lifeled.displays.kind import Changes, Connection, Questions
from lifeled.displays.spi import SpiKind
from lifeled.displays.strip import milliamps
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.render.picture import Light
from lifeled.settings.definitions import Settings

if TYPE_CHECKING:
    from lifeled.displays.base import Display

START = bytes(4)
LED_MARK = 0xE0  # in an LED's first byte, beside its level. The three colors follow
TOP_LEVEL = 31


def end_of(leds: int) -> bytes:
    """An SK9822 shows a frame after four zeros, and every LED delays the data by half a clock."""
    return bytes(4 + -(-leds // 16))


class Apa102Encoder(StripEncoder):
    # At the lowest 5-bit level, these are 16 steps of a color's byte, and 4.
    dimmest_level = 16 / TOP_LEVEL
    faintest_level = 4 / TOP_LEVEL

    def pack(self, levels: Light) -> bytes:
        strongest = np.maximum(np.maximum(levels[:, 0], levels[:, 1]), levels[:, 2])
        # The margin keeps a rounding error at full white from asking for level 32.
        gains = np.ceil(strongest * np.float32(TOP_LEVEL / 255.01))
        levels *= (np.float32(TOP_LEVEL) / np.maximum(gains, 1))[:, None]
        levels += 0.5
        leds = np.empty((len(levels), 4), np.uint8)
        leds[:, 0], leds[:, 1:] = gains + LED_MARK, levels
        return START + leds.tobytes() + end_of(len(leds))

    def milliamps(self, leds: bytes) -> int:
        return milliamps(math.ceil(int(self._fine_levels(leds).sum()) / TOP_LEVEL), self._leds)

    def unpack(self, leds: bytes) -> Light:
        return self._fine_levels(leds).astype(np.float32) / np.float32(TOP_LEVEL)

    def _fine_levels(self, leds: bytes) -> NDArray[np.int64]:
        """Return each color's byte times its LED's 5-bit level."""
        each = np.frombuffer(leds, np.uint8, 4 * self._leds, len(START)).reshape(-1, 4).astype(np.int64)
        return each[:, 1:] * (each[:, :1] - LED_MARK)


class Apa102Kind(SpiKind):
    usual_hz = 4_000_000

    def defaults(self, settings: Settings) -> Changes:
        return {"color_order": "BGR"}

    def check_settings(self, settings: Settings) -> None:
        if "W" in settings.color_order:
            raise LifeledError('APA102 LEDs have no white channel; set matrix.color_order, mostly to "BGR".')

    def encoder(self, settings: Settings) -> Apa102Encoder:

        return Apa102Encoder(settings, self)

    def open(self, settings: Settings) -> Display:
        from lifeled.displays.spi import SpiDisplay

        # Made of the length alone, since `off` must work whatever else is wrong with the settings.
        return SpiDisplay(settings, self, self.encoder(Settings(size=(settings.led_count, 1))).black())

    def frame_bytes(self, settings: Settings) -> int:
        return len(START) + 4 * settings.led_count + len(end_of(settings.led_count))

    def connections(self, computer: Computer, settings: Settings) -> Sequence[Connection]:
        return [Connection("to SPI on this Pi, with a clock wire: APA102, SK9822 or DotStar LEDs")]

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        return {**super().ask(dialog, computer, before, chosen), **self.defaults(chosen)}


KIND = Apa102Kind()
