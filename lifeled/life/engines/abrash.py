"""Abrash: every cell stores its neighbor count, as in Michael Abrash's Graphics Programming Black Book.

Idea: few cells change in a generation, so stop counting. A cell is one byte, which holds its state and the
number of its live neighbors, and only a birth or a death corrects the eight counts around it. A zero byte is
a dead cell with no neighbors and is passed over at a glance, which is why rules with B0 cannot run.

Cost: a glance at every cell of the board, and eight updates for each birth or death.
"""

import numpy as np

from lifeled.life.arrays import CellArray
from lifeled.life.engines.base import GridEngine

_ALIVE, _ONE_NEIGHBOR = 1, 2


class Abrash(GridEngine):
    runs_b0 = False

    def _load_array(self, array: CellArray) -> None:
        self._map = bytearray(array.size)
        self._flips = [
            count not in self.rule.survival if alive else count in self.rule.birth
            for count in range(9)
            for alive in (False, True)
        ]
        self._columns = self._lines_around(self.surface.width, 1)
        self._rows = self._lines_around(self.surface.height, self.surface.width)
        for index in np.flatnonzero(array).tolist():
            self._flip(index)

    def _lines_around(self, count: int, spacing: int) -> list[list[int]]:
        """For each row or column, return where it and those beside it start."""
        wraps = self.surface.edges == "wrap"
        return [
            [near % count * spacing for near in (line - 1, line, line + 1) if wraps or 0 <= near < count]
            for line in range(count)
        ]

    def _advance(self) -> None:
        flips = self._flips
        # Decide from a copy, since each flip changes counts that are still to be read.
        for index, cell in enumerate(bytes(self._map)):
            if cell and flips[cell]:
                self._flip(index)

    def _flip(self, index: int) -> None:
        cells = self._map
        y, x = divmod(index, self.surface.width)
        change = -_ONE_NEIGHBOR if cells[index] & _ALIVE else _ONE_NEIGHBOR
        # The loop counts the cell as its own neighbor, so that is taken off in advance.
        cells[index] = (cells[index] ^ _ALIVE) - change & 255
        columns = self._columns[x]
        for row in self._rows[y]:
            for column in columns:
                cells[row + column] = cells[row + column] + change & 255

    def _unshare(self) -> None:
        self._map = self._map.copy()

    def _array(self) -> CellArray:
        return np.frombuffer(self._map, np.uint8).reshape(-1, self.surface.width) & np.uint8(_ALIVE)
