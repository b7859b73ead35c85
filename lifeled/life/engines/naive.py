"""Naive: the rule as it is stated, one cell at a time.

Idea: for each cell, look at it and its eight neighbors, and write what the rule says on a second board,
so that no cell sees a neighbor's future. Read this engine first; the others are ways to do less.

Cost: nine look-ups for every cell of the board in every generation, alive or not.
"""

import numpy as np

from lifeled.life.arrays import CellArray
from lifeled.life.engines.base import GridEngine


class Naive(GridEngine):
    runs_any_table = True

    def _load_array(self, array: CellArray) -> None:
        self._rows: list[list[int]] = array.tolist()

    def _advance(self) -> None:
        width, height = self.surface.width, self.surface.height
        self._rows = [[self._next_state(x, y) for x in range(width)] for y in range(height)]

    def _next_state(self, x: int, y: int) -> int:
        block = 0
        for dy in (-1, 0, 1):
            for dx in (-1, 0, 1):
                block = 2 * block + self._state(x + dx, y + dy)
        return int(self.rule.lives(block))

    def _state(self, x: int, y: int) -> int:
        width, height = self.surface.width, self.surface.height
        if 0 <= x < width and 0 <= y < height:
            return self._rows[y][x]
        return self._rows[y % height][x % width] if self.surface.edges == "wrap" else 0

    def _array(self) -> CellArray:
        return np.array(self._rows, np.uint8)
