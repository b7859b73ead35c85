"""The one interface that every engine has, and the part that those which store a whole rectangle share."""

import copy
from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import LifeledError, one_of
from lifeled.life.arrays import CellArray, to_array, to_bits
from lifeled.life.board import NO_DYING, Board, Cell, Dying
from lifeled.life.engines import ENGINES_FOR_EDGES
from lifeled.life.engines.tiles import AnyCells, Tiles
from lifeled.life.geometry import Box, Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Report, Work, finish

MEMORY_LIMIT = 100_000_000  # bytes
_FEW_CELLS = 1000  # to list in one slice
_PAGE_BOARD = "choose other edges in Settings"


class Outgrown(LifeledError):
    """The pattern has reached the engine's memory limit. The engine still holds a whole generation."""


class Engine(ABC):
    """Live cells that are stepped in place. `generation` counts from 0, and a caller may set it."""

    runs_b0: ClassVar[bool] = True  # on a fixed board; nothing can on the open plane
    runs_any_table: ClassVar[bool] = False  # or only rules that count the eight neighbors
    memory_limit = MEMORY_LIMIT  # an instance may be given its own

    def __init__(self, cells: AnyCells, rule: Rule, surface: Surface, dying: Dying = NO_DYING) -> None:
        self.name = type(self).__name__.lower()
        self._refuse_unsupported(rule, surface)
        self.rule, self.surface, self.generation = rule, surface, 0
        if surface.is_open:
            self._load(Tiles.of_cells(cells))
        else:
            self._load_board(board_of(cells, rule, surface, dying))

    def step(self, generations: int = 1, report: Report | None = None) -> None:
        """Compute that many generations, or raise Outgrown. `report` is often told the generation."""
        for _ in range(generations):
            self._advance()
            self.generation += 1
            if report:
                report(self.generation)

    def step_in_slices(self) -> Work[None]:
        """Compute one generation as work. Do nothing else with the engine until that is done."""
        self.step()
        yield 1

    def copy(self) -> Self:
        """Return an engine with the same cells, which steps independently of this one."""
        twin = copy.copy(self)
        twin._unshare()
        return twin

    @abstractmethod
    def tiles(self) -> Tiles:
        """Return the live cells. After a long jump there may be billions: look at `population` first."""

    def cells(self) -> frozenset[Cell]:
        return self.tiles().cells()

    def list_cells(self) -> Work[frozenset[Cell]]:
        """Do the same as work."""
        yield 1
        return self.cells() if self.population <= _FEW_CELLS else (yield from self.tiles().list_cells())

    def dying(self) -> Dying:
        return NO_DYING

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    def memory_at_rest(self) -> int:
        """About how many bytes a copy keeps. The guess is that of a set of cells."""
        return 64 * self.population

    def bounds(self) -> Box | None:
        """Return the smallest box around the live cells, or None if there are none."""
        return self.tiles().bounds()

    def window(self, left: int, top: int, width: int, height: int, zoom: int = 1) -> NDArray[np.int64]:
        """Return the live cells in each zoom x zoom block, indexed [y, x], for width x height blocks.

        `zoom` is a power of two. `left` and `top` are in cells, and are multiples of it.
        """
        counts = np.zeros((height, width), np.int64)
        finish(self.count_blocks(counts, left, top, zoom))
        return counts

    def count_blocks(self, counts: NDArray[np.int64], left: int, top: int, zoom: int) -> Work[None]:
        """Add a window to `counts`, as work."""
        return self.tiles().count_blocks(counts, left, top, zoom)

    def _load(self, tiles: Tiles) -> None:
        """Take the first generation of the open plane, if the engine runs that."""
        raise NotImplementedError

    def _load_board(self, board: Board) -> None:
        self._load_array(to_array(board.bits, board.width, board.height))

    def _load_array(self, array: CellArray) -> None:
        raise NotImplementedError

    def _advance(self) -> None:
        """Compute one generation, or raise Outgrown and change nothing. Define this, or `step`."""
        raise NotImplementedError

    def _unshare(self) -> None:  # noqa: B027 (most engines change nothing in place)
        """In a new copy, replace whatever `_advance` changes in place."""

    def _require_room(self, needed: int) -> None:
        if needed > self.memory_limit:
            raise self._outgrown()

    def _outgrown(self) -> Outgrown:
        advice = "use fewer generations" if self.name == "hashlife" else "try --engine hashlife"
        return Outgrown(
            f"at generation {self.generation:,} the pattern outgrew the {self.name} engine's "
            f"{self.memory_limit / 1e6:g} MB",
            f"{advice}, or a board with --edges wrap or dead",
            _PAGE_BOARD,
        )

    def _refuse_unsupported(self, rule: Rule, surface: Surface) -> None:
        able, engine = ENGINES_FOR_EDGES[surface.edges], f"the {self.name} engine"
        if self.name not in able:
            able = able if rule.states == 2 and rule.is_totalistic else ("bitboard",)
            fix = f"use --engine {one_of(able)}, or other --edges"
            raise LifeledError(f"{engine} does not support {surface.edges} edges", fix, _PAGE_BOARD)
        if surface.is_open and (rule.states > 2 or 0 in rule.birth):
            why = "a Generations rule" if rule.states > 2 else "since B0 would fill all of it"
            fix = "use a board, with --edges wrap or dead"
            raise LifeledError(f"the open plane cannot run {rule}, {why}", fix, _PAGE_BOARD)
        if rule.states > 2 and self.name != "bitboard":
            why = "it has no dying cells"
        elif not (rule.is_totalistic or self.runs_any_table):
            why = "it only counts a cell's eight neighbors"
        elif 0 in rule.birth and not self.runs_b0:
            why = "it skips the empty space in which B0 gives birth"
        else:
            return
        raise LifeledError(
            f"{engine} cannot run {rule}, since {why}", "use --engine bitboard", "choose another rule"
        )


class GridEngine(Engine):
    """An engine that reads its cells from `_array`, whose first cell is at (`_left`, `_top`)."""

    _left = _top = 0

    @abstractmethod
    def _array(self) -> CellArray:
        """Return 1 for live and 0 for dead."""

    @property
    def bits(self) -> int:
        """A fixed board's cells, as a Board holds them."""
        return to_bits(self._array())

    @property
    def board(self) -> Board:
        return Board(self.surface.width, self.surface.height, self.bits, self.rule, self.surface.edges)

    @board.setter
    def board(self, board: Board) -> None:
        self._load_board(board)

    def next_bits(self) -> int:
        """Step a fixed board once, and return its bits."""
        self.step()
        return self.bits

    @property
    def population(self) -> int:
        return self.board.population if self.rule.states > 2 else self.bits.bit_count()

    def dying(self) -> Dying:
        return self.board.dying if self.rule.states > 2 else NO_DYING

    def tiles(self) -> Tiles:
        return Tiles.of_array(self._array(), self._left, self._top)


def board_of(cells: AnyCells, rule: Rule, surface: Surface, dying: Dying = NO_DYING) -> Board:
    """Return the cells on a fixed board, refusing any that are off it."""
    edges, width, height = surface
    if isinstance(cells, Tiles):
        bits = to_bits(cells.array(Box(0, 0, width, height)))
        if bits.bit_count() == cells.population and not dying:
            return Board(width, height, bits, rule, edges)
        cells = cells.cells()
    return Board.from_cells(width, height, cells, rule, edges, dying)
