"""The Pattern class, which every format is read into and written from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from lifeled.errors import printable
from lifeled.life.board import FIXED_EDGES, NO_DYING, Cell, Dying
from lifeled.life.rule import Rule, parse_rule


class Grid(NamedTuple):
    """The bounded board that a file names, and where on it the pattern's top left corner lies."""

    width: int
    height: int
    edges: str
    offset: Cell | None = None


@dataclass(frozen=True)
class Pattern:
    """Live cells, moved to the top left. `rule` is None if the source states none.

    Under a Generations rule, `dying` has the state of each other cell that is not dead. Those cells count
    toward the top left corner and the size.
    """

    cells: frozenset[Cell]
    rule: Rule | None = None
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    grid: Grid | None = None
    dying: Dying = field(default_factory=dict, hash=False)
    is_picture: bool = False  # it came from a picture file, and so may be scaled down to fit a board
    doubts: tuple[str, ...] = field(default=(), compare=False, repr=False)  # what the reader warned of

    @cached_property
    def width(self) -> int:
        return max((x + 1 for x, _ in chain(self.cells, self.dying)), default=0)

    @cached_property
    def height(self) -> int:
        return max((y + 1 for _, y in chain(self.cells, self.dying)), default=0)


def pattern_of(
    cells: Iterable[Cell],
    rule: Rule | str | None = None,
    name: str = "",
    board: tuple[int, int, str] | None = None,
    comments: Iterable[str] = (),
    dying: Dying = NO_DYING,
) -> Pattern:
    """Return the pattern of `cells`, which may lie anywhere.

    `board` is the width, height and edges of their board, which is kept with their place on it.
    """
    # Plain ints: numpy's may be 32 bits wide.
    listed = [(int(x), int(y)) for x, y in cells]
    left, top = (min((cell[axis] for cell in chain(listed, dying)), default=0) for axis in (0, 1))
    return Pattern(
        frozenset((x - left, y - top) for x, y in listed),
        None if rule is None else parse_rule(rule),
        one_line(name),
        comments=tuple(
            one_line(line) for comment in comments for line in comment.splitlines() if line.strip()
        ),
        grid=Grid(*board, (left, top)) if board and board[2] in FIXED_EDGES else None,
        dying={(x - left, y - top): state for (x, y), state in dying.items()},
    )


def one_line(text: str) -> str:
    """Return a name or a comment as it is kept: one bounded line with no control characters."""
    return printable(text.strip().replace("\t", " "), 500)
