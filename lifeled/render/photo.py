"""The matrix as it looks behind its diffuser, in a PNG or a GIF."""

from functools import lru_cache
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from lifeled.render.picture import Light, to_screen

MIN_DELAY = 4  # hundredths of a second; browsers slow down GIFs that are much faster
_SHORTEST = 100  # a GIF repeats, so a shorter one could strobe
_MAX_DELAY = 65_535
_UNCHANGED = 255  # the transparent color
_UNLIT = 0.0035  # the diffuser catches a little room light
_GLOW = 0.04  # how much of an LED's light gets through the grid around it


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
    side = max(3, min(32, 256 // min(width, height), 512 // max(width, height)))  # pixels of an LED
    glow = light * np.float32(_GLOW)
    levels, level_of_pixel = np.unique(_tile(side), return_inverse=True)
    shades = to_screen((light + np.float32(_UNLIT))[:, :, None] * levels[:, None] + glow[:, :, None])
    tiles = shades.take(level_of_pixel.reshape(side, side), axis=2)
    return tiles.transpose(0, 2, 1, 3, 4).reshape(height * side, width * side, 3)


def write_png(file: BinaryIO, pixels: NDArray[np.uint8]) -> None:
    Image.fromarray(pixels).save(file, "PNG", optimize=True)


class GifWriter:
    """Writes frame by frame, so a long GIF takes no more memory. Times are in hundredths of a second."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._written: NDArray[np.uint8] | None = None
        self._waiting: tuple[NDArray[np.uint8], int] | None = None  # its delay is known only with the next

    def add(self, pixels: NDArray[np.uint8], time: int) -> None:
        self._write_waiting(time)
        self._waiting = pixels, time

    def finish(self, time: int) -> None:
        self._write_waiting(max(time, _SHORTEST))
        self._file.write(b";")

    def _write_waiting(self, until: int) -> None:
        if self._waiting is None:
            return
        pixels, since = self._waiting
        image = Image.fromarray(pixels).quantize(_UNCHANGED, dither=Image.Dither.NONE)
        image.putpalette(bytes(image.getpalette() or ()).ljust(768, b"\0"))
        if self._written is None:
            self._file.writelines(GifImagePlugin.getheader(image, info={"loop": 0, "duration": 1})[0])
        else:
            image.paste(_UNCHANGED, mask=Image.fromarray((pixels == self._written).all(axis=2)))
        milliseconds = 10 * min(_MAX_DELAY, max(MIN_DELAY, until - since))
        chunks = GifImagePlugin.getdata(
            image, duration=milliseconds, transparency=_UNCHANGED, disposal=1, include_color_table=True
        )
        self._file.writelines(chunks)
        chunks.clear()  # some Pillow versions keep this list alive until the next garbage collection
        self._written = pixels
