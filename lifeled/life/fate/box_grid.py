"""Find which of many boxes lie near another, without trying them all."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.fate.endings import Work

Floats: TypeAlias = NDArray[np.float64]

_SMALLEST_SQUARE = 16
_MOST_SQUARES = 64  # a box that covers more is taken to be near all others


class BoxGrid:
    """Lists boxes under the squares that they cover. A box is its least x and y and its greatest x and y."""

    def __init__(self, indexes: Sequence[int], reach: float) -> None:
        self._all, self._reach, self._side = indexes, reach, max(_SMALLEST_SQUARE, 2 * reach)
        self._in_square: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        self._everywhere: list[int] = []

    @staticmethod
    def of(boxes: Floats, indexes: Sequence[int], reach: float) -> Work["BoxGrid"]:
        grid = BoxGrid(indexes, reach)
        for count, index in enumerate(indexes):
            squares = grid._squares(boxes[index], 0)
            if squares is None:
                grid._everywhere.append(index)
            for square in squares or ():
                grid._in_square[square].append(index)
            if count % 50 == 0:
                yield 1
        return grid

    def near(self, box: Floats) -> NDArray[np.intp]:
        """Return the indexes of all boxes within reach of this one, and of a few more."""
        squares = self._squares(box, self._reach)
        if squares is None:
            return np.array(self._all, np.intp)
        found = set(self._everywhere).union(*(self._in_square.get(square, ()) for square in squares))
        return np.fromiter(found, np.intp, len(found))

    def _squares(self, box: Floats, margin: float) -> Iterable[tuple[int, int]] | None:
        left, top, right, bottom = box.tolist()
        left, top, right, bottom = (
            math.floor(edge / self._side)
            for edge in (left - margin, top - margin, right + margin, bottom + margin)
        )
        if (right - left + 1) * (bottom - top + 1) > _MOST_SQUARES:
            return None
        return product(range(left, right + 1), range(top, bottom + 1))
