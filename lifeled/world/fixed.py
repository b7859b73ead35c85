"""A board the size of the matrix."""

from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import states_to_bits, to_array, to_bits, to_states
from lifeled.life.board import NO_DYING, Board, Cell, Dying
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
    def board(self) -> Board:
        return self._board

    @property
    def rule(self) -> Rule:
        return self._board.rule

    @property
    def edges(self) -> str:
        return self._board.edges

    @property
    def population(self) -> int:
        return self._board.population

    @property
    def memory(self) -> int:
        return self._engine.memory_at_rest if self._engine else self._board.bits.bit_length() // 8

    def prepare_step(self) -> bool:
        return False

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

    def dying(self) -> Dying:
        return self._board.dying

    def view(self) -> View:
        board = self._board
        levels = np.zeros(board.width * board.height + 1, np.uint8)
        np.multiply(self._array().reshape(-1), 255, out=levels[:-1])
        padded = levels.take(_padded_cells(board.width, board.height, board.edges))
        return View(padded, states=self._states() if board.rule.states > 2 else None)

    def edit(self, add: Collection[Cell], remove: Collection[Cell], dying: Dying = NO_DYING) -> None:
        states = self._states()
        for (x, y), state in (dict.fromkeys(remove, 0) | dict(dying) | dict.fromkeys(add, 1)).items():
            states[y, x] = state
        self._take(self._board.with_bits(states_to_bits(states, self.rule)))

    def look_ahead(self) -> Work[Ending | None]:
        return find_ending(self._board, LOOKAHEAD_LIMIT)

    def _states(self) -> NDArray[np.uint8]:
        return to_states(self._board.bits, self._board.width, self._board.height, self.rule)

    def _array(self) -> NDArray[np.uint8]:
        return to_array(self._board.bits, self._board.width, self._board.height)


@lru_cache(maxsize=4)
def _padded_cells(width: int, height: int, edges: str) -> NDArray[np.intp]:
    """The cell at each place of a view. Beyond a dead edge it is one past the last, which is never alive."""
    cells = np.arange(width * height, dtype=np.intp).reshape(height, width)
    return np.pad(cells, 1, "wrap") if edges == "wrap" else np.pad(cells, 1, constant_values=cells.size)
