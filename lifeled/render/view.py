"""The part of a world that the matrix shows."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_array
from lifeled.life.rule import Rule
from lifeled.life.rule_table import BLOCKS, Neighborhood


def text_rows(grid: NDArray[np.uint8] | NDArray[np.bool_], symbols: bytes = b".O") -> list[str]:
    """Return a line of text for each row, in which each value picks its symbol."""
    text = grid.tobytes().translate(symbols.ljust(256)).decode()
    width = grid.shape[1]
    return [text[start : start + width] for start in range(0, len(text), width)]


class View(NamedTuple):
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

    def state_rows(self) -> list[list[int]] | None:
        return None if self.states is None else self.states.tolist()

    def neighbors(self, rule: Rule) -> NDArray[np.uint8]:
        """Return how many live neighbors each cell has, of those that the rule looks at."""
        return _counts(rule.neighborhood).take(self._blocks())

    def next_alive(self, rule: Rule) -> NDArray[np.bool_]:
        """Return the cells that will be alive next. Zoomed out, blocks are taken to stay as they are."""
        if self.zoom > 1:
            return self.alive
        lives: NDArray[np.bool_] = to_array(rule.table, len(BLOCKS), 1).take(self._blocks()) > 0
        return lives if self.states is None else lives & (self.states < 2)

    def _blocks(self) -> NDArray[np.int16]:
        """Return the number of the 3x3 block around each cell, as a rule's table counts them."""
        alive = (self.padded > 0).astype(np.int16)
        across = alive[:, :-2] << 2 | alive[:, 1:-1] << 1 | alive[:, 2:]
        blocks: NDArray[np.int16] = across[:-2] << 6 | across[1:-1] << 3 | across[2:]
        return blocks


@cache
def _counts(neighborhood: Neighborhood) -> NDArray[np.uint8]:
    return np.array([neighborhood.alive_in(block) for block in BLOCKS], np.uint8)
