"""Stafford: three cells to a word, lookup tables and a change list, after David Stafford's QLIFE.

Idea: a 15-bit word holds three cells in a row and, for each, how many neighbors it has outside the word. One
table look-up gives all three next states. If they differ, another gives the amounts to add to the words
around, which corrects up to three counts in one addition. Only words that were touched in this way are
looked at in the next generation, so the board is never scanned.

Stafford's counts have three bits and his word also holds the next states. These have four, because a width
that is no multiple of three can leave a cell alone in its word with all eight neighbors outside it.

Cost: a few look-ups for each word that changes or lies next to a change. Still lifes and space are free.
"""

from collections import Counter
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from lifeled.life.arrays import CellArray
from lifeled.life.engines.base import GridEngine
from lifeled.life.rule import Rule

_STATES = 0b111  # the low bits of a word, leftmost cell lowest
_COUNT_SHIFTS = (3, 7, 11)

# A word's column, what to add to it in the rows above and below a change, and what in the change's own row.
_Addition: TypeAlias = tuple[int, int, int]


class Stafford(GridEngine):
    def _load_array(self, array: CellArray) -> None:
        height, width = array.shape
        wraps = self.surface.edges == "wrap"
        across = self._across = (width + 2) // 3
        self._words = [0] * (across * height)
        self._next_states = [_next_states(self.rule, min(3, width - x)) for x in range(0, width, 3)]
        self._additions = _additions(width, wraps)
        self._rows_beside = [
            [near % height * across for near in (y - 1, y + 1) if wraps or 0 <= near < height]
            for y in range(height)
        ]
        triplets = np.pad(array, ((0, 0), (0, -width % 3))).reshape(-1, 3) @ np.array([1, 2, 4])
        self._apply(list(enumerate(triplets.tolist())))
        self._change_list = set(range(len(self._words)))

    def _advance(self) -> None:
        words, next_states, across = self._words, self._next_states, self._across
        changes = []
        for index in self._change_list:
            word = words[index]
            states = next_states[index % across][word]
            if states != word & _STATES:
                changes.append((index, states))
        self._change_list = self._apply(changes)

    def _apply(self, changes: list[tuple[int, int]]) -> set[int]:
        """Give words their new states, correct the counts around them, and return every word touched."""
        words, across, touched = self._words, self._across, set()
        for index, states in changes:
            y, column = divmod(index, across)
            own_row, rows_beside = index - column, self._rows_beside[y]
            for near, beside, level in self._additions[column][(words[index] & _STATES) << 3 | states]:
                words[own_row + near] += level
                touched.add(own_row + near)
                for row in rows_beside:
                    words[row + near] += beside
                    touched.add(row + near)
        return touched

    def _unshare(self) -> None:
        self._words = self._words.copy()

    def _array(self) -> CellArray:
        states = np.array(self._words, np.uint16).astype(np.uint8).reshape(-1, 1)
        cells = np.unpackbits(states, axis=1, count=3, bitorder="little")
        return cells.reshape(self.surface.height, -1)[:, : self.surface.width]


@lru_cache(maxsize=8)
def _next_states(rule: Rule, cells: int) -> bytes:
    """Return the next states for every word, of which only the first `cells` cells are on the board."""
    words = np.arange(1 << 15)
    left, middle, right = alive = [words >> cell & 1 for cell in range(3)]
    inside = (middle, left + right, middle)
    lives = np.array([[count in counts for count in range(18)] for counts in (rule.birth, rule.survival)])
    states = np.zeros(len(words), np.uint8)
    for cell in range(cells):
        neighbors = (words >> _COUNT_SHIFTS[cell] & 15) + inside[cell]
        states[lives[alive[cell], neighbors]] |= 1 << cell
    return states.tobytes()


@lru_cache(maxsize=8)
def _additions(width: int, wraps: bool) -> list[list[list[_Addition]]]:
    """Return what a change adds to the words around it, indexed [column][old states << 3 | new states]."""
    return [
        [_additions_for(first, old, new, width, wraps) for old in range(8) for new in range(8)]
        for first in range(0, width, 3)
    ]


def _additions_for(first: int, old: int, new: int, width: int, wraps: bool) -> list[_Addition]:
    beside: Counter[int] = Counter()
    level = Counter({first // 3: new - old})
    own = range(first, min(first + 3, width))
    for cell, x in enumerate(own):
        change = (new >> cell & 1) - (old >> cell & 1)
        for near in (x - 1, x, x + 1):
            if change and (wraps or 0 <= near < width):
                column, place = divmod(near % width, 3)
                beside[column] += change << _COUNT_SHIFTS[place]
                if near not in own:
                    level[column] += change << _COUNT_SHIFTS[place]
    return [(column, amount, level[column]) for column, amount in beside.items()]
