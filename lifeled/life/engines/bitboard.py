"""Bitboard: the whole world is one integer, and logic gates step all of its cells at once.

Idea: a shift brings every cell's neighbor under it, and about forty ANDs, ORs and XORs add the neighbors up
and apply the rule (see board.py and gates.py). On the open plane the integer is a board with dead edges and
an empty margin, which is cut afresh around the pattern whenever a live cell reaches its rim.

Cost: the area of the board, or of the pattern's bounding box, at 30 cells a machine operation, however few
of them are alive. Nothing here is faster on a board, but two gliders flying apart make the box huge.
"""

import numpy as np

from lifeled.life.arrays import CellArray, to_array, to_bits
from lifeled.life.board import Board, stepper
from lifeled.life.engines.base import GridEngine
from lifeled.life.engines.tiles import Tiles
from lifeled.life.geometry import Box

_MARGIN = 16
_BYTES_PER_CELL = 5  # one bit, in each of a step's masks and partial sums


class Bitboard(GridEngine):
    runs_any_table = True

    def _load_board(self, board: Board) -> None:
        self._width, self._height, self._bits, self._rim = board.width, board.height, board.bits, 0
        self._step = stepper(board.width, board.height, self.rule, board.edges)

    def _load(self, tiles: Tiles) -> None:
        box = (tiles.bounds() or Box(0, 0, 0, 0)).grown(_MARGIN)
        self._require_room(_BYTES_PER_CELL * box.width * box.height)
        self._left, self._top, self._width, self._height = box
        self._bits = to_bits(tiles.array(box))
        self._rim = to_bits(np.pad(np.zeros((box.height - 2, box.width - 2), np.uint8), 1, constant_values=1))
        # Past the cache, which would keep the masks of every size that the pattern has grown through.
        self._step = stepper.__wrapped__(box.width, box.height, self.rule, "dead")

    def _advance(self) -> None:
        if self._bits & self._rim:
            self._load(self.tiles())
        self._bits = self._step(self._bits)

    def _array(self) -> CellArray:
        return to_array(self._bits, self._width, self._height)

    @property
    def bits(self) -> int:
        return self._bits

    @property
    def memory_at_rest(self) -> int:
        return self._bits.bit_length() // 8
