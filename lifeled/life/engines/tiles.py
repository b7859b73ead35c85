"""One generation of the open plane, as the 32x32 tiles that have live cells, in numpy arrays.

A tile is 32 rows of 32 bits, with the leftmost cell in the lowest bit. Its key is `y * span + x`, where x and
y count tiles, so the key of a neighbor is one addition away, and sorted keys find it by bisection.

Tiles never change. So a copy costs nothing, and another thread or a later slice of work may read them.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import Cell
from lifeled.life.engines.squares import cut_into_squares, square_cells
from lifeled.life.geometry import Box
from lifeled.life.work import Work, finish

Keys: TypeAlias = NDArray[Any]  # of int64, or of Python's ints if some tile is too far out for that
Rows: TypeAlias = NDArray[np.uint32]  # indexed [tile, y]

SIDE = 32
BYTES_PER_TILE = 4 * SIDE + 12
# Tiles that one array operation handles. They fit a processor's cache, and make one slice of work.
BATCH = 256
_COPIED_PER_SLICE = 8 * BATCH
_CELLS_PER_SLICE = 1000
_NEAR_SPAN, _FAR_SPAN = 1 << 32, 1 << 512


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
        # Half of the span is left to grow into, which would take 10^10 generations.
        is_far = (
            len(xs) > 0
            and max(abs(int(end)) for each in (xs, ys) for end in (each.min(), each.max())) > _NEAR_SPAN // 4
        )
        empty = _no_tiles(bool(is_far))
        keys = ys.astype(empty.keys.dtype) * empty.span + xs.astype(empty.keys.dtype)
        return empty.replaced(keys, rows, count_cells(rows))

    @staticmethod
    def of_squares(squares: Mapping[Cell, int], stride: int) -> "Tiles":
        """Return the tiles of 32x32 squares that are held in ints."""
        if not squares:
            return _no_tiles(False)
        xs, ys = np.array(list(squares), object).reshape(-1, 2).T
        return Tiles.at(xs, ys, pack(unpack_squares(squares.values(), stride)))

    @staticmethod
    def of_cells(cells: Iterable[Cell]) -> "Tiles":
        return Tiles.of_squares(cut_into_squares(cells, SIDE, SIDE), SIDE)

    @staticmethod
    def of_array(cells: NDArray[np.uint8]) -> "Tiles":
        """Return the tiles of an array of ones and zeros, indexed [y, x]."""
        down, across = (-(-side // SIDE) for side in cells.shape)
        whole = np.zeros((down * SIDE, across * SIDE), np.uint8)
        whole[: len(cells), : cells.shape[1]] = cells
        ys, xs = np.divmod(np.arange(down * across), across)
        return Tiles.at(xs, ys, pack(whole.reshape(down, SIDE, across, SIDE).swapaxes(1, 2)))

    def squares(self, stride: int) -> dict[Cell, int]:
        """Return each tile as an int, by its column and row."""
        cells = np.zeros((len(self), SIDE, stride), np.uint8)
        cells[:, :, :SIDE] = unpack(self.rows)
        data = np.packbits(cells, axis=None, bitorder="little").reshape(len(self), SIDE * stride // 8)
        places = zip(*(axis.tolist() for axis in self.places()), strict=True)
        return {place: int.from_bytes(bits, "little") for place, bits in zip(places, data, strict=True)}

    def __len__(self) -> int:
        return len(self.keys)

    def places(self, keys: Keys | None = None) -> tuple[Keys, Keys]:
        """Return the column and the row of each key, or of each tile."""
        keys = self.keys if keys is None else keys
        ys = (keys + self.span // 2) >> self.span.bit_length() - 1
        return keys - ys * self.span, ys

    def like(self, other: "Tiles") -> "Tiles":
        """Return the same tiles, with keys wide enough for the other's."""
        if self.span >= other.span:
            return self
        xs, ys = (axis.astype(object) for axis in self.places())
        return other.emptied().replaced(ys * other.span + xs, self.rows, self.counts)

    def edited(self, removed: "Tiles", added: "Tiles") -> "Tiles":
        """Return these cells without some, and then with others."""
        tiles = self.like(removed).like(added)
        removed, added = removed.like(tiles), added.like(tiles)
        keys = distinct(np.concatenate((removed.keys, added.keys)))
        rows = tiles.rows_at(keys) & ~removed.rows_at(keys) | added.rows_at(keys)
        return tiles.replaced(keys, rows, count_cells(rows))

    def rows_at(self, keys: Keys) -> Rows:
        return self._rows.take(self._find(keys), axis=0)

    def _find(self, keys: Keys) -> NDArray[np.intp]:
        found = self.keys.searchsorted(keys)
        found[self._keys.take(found) != keys] = len(self.keys)
        return found

    def nine(self, keys: Keys) -> Keys:
        """Return the keys of each tile's 3x3 block of tiles, indexed [y, x, tile]."""
        block: Keys = keys + _steps(self.span)
        return block

    def with_borders(self, keys: Keys, border: int) -> NDArray[np.uint64]:
        """Return each tile with up to 16 cells of its neighbors all around, indexed [y, tile]."""
        above, level, below = self.rows_at(self.nine(keys))
        columns = np.concatenate((above[:, :, SIDE - border :], level, below[:, :, :border]), axis=2)
        left, middle, right = columns.astype(np.uint64)
        left >>= np.uint64(SIDE - border)
        middle <<= np.uint64(border)
        right <<= np.uint64(SIDE + border)
        left |= middle
        left |= right
        words: NDArray[np.uint64] = left.T
        return words

    def replaced(self, keys: Keys, rows: Rows, counts: NDArray[np.int32]) -> "Tiles":
        """Return these tiles with other rows at `keys`."""
        return finish(self.replace(keys, rows, counts))

    def replace(self, keys: Keys, rows: Rows, counts: NDArray[np.int32]) -> Work["Tiles"]:
        """Do the same as work."""
        if not len(keys):
            return self
        is_long = len(self) + len(keys) > _COPIED_PER_SLICE
        all_counts = np.concatenate((self._counts, counts))
        all_counts[self._find(keys)] = 0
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

    def moved(self, distance: int) -> "Tiles":
        """Return the cells up to 16 further right and down."""
        keys = distinct(self.nine(self.keys)[1:, 1:].ravel())
        rows = np.ascontiguousarray(self.with_borders(keys, distance)[:SIDE].T, np.uint32)
        return self.emptied().replaced(keys, rows, count_cells(rows))

    def cells(self) -> frozenset[Cell]:
        return finish(self.list_cells())

    def list_cells(self, left: int = 0, top: int = 0) -> Work[frozenset[Cell]]:
        """Return every live cell, counted from (left, top)."""
        cells: set[Cell] = set()
        cuts = self.counts.cumsum().searchsorted(range(0, self.population, _CELLS_PER_SLICE)).tolist()
        for start, stop in pairwise([*cuts, len(self)]):
            cells.update(self.cells_of(slice(start, stop), left, top))
            yield 1
        return frozenset(cells)

    def cells_of(self, part: slice | NDArray[np.intp], left: int = 0, top: int = 0) -> list[Cell]:
        """Do the same for some of the tiles."""
        places = unpack(self.rows[part]).view(np.bool_).ravel().nonzero()[0]
        tiles, ys, xs = places // SIDE**2, places // SIDE % SIDE, places % SIDE
        lefts, tops = (axis.take(tiles) * SIDE for axis in self.places(self.keys[part]))
        return list(zip((lefts + xs - left).tolist(), (tops + ys - top).tolist(), strict=True))

    def cells_in(self, x: int, y: int) -> list[Cell]:
        """Return the live cells of the tile in this column and row."""
        rows = self.rows_at(np.array([y * self.span + x], self.keys.dtype))
        return square_cells(int.from_bytes(rows.tobytes(), "little"), SIDE, x * SIDE, y * SIDE)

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
        left, top, right, bottom = (
            max(-self.span, min(self.span, edge // SIDE))
            for edge in (box.left, box.top, box.left + box.width - 1, box.top + box.height - 1)
        )
        return np.flatnonzero((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom))

    def count_blocks(self, counts: NDArray[np.int64], left: int, top: int, zoom: int) -> Iterator[int]:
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
        grid = np.zeros((height // side + 2, side, width // side + 2, side), np.uint16)
        for part in batches(len(seen)):
            grid[rows[part], :, columns[part]] = _blocks(self.rows.take(seen[part], axis=0), zoom)
            yield 1
        x, y = left % SIDE // zoom, top % SIDE // zoom
        counts += grid.reshape(len(grid) * side, -1)[y : y + height, x : x + width]


def batches(count: int, size: int = BATCH) -> Iterator[slice]:
    """Split so many tiles into batches of about the same size."""
    parts = -(-count // size)
    return (slice(count * part // parts, count * (part + 1) // parts) for part in range(parts))


def distinct(keys: Keys) -> Keys:
    """Return the keys in order, each once. np.unique takes several times as long."""
    keys = np.sort(keys)
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = keys[1:] != keys[:-1]
    return keys[is_first]


def unpack(rows: Rows) -> NDArray[np.uint8]:
    """Return 1 for live and 0 for dead, indexed [tile, y, x]."""
    return np.unpackbits(rows.view(np.uint8), axis=None, bitorder="little").reshape(-1, SIDE, SIDE)


def unpack_squares(squares: Iterable[int], stride: int) -> NDArray[np.uint8]:
    """Do the same for squares that are held in ints."""
    data = np.frombuffer(
        b"".join([bits.to_bytes(SIDE * stride // 8, "little") for bits in squares]), np.uint8
    )
    return np.unpackbits(data, bitorder="little").reshape(-1, SIDE, stride)[:, :, :SIDE]


def pack(cells: NDArray[np.uint8]) -> Rows:
    return np.packbits(cells, axis=None, bitorder="little").view(np.uint32).reshape(-1, SIDE)


def count_cells(rows: Rows) -> NDArray[np.int32]:
    counts: NDArray[np.int32] = _ones_in().take(rows.view(np.uint16)).sum(axis=1, dtype=np.int32)
    return counts


def _blocks(rows: Rows, zoom: int) -> NDArray[Any]:
    """Return the live cells in each zoom x zoom block of each tile, indexed [tile, y, x]."""
    counts: NDArray[Any]
    if zoom >= 8:
        counts = _ones_in().take(rows.view(np.uint16 if zoom == 16 else np.uint8)).astype(np.uint16)
    else:
        cells = unpack(rows)
        counts = sum((cells[:, :, x::zoom] for x in range(1, zoom)), cells[:, :, ::zoom])
    lines = counts.reshape(len(rows), SIDE // zoom, zoom, SIDE // zoom)
    blocks: NDArray[Any] = np.ascontiguousarray(lines.transpose(2, 0, 1, 3)).sum(axis=0, dtype=counts.dtype)
    return blocks


@cache
def _ones_in() -> NDArray[np.uint8]:
    """The number of set bits in each 16-bit word."""
    in_byte = np.array([byte.bit_count() for byte in range(256)], np.uint8)
    return np.add.outer(in_byte, in_byte).ravel()


@cache
def _steps(span: int) -> Keys:
    steps = [[[dy * span + dx] for dx in (-1, 0, 1)] for dy in (-1, 0, 1)]
    return np.array(steps, object if span == _FAR_SPAN else np.int64)


@cache
def _no_tiles(is_far: bool) -> Tiles:
    last = np.array([_FAR_SPAN**2], object) if is_far else np.array([2**63 - 1], np.int64)
    return Tiles(last, np.zeros((1, SIDE), np.uint32), np.zeros(1, np.int32))
