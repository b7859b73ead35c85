"""A rule's step for many squares at once, whose rows are 64-bit words indexed [y, square].

In each generation the squares lose two rows, and their cells move one up and left.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import LINE_WORDS, aligned_words
from lifeled.life.circuit import Gates, gates_for
from lifeled.life.rule import LIFE, Rule

Words: TypeAlias = NDArray[np.uint64]

_ONE, _TWO, _ONES = (np.array(value, np.uint64) for value in (1, 2, 2**64 - 1))


@lru_cache(maxsize=64)
def word_stepper(rule: Rule) -> Callable[[Words, int], Words]:
    """Return the function that steps squares by so many generations."""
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
