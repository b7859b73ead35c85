"""Which LED lies behind which cell, and the step from a picture to the light of each LED.

Turning, mirroring, wiring, panels and maps are all worked out once, into one array that names each LED's
cell. A frame then costs a single look-up, however odd the shape.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from lifeled.displays.base import Cells, Light
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.led_map import DARK_LED, NO_LED, read_led_map
from lifeled.settings.shape import as_built, block_of, leds_in_line

NO_CELL = NO_LED
_MISSING = -2  # a place that the strip passes over
_WITHOUT_LED = 0.03  # of its light, for a cell that only screens show
_PLACING = (name for name, spec in SPECS.items() if spec.key.startswith(("matrix.", "panels.")))
layout_of = attrgetter(*_PLACING, "white_balance")  # from settings, to all that a Shape depends on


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


class Route(NamedTuple):
    """A way through a grid, seen from the front: the strip's through a panel, or a chain of panels."""

    wiring: str = "serpentine"
    first_corner: str = "top-left"
    direction: str = "rows"

    def lines(self, grid: Cells) -> Cells:
        """Return the entries of `grid`, which is indexed [y, x], line by line as the route visits them."""
        if self.first_corner.startswith("bottom"):
            grid = grid[::-1]
        if self.first_corner.endswith("right"):
            grid = grid[:, ::-1]
        lines = np.array(grid.T if self.direction == "columns" else grid)
        if self.wiring == "serpentine":
            lines[1::2] = lines[1::2, ::-1].copy()
        return lines


def cell_of_led(settings: Settings, wiring: str) -> Cells:
    """Return each LED's cell, in strip order."""
    in_line, grid = leds_in_line(settings), cell_grid(settings)
    led_map = read_led_map(settings.led_map) if settings.led_map else None
    if led_map and not led_map.is_gap_list:
        leds, mapped = np.array(led_map.leds, np.intp), np.full(led_map.length, NO_CELL, np.intp)
        mapped[leds[leds != NO_LED]] = grid.reshape(-1)[leds != NO_LED]
        strips = [mapped.repeat(in_line)]
    else:
        if led_map:
            gaps = np.reshape(led_map.leds, grid.shape)
            grid = np.select([gaps == NO_LED, gaps == DARK_LED], [_MISSING, NO_CELL], grid)
        route = Route(wiring, settings.first_corner, settings.direction)
        lines = (route.lines(panel).repeat(in_line, axis=1) for panel in _panels_in_order(settings, grid))
        padded = (np.pad(each, ((0, 0), (settings.gap, 0)), constant_values=NO_CELL) for each in lines)
        strips = [each.reshape(-1)[settings.gap :] for each in padded]  # a gap lies only between lines
    cells = np.concatenate([np.full(settings.skip, NO_CELL, np.intp), *strips])
    return cells.compress(cells != _MISSING)


def _panels_in_order(settings: Settings, cells: Cells) -> Iterator[Cells]:
    """Yield each panel's cells in chain order, indexed [y, x] on the panel before it was turned."""
    wide, high = as_built(settings, settings.panel_size or settings.size)
    down, across = cells.shape[0] // high, cells.shape[1] // wide
    chain = Route(settings.panel_wiring, settings.panel_first_corner, settings.panel_direction)
    for number, place in enumerate(chain.lines(np.arange(across * down).reshape(down, across)).flat):
        row, column = divmod(int(place), across)
        panel = cells[row * high : (row + 1) * high, column * wide : (column + 1) * wide]
        yield np.rot90(panel, settings.panel_rotations[number] // 90 if settings.panel_rotations else 0)
