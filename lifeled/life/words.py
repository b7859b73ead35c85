"""A rule's gates on arrays of words, in place: a generation is a list of numpy calls that is made once."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.gates import Gates, gates_for
from lifeled.life.rule import LIFE, Rule

Words: TypeAlias = NDArray[np.uint64]
Call: TypeAlias = Callable[[], object]

_LINE_WORDS = 8  # 64-bit words in a line of the processor's cache
_TALLEST, _MOST_COLUMNS = 64, 1040
_ONE, _LAST_BIT, _ONES = (np.array(value, np.uint64) for value in (1, 63, 2**64 - 1))


def aligned_words(count: int) -> Words:
    """Return uncleared words that start a cache line, where vector instructions are fastest."""
    space = np.empty(count + _LINE_WORDS, np.uint64)
    start = -space.ctypes.data // space.itemsize % _LINE_WORDS
    return space[start : start + count]


# For `step_columns`. All engines share it, since only one thread steps the open plane.
_WORKSPACE = aligned_words(6 * (_TALLEST * _MOST_COLUMNS // 2 + 3 * _LINE_WORDS)).reshape(6, -1)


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


def step_columns(rule: Rule, columns: NDArray[np.uint32], is_joined: bool) -> NDArray[np.uint32]:
    """Step up to 1,040 columns of 32-bit rows, indexed [y, column], until only their middle 32 rows are left.

    This is how the engines step many small squares at once. Each generation uses up a row at the top and one
    at the bottom. If `is_joined`, each column is the right neighbor of the one before; otherwise each pair
    stands alone. The next call overwrites the result.
    """
    height, count = columns.shape
    row = -(-count // (2 * _LINE_WORDS)) * _LINE_WORDS
    cells = _WORKSPACE[0, _LINE_WORDS:][: _TALLEST * row].view(np.uint32).reshape(_TALLEST, -1)[:, :count]
    first = (_TALLEST - height) // 2
    cells[first : _TALLEST - first] = columns
    gates = None if rule.table == LIFE.table else gates_for(rule)
    for top in range(first, _TALLEST // 4):
        for call in _generation(gates, row, top, is_joined):
            call()
    return cells[_TALLEST // 4 : -_TALLEST // 4]


@lru_cache(maxsize=512)
def _generation(gates: Gates | None, row: int, top: int, is_joined: bool) -> list[Call]:
    """Return the calls that step the workspace in place, without its first and last `top` rows."""
    start, stop = _LINE_WORDS + top * row, _LINE_WORDS + (_TALLEST - top) * row
    before, cells, after = (_WORKSPACE[0, start + shift : stop + shift] for shift in (-1, 0, 1))
    left, right, carried, *_ = spare = _WORKSPACE[1:, start:stop]
    calls: list[Call] = [
        partial(np.left_shift, cells, _ONE, left),
        partial(np.right_shift, cells, _ONE, right),
    ]
    if is_joined:
        for shift, words, side in ((np.right_shift, before, left), (np.left_shift, after, right)):
            calls += [partial(shift, words, _LAST_BIT, carried), partial(np.bitwise_or, side, carried, side)]
    if gates is None:  # Life
        return calls + life_calls(left, cells, right, row, spare)
    nine = [each[y * row :][: len(cells) - 2 * row] for y in range(3) for each in (left, cells, right)]
    return [*calls, lambda: np.copyto(cells[row:-row], gates(*nine, _ONES))]
