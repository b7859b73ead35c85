"""The part of a world that the matrix shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_array
from lifeled.life.rule import Rule


def text_rows(grid: NDArray[np.uint8] | NDArray[np.bool_], symbols: bytes = b".O") -> list[str]:
    """Return a line of text for each row, in which each value picks its symbol."""
    text = grid.tobytes().translate(symbols.ljust(256)).decode()
    width = grid.shape[1]
    return [text[start : start + width] for start in range(0, len(text), width)]


@dataclass(frozen=True)
class View:
    """`padded` is indexed [y, x] and has a border of one LED, which shows what lies beyond each edge.

    0 is empty and 255 is a live cell. Zoomed out, an LED stands for zoom x zoom cells, and a value from 1 to
    255 says how crowded they are. `left` and `top` place the first LED in the world, in cells.
    Under a Generations rule `states` has each cell's state, with no border: from 2 up it is dying.
    """

    padded: NDArray[np.uint8]
    left: int = 0
    top: int = 0
    zoom: int = 1
    states: NDArray[np.uint8] | None = None

    @property
    def density(self) -> NDArray[np.uint8]:
        return self.padded[1:-1, 1:-1]

    @property
    def alive(self) -> NDArray[np.bool_]:
        return self.density > 0

    def rows(self) -> list[str]:
        """Return the matrix as text: "O" for live and "." for dead."""
        return text_rows(self.alive)

    def neighbors(self) -> NDArray[np.uint8]:
        """Return how many live neighbors each cell has."""
        alive = (self.padded > 0).astype(np.uint8)
        across = alive[:, :-2] + alive[:, 1:-1] + alive[:, 2:]
        counts: NDArray[np.uint8] = across[:-2] + across[1:-1] + across[2:] - alive[1:-1, 1:-1]
        return counts

    def next_alive(self, rule: Rule) -> NDArray[np.bool_]:
        """Return the cells that will be alive next. Zoomed out, blocks are taken to stay as they are."""
        if self.zoom > 1:
            return self.alive
        alive = (self.padded > 0).astype(np.intp)
        across = alive[:, :-2] << 2 | alive[:, 1:-1] << 1 | alive[:, 2:]
        lives = to_array(rule.table, 512, 1)[0] > 0
        result: NDArray[np.bool_] = lives[across[:-2] << 6 | across[1:-1] << 3 | across[2:]]
        return result if self.states is None else result & (self.states < 2)
