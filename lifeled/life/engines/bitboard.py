"""Bitboard: the whole world is one integer, and logic gates step all of its cells at once.

Idea: a shift brings every cell's neighbor under it, and about thirty ANDs, ORs and XORs add the neighbors up
and apply the rule (see board.py and gates.py). On the open plane the integer is a board with dead edges and
an empty margin, which is cut afresh around the pattern whenever a live cell reaches its rim.

Cost: the area of the board, or of the pattern's bounding box, at 30 cells a machine operation, however few
of them are alive. Nothing here is faster on a board, but two gliders flying apart make the box huge.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_array, to_bits
from lifeled.life.board import NO_DYING, Board, Cell, Dying, stepper
from lifeled.life.engines.base import GridEngine
from lifeled.life.geometry import Box

_MARGIN = 16
_BYTES_PER_CELL = 5  # one bit, in each of a step's masks and partial sums


class Bitboard(GridEngine):
    name = "bitboard"
    runs_any_table = True

    def _load(self, cells: Iterable[Cell]) -> None:
        if not self.surface.is_open:
            self._width, self._height, self._rim = self.surface.width, self.surface.height, 0
            self._bits = Board.from_cells(self._width, self._height, cells).bits
            self._step = stepper(self._width, self._height, self.rule, self.surface.edges)
            return
        live = list(cells)
        box = Box.around(live) or Box(0, 0, 0, 0)
        self._require_room(_BYTES_PER_CELL * box.width * box.height)
        array = np.zeros((box.height, box.width), np.uint8)
        array[[y - box.top for _, y in live], [x - box.left for x, _ in live]] = 1
        self._surround(array, box)

    def _advance(self) -> None:
        if self._bits & self._rim and (box := self.bounds()):
            x, y = box.left - self._left, box.top - self._top
            self._surround(self._array()[y : y + box.height, x : x + box.width], box)
        self._bits = self._step(self._bits)

    def _surround(self, array: NDArray[np.uint8], box: Box) -> None:
        """Resize the board to hold `box` with an empty margin around it."""
        width, height = box.width + 2 * _MARGIN, box.height + 2 * _MARGIN
        self._require_room(_BYTES_PER_CELL * width * height)
        self._left, self._top = box.left - _MARGIN, box.top - _MARGIN
        self._width, self._height = width, height
        self._bits = to_bits(np.pad(array, _MARGIN))
        self._rim = to_bits(np.pad(np.zeros((height - 2, width - 2), np.uint8), 1, constant_values=1))
        # Past the cache, which would keep the masks of every size that the pattern has grown through.
        self._step = stepper.__wrapped__(width, height, self.rule, "dead")

    def _array(self) -> NDArray[np.uint8]:
        return to_array(self._bits, self._width, self._height)

    def dying(self) -> Dying:
        return (
            Board(self._width, self._height, self._bits, self.rule).dying
            if self.rule.states > 2
            else NO_DYING
        )

    def set_dying(self, dying: Dying) -> None:
        if dying and self.rule.states > 2:
            self._bits = Board.from_cells(
                self._width, self._height, self.cells(), self.rule, dying=dying
            ).bits

    @property
    def population(self) -> int:
        live = self._bits if self.rule.states == 2 else self._bits & (1 << self._width * self._height) - 1
        return live.bit_count()

    @property
    def bits(self) -> int:
        return self._bits

    @property
    def memory(self) -> int:
        return _BYTES_PER_CELL * self._width * self._height
