"""The one interface that every engine has, and the part that those which store a whole rectangle share."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import LifeledError, one_of
from lifeled.life.arrays import to_array, to_bits
from lifeled.life.board import NO_DYING, Board, Cell, Dying
from lifeled.life.engines import ENGINES_FOR_EDGES
from lifeled.life.geometry import Box, Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Report

if TYPE_CHECKING:
    from lifeled.life.engines.tiles import Tiles

MEMORY_LIMIT = 100_000_000  # bytes
AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]


class Outgrown(LifeledError):
    """The pattern has reached the engine's memory limit. The engine still holds a whole generation."""


class Engine(ABC):
    """Live cells that are stepped in place. `generation` counts from 0, and a caller may set it."""

    name: ClassVar[str]
    runs_b0: ClassVar[bool] = True  # on a fixed board; nothing can on the open plane
    runs_any_table: ClassVar[bool] = False  # or only rules that count the eight neighbors
    memory_limit = MEMORY_LIMIT  # an instance may be given its own

    def __init__(self, cells: Iterable[Cell], rule: Rule, surface: Surface) -> None:
        self._refuse_unsupported(rule, surface)
        self.rule, self.surface, self.generation = rule, surface, 0
        self._load(cells)

    def step(self, generations: int = 1) -> None:
        """Compute that many generations, or raise Outgrown."""
        for _ in range(generations):
            self._advance()
            self.generation += 1

    def run(self, generations: int, report: Report) -> None:
        """Step as `step` does, and call `report` often with the generation reached."""
        for _ in range(generations):
            self.step()
            report(self.generation)

    def step_in_slices(self) -> Iterator[int]:
        """Compute one generation as work. Do nothing else with the engine until that is done."""
        self.step()
        yield 1

    def copy(self) -> Self:
        """Return an engine with the same cells, which steps independently of this one."""
        twin = copy.copy(self)
        twin._unshare()
        return twin

    @abstractmethod
    def cells(self) -> frozenset[Cell]:
        """Return every live cell. After a long jump there may be billions: look at `population` first."""

    def list_cells(self) -> Generator[int, None, frozenset[Cell]]:
        """Do the same as work."""
        yield 1
        return self.cells()

    def dying(self) -> Dying:
        return NO_DYING

    def set_dying(self, dying: Dying) -> None:  # noqa: B027 (only the bitboard runs rules that have them)
        """Give cells their dying states. One in a state that the rule does not have stays dead."""

    def tiles(self) -> "Tiles":
        """Return the live cells in a form that is cheap to keep and to look at, however many they are."""
        from lifeled.life.engines.tiles import Tiles

        return Tiles.of_cells(self.cells())

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    @abstractmethod
    def memory(self) -> int:
        """About how many bytes the engine uses while it steps."""

    @property
    def memory_at_rest(self) -> int:
        """About how many bytes a copy keeps. The guess is that of a set of cells."""
        return 64 * self.population

    @abstractmethod
    def bounds(self) -> Box | None:
        """Return the smallest box around the live cells, or None if there are none."""

    @abstractmethod
    def window(self, left: int, top: int, width: int, height: int, zoom: int = 1) -> NDArray[np.int64]:
        """Return the live cells in each zoom x zoom block, indexed [y, x], for width x height blocks.

        `zoom` is a power of two. `left` and `top` are in cells, and are multiples of it.
        """

    def count_blocks(self, counts: NDArray[np.int64], left: int, top: int, zoom: int) -> Iterator[int]:
        """Add a window to `counts`, as work."""
        counts += self.window(left, top, counts.shape[1], len(counts), zoom)
        yield 1

    @abstractmethod
    def _load(self, cells: Iterable[Cell]) -> None: ...

    def _advance(self) -> None:
        """Compute one generation, or raise Outgrown and change nothing. Define this, or `step` and `run`."""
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
            f"{self.memory_limit / 1e6:g} MB; {advice}, or a board with --edges wrap or dead."
        )

    def _refuse_unsupported(self, rule: Rule, surface: Surface) -> None:
        able = ENGINES_FOR_EDGES[surface.edges]
        if self.name not in able:
            if rule.states > 2 or not rule.is_totalistic:
                able = ("bitboard",)
            raise LifeledError(
                f"the {self.name} engine does not support {surface.edges} edges; "
                f"use --engine {one_of(able)}, or other --edges."
            )
        if rule.states > 2 and surface.is_open:
            raise LifeledError(
                f"the open plane cannot run {rule}, a Generations rule; "
                "use a board, with --edges wrap or dead."
            )
        if rule.states > 2 and self.name != "bitboard":
            raise LifeledError(
                f"the {self.name} engine cannot run {rule}, since it has no dying cells; "
                "use --engine bitboard."
            )
        if not (rule.is_totalistic or self.runs_any_table):
            raise LifeledError(
                f"the {self.name} engine cannot run {rule}, since it only counts a cell's eight neighbors; "
                "use --engine bitboard."
            )
        if 0 in rule.birth and surface.is_open:
            raise LifeledError(
                f"the {self.name} engine cannot run {rule} on the open plane, all of which B0 would fill; "
                "use --edges wrap or dead."
            )
        if 0 in rule.birth and not self.runs_b0:
            raise LifeledError(
                f"the {self.name} engine cannot run {rule}, since it skips the empty space in which B0 "
                "gives birth; use --engine bitboard."
            )


class GridEngine(Engine):
    """An engine that reads its cells from `_array`, whose first cell is at (`_left`, `_top`)."""

    _left = _top = 0

    @abstractmethod
    def _array(self) -> NDArray[np.uint8]:
        """Return 1 for live and 0 for dead, indexed [y, x]."""

    @property
    def bits(self) -> int:
        """A fixed board's cells, as a Board holds them."""
        return to_bits(self._array())

    @property
    def population(self) -> int:
        return self.bits.bit_count()

    def cells(self) -> frozenset[Cell]:
        return frozenset(live_cells(self._array(), self._left, self._top))

    def bounds(self) -> Box | None:
        array = self._array()
        columns, rows = np.flatnonzero(array.any(axis=0)), np.flatnonzero(array.any(axis=1))
        if not len(rows):
            return None
        left, right, top, bottom = int(columns[0]), int(columns[-1]), int(rows[0]), int(rows[-1])
        return Box(self._left + left, self._top + top, right - left + 1, bottom - top + 1)

    def window(self, left: int, top: int, width: int, height: int, zoom: int = 1) -> NDArray[np.int64]:
        counts = np.zeros((height, width), np.int64)
        add_blocks(counts, self._array(), self._left - left, self._top - top, zoom)
        return counts

    def _board_array(self, cells: Iterable[Cell]) -> NDArray[np.uint8]:
        """Return `cells` on the fixed board, refusing any that are off it."""
        width, height = self.surface.width, self.surface.height
        return to_array(Board.from_cells(width, height, cells).bits, width, height)


def live_cells(array: NDArray[np.uint8], left: int, top: int) -> list[Cell]:
    """Return the live cells of an array whose first cell is at (left, top)."""
    rows, columns = np.nonzero(array)
    return [(left + x, top + y) for x, y in zip(columns.tolist(), rows.tolist(), strict=True)]


def add_blocks(counts: NDArray[np.int64], array: NDArray[np.uint8], x: int, y: int, zoom: int) -> None:
    """Count an array's cells into a window's blocks. It starts (x, y) cells from the window's corner."""
    height, width = counts.shape
    left, right = max(x, 0), min(x + array.shape[1], width * zoom)
    top, bottom = max(y, 0), min(y + array.shape[0], height * zoom)
    if left >= right or top >= bottom:
        return
    seen = array[top - y : bottom - y, left - x : right - x]
    blocks = counts[top // zoom : (bottom - 1) // zoom + 1, left // zoom : (right - 1) // zoom + 1]
    if zoom == 1:
        blocks += seen
    else:
        across = np.add.reduceat(seen, _block_starts(left, right, zoom), axis=1, dtype=np.int32)
        blocks += np.add.reduceat(across, _block_starts(top, bottom, zoom), axis=0)


def _block_starts(start: int, stop: int, zoom: int) -> list[int]:
    return [0, *range(zoom - start % zoom, stop - start, zoom)]
