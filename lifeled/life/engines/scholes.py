"""Scholes: the whole array shifted and summed, as in John Scholes's one line of APL.

Idea: make nine copies of the board, moved by -1, 0 and 1 across and down, and add them up. Each place then
holds the number of live cells in its 3x3 block, and in Life the next board is "3, or 4 and alive". There is
no loop over cells and no branch. Here a table stands for that last phrase, so that any rule works.

Cost: a dozen numpy calls, each with a fixed price that rules on a small board, and then a byte a cell a call.
"""

import numpy as np

from lifeled.life.arrays import CellArray, framed
from lifeled.life.engines.base import GridEngine


class Scholes(GridEngine):
    def _load_array(self, array: CellArray) -> None:
        self._board = array
        # Indexed by the block's total, plus 10 if its center is alive.
        born = [total in self.rule.birth for total in range(10)]
        survives = [total - 1 in self.rule.survival for total in range(10)]
        self._lives = np.array(born + survives, np.uint8)

    def _advance(self) -> None:
        board = self._board
        height, width = board.shape
        whole = framed(board, self.surface.edges == "wrap")
        shifted = (whole[y : y + height, x : x + width] for y in range(3) for x in range(3))
        self._board = self._lives.take(sum(shifted, start=10 * board))

    def _array(self) -> CellArray:
        return self._board
