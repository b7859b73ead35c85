"""What the table plays: an engine's cells, as seen through the matrix. That is a board, or the open plane."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import framed, states_to_bits, to_array, to_states
from lifeled.life.board import NO_DYING, Board, Cell, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, GridEngine
from lifeled.life.engines.tiles import Tiles
from lifeled.life.fate.endings import Ending, find_ending
from lifeled.life.geometry import Surface
from lifeled.life.work import Work
from lifeled.render.view import View

LOOKAHEAD_LIMIT = 2_000_000  # generations


class CameraState(NamedTuple):
    """The top left LED shows the zoom x zoom cells from (`left`, `top`), which are multiples of `zoom`."""

    left: int
    top: int
    zoom: int
    following: bool


class World(ABC):
    def __init__(self, engine: Engine) -> None:
        """The world takes over `engine`."""
        self.engine, self.rule, self.surface = engine, engine.rule, engine.surface
        self.edges, self.is_open = engine.surface.edges, engine.surface.is_open

    @property
    def camera(self) -> CameraState | None:
        """Only the open plane has one."""
        return None

    @property
    def population(self) -> int:
        return self.engine.population

    @property
    def memory(self) -> int:
        """About how many bytes a copy keeps."""
        return self.engine.memory_at_rest

    def prepare_step(self) -> bool:
        """Do a slice of the next step's work ahead of time, or return False if none is left."""
        return False

    def step(self) -> None:
        self.engine.step()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.engine = self.engine.copy()
        return twin

    def cells(self) -> frozenset[Cell]:
        """Return every live cell, in the world's own coordinates."""
        return self.engine.cells()

    def tiles(self) -> Tiles:
        return self.engine.tiles()

    def dying(self) -> Dying:
        return self.engine.dying()

    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def edit(self, add: Collection[Cell], remove: Collection[Cell], dying: Dying = NO_DYING) -> None:
        """Remove cells, then add live and dying ones. All are counted in cells from the view's top left."""

    @abstractmethod
    def look_ahead(self) -> Work[Ending | None]:
        """Find the ending, counted from now, whatever then happens to this world. None means no ending."""


class FixedWorld(World):
    """A board the size of the matrix."""

    engine: GridEngine

    def __init__(self, board: Board, engine: str | None = None) -> None:
        surface = Surface(board.edges, board.width, board.height)
        super().__init__(create_engine(engine, (), board.rule, surface))
        self.engine.board = board

    @property
    def board(self) -> Board:
        return self.engine.board

    def view(self) -> View:
        cells = to_array(self.engine.bits, self.surface.width, self.surface.height)
        padded = framed(np.negative(cells, out=cells), self.edges == "wrap")  # 1 becomes 255
        return View(padded, states=self._states() if self.rule.states > 2 else None)

    def edit(self, add: Collection[Cell], remove: Collection[Cell], dying: Dying = NO_DYING) -> None:
        states = self._states()
        for (x, y), state in (dict.fromkeys(remove, 0) | dict(dying) | dict.fromkeys(add, 1)).items():
            states[y, x] = state
        self.engine.board = self.board.with_bits(states_to_bits(states, self.rule))

    def look_ahead(self) -> Work[Ending | None]:
        return find_ending(self.board, LOOKAHEAD_LIMIT)

    def _states(self) -> NDArray[np.uint8]:
        return to_states(self.engine.bits, self.surface.width, self.surface.height, self.rule)
