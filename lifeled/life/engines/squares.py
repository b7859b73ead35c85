"""Small squares of cells held in ints, for the engines that cut the plane into them.

Cell (x, y) is bit y * stride + x. The stride is wider than a tile, so that tiles can be joined by shifts.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

from lifeled.life.board import Cell
from lifeled.life.circuit import circuit_for, gates_for
from lifeled.life.rule import Rule


@lru_cache(maxsize=256)
def mask(left: int, top: int, width: int, height: int, stride: int) -> int:
    """Return the bits of a rectangle."""
    row = (1 << width) - 1 << left
    return sum(row << y * stride for y in range(top, top + height))


def cut_into_squares(cells: Iterable[Cell], side: int, stride: int) -> dict[Cell, int]:
    """Return the tiles that have live cells, by their column and row."""
    tiles: dict[Cell, int] = {}
    for x, y in cells:
        place = x // side, y // side
        tiles[place] = tiles.get(place, 0) | 1 << y % side * stride + x % side
    return tiles


@lru_cache(maxsize=64)
def square_stepper(rule: Rule, stride: int) -> Callable[[int], int]:
    """Return the function that steps a square of side `stride`, and moves it one cell up and left.

    Only cells with all their neighbors in the square have a known future, so no edge needs a mask, and the
    result's last two rows and columns are junk.
    """
    ones, below = mask(0, 0, stride, stride, stride), 2 * stride
    if not rule.is_totalistic:
        gates, shifts = gates_for(rule), [y * stride + x for y in range(3) for x in range(3)]
        return lambda bits: gates(*[bits >> shift for shift in shifts], ones)
    circuit = circuit_for(rule)

    def step(bits: int) -> int:
        middle, right = bits >> 1, bits >> 2
        side0, side1 = bits ^ right, bits & right
        sum0, sum1 = side0 ^ middle, side0 & middle | side1
        result: int = circuit(
            middle >> stride, side0 >> stride, side1 >> stride, sum0, sum1, sum0 >> below, sum1 >> below, ones
        )
        return result

    return step


def square_cells(bits: int, stride: int, left: int, top: int) -> list[Cell]:
    """Return the live cells of a tile whose first cell is at (left, top)."""
    digits, cells = bin(bits)[:1:-1], []
    index = digits.find("1")
    while index >= 0:
        cells.append((left + index % stride, top + index // stride))
        index = digits.find("1", index + 1)
    return cells


def column_span(bits: int, stride: int) -> tuple[int, int]:
    """Return the first and the last column that has a live cell."""
    rows = 1 << (bits.bit_length() // stride).bit_length()
    while rows := rows // 2:
        bits = bits >> rows * stride | bits & (1 << rows * stride) - 1
    return (bits & -bits).bit_length() - 1, bits.bit_length() - 1


def row_span(bits: int, stride: int) -> tuple[int, int]:
    """Return the first and the last row that has a live cell."""
    return ((bits & -bits).bit_length() - 1) // stride, (bits.bit_length() - 1) // stride
