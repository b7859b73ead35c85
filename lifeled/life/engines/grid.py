"""The base class of the engines that store a whole rectangle of cells."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_array, to_bits
from lifeled.life.board import Board, Cell
from lifeled.life.engines.base import Box, Engine


class GridEngine(Engine):
    """An engine that reads its cells from `_array`, whose first cell is at (`_left`, `_top`)."""

    _left = _top = 0

    @abstractmethod
    def _array(self) -> NDArray[np.uint8]:
        """Return 1 for live and 0 for dead, indexed [y, x]."""

    @property
    def bits(self) -> int:
        """A fixed board's cells, as a Board holds them."""
        return to_bits(self._array())

    @property
    def population(self) -> int:
        return self.bits.bit_count()

    def cells(self) -> frozenset[Cell]:
        return frozenset(live_cells(self._array(), self._left, self._top))

    def bounds(self) -> Box | None:
        array = self._array()
        columns, rows = np.flatnonzero(array.any(axis=0)), np.flatnonzero(array.any(axis=1))
        if not len(rows):
            return None
        left, right, top, bottom = int(columns[0]), int(columns[-1]), int(rows[0]), int(rows[-1])
        return Box(self._left + left, self._top + top, right - left + 1, bottom - top + 1)

    def window(self, left: int, top: int, width: int, height: int, zoom: int = 1) -> NDArray[np.int64]:
        counts = np.zeros((height, width), np.int64)
        add_blocks(counts, self._array(), self._left - left, self._top - top, zoom)
        return counts

    def _board_array(self, cells: Iterable[Cell]) -> NDArray[np.uint8]:
        """Return `cells` on the fixed board, refusing any that are off it."""
        width, height = self.surface.width, self.surface.height
        return to_array(Board.from_cells(width, height, cells).bits, width, height)


def live_cells(array: NDArray[np.uint8], left: int, top: int) -> list[Cell]:
    """Return the live cells of an array whose first cell is at (left, top)."""
    rows, columns = np.nonzero(array)
    return [(left + x, top + y) for x, y in zip(columns.tolist(), rows.tolist(), strict=True)]


def add_blocks(counts: NDArray[np.int64], array: NDArray[np.uint8], x: int, y: int, zoom: int) -> None:
    """Count an array's cells into a window's blocks. It starts (x, y) cells from the window's corner."""
    height, width = counts.shape
    left, right = max(x, 0), min(x + array.shape[1], width * zoom)
    top, bottom = max(y, 0), min(y + array.shape[0], height * zoom)
    if left >= right or top >= bottom:
        return
    seen = array[top - y : bottom - y, left - x : right - x]
    blocks = counts[top // zoom : (bottom - 1) // zoom + 1, left // zoom : (right - 1) // zoom + 1]
    if zoom == 1:
        blocks += seen
    else:
        across = np.add.reduceat(seen, _block_starts(left, right, zoom), axis=1, dtype=np.int32)
        blocks += np.add.reduceat(across, _block_starts(top, bottom, zoom), axis=0)


def _block_starts(start: int, stop: int, zoom: int) -> list[int]:
    return [0, *range(zoom - start % zoom, stop - start, zoom)]
