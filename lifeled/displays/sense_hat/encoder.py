"""Levels as the framebuffer's RGB565. The kernel applies a curve of its own, which is undone here."""

import numpy as np

from lifeled.displays.levels import LevelEncoder
from lifeled.displays.sense_hat import power
from lifeled.displays.shape import Shape, cell_grid
from lifeled.render.picture import Light
from lifeled.settings.definitions import Settings

# The level that the driver's default table gives for each 5-bit value. Green's sixth bit is ignored.
_LEVEL_OF_VALUE = np.array(
    [0] * 6 + [1, 1, 2, 2, 3, 3, *range(4, 13), 14, 15, 17, 18, 20, 21, 23, 25, 27, 29, 31]
)
_VALUE_OF_LEVEL = np.searchsorted(_LEVEL_OF_VALUE, np.arange(power.FULL_LEVEL + 1), side="right") - 1
_VALUE_OF_LEVEL[0] = 0
_SHIFTS = np.array([11, 6, 0])


class SenseHatEncoder(LevelEncoder):
    full_level = power.FULL_LEVEL
    dimmest_level = 2.0
    faintest_level = 1.0

    def shape_of(self, settings: Settings) -> Shape:
        return Shape(settings, cell_grid(settings))

    def allowance(self, max_milliamps: int) -> float:
        return power.level_allowance(max_milliamps)

    def pack(self, levels: Light) -> bytes:
        values = _VALUE_OF_LEVEL.take((levels + np.float32(0.5)).astype(np.intp))
        pixels: bytes = (values @ (1 << _SHIFTS)).astype("<u2").tobytes()
        return pixels

    def milliamps(self, leds: bytes) -> int:
        return power.milliamps(int(self.unpack(leds).sum()))

    def unpack(self, leds: bytes) -> Light:
        values = np.frombuffer(leds, "<u2")[:, None] >> _SHIFTS & 31
        levels: Light = _LEVEL_OF_VALUE.take(values).astype(np.float32)
        return levels
