"""Which LED of the strip lies behind which cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeled.settings.definitions import Settings


@dataclass(frozen=True)
class Route:
    """A way through a grid, seen from the front: the strip's through a panel, or a chain of panels."""

    wiring: str = "serpentine"
    first_corner: str = "top-left"
    direction: str = "rows"

    def through(self, grid: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return the entries of `grid`, which is indexed [y, x], in the order that the route visits them."""
        if self.first_corner.startswith("bottom"):
            grid = grid[::-1]
        if self.first_corner.endswith("right"):
            grid = grid[:, ::-1]
        lines = np.array(grid.T if self.direction == "columns" else grid)
        if self.wiring == "serpentine":
            lines[1::2] = lines[1::2, ::-1].copy()
        return lines.reshape(-1)


@dataclass(frozen=True)
class Layout:
    """A matrix of one panel, or a grid of equal chained panels.

    `panel_size` is the room that one panel takes as it is mounted. `rotations` says how far each panel, in
    chain order, is turned clockwise from the position that `route` describes.
    """

    width: int
    height: int
    route: Route = Route()
    panel_size: tuple[int, int] | None = None
    chain: Route = Route("progressive")
    rotations: tuple[int, ...] = ()

    @property
    def count(self) -> int:
        return self.width * self.height

    @cached_property
    def cell_of_led(self) -> NDArray[np.intp]:
        """For each LED in strip order, its cell as y * width + x."""
        cells = np.arange(self.count, dtype=np.intp).reshape(self.height, self.width)
        wide, high = self.panel_size or (self.width, self.height)
        across, down = self.width // wide, self.height // high
        places = self.chain.through(np.arange(across * down, dtype=np.intp).reshape(down, across))
        strips = []
        for number, place in enumerate(places):
            row, column = divmod(int(place), across)
            panel = cells[row * high : (row + 1) * high, column * wide : (column + 1) * wide]
            turns = self.rotations[number] // 90 if self.rotations else 0
            strips.append(self.route.through(np.rot90(panel, turns)))
        return np.concatenate(strips)


def layout_of(settings: Settings, default_wiring: str) -> Layout:
    wiring = settings.wiring or default_wiring
    route = Route(wiring, settings.first_corner, settings.direction)
    chain = Route(settings.panel_wiring, settings.panel_first_corner, settings.panel_direction)
    return Layout(*settings.size, route, settings.panel_size, chain, settings.panel_rotations)
