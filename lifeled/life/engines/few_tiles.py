"""QuickLife's round for a few tiles: each is an int, and they are stepped one by one.

Here the odd tiles lie one cell right of and below the even ones. With this stagger a tile's next generation
needs three neighbors instead of eight: those right and below, and in the next step those left and above.
"""

import copy
from collections.abc import Callable
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import Cell
from lifeled.life.engines.base import Box
from lifeled.life.engines.grid import add_blocks
from lifeled.life.engines.squares import column_span, mask, row_span, square_cells, square_stepper
from lifeled.life.engines.tiles import SIDE, Tiles, unpack_squares
from lifeled.life.rule import Rule

STRIDE = SIDE + 2  # room for two columns from a neighbor
_DOWN = SIDE * STRIDE
_TILE = mask(0, 0, SIDE, SIDE, STRIDE)
_LEFT, _RIGHT = mask(0, 0, 2, SIDE, STRIDE), mask(SIDE - 2, 0, 2, SIDE, STRIDE)
_TOP, _BOTTOM = mask(0, 0, SIDE, 2, STRIDE), mask(0, SIDE - 2, SIDE, 2, STRIDE)
_TOP_LEFT, _LAST_ROWS = _TOP & _LEFT, (SIDE - 2) * STRIDE
_BYTES_PER_TILE = 400

_Getter: TypeAlias = Callable[[Cell, int], int]


class FewTiles:
    def __init__(self, squares: dict[Cell, int], rule: Rule) -> None:
        self._step = square_stepper(rule, STRIDE)
        self.now = squares
        self._before: dict[Cell, int] = {}
        self._odd = 0  # also how far the tiles are moved right and down
        self.awake = {(x - dx, y - dy) for x, y in squares for dx in (0, 1) for dy in (0, 1)}
        # The first tiles came from no earlier generation, so nothing shows that they will come again.
        self._awake_next = set(squares)

    def advance(self) -> None:
        get, after, step, odd = self.now.get, self._before, self._step, self._odd
        awake = self._awake_next
        gather = _gather_before if odd else _gather_after
        # Which neighbors will read this tile in the next step, and which of its cells.
        toward, columns, rows = (-1, _LEFT, _TOP) if odd else (1, _RIGHT, _BOTTOM)
        for place in self.awake:
            x, y = place
            square = gather(get, x, y)
            tile = square and step(square) & _TILE
            changed = tile ^ after.get(place, 0)
            if not changed:
                continue
            if tile:
                after[place] = tile
            else:
                del after[place]
            awake.add(place)
            if changed & rows:
                awake.add((x, y + toward))
            if changed := changed & columns:
                awake.add((x + toward, y))
                if changed & rows:
                    awake.add((x + toward, y + toward))
        self.now, self._before, self._odd = after, self.now, 1 - odd
        self.awake, self._awake_next = awake, set()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.now, twin._before, twin._awake_next = (
            self.now.copy(),
            self._before.copy(),
            self._awake_next.copy(),
        )
        return twin

    @property
    def population(self) -> int:
        return sum(map(int.bit_count, self.now.values()))

    @property
    def memory(self) -> int:
        return _BYTES_PER_TILE * (len(self.now) + len(self._before) + len(self.awake))

    memory_at_rest = memory

    def window(self, counts: NDArray[np.int64], left: int, top: int, zoom: int) -> None:
        """Add the cells to a window's `counts`. This visits every place in it, so it must be small."""
        left, top = left - self._odd, top - self._odd
        columns = range(left // SIDE, (left + counts.shape[1] * zoom - 1) // SIDE + 1)
        for y in range(top // SIDE, (top + len(counts) * zoom - 1) // SIDE + 1):
            if any(tiles := [self.now.get((x, y), 0) for x in columns]):
                cells = unpack_squares(tiles, STRIDE).transpose(1, 0, 2).reshape(SIDE, -1)
                add_blocks(counts, cells, columns[0] * SIDE - left, y * SIDE - top, zoom)

    def tiles(self) -> Tiles:
        tiles = Tiles.of_squares(self.now, STRIDE)
        return tiles.moved(1) if self._odd else tiles

    def cells(self) -> list[Cell]:
        return [
            cell
            for (x, y), tile in self.now.items()
            for cell in square_cells(tile, STRIDE, x * SIDE + self._odd, y * SIDE + self._odd)
        ]

    def bounds(self) -> Box | None:
        if not self.now:
            return None
        (left, right), (top, bottom) = self._span(0), self._span(1)
        return Box(left, top, right - left + 1, bottom - top + 1)

    def _span(self, axis: int) -> tuple[int, int]:
        """Return the first and the last live column (axis 0) or row (axis 1), from the outermost tiles."""
        lines = {place[axis] for place in self.now}
        outermost = dict.fromkeys((min(lines), max(lines)), 0)
        for place, tile in self.now.items():
            if place[axis] in outermost:
                outermost[place[axis]] |= tile
        ends = [
            line * SIDE + self._odd + end
            for line, tiles in outermost.items()
            for end in (column_span, row_span)[axis](tiles, STRIDE)
        ]
        return min(ends), max(ends)


def _gather_after(get: _Getter, x: int, y: int) -> int:
    """Return a tile with the first two columns and rows of the tiles right of it and below it."""
    square = get((x, y), 0)
    if right := get((x + 1, y), 0) & _LEFT:
        square |= right << SIDE
    if below := get((x, y + 1), 0) & _TOP | (get((x + 1, y + 1), 0) & _TOP_LEFT) << SIDE:
        square |= below << _DOWN
    return square


def _gather_before(get: _Getter, x: int, y: int) -> int:
    """Return a tile with the last two columns and rows of the tiles left of it and above it."""
    square = get((x, y), 0) << 2 * STRIDE + 2
    if left := get((x - 1, y), 0) & _RIGHT:
        square |= left << 2 * STRIDE - (SIDE - 2)
    if (
        above := get((x, y - 1), 0) >> _LAST_ROWS << 2
        | get((x - 1, y - 1), 0) >> _LAST_ROWS + SIDE - 2 & _TOP_LEFT
    ):
        square |= above
    return square
