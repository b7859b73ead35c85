"""A board the size of the matrix."""

from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_array, to_bits
from lifeled.life.board import Board, Cell
from lifeled.life.engines import create_engine
from lifeled.life.fate.endings import Ending, Work, find_ending
from lifeled.life.rule import Rule
from lifeled.render.view import View

if TYPE_CHECKING:
    from lifeled.life.engines.base import Engine

LOOKAHEAD_LIMIT = 2_000_000  # generations


class FixedWorld:
    """The bitboard steps it, unless another engine is named."""

    def __init__(self, board: Board, engine: str | None = None) -> None:
        self._engine_name = None if engine == "bitboard" else engine
        self._take(board)

    def _take(self, board: Board) -> None:
        self._board = board
        self._engine: Engine | None = None
        if self._engine_name:
            from lifeled.life.engines.base import Surface

            surface = Surface(board.edges, board.width, board.height)
            self._engine = create_engine(self._engine_name, board.cells, board.rule, surface)

    @property
    def rule(self) -> Rule:
        return self._board.rule

    @property
    def edges(self) -> str:
        return self._board.edges

    @property
    def population(self) -> int:
        return self._board.population

    def step(self) -> None:
        board = self._board
        if self._engine:
            self._engine.step()
            self._board = board.with_bits(to_bits(self._engine.window(0, 0, board.width, board.height) > 0))
        else:
            self._board = board.step()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._engine_name, twin._board = self._engine_name, self._board
        twin._engine = self._engine and self._engine.copy()
        return twin

    def cells(self) -> frozenset[Cell]:
        rows, columns = np.nonzero(self._array())
        return frozenset(zip(columns.tolist(), rows.tolist(), strict=True))

    def view(self) -> View:
        board = self._board
        levels = np.zeros(board.width * board.height + 1, np.uint8)
        np.multiply(self._array().reshape(-1), 255, out=levels[:-1])
        return View(levels.take(_padded_cells(board.width, board.height, board.edges)))

    def edit(self, add: Collection[Cell], remove: Collection[Cell]) -> None:
        cells = self._array()
        for changed, state in ((remove, 0), (add, 1)):
            for x, y in changed:
                cells[y, x] = state
        self._take(self._board.with_bits(to_bits(cells)))

    def look_ahead(self) -> Work[Ending | None]:
        return find_ending(self._board, LOOKAHEAD_LIMIT)

    def _array(self) -> NDArray[np.uint8]:
        return to_array(self._board.bits, self._board.width, self._board.height)


@lru_cache(maxsize=4)
def _padded_cells(width: int, height: int, edges: str) -> NDArray[np.intp]:
    """The cell at each place of a view. Beyond a dead edge it is one past the last, which is never alive."""
    cells = np.arange(width * height, dtype=np.intp).reshape(height, width)
    return np.pad(cells, 1, "wrap") if edges == "wrap" else np.pad(cells, 1, constant_values=cells.size)
