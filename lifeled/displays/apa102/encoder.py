"""Each LED gets the lowest 5-bit level that reaches its strongest color, so that dim colors keep 8 bits."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.apa102.wire import LED_MARK, START, TOP_LEVEL, end_of
from lifeled.displays.strip.encoder import StripEncoder
from lifeled.displays.strip.power import milliamps
from lifeled.render.picture import Light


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
