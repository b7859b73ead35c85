"""Where rendering ends: the light that the matrix should give. Each display's encoder goes on from here."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Light: TypeAlias = NDArray[np.float32]  # linear, from 0 to 1

SCREEN_GAMMA = 2.2
_GAUGE_LIGHT = 0.6  # where LEDs are only on or off, neither it nor a paused board then hides the other


class Picture(NamedTuple):
    """`light` is indexed [y, x, RGB], and 1 is a fully lit cell. It is the same array until it changes."""

    light: Light
    brightness: float  # of a fully lit cell, in percent as the eye sees it
    speed: float  # generations a second, or 0 while paused

    def with_gauge(self, share: float) -> "Picture":
        """Return the picture with a white bar over that share of its bottom edge."""
        light, (height, width, _) = self.light.copy(), self.light.shape
        bar = light[-max(1, height // 16) :]
        bar[:] = 0
        bar[:, : math.ceil(share * width)] = _GAUGE_LIGHT
        return self._replace(light=light)


def to_screen(light: Light) -> NDArray[np.uint8]:
    """Return the screen colors that give `light`."""
    return (np.minimum(light, 1) ** (1 / SCREEN_GAMMA) * 255 + 0.5).astype(np.uint8)
