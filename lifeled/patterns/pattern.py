"""The pattern that every format is read into and written from, and the limits on its size.

Its cells are numpy arrays, since a million of them take 9 MB so, and 200 MB as a set of pairs.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import printable
from lifeled.life.board import FIXED_EDGES, NO_DYING, Cell, Dying
from lifeled.life.engines.tiles import AnyCells, Tiles
from lifeled.life.rule import Rule, parse_rule

Points: TypeAlias = NDArray[Any]  # a row of two integers, x and y, for each cell
States: TypeAlias = NDArray[np.uint8]  # of each of those cells: 1 is alive, and the higher ones are dying

MAX_BYTES = 16_000_000  # of a file, and of what it unpacks to
MAX_LINES = 500_000
MAX_CELLS = 1_000_000
MAX_EXTENT = 100_000_000  # cells across or down
MAX_COMMENTS = 1000  # later ones are dropped
MAX_PIXELS = 5_000_000  # of a picture file
OWN_KIND = "yours"  # the kind of every entry in the user's folders
RECENT_KIND = "recent"  # but for the drawings that the table has kept by itself


class Grid(NamedTuple):
    """The bounded board that a file names, and where on it the pattern's top left corner lies."""

    width: int
    height: int
    edges: str
    offset: Cell | None = None


@dataclass(frozen=True, eq=False)
class Pattern:
    """The cells that are not dead, at the top left and in reading order. Make one with `pattern_of`."""

    points: Points
    states: States
    rule: Rule | None = None  # None if the source states none
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    grid: Grid | None = None
    is_picture: bool = False  # it came from a picture file, and so may be scaled down to fit a board
    doubts: tuple[str, ...] = ()  # what the reader warned of
    is_among_words: bool = False  # its source is a letter, a page or the like, not only a pattern

    @cached_property
    def cells(self) -> frozenset[Cell]:
        """The live cells as pairs, which is slow for a large pattern."""
        return frozenset(pairs(self.points[self.states == 1]))

    @property
    def tiles(self) -> Tiles:
        """The live cells, as the engines take them."""
        return Tiles.of_points(*(self.points[self.states == 1] if self.dying else self.points).T)

    @cached_property
    def dying(self) -> Dying:
        is_dying = self.states > 1
        return dict(zip(pairs(self.points[is_dying]), self.states[is_dying].tolist(), strict=True))

    @cached_property
    def population(self) -> int:
        return int(np.count_nonzero(self.states == 1))

    @cached_property
    def width(self) -> int:
        return int(self.points[:, 0].max(initial=-1)) + 1

    @cached_property
    def height(self) -> int:
        return int(self.points[:, 1].max(initial=-1)) + 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def _values(self) -> tuple[object, ...]:
        cells = self.points.tobytes(), self.states.tobytes()
        return *cells, self.rule, self.name, self.author, self.comments, self.grid, self.is_picture


class Entry(NamedTuple):
    """A pattern as the library lists it, with what is known of it under Life on the open plane."""

    name: str
    title: str
    kind: str
    description: str
    pattern: Pattern
    period: int | None = None  # of its final cycle, or of a gun's or a puffer's engine
    speed: str | None = None  # such as "c/4 diagonal"
    lifetime: int | None = None  # the generation at which it dies or settles, apart from escaping gliders
    aliases: tuple[str, ...] = ()


def pattern_of(
    cells: AnyCells,
    rule: Rule | str | None = None,
    name: str = "",
    board: tuple[int, int, str] | None = None,
    comments: Iterable[str] = (),
    dying: Dying = NO_DYING,
) -> Pattern:
    """Return the pattern of `cells`, which may lie anywhere. It keeps their place on their `board`."""
    xs, ys = Tiles.of_cells(cells).points()
    points = np.stack([xs, ys], axis=1)
    if dying:
        points = np.concatenate([np.array(list(dying), points.dtype), points])
    states = np.ones(len(points), np.uint8)
    states[: len(dying)] = list(dying.values())
    pattern, corner = at_top_left(points, states)
    lines = tuple(one_line(line) for comment in comments for line in comment.splitlines() if line.strip())
    grid = Grid(*board, corner) if board and board[2] in FIXED_EDGES else None
    parsed = None if rule is None else parse_rule(rule)
    return replace(pattern, rule=parsed, name=one_line(name), comments=lines, grid=grid)


def at_top_left(points: Points, states: States | None = None) -> tuple[Pattern, Cell]:
    """Return the bare pattern of these cells, each once, and where their top left corner was."""
    states = np.ones(len(points), np.uint8) if states is None else states
    left, top = (int(axis.min()) for axis in points.T) if len(points) else (0, 0)
    if left or top:
        points = points - np.array([left, top], np.result_type(points, np.int64))
    points = narrowed(points)
    xs, ys = points.T
    if ((ys[1:] > ys[:-1]) | (ys[1:] == ys[:-1]) & (xs[1:] > xs[:-1])).all():
        return Pattern(points, states), (left, top)
    order = np.lexsort((xs, ys))
    kept = order[(np.diff(xs[order], prepend=-1) != 0) | (np.diff(ys[order], prepend=-1) != 0)]
    return Pattern(points[kept], states[kept]), (left, top)


def narrowed(points: Points) -> Points:
    """Return points that are not negative in as few bits as they need. Hashlife can take them past 64."""
    far = points.max(initial=0)
    return points.astype(np.int32 if far < 2**31 else np.int64 if far < 2**63 else object, copy=False)


def pairs(points: Points) -> Iterable[Cell]:
    return zip(*points.T.tolist(), strict=True)


def one_line(text: str) -> str:
    """Return a name or a comment as it is kept: one bounded line with no control characters."""
    return printable(text.strip().replace("\t", " "), 500)
