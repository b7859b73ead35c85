"""Cells in numpy arrays: to and from a bitboard's int, and Life's gates on arrays of words."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.rule import Rule

Words: TypeAlias = NDArray[np.uint64]
Call: TypeAlias = Callable[[], object]

LINE_WORDS = 8  # 64-bit words in a line of the processor's cache


def aligned_words(count: int) -> Words:
    """Return uncleared words that start a cache line, where vector instructions are fastest."""
    space = np.empty(count + LINE_WORDS, np.uint64)
    start = -space.ctypes.data // space.itemsize % LINE_WORDS
    return space[start : start + count]


def framed(cells: NDArray[Any], wraps: bool) -> NDArray[Any]:
    """Return a board, indexed [y, x, ...], with the cells that lie just beyond its edges all around it."""
    whole = np.zeros((len(cells) + 2, cells.shape[1] + 2, *cells.shape[2:]), cells.dtype)
    whole[1:-1, 1:-1] = cells
    if wraps:
        whole[0], whole[-1] = whole[-2], whole[1]
        whole[:, 0], whole[:, -1] = whole[:, -2], whole[:, 1]
    return whole


def to_array(bits: int, width: int, height: int) -> NDArray[np.uint8]:
    """Return 1 for live and 0 for dead, indexed [y, x]. Planes of dying cells are left out."""
    size = width * height
    packed = np.frombuffer(bits.to_bytes((max(size, bits.bit_length()) + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").reshape(height, width)


def to_bits(array: NDArray[np.uint8] | NDArray[np.bool_]) -> int:
    """Return the bitboard on which the array's nonzero cells are alive."""
    return int.from_bytes(np.packbits(array, axis=None, bitorder="little").tobytes(), "little")


def to_states(bits: int, width: int, height: int, rule: Rule) -> NDArray[np.uint8]:
    """Return each cell's state, indexed [y, x]: 0 for dead, 1 for live, and from 2 up for dying."""
    count = 1 + rule.dying_planes
    live, *planes = to_array(bits, width, count * height).reshape(count, height, width)
    ages = np.zeros_like(live)
    for bit, plane in enumerate(planes):
        ages |= plane << bit
    states: NDArray[np.uint8] = live + ages + (ages > 0)
    return states


def states_to_bits(states: NDArray[np.uint8], rule: Rule) -> int:
    """Return the bitboard of these states, which must all be the rule's."""
    if rule.states == 2:
        return to_bits(states)
    ages = states - (states > 0)
    return to_bits(np.array([states == 1, *(ages >> bit & 1 > 0 for bit in range(rule.dying_planes))]))


def life_calls(left: Words, cells: Words, right: Words, row: int, spare: Words) -> list[Call]:
    """Return the calls that step flat `cells` in place, all but their first and last `row` of words.

    `left` and `right` hold each cell's neighbors. These are `life_circuit`'s gates, but within five `spare`
    arrays that are made once and stay in the CPU's cache. The first two of those may be `left` and `right`.
    """
    xor, both, either = np.bitwise_xor, np.bitwise_and, np.bitwise_or
    sum0, sum1, side0, side1, other = spare
    across = [
        (xor, left, right, side0),
        (both, left, right, side1),
        (xor, side0, cells, sum0),
        (both, side0, cells, sum1),
        (either, sum1, side1, sum1),
    ]
    up0, up1, down0, down1 = sum0[: -2 * row], sum1[: -2 * row], sum0[2 * row :], sum1[2 * row :]
    cells, side0, side1, other = (each[row:-row] for each in (cells, side0, side1, other))
    carry = side0
    down = [
        # A cell can live if it is alive or its count is odd,
        (xor, side0, up0, side0),
        (xor, side0, down0, other),
        (either, cells, other, cells),
        # and if, of the carry from the ones and the three twos,
        (xor, up0, down0, other),
        (both, side0, other, carry),
        (xor, carry, up0, carry),
        # an odd number are set,
        (xor, carry, side1, other),
        (xor, other, up1, other),
        (xor, other, down1, other),
        (both, cells, other, cells),
        # but not three.
        (either, carry, side1, carry),
        (either, up1, down1, other),
        (xor, carry, other, carry),
        (both, cells, carry, cells),
    ]
    return [partial(*gate) for gate in across + down]


def copying(source: NDArray[Any], target: NDArray[Any]) -> Call:
    return partial(target.__setitem__, ..., source)  # half the time of np.copyto
