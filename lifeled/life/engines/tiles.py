"""One generation of the open plane, as the 32x32 tiles that have live cells, in numpy arrays.

A tile is 32 rows of 32 bits, with the leftmost cell in the lowest bit. Its key is `y * span + x`, where x and
y count tiles, so the key of a neighbor is one addition away, and sorted keys find it by bisection.

Tiles never change. So a copy costs nothing, and another thread or a later slice of work may read them.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import Cell
from lifeled.life.geometry import Box
from lifeled.life.work import Work, finish

Keys: TypeAlias = NDArray[Any]  # of int64, or of Python's ints if some tile is too far out for that
Rows: TypeAlias = NDArray[np.uint32]  # indexed [tile, y]

SIDE = 32
# Tiles that one array operation handles. They fit a processor's cache, and make one slice of work.
BATCH = 256
_COPIED_PER_SLICE = 8 * BATCH
_CELLS_PER_SLICE = 1000
_POINTS_AT_ONCE = 1 << 16
_NEAR_SPAN, _FAR_SPAN = 1 << 32, 1 << 512
_ONES_IN_BYTE = np.array([byte.bit_count() for byte in range(256)], np.uint8)
_ONES_IN_WORD = np.add.outer(_ONES_IN_BYTE, _ONES_IN_BYTE).ravel()  # of 16 bits


class Tiles:
    def __init__(self, keys: Keys, rows: Rows, counts: NDArray[np.int32]) -> None:
        """Each array ends with an empty tile, which stands for all missing ones. See `Tiles.at`."""
        self._keys, self._rows, self._counts = keys, rows, counts
        self.keys, self.rows, self.counts = keys[:-1], rows[:-1], counts[:-1]
        self.span = _FAR_SPAN if keys.dtype == object else _NEAR_SPAN
        self.population = int(counts.sum(dtype=np.int64))

    @staticmethod
    def at(xs: Keys, ys: Keys, rows: Rows) -> "Tiles":
        """Return the tiles with these columns and rows, which may be in any order, and may be empty."""
        empty = _no_tiles(_is_far(xs, ys))
        return empty.replaced(empty.key(xs, ys), rows)

    @staticmethod
    def of_cells(cells: "AnyCells") -> "Tiles":
        if isinstance(cells, Tiles):
            return cells
        return Tiles.of_points(*np.array(list(cells), object).reshape(-1, 2).T)

    @staticmethod
    def of_points(xs: Keys, ys: Keys) -> "Tiles":
        """Return the tiles of the cells (xs[i], ys[i]), which may be in any order."""
        parts = list(batches(len(xs), _POINTS_AT_ONCE))
        empty = _no_tiles(_is_far(xs, ys, SIDE))
        keys = [distinct(empty.key(xs[part] // SIDE, ys[part] // SIDE)) for part in parts]
        found = distinct(np.concatenate([empty.keys, *keys]))
        rows = np.zeros((len(found), SIDE), np.uint32)
        for x, y in ((xs[part], ys[part]) for part in parts):
            lines = found.searchsorted(empty.key(x // SIDE, y // SIDE)) * SIDE + (y % SIDE).astype(np.intp)
            np.bitwise_or.at(rows.ravel(), lines, np.uint32(1) << (x % SIDE).astype(np.uint32))
        return empty.replaced(found, rows)

    @staticmethod
    def of_array(cells: NDArray[Any], left: int = 0, top: int = 0) -> "Tiles":
        """Return the tiles of an array of ones and zeros, indexed [y, x], that starts at (left, top)."""
        column, row, across, down = Box(left, top, cells.shape[1], len(cells)).in_blocks(SIDE)
        whole = np.zeros((down * SIDE, across * SIDE), np.uint8)
        whole[top % SIDE :, left % SIDE :][: len(cells), : cells.shape[1]] = cells
        rows = pack(whole).reshape(down, SIDE, across).swapaxes(1, 2).reshape(-1, SIDE)
        ys, xs = (axis.astype(object) for axis in np.divmod(np.arange(down * across), across))
        return Tiles.at(xs + column, ys + row, np.ascontiguousarray(rows))

    def array(self, box: Box) -> NDArray[np.uint8]:
        """Return the cells in a box as ones and zeros, indexed [y, x]."""
        cells = np.zeros((box.height, box.width), np.uint8)
        finish(self.count_blocks(cells, box.left, box.top, 1))
        return cells

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, xs: Keys, ys: Keys) -> Keys:
        """Return the keys of the tiles in these columns and rows."""
        keys: Keys = ys.astype(self.keys.dtype) * self.span + xs.astype(self.keys.dtype)
        return keys

    def places(self, keys: Keys | None = None) -> tuple[Keys, Keys]:
        """Return the column and the row of each key, or of each tile."""
        keys = self.keys if keys is None else keys
        ys = (keys + self.span // 2) >> self.span.bit_length() - 1
        return keys - ys * self.span, ys

    def like(self, other: "Tiles") -> "Tiles":
        """Return the same tiles, with keys wide enough for the other's."""
        if self.span >= other.span:
            return self
        return other.emptied().replaced(other.key(*self.places()), self.rows)

    def edited(self, removed: "Tiles", added: "Tiles") -> "Tiles":
        """Return these cells without some, and then with others."""
        tiles = self.like(removed).like(added)
        removed, added = removed.like(tiles), added.like(tiles)
        keys = distinct(np.concatenate((removed.keys, added.keys)))
        rows = tiles.rows_at(keys) & ~removed.rows_at(keys) | added.rows_at(keys)
        return tiles.replaced(keys, rows)

    def rows_at(self, keys: Keys) -> Rows:
        return self._rows.take(find(self.keys, keys), axis=0)

    def nine(self, keys: Keys) -> Keys:
        """Return the keys of each tile's 3x3 block of tiles, indexed [y, x, tile]."""
        block: Keys = keys + _steps(self.span)
        return block

    def with_borders(self, keys: Keys, border: int) -> NDArray[np.uint64]:
        """Return each tile with up to 16 cells of its neighbors all around, indexed [y, tile]."""
        above, level, below = self.rows_at(self.nine(keys))
        bands = above[..., SIDE - border :], level, below[..., :border]
        left, middle, right = np.concatenate(bands, axis=2, dtype=np.uint64)
        left >>= np.uint64(SIDE - border)
        middle <<= np.uint64(border)
        right <<= np.uint64(SIDE + border)
        left |= middle
        left |= right
        words: NDArray[np.uint64] = left.T
        return words

    def replaced(self, keys: Keys, rows: Rows) -> "Tiles":
        """Return these tiles with other rows at `keys`."""
        # In parts, since counting takes four times the memory of the rows.
        counts = map(count_cells, np.array_split(rows, 1 + len(rows) // _COPIED_PER_SLICE))
        return finish(self.replace(keys, rows, np.concatenate(list(counts))))

    def replace(self, keys: Keys, rows: Rows, counts: NDArray[np.int32]) -> Work["Tiles"]:
        """Do the same as work."""
        if not len(keys):
            return self
        is_long = len(self) + len(keys) > _COPIED_PER_SLICE
        all_counts = np.concatenate((self._counts, counts))
        all_counts[find(self.keys, keys)] = 0
        is_kept = all_counts > 0
        is_kept[len(self)] = True
        if is_long:
            yield 0
        kept, all_keys = is_kept.nonzero()[0], np.concatenate((self._keys, keys))
        order = kept.take(all_keys.take(kept).argsort(kind="stable"))
        all_rows = np.empty((len(order), SIDE), np.uint32)
        for part in batches(len(order), _COPIED_PER_SLICE):
            if is_long:
                yield 0
            sources, target = order[part], all_rows[part]
            self._rows.take(sources, axis=0, out=target, mode="clip")
            new = (sources > len(self)).nonzero()[0]
            target[new] = rows.take(sources.take(new) - len(self._keys), axis=0)
        return Tiles(all_keys.take(order), all_rows, all_counts.take(order))

    def emptied(self) -> "Tiles":
        """Return no tiles, with keys of the same kind."""
        return _no_tiles(self.span == _FAR_SPAN)

    def cells(self) -> frozenset[Cell]:
        return finish(self.list_cells())

    def list_cells(self) -> Work[frozenset[Cell]]:
        cells: set[Cell] = set()
        cuts = self.counts.cumsum().searchsorted(range(0, self.population, _CELLS_PER_SLICE)).tolist()
        for start, stop in pairwise([*cuts, len(self)]):
            xs, ys = self.points(slice(start, stop))
            cells.update(zip(xs.tolist(), ys.tolist(), strict=True))
            yield 1
        return frozenset(cells)

    def points(self, part: slice | NDArray[np.intp] = slice(None)) -> tuple[Keys, Keys]:
        """Return the x and the y of the live cells, tile by tile."""
        rows = self.rows[part].ravel()
        lines = rows.nonzero()[0]
        places = np.unpackbits(rows.take(lines).view(np.uint8), bitorder="little").view(np.bool_).nonzero()[0]
        lines = lines.take(places // SIDE)
        lefts, tops = (axis.take(lines // SIDE) * SIDE for axis in self.places(self.keys[part]))
        return lefts + places % SIDE, tops + lines % SIDE

    def bounds(self, fringe: int = 0) -> Box | None:
        """Return the smallest box that leaves out no more than `fringe` cells on each side."""
        if not self.population:
            return None
        ranks = fringe, self.population - 1 - fringe
        (left, right), (top, bottom) = (self._lines(axis, ranks) for axis in (0, 1))
        return Box(left, top, right - left + 1, bottom - top + 1)

    def _lines(self, axis: int, ranks: tuple[int, int]) -> Iterator[int]:
        """Yield the column (axis 0) or row (axis 1) of the cells that have these ranks along that axis."""
        strips = self.places()[axis]
        order = strips.argsort(kind="stable")
        strips, totals = strips.take(order), self.counts.take(order).cumsum(dtype=np.int64)
        for rank in ranks:
            strip = strips[totals.searchsorted(rank, "right")]
            first, end = strips.searchsorted(strip), strips.searchsorted(strip, "right")
            before = int(totals[first - 1]) if first else 0
            cells = unpack(self.rows.take(order[first:end], axis=0))
            lines = cells.sum(axis=0, dtype=np.int32).sum(axis=axis)
            yield int(strip) * SIDE + int(lines.cumsum().searchsorted(rank - before, "right"))

    def within(self, box: Box) -> NDArray[np.intp]:
        """Return the indexes of the tiles that overlap `box`."""
        xs, ys = self.places()
        # Clamped, the box's edges fit the keys' own type.
        (left, top), (right, bottom) = (
            [max(-self.span, min(self.span, edge // SIDE)) for edge in corner] for corner in box.corners
        )
        return np.flatnonzero((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom))

    def count_blocks(self, counts: NDArray[Any], left: int, top: int, zoom: int) -> Work[None]:
        """Add the cells to a window's `counts`, as `Engine.window` has them. Each batch yields."""
        height, width = counts.shape
        seen = self.within(Box(left, top, width * zoom, height * zoom))
        xs, ys = self.places(self.keys.take(seen))
        if not len(seen):
            return
        if zoom >= SIDE:
            shift = min((zoom // SIDE).bit_length(), self.span.bit_length()) - 1
            columns, rows = (xs >> shift) - left // zoom, (ys >> shift) - top // zoom
            blocks = (rows * width + columns).astype(np.intp)
            totals = np.bincount(blocks, self.counts.take(seen), width * height)
            counts += totals.astype(np.int64).reshape(height, width)
            return
        side = SIDE // zoom
        columns, rows = (xs - left // SIDE).astype(np.intp), (ys - top // SIDE).astype(np.intp)
        grid = np.zeros((height // side + 2, side, width // side + 2, side), np.min_scalar_type(zoom**2))
        for part in batches(len(seen)):
            grid[rows[part], :, columns[part]] = _blocks(self.rows.take(seen[part], axis=0), zoom)
            yield 1
        x, y = left % SIDE // zoom, top % SIDE // zoom
        counts += grid.reshape(len(grid) * side, -1)[y : y + height, x : x + width]


AnyCells: TypeAlias = Iterable[Cell] | Tiles


def _is_far(xs: Keys, ys: Keys, unit: int = 1) -> bool:
    """Half of the near span is left to grow into, which would take 10^10 generations."""
    ends = (int(end) for each in (xs, ys) for end in (each.min(initial=0), each.max(initial=0)))
    return max(map(abs, ends)) > unit * _NEAR_SPAN // 4


def batches(count: int, size: int = BATCH) -> Iterator[slice]:
    """Split so many tiles into batches of about the same size."""
    parts = -(-count // size)
    return (slice(count * part // parts, count * (part + 1) // parts) for part in range(parts))


def find(keys: Keys, wanted: Keys) -> NDArray[np.intp]:
    """Return where each wanted key is among these sorted ones, or `len(keys)` if it is missing."""
    found = keys.searchsorted(wanted)
    if len(keys):
        found[keys.take(found, mode="clip") != wanted] = len(keys)
    return found


def distinct(keys: Keys) -> Keys:
    """Return the keys in order, each once. np.unique takes several times as long."""
    keys = np.sort(keys)
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = keys[1:] != keys[:-1]
    return keys[is_first]


def unpack(rows: Rows) -> NDArray[np.uint8]:
    """Return 1 for live and 0 for dead, indexed [tile, y, x]."""
    return np.unpackbits(rows.view(np.uint8), axis=None, bitorder="little").reshape(-1, SIDE, SIDE)


def pack(cells: NDArray[np.uint8]) -> Rows:
    return np.packbits(cells, axis=None, bitorder="little").view(np.uint32).reshape(-1, SIDE)


def count_cells(rows: Rows) -> NDArray[np.int32]:
    counts: NDArray[np.int32] = _ONES_IN_WORD.take(rows.view(np.uint16)).sum(axis=1, dtype=np.int32)
    return counts


def _blocks(rows: Rows, zoom: int) -> NDArray[Any]:
    """Return the live cells in each zoom x zoom block of each tile, indexed [tile, y, x]."""
    counts: NDArray[Any]
    if zoom >= 8:
        counts = _ONES_IN_WORD.take(rows.view(np.uint16 if zoom == 16 else np.uint8)).astype(np.uint16)
    else:
        cells = unpack(rows)
        counts = sum((cells[:, :, x::zoom] for x in range(1, zoom)), cells[:, :, ::zoom])
    lines = counts.reshape(len(rows), SIDE // zoom, zoom, SIDE // zoom)
    blocks: NDArray[Any] = np.ascontiguousarray(lines.transpose(2, 0, 1, 3)).sum(axis=0, dtype=counts.dtype)
    return blocks


@cache
def _steps(span: int) -> Keys:
    steps = [[[dy * span + dx] for dx in (-1, 0, 1)] for dy in (-1, 0, 1)]
    return np.array(steps, object if span == _FAR_SPAN else np.int64)


@cache
def _no_tiles(is_far: bool) -> Tiles:
    last = np.array([_FAR_SPAN**2], object) if is_far else np.array([2**63 - 1], np.int64)
    return Tiles(last, np.zeros((1, SIDE), np.uint32), np.zeros(1, np.int32))
