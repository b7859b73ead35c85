"""A board the size of the matrix."""

import copy
from collections.abc import Collection
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import framed, states_to_bits, to_array, to_states
from lifeled.life.board import NO_DYING, Board, Cell, Dying, stepper
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import GridEngine
from lifeled.life.fate.endings import Ending, find_ending
from lifeled.life.geometry import Surface
from lifeled.life.work import Work
from lifeled.render.view import View

LOOKAHEAD_LIMIT = 2_000_000  # generations


class FixedWorld:
    """The bitboard steps it, unless another engine is named."""

    is_open, camera = False, None

    def __init__(self, board: Board, engine: str | None = None) -> None:
        self._engine_name = None if engine == "bitboard" else engine
        self._take(board)

    def _take(self, board: Board) -> None:
        # A step renews only the bits, since to make a Board would add a tenth to its time.
        self._first, self._bits, self.population = board, board.bits, board.population
        self.rule, self.edges = board.rule, board.edges
        self._step = stepper(board.width, board.height, board.rule, board.edges)
        self._engine: GridEngine | None = None
        if self._engine_name:
            engine = create_engine(self._engine_name, board.cells, board.rule, self.surface)
            self._engine = cast("GridEngine", engine)

    @property
    def surface(self) -> Surface:
        return Surface(self.edges, self._first.width, self._first.height)

    @property
    def board(self) -> Board:
        return self._first.with_bits(self._bits)

    @property
    def memory(self) -> int:
        return self._engine.memory_at_rest if self._engine else self._bits.bit_length() // 8

    def prepare_step(self) -> bool:
        return False

    def step(self) -> None:
        self._bits = self._engine.next_bits() if self._engine else self._step(self._bits)
        self.population = self._bits.bit_count() if self.rule.states == 2 else self.board.population

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._engine = self._engine and self._engine.copy()
        return twin

    def cells(self) -> frozenset[Cell]:
        return self.board.cells

    def dying(self) -> Dying:
        return self.board.dying

    def view(self) -> View:
        cells = to_array(self._bits, self._first.width, self._first.height)
        padded = framed(np.negative(cells, out=cells), self.edges == "wrap")  # 1 becomes 255
        return View(padded, states=self._states() if self.rule.states > 2 else None)

    def edit(self, add: Collection[Cell], remove: Collection[Cell], dying: Dying = NO_DYING) -> None:
        states = self._states()
        for (x, y), state in (dict.fromkeys(remove, 0) | dict(dying) | dict.fromkeys(add, 1)).items():
            states[y, x] = state
        self._take(self.board.with_bits(states_to_bits(states, self.rule)))

    def look_ahead(self) -> Work[Ending | None]:
        return find_ending(self.board, LOOKAHEAD_LIMIT)

    def _states(self) -> NDArray[np.uint8]:
        return to_states(self._bits, self._first.width, self._first.height, self.rule)
