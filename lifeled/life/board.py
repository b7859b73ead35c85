"""A fixed-size board held in one Python int and stepped by shifts and masks.

Cell (x, y) is bit y * width + x. Shifting by 1 brings every cell's side neighbor under it, and shifting by
the width brings the row above or below, so a generation is about forty operations on one big number.
Under a Generations rule the planes of the dying cells follow in the same int, each as large as the board.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Self, TypeAlias

from lifeled.errors import LifeledError, quoted
from lifeled.life.gates import circuit_for, gates_for
from lifeled.life.rule import LIFE, Rule, parse_rule
from lifeled.life.rule_table import fade

Cell: TypeAlias = tuple[int, int]
Dying: TypeAlias = Mapping[Cell, int]  # the state, from 2 up, of each cell that is neither alive nor dead
Step: TypeAlias = Callable[[int], int]

NO_DYING: Dying = MappingProxyType({})
MAX_SIDE = 256
FIXED_EDGES = ("wrap", "dead")


@lru_cache(maxsize=64)
def stepper(width: int, height: int, rule: Rule, edges: str) -> Step:
    """Return the function that takes a board's bits to the next generation's. Any size works."""
    step = _live_stepper(width, height, rule, edges)
    if rule.states == 2:
        return step
    size, states = width * height, rule.states
    ones, starts = (1 << size) - 1, range(size, size * (1 + rule.dying_planes), size)

    def step_with_dying(bits: int) -> int:
        live = bits & ones
        after = 0
        for plane in reversed(fade(live, step(live), [bits >> start & ones for start in starts], states)):
            after = after << size | plane
        return after

    return step_with_dying


def _live_stepper(width: int, height: int, rule: Rule, edges: str) -> Step:
    """A shift of a large int costs as much as four gates, so there are as few as can be."""
    counts, wraps = rule.is_totalistic, edges == "wrap"
    gates = circuit_for(rule) if counts else gates_for(rule)
    size, last_column, two_rows = width * height, width - 1, 2 * width
    ones, first_row = (1 << size) - 1, (1 << width) - 1
    # The masks cover a row above the board and one below it.
    whole = (1 << size + two_rows) - 1
    left_edge = whole // first_row
    right_edge = left_edge << last_column
    not_left, not_right = whole ^ left_edge, whole ^ right_edge

    def step(bits: int) -> int:
        if wraps:
            # The first row comes again below the last. A column that a shift will carry over the edge
            # lands a row out, so it is first exchanged with that of the copy which lies a row away.
            tall = bits | (bits & first_row) << size
            rows = tall << width
            differing = rows ^ tall
            left = (rows ^ differing & right_edge) << 1
            right = (tall ^ differing & left_edge) << last_column
        else:
            rows = bits << width
            left, right = rows << 1 & not_left, rows >> 1 & not_right
        # These lie a row down, where they are the neighbors above. On a torus the last row joins the top.
        if counts:
            side0, side1 = left ^ right, left & right
            up0, up1 = side0 ^ rows, side0 & rows | side1
            if wraps:
                up0, up1 = up0 | up0 >> size, up1 | up1 >> size
            after: int = gates(
                bits, side0 >> width, side1 >> width, up0, up1, up0 >> two_rows, up1 >> two_rows, ones
            )
        else:
            if wraps:
                left, rows, right = left | left >> size, rows | rows >> size, right | right >> size
            south = left >> two_rows, rows >> two_rows, right >> two_rows
            after = gates(left, rows, right, left >> width, bits, right >> width, *south, ones)
        return after & ones

    return step


def cells_in(bits: int, width: int, left: int = 0, top: int = 0) -> list[Cell]:
    """Return the live cells of a bitboard whose first cell is at (left, top)."""
    digits, cells = bin(bits)[:1:-1], []
    index = digits.find("1")
    while index >= 0:
        cells.append((left + index % width, top + index // width))
        index = digits.find("1", index + 1)
    return cells


def _whole_number(value: int, what: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise LifeledError(f"{what} is {quoted(value)}", "use a whole number") from None


class Board:
    """An immutable generation of a fixed-size world. Build one with `from_cells`."""

    __slots__ = ("_bits", "_shape", "_step")

    def __init__(
        self, width: int, height: int, bits: int = 0, rule: str | Rule = LIFE, edges: str = "wrap"
    ) -> None:
        width, height = _whole_number(width, "the width"), _whole_number(height, "the height")
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
            raise LifeledError(f"a board cannot be {width}x{height}", f"use 1 to {MAX_SIDE} cells a side")
        if edges not in FIXED_EDGES:
            raise LifeledError(f"a board's edges cannot be {quoted(edges)}", 'use "wrap" or "dead"')
        self._shape = (width, height, parse_rule(rule), edges)
        self._step = stepper(*self._shape)
        self._bits = bits

    @classmethod
    def from_cells(
        cls,
        width: int,
        height: int,
        cells: Iterable[Cell],
        rule: str | Rule | None = LIFE,
        edges: str = "wrap",
        dying: Dying = NO_DYING,
    ) -> Self:
        """Return a board on which `cells`, as (x, y) from the top left, are alive. No rule means Life.

        `dying` gives other cells their states. One in a state that the rule does not have is dead.
        """
        board = cls(width, height, 0, LIFE if rule is None else rule, edges)
        bits = live = board._plane(cells)
        ages = {cell: state - 1 for cell, state in dying.items() if 2 <= state < board.rule.states}
        for bit in range(board.rule.dying_planes):
            plane = board._plane(cell for cell, age in ages.items() if age >> bit & 1)
            bits |= (plane & ~live) << (bit + 1) * board.width * board.height
        return board.with_bits(bits)

    def _plane(self, cells: Iterable[Cell]) -> int:
        width, height = self.width, self.height
        rows = [0] * height
        for x, y in cells:
            x, y = _whole_number(x, "a cell's x"), _whole_number(y, "a cell's y")
            if not (0 <= x < width and 0 <= y < height):
                raise LifeledError(
                    f"the cell ({x}, {y}) is off a {width}x{height} board",
                    f"use x from 0 to {width - 1} and y from 0 to {height - 1}, or a larger board",
                )
            rows[y] |= 1 << x
        return sum(row << y * width for y, row in enumerate(rows))

    def with_bits(self, bits: int) -> Self:
        """Return a board of the same size, rule and edges with other cells."""
        board = object.__new__(type(self))
        board._shape, board._step, board._bits = self._shape, self._step, bits
        return board

    def step(self, generations: int = 1) -> Self:
        """Return the board `generations` later."""
        if generations == 1:
            # As with_bits does, less a call that would be a twentieth of a small board's step.
            board = object.__new__(type(self))
            board._shape, board._step, board._bits = self._shape, self._step, self._step(self._bits)
            return board
        if _whole_number(generations, "the number of generations") < 0:
            raise LifeledError(
                f"cannot step {generations} generations", "Life runs forward, so use 0 or more"
            )
        bits, step = self._bits, self._step
        for _ in range(generations):
            bits = step(bits)
        return self.with_bits(bits)

    @property
    def width(self) -> int:
        return self._shape[0]

    @property
    def height(self) -> int:
        return self._shape[1]

    @property
    def rule(self) -> Rule:
        return self._shape[2]

    @property
    def edges(self) -> str:
        return self._shape[3]

    @property
    def bits(self) -> int:
        """The whole state, as `stepper` takes it: the live cells, and then any planes of dying ones."""
        return self._bits

    @property
    def live(self) -> int:
        """The bits of the live cells alone."""
        return self._bits & (1 << self.width * self.height) - 1

    @property
    def population(self) -> int:
        return (self._bits if self._shape[2].states == 2 else self.live).bit_count()

    @property
    def cells(self) -> frozenset[Cell]:
        return frozenset(cells_in(self.live, self.width))

    @property
    def dying(self) -> Dying:
        states: dict[Cell, int] = {}
        for x, row in cells_in(self._bits >> self.width * self.height, self.width):
            plane, y = divmod(row, self.height)
            states[x, y] = states.get((x, y), 1) + (1 << plane)
        return states

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self._bits, self._shape) == (other._bits, other._shape)

    def __hash__(self) -> int:
        return hash((self._bits, self._shape))

    def __reduce__(self) -> tuple[type[Self], tuple[int, int, int, Rule, str]]:
        return type(self), (self.width, self.height, self._bits, self.rule, self.edges)

    def __repr__(self) -> str:
        return f"<Board {self.width}x{self.height} {self.rule} {self.edges}, {self.population} alive>"
