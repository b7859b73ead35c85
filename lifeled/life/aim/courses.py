"""The courses that a spaceship can fly: one for each of its phases and directions."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lifeled.life.board import Board, Cell
from lifeled.life.rule import LIFE, Rule
from lifeled.life.ships import ship_for

LONGEST_FLIGHT = 16  # generations


class ShipStart(NamedTuple):
    """A ship as it starts, and the rule under which it flies. `dying` has cells with their states."""

    rule: Rule
    cells: frozenset[Cell]
    dying: tuple[tuple[Cell, int], ...] = ()


class Course(NamedTuple):
    """`path` has the live cells at each generation. All cells are counted from the middle of the start."""

    path: tuple[tuple[Cell, ...], ...]
    dying: tuple[tuple[Cell, int], ...]
    reach: int  # how far from there any cell gets
    rule: Rule  # under which it flies so


def starts_for(rule: Rule, longest_side: int) -> list[ShipStart]:
    """Return the rule's own ship in all its forms, or Life's glider if it has none that is small enough."""
    ship = ship_for(rule)
    if ship is None or max(max(form.size) for form in ship.forms) > longest_side:
        rule, ship = LIFE, ship_for(LIFE)
    assert ship is not None
    return [ShipStart(rule, form.cells, tuple(form.dying.items())) for form in ship.forms]


@lru_cache(maxsize=128)
def course_of(start: ShipStart) -> Course:
    margin = LONGEST_FLIGHT  # nothing outruns a cell a generation
    right, bottom = (max(axis) for axis in zip(*start.cells, *dict(start.dying), strict=True))
    width, height = right + 1 + 2 * margin, bottom + 1 + 2 * margin
    cells = [(x + margin, y + margin) for x, y in start.cells]
    dying = {(x + margin, y + margin): state for (x, y), state in start.dying}
    board = Board.from_cells(width, height, cells, start.rule, "dead", dying)
    left, top = margin + right // 2, margin + bottom // 2
    path = []
    for _ in range(LONGEST_FLIGHT + 1):
        path.append(tuple((x - left, y - top) for x, y in cells_in(board.live, width)))
        board = board.step()
    trail = tuple(((x - left, y - top), state) for (x, y), state in dying.items())
    return Course(
        tuple(path), trail, max(abs(n) for cells in path for cell in cells for n in cell), start.rule
    )


def cells_in(bits: int, width: int) -> Iterator[Cell]:
    """Yield the cells of a sparse bitboard."""
    while bits:
        index = bits.bit_length() - 1
        yield index % width, index // width
        bits ^= 1 << index
