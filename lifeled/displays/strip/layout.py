"""Which LED of the strip lies behind which cell."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifeled.displays.shape import NO_CELL, Cells, cell_grid
from lifeled.settings.definitions import Settings
from lifeled.settings.led_map import NO_LED, LedMap, read_led_map
from lifeled.settings.shape import as_built, leds_in_line


@dataclass(frozen=True)
class Route:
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
    in_line = leds_in_line(settings)
    if settings.led_map:
        strips = [_mapped(cell_grid(settings), read_led_map(settings.led_map)).repeat(in_line)]
    else:
        route = Route(wiring, settings.first_corner, settings.direction)
        strips = [
            _joined(route.lines(panel).repeat(in_line, axis=1), settings.gap)
            for panel in panels_in_order(settings, as_built(settings, settings.panel_size or settings.size))
        ]
    return np.concatenate([np.full(settings.skip, NO_CELL, np.intp), *strips])


def panels_in_order(settings: Settings, panel_size: tuple[int, int]) -> Iterator[Cells]:
    """Yield each panel's cells in chain order, indexed [y, x] on the panel before it was turned."""
    cells, (wide, high) = cell_grid(settings), panel_size
    down, across = cells.shape[0] // high, cells.shape[1] // wide
    chain = Route(settings.panel_wiring, settings.panel_first_corner, settings.panel_direction)
    for number, place in enumerate(chain.lines(np.arange(across * down).reshape(down, across)).flat):
        row, column = divmod(int(place), across)
        panel = cells[row * high : (row + 1) * high, column * wide : (column + 1) * wide]
        yield np.rot90(panel, settings.panel_rotations[number] // 90 if settings.panel_rotations else 0)


def _joined(lines: Cells, gap: int) -> Cells:
    padded = np.pad(lines, ((0, 0), (gap, 0)), constant_values=NO_CELL)
    return padded.reshape(-1)[gap:]


def _mapped(grid: Cells, led_map: LedMap) -> Cells:
    leds, cells = np.array(led_map.leds, np.intp), np.full(led_map.length, NO_CELL, np.intp)
    cells[leds[leds != NO_LED]] = grid.reshape(-1)[leds != NO_LED]
    return cells
