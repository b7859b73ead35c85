"""A board as a numpy array, a byte a cell."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.rule import Rule

CellArray: TypeAlias = NDArray[np.uint8]  # indexed [y, x]


def framed(cells: NDArray[Any], wraps: bool) -> NDArray[Any]:
    """Return a board, indexed [y, x, ...], with the cells that lie just beyond its edges all around it."""
    whole = np.zeros((len(cells) + 2, cells.shape[1] + 2, *cells.shape[2:]), cells.dtype)
    whole[1:-1, 1:-1] = cells
    if wraps:
        whole[0], whole[-1] = whole[-2], whole[1]
        whole[:, 0], whole[:, -1] = whole[:, -2], whole[:, 1]
    return whole


def to_array(bits: int, width: int, height: int) -> CellArray:
    """Return 1 for live and 0 for dead. Planes of dying cells are left out."""
    size = width * height
    packed = np.frombuffer(bits.to_bytes((max(size, bits.bit_length()) + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").reshape(height, width)


def to_bits(array: CellArray | NDArray[np.bool_]) -> int:
    """Return the bitboard on which the array's nonzero cells are alive."""
    return int.from_bytes(np.packbits(array, axis=None, bitorder="little").tobytes(), "little")


def to_states(bits: int, width: int, height: int, rule: Rule) -> CellArray:
    """Return each cell's state: 0 for dead, 1 for live, and from 2 up for dying."""
    count = 1 + rule.dying_planes
    live, *planes = to_array(bits, width, count * height).reshape(count, height, width)
    ages = np.zeros_like(live)
    for bit, plane in enumerate(planes):
        ages |= plane << bit
    states: CellArray = live + ages + (ages > 0)
    return states


def states_to_bits(states: CellArray, rule: Rule) -> int:
    """Return the bitboard of these states, which must all be the rule's."""
    if rule.states == 2:
        return to_bits(states)
    ages = states - (states > 0)
    return to_bits(np.array([states == 1, *(ages >> bit & 1 > 0 for bit in range(rule.dying_planes))]))
