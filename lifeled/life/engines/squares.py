"""Step many small squares of cells at once, for the engines that cut the plane into them.

The squares stand side by side in one array, as columns of 32-bit rows, and numpy steps them all.
"""

from functools import cache, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import LINE_WORDS, Call, Words, aligned_words, life_calls
from lifeled.life.gates import gates_for
from lifeled.life.rule import LIFE, Rule

_TALLEST, _MOST_COLUMNS = 64, 640
_ONE, _LAST_BIT, _ONES = (np.array(value, np.uint64) for value in (1, 63, 2**64 - 1))


def step_columns(rule: Rule, columns: NDArray[np.uint32], is_joined: bool) -> NDArray[np.uint32]:
    """Step up to 640 columns of 32-bit rows, indexed [y, column], until only their middle 32 rows are left.

    Each generation uses up a row at the top and one at the bottom. If `is_joined`, each column is the right
    neighbor of the one before; otherwise each pair stands alone. The next call overwrites the result.
    """
    height, count = columns.shape
    row = -(-count // (2 * LINE_WORDS)) * LINE_WORDS
    cells = _workspace()[0, LINE_WORDS:][: _TALLEST * row].view(np.uint32).reshape(_TALLEST, -1)[:, :count]
    first = (_TALLEST - height) // 2
    cells[first : _TALLEST - first] = columns
    for top in range(first, _TALLEST // 4):
        for call in _generation(rule, row, top, is_joined):
            call()
    return cells[_TALLEST // 4 : -_TALLEST // 4]


@lru_cache(maxsize=512)
def _generation(rule: Rule, row: int, top: int, is_joined: bool) -> list[Call]:
    """Return the calls that step the workspace in place, without its first and last `top` rows."""
    start, stop = LINE_WORDS + top * row, LINE_WORDS + (_TALLEST - top) * row
    before, cells, after = (_workspace()[0, start + shift : stop + shift] for shift in (-1, 0, 1))
    left, right, carried, *_ = spare = _workspace()[1:, start:stop]
    calls: list[Call] = [
        partial(np.left_shift, cells, _ONE, left),
        partial(np.right_shift, cells, _ONE, right),
    ]
    if is_joined:
        for shift, words, side in ((np.right_shift, before, left), (np.left_shift, after, right)):
            calls += [partial(shift, words, _LAST_BIT, carried), partial(np.bitwise_or, side, carried, side)]
    if rule.table == LIFE.table:
        return calls + life_calls(left, cells, right, row, spare)
    nine = [each[y * row :][: len(cells) - 2 * row] for y in range(3) for each in (left, cells, right)]
    gates, middle = gates_for(rule), cells[row:-row]
    return [*calls, lambda: np.copyto(middle, gates(*nine, _ONES))]


@cache
def _workspace() -> Words:
    """All engines share it, since only one thread steps the open plane."""
    return aligned_words(6 * (_TALLEST * _MOST_COLUMNS // 2 + 3 * LINE_WORDS)).reshape(6, -1)
