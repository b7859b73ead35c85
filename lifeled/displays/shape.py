"""The step that every encoder shares: from a picture to the light of each LED of a matrix as it hangs."""

import numpy as np
from numpy.typing import NDArray

from lifeled.render.picture import Light
from lifeled.settings.definitions import Settings
from lifeled.settings.led_map import NO_LED
from lifeled.settings.shape import block_of

Cells = NDArray[np.intp]  # for each LED its cell, as y * width + x, or NO_CELL
NO_CELL = NO_LED
_WITHOUT_LED = 0.03  # of its light, for a cell that only screens show


def cell_grid(settings: Settings) -> Cells:
    """Return the cell at each place, indexed [y, x] on the matrix as it was before it was turned."""
    (width, height), block = settings.size, block_of(settings)
    cells = np.arange(width * height, dtype=np.intp).reshape(height, width)
    cells = cells.repeat(block.height, axis=0).repeat(block.width, axis=1)
    return np.rot90(cells[:, ::-1] if settings.mirror else cells, settings.rotate // 90)


class Shape:
    """Spreads a picture over the LEDs in `cells`, white-balanced and with their colors in `order`."""

    def __init__(self, settings: Settings, cells: Cells, order: str = "RGB") -> None:
        self._picture_shape = (settings.size[1], settings.size[0], 3)
        channels = np.array(["RGB".index(channel) for channel in order], np.intp)
        # One look-up puts both the LEDs and their colors in order.
        self._sources = np.ascontiguousarray(np.maximum(cells, 0)[..., None] * 3 + channels)
        gains = np.array(settings.white_balance, np.float32)[channels] / np.float32(255)
        self._gains = np.ascontiguousarray((cells != NO_CELL)[..., None] * gains)
        self._has_gains = bool((self._gains != 1).any())
        self._moves = not np.array_equal(self._sources.reshape(-1), np.arange(np.prod(self._picture_shape)))
        shares = np.full(settings.cell_count, _WITHOUT_LED, np.float32)
        shares[cells[cells != NO_CELL]] = 1
        self._screen_shares = None if shares.min() == 1 else shares.reshape(*self._picture_shape[:2], 1)

    def on_screen(self, light: Light) -> Light:
        """Return the picture with the cells that have no LED made faint, so that the piece's shape shows."""
        return light if self._screen_shares is None else light * self._screen_shares

    def spread(self, light: Light) -> Light:
        """Return each LED's light, indexed as `cells` is and then by color. Do not write to it."""
        leds = light.take(self._sources, mode="wrap") if self._moves else light.reshape(self._sources.shape)
        return leds * self._gains if self._has_gains else leds

    def gather(self, leds: Light) -> Light:
        """Return the picture that `spread` was given. A cell with no LED is dark."""
        light, used = np.zeros(self._picture_shape, np.float32), self._gains > 0
        light.put(self._sources[used], leds.reshape(used.shape)[used] / self._gains[used])
        return light
