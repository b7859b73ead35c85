"""Where cells lie: surfaces, boxes, and the eight ways to turn and mirror them."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from lifeled.life.board import Cell
from lifeled.life.rule import Rule
from lifeled.life.rule_table import BLOCKS

_PLACES = [(x, y) for y in (1, 0, -1) for x in (1, 0, -1)]  # of each bit of a block


class Surface(NamedTuple):
    """Where cells live: a "wrap" or "dead" board of some size, or the "infinite" plane, which has none."""

    edges: str
    width: int = 0
    height: int = 0

    @property
    def is_open(self) -> bool:
        return self.edges == OPEN_PLANE.edges

    def fit(self, cells: Iterable[Cell]) -> list[Cell]:
        """Return the cells on a board: wrapped around its edges, or cut off at them."""
        edges, width, height = self
        if edges == "wrap":
            return [(x % width, y % height) for x, y in cells]
        return [(x, y) for x, y in cells if 0 <= x < width and 0 <= y < height]


OPEN_PLANE = Surface("infinite")


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, cells: Collection[Cell]) -> "Box":
        """Return the smallest box that holds `cells`. It is empty if they are."""
        if not cells:
            return cls(0, 0, 0, 0)
        columns, rows = {x for x, _ in cells}, {y for _, y in cells}
        left, top = min(columns), min(rows)
        return cls(left, top, max(columns) - left + 1, max(rows) - top + 1)

    @property
    def corners(self) -> tuple[Cell, Cell]:
        """The first cell and the last."""
        return (self.left, self.top), (self.left + self.width - 1, self.top + self.height - 1)

    def grown(self, margin: int = 1) -> "Box":
        return Box(self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)

    def in_blocks(self, side: int) -> "Box":
        """Return the columns and rows of the blocks of side x side cells that it touches."""
        (left, top), (right, bottom) = ((x // side, y // side) for x, y in self.corners)
        return Box(left, top, right - left + 1, bottom - top + 1)

    def union(self, other: "Box") -> "Box":
        return Box.around(self.corners + other.corners)


class Turn(NamedTuple):
    """Exchange x and y if it `swaps`, and then multiply them by `across` and `down`."""

    swaps: bool
    across: int
    down: int

    def of(self, x: int, y: int) -> Cell:
        return (y * self.across, x * self.down) if self.swaps else (x * self.across, y * self.down)


# The first of those that swap is a quarter turn clockwise.
TURNS = (
    *(Turn(False, across, down) for down in (1, -1) for across in (1, -1)),
    *(Turn(True, across, down) for down in (1, -1) for across in (-1, 1)),
)


@lru_cache(maxsize=64)
def turns_of(rule: Rule) -> tuple[Turn, ...]:
    """Return the turns after which every pattern still does the same. Under most rules that is all eight."""
    return TURNS if rule.is_totalistic else tuple(turn for turn in TURNS if _keeps(rule, turn))


def _keeps(rule: Rule, turn: Turn) -> bool:
    turned = [0]
    for place in _PLACES:
        bit = 1 << _PLACES.index(turn.of(*place))
        turned += [block | bit for block in turned]
    return all(rule.lives(block) == rule.lives(turned[block]) for block in BLOCKS)
