"""The Pattern class, which every format is read into and written from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lifeled.errors import printable
from lifeled.life.board import FIXED_EDGES, Cell
from lifeled.life.rule import Rule, parse_rule


@dataclass(frozen=True)
class Grid:
    """The bounded board that a file names, and where on it the pattern's top left corner lies."""

    width: int
    height: int
    edges: str
    offset: Cell | None = None


@dataclass(frozen=True)
class Pattern:
    """Live cells, moved to the top left. `rule` is None if the source states none."""

    cells: frozenset[Cell]
    rule: Rule | None = None
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    grid: Grid | None = None

    @cached_property
    def width(self) -> int:
        return max((x + 1 for x, _ in self.cells), default=0)

    @cached_property
    def height(self) -> int:
        return max((y + 1 for _, y in self.cells), default=0)


def pattern_of(
    cells: Iterable[Cell],
    rule: Rule | str | None = None,
    name: str = "",
    board: tuple[int, int, str] | None = None,
    comments: Iterable[str] = (),
) -> Pattern:
    """Return the pattern of `cells`, which may lie anywhere.

    `board` is the width, height and edges of their board, which is kept with their place on it.
    """
    # Plain ints: numpy's may be 32 bits wide.
    listed = [(int(x), int(y)) for x, y in cells]
    left, top = min((x for x, _ in listed), default=0), min((y for _, y in listed), default=0)
    return Pattern(
        frozenset((x - left, y - top) for x, y in listed),
        None if rule is None else parse_rule(rule),
        one_line(name),
        comments=tuple(
            one_line(line) for comment in comments for line in comment.splitlines() if line.strip()
        ),
        grid=Grid(*board, (left, top)) if board and board[2] in FIXED_EDGES else None,
    )


def one_line(text: str) -> str:
    """Return a name or a comment as it is kept: one bounded line with no control characters."""
    return printable(text.strip().replace("\t", " "), 500)
