"""Small squares of cells, for the engines that cut the plane into them.

One square is an int, in which cell (x, y) is bit y * stride + x. The stride is wider than a tile, so that
tiles can be joined by shifts. Many squares are one array of 64-bit rows.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import LINE_WORDS, aligned_words
from lifeled.life.gates import Gates, circuit_for, gates_for
from lifeled.life.rule import LIFE, Rule

Words: TypeAlias = NDArray[np.uint64]

_ONE, _TWO, _ONES = (np.array(value, np.uint64) for value in (1, 2, 2**64 - 1))


@lru_cache(maxsize=256)
def mask(left: int, top: int, width: int, height: int, stride: int) -> int:
    """Return the bits of a rectangle."""
    row = (1 << width) - 1 << left
    return sum(row << y * stride for y in range(top, top + height))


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


def column_span(bits: int, stride: int) -> tuple[int, int]:
    """Return the first and the last column that has a live cell."""
    rows = 1 << (bits.bit_length() // stride).bit_length()
    while rows := rows // 2:
        bits = bits >> rows * stride | bits & (1 << rows * stride) - 1
    return (bits & -bits).bit_length() - 1, bits.bit_length() - 1


def row_span(bits: int, stride: int) -> tuple[int, int]:
    """Return the first and the last row that has a live cell."""
    return ((bits & -bits).bit_length() - 1) // stride, (bits.bit_length() - 1) // stride


@lru_cache(maxsize=64)
def word_stepper(rule: Rule) -> Callable[[Words, int], Words]:
    """Return the function that steps many squares, whose rows are words indexed [y, square].

    In each generation the squares lose two rows, and their cells move one up and left.
    """
    return _step_life if rule.table == LIFE.table else partial(_step_any, gates_for(rule))


def _step_any(gates: Gates, words: Words, generations: int) -> Words:
    words = np.ascontiguousarray(words)
    for _ in range(generations):
        columns, height = (words, words >> _ONE, words >> _TWO), len(words) - 2
        words = gates(*[column[y : y + height] for y in range(3) for column in columns], _ONES)
    return words


def _step_life(words: Words, generations: int) -> Words:
    """These are `life_circuit`'s gates, in seven arrays that start on cache lines. That saves a third."""
    height, squares = words.shape
    row = -(-squares // LINE_WORDS) * LINE_WORDS
    cells, middle, side0, side1, sum0, lives, carry = aligned_words(7 * height * row).reshape(7, -1)
    cells.reshape(height, row)[:, :squares] = words
    shift, xor, both, either = np.right_shift, np.bitwise_xor, np.bitwise_and, np.bitwise_or
    for _ in range(generations):
        shift(cells, _ONE, middle)
        shift(cells, _TWO, side1)
        xor(cells, side1, side0)
        side1 &= cells
        xor(side0, middle, sum0)
        sum1 = both(side0, middle, cells)
        sum1 |= side1
        up0, up1, down0, down1 = sum0[: -2 * row], sum1[: -2 * row], sum0[2 * row :], sum1[2 * row :]
        middle, side0, side1 = middle[row:-row], side0[row:-row], side1[row:-row]
        lives, carry = lives[row:-row], carry[row:-row]
        xor(up0, down0, lives)
        both(up0, down0, carry)
        carry |= both(lives, side0, up0)
        lives ^= side0
        lives |= middle
        twos = xor(up1, down1, up0)
        twos ^= carry
        twos ^= side1
        lives &= twos
        carry |= side1
        twos = either(up1, down1, up0)
        twos ^= carry
        cells, sum0 = both(lives, twos, up1), up0
    return cells.reshape(-1, row)[:, :squares]
