"""Where rendering ends: the light that the matrix should give. Each display's encoder goes on from here."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Light: TypeAlias = NDArray[np.float32]  # linear, from 0 to 1

SCREEN_GAMMA = 2.2


class Picture(NamedTuple):
    """`light` is indexed [y, x, RGB], and 1 is a fully lit cell. It is the same array until it changes."""

    light: Light
    brightness: float  # of a fully lit cell, in percent as the eye sees it
    speed: float  # generations a second, or 0 while paused


def to_screen(light: Light) -> NDArray[np.uint8]:
    """Return the screen colors that give `light`."""
    return (np.minimum(light, 1) ** (1 / SCREEN_GAMMA) * 255 + 0.5).astype(np.uint8)
