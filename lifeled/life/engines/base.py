"""The one interface that every engine has."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import LifeledError, one_of
from lifeled.life.board import NO_DYING, Cell, Dying
from lifeled.life.engines import ENGINES_FOR_EDGES
from lifeled.life.rule import Rule

if TYPE_CHECKING:
    from lifeled.life.engines.tiles import Tiles

MEMORY_LIMIT = 100_000_000  # bytes
AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]

Report: TypeAlias = Callable[[int], None]


class Outgrown(LifeledError):
    """The pattern has reached the engine's memory limit. The engine still holds a whole generation."""


class Surface(NamedTuple):
    """Where cells live: a "wrap" or "dead" board of some size, or the "infinite" plane, which has none."""

    edges: str
    width: int = 0
    height: int = 0


OPEN_PLANE = Surface("infinite")


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, cells: Collection[Cell]) -> "Box | None":
        """Return the smallest box that holds `cells`, or None if there are none."""
        if not cells:
            return None
        columns, rows = {x for x, _ in cells}, {y for _, y in cells}
        left, top = min(columns), min(rows)
        return cls(left, top, max(columns) - left + 1, max(rows) - top + 1)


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
        if rule.states > 2 and surface.edges == "infinite":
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
        if 0 in rule.birth and surface.edges == "infinite":
            raise LifeledError(
                f"the {self.name} engine cannot run {rule} on the open plane, all of which B0 would fill; "
                "use --edges wrap or dead."
            )
        if 0 in rule.birth and not self.runs_b0:
            raise LifeledError(
                f"the {self.name} engine cannot run {rule}, since it skips the empty space in which B0 "
                "gives birth; use --engine bitboard."
            )
