"""A picture of the matrix behind its diffuser."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeled.render.picture import Light, to_screen

_UNLIT = 0.0035  # the diffuser catches a little room light
_GLOW = 0.04  # how much of an LED's light gets through the grid around it


def pixels_per_led(width: int, height: int) -> int:
    return max(3, min(32, 256 // min(width, height), 512 // max(width, height)))


@lru_cache(maxsize=2)
def _tile(side: int) -> Light:
    """One LED's rounded square of light, brightest in the middle."""
    axis = np.abs(np.linspace(-1, 1, 2 * side + 1)[1::2])
    x, y = np.meshgrid(axis, axis)
    inside = np.clip((0.93 - (x**5 + y**5) ** 0.2) * side / 2 + 0.5, 0, 1)
    # Few distinct levels keep a GIF small.
    tile: Light = (np.round(inside * (1.1 - 0.45 * (x * x + y * y)) * 4) / 4).astype(np.float32)
    return tile


def diffused(light: Light) -> NDArray[np.uint8]:
    """Return screen pixels, indexed [y, x, RGB], for the LEDs' light, indexed likewise."""
    height, width, _ = light.shape
    side = pixels_per_led(width, height)
    glow = light * np.float32(_GLOW)
    levels, level_of_pixel = np.unique(_tile(side), return_inverse=True)
    shades = to_screen((light + np.float32(_UNLIT))[:, :, None] * levels[:, None] + glow[:, :, None])
    tiles = shades.take(level_of_pixel.reshape(side, side), axis=2)
    return tiles.transpose(0, 2, 1, 3, 4).reshape(height * side, width * side, 3)
