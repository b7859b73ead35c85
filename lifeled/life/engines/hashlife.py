"""HashLife, by Bill Gosper: a quadtree in which no square's future is ever computed twice.

Idea: a square is four squares of half the side, and equal squares share one number, so repetition in space
costs nothing. Nothing travels faster than a cell a generation, so a square of side 4n alone decides its
central half n generations on. That future is put together from the futures of smaller squares and is
remembered, so repetition in time costs nothing either, and each level of the tree doubles the leap.

A Python call for each square would be slow, so the recursion is breadth first: one call takes all the squares
of a size whose futures are wanted at that moment, and numpy steps the smallest ones together.

Cost: the number of different squares that ever occur. For a gun that grows with the logarithm of the number
of generations. In chaos few squares recur, and the remembering is wasted. When the cache is full, it is
emptied of all but the present generation, and leaps get shorter if they must.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.engines.base import Engine, Outgrown
from lifeled.life.engines.tiles import SIDE, Keys, Tiles, batches, count_cells, distinct, unpack
from lifeled.life.geometry import Box
from lifeled.life.rule import Rule
from lifeled.life.words import step_columns
from lifeled.life.work import Report, Work

Numbers: TypeAlias = NDArray[np.uint32]
_Spend: TypeAlias = Callable[[float, int], None]  # is told of effort, and of bytes

_LARGEST_SIDE = 2**400  # keeps the recursion within Python's stack
_SHORTEST_LEAP = SIDE // 2  # a shorter one needs as many squares, so it would only crawl
_BYTES_PER_FUTURE, _BYTES_PER_SQUARE, _BYTES_PER_TILE = 150, 165, 390
_EFFORT_PER_CALL, _EFFORT_PER_SQUARE, _EFFORT_PER_BATCH, _EFFORT_PER_TILE = 20, 2, 170, 7
_MOST_IN_BLOCK = 2**63 - 1

# Where the quarters of the nine overlapping squares are among the sixteen, and those of the four among nine.
_GRID = np.array([[0, 1, 4, 5], [2, 3, 6, 7], [8, 9, 12, 13], [10, 11, 14, 15]])
_NINE = np.ravel([_GRID[y : y + 2, x : x + 2] for y in range(3) for x in range(3)])
_FOUR = np.ravel([np.arange(9).reshape(3, 3)[y : y + 2, x : x + 2] for y in range(2) for x in range(2)])


class _Table:
    """Gives each different square the next number, and keeps a row for it. Number 0 is the empty square."""

    def __init__(self, square_words: int, row_words: int) -> None:
        self._key, self._row_words = np.dtype(f"V{4 * square_words}"), row_words
        # A square's bytes are its key, which a dict looks up quickly.
        self.numbers = defaultdict(itertools.count(1).__next__, {bytes(4 * square_words): 0})
        self.data = bytearray(4 * row_words)

    def look_up(self, squares: Numbers) -> tuple[Numbers, list[bytes]]:
        """Return the squares' numbers, and the new squares, whose rows the caller then adds to `data`."""
        keys, known = squares.ravel().view(self._key).tolist(), len(self.numbers)
        numbers = np.fromiter(map(self.numbers.__getitem__, keys), np.uint32, len(keys))
        return numbers, list(itertools.islice(reversed(self.numbers), len(self.numbers) - known))[::-1]

    def rows(self, numbers: Numbers) -> Numbers:
        rows = np.frombuffer(self.data, np.uint32).reshape(-1, self._row_words)
        return rows.take(numbers.astype(np.intp), axis=0)  # on 32 bits, numpy refuses unsigned indexes


class _Level:
    """The squares of one side. The smallest are tiles. Any other is its quarters' numbers: NW, NE, SW, SE."""

    def __init__(self, below: "_Level | None", rule: Rule) -> None:
        self._below, self._rule = below, rule
        self.side: int = 2 * below.side if below else SIDE
        self._stored = _Table(4, 4) if below else _Table(SIDE, SIDE)
        self.squares = self._stored.rows
        self._futures: dict[int, _Table] = {}  # by how far ahead they are
        self._populations: NDArray[Any] = np.zeros(1, np.int64 if self.side < 2**31 else object)
        self.memory = 0

    def numbers(self, squares: Numbers) -> Numbers:
        """Return the squares' numbers, and store those that are new."""
        numbers, new = self._stored.look_up(squares)
        self._stored.data += b"".join(new)
        self.memory += len(new) * (_BYTES_PER_SQUARE if self._below else _BYTES_PER_TILE)
        return numbers

    def populations(self) -> NDArray[Any]:
        """Return the live cells of every square. They are counted only now, since few are ever asked for."""
        counted, found = len(self._populations), [self._populations]
        for part in batches(len(self._stored.numbers) - counted, 4096):
            squares = self.squares(counted + np.arange(part.start, part.stop, dtype=np.uint32))
            below, kind = self._below, self._populations.dtype
            found.append(below.populations()[squares].sum(1, kind) if below else count_cells(squares))
        if found[1:]:
            self._populations = np.concatenate(found)
        return self._populations

    def futures(self, squares: Numbers, generations: int, spend: _Spend) -> Numbers:
        """Return the numbers of the squares' central halves, up to side / 4 generations later."""
        below = self._below
        assert below is not None
        # The table is put back only when it is whole, since `spend` may break off the work.
        known = self._futures.pop(generations, None) or _Table(4, 1)
        numbers, new = known.look_up(squares)
        if new:
            quarters = np.frombuffer(b"".join(new), np.uint32)
            if below.side == SIDE:
                parts = (quarters.reshape(-1, 4)[part].ravel() for part in batches(len(new)))
                centers = np.concatenate([below._centers(part, generations, spend) for part in parts])
            elif generations == 0:
                centers = below.squares(quarters).reshape(-1, 16).take(_GRID[1:3, 1:3], axis=1)
            else:
                # Step nine overlapping squares part of the way, join the results into four, and step those.
                # Any odd remainder comes last, so that the long steps stay in phase with those remembered.
                first = self.side // 8 if generations > self.side // 8 else 0
                nine = below.squares(quarters).reshape(-1, 16).take(_NINE, axis=1)
                four = below.futures(nine, first, spend).reshape(-1, 9).take(_FOUR, axis=1)
                centers = below.futures(four, generations - first, spend)
            before = below.memory
            known.data += below.numbers(centers).tobytes()
            below.memory += _BYTES_PER_FUTURE * len(new)
            spend(_EFFORT_PER_CALL + _EFFORT_PER_SQUARE * len(new), below.memory - before)
        self._futures[generations] = known
        return known.rows(numbers).ravel()

    def _centers(self, quarters: Numbers, generations: int, spend: _Spend) -> Numbers:
        """Return the central tile of each four tiles, so many generations later."""
        margin = SIDE // 2 - generations
        columns = self.squares(quarters).reshape(-1, 2, 2, SIDE).transpose(1, 3, 0, 2).reshape(2 * SIDE, -1)
        later = step_columns(self._rule, columns[margin : 2 * SIDE - margin], is_joined=False)
        spend((_EFFORT_PER_BATCH + _EFFORT_PER_TILE * len(quarters) / 4) * generations / _SHORTEST_LEAP, 0)
        return np.ascontiguousarray((later.view(np.uint64) >> np.uint64(SIDE // 2)).T, np.uint32)


class Hashlife(Engine):
    """The open plane as four squares of one level, `_quarters`, which meet at the origin."""

    runs_any_table = True
    effort = 0.0  # the work so far, in about a desktop's microseconds

    def _load(self, tiles: Tiles) -> None:
        self._levels, self._depth = [_Level(None, self.rule)], 0
        self._longest_leap, self._speedup, self._last_growth = _SHORTEST_LEAP, 2, 0
        numbers, (xs, ys) = self._levels[0].numbers(tiles.rows), tiles.places()
        while ((xs < -1) | (xs > 0) | (ys < -1) | (ys > 0)).any():
            keys = tiles.key(xs >> 1, ys >> 1)
            parents = distinct(keys)
            squares = np.zeros((len(parents), 4), np.uint32)
            squares[parents.searchsorted(keys), (ys % 2 * 2 + xs % 2).astype(np.intp)] = numbers
            self._depth += 1
            numbers, (xs, ys) = self._level(self._depth).numbers(squares), tiles.places(parents)
        self._quarters = np.zeros(4, np.uint32)
        self._quarters[(2 * ys + xs + 3).astype(np.intp)] = numbers

    def _level(self, depth: int) -> _Level:
        if depth == len(self._levels):
            self._levels.append(_Level(self._levels[-1], self.rule))
        return self._levels[depth]

    def _unshare(self) -> None:
        """Take a new cache, with no futures, and only the squares of the present generation."""
        old, self._levels = self._levels[: self._depth + 1], [_Level(None, self.rule)]
        used, squares = [], [self._quarters]
        for level in reversed(old):
            used.append(distinct(np.append(squares[-1], np.uint32(0))))
            squares.append(level.squares(used[-1]))
        self._levels[0].numbers(squares.pop())
        # A square's new number is its rank among those in use.
        for depth in range(1, len(old)):
            self._level(depth).numbers(used.pop().searchsorted(squares.pop()).astype(np.uint32))
        self._quarters = used.pop().searchsorted(self._quarters).astype(np.uint32)

    def step(self, generations: int = 1, report: Report | None = None) -> None:
        goal = self.generation + generations
        while self.generation < goal:
            self.leap(goal - self.generation, report)

    def leap(self, most: int, report: Report | None) -> None:
        """Move on by as many generations, up to `most`, as the cache has room for."""

        def spend(effort: float, memory: int) -> None:
            self.effort += effort
            self._last_growth += memory
            if report:
                report(self.generation)
            if memory_before + self._last_growth > self.memory_limit:
                raise self._outgrown()

        # A leap that overflows is lost, so make room first if one like the last would not fit.
        growth_before = self._last_growth
        make_room = self.memory + 2 * growth_before > self.memory_limit
        while True:
            if make_room:
                self._unshare()
                # With less than half of the cache free, the work would be nearly all forgetting.
                self._require_room(2 * self.memory)
            generations = min(most, self._longest_leap)
            depth, quarters = self._with_room_for(generations)
            memory_before, self._last_growth = self.memory, 0
            try:
                center = self._level(depth + 1).futures(quarters, generations, spend)
                break
            except Outgrown:
                if make_room and generations <= _SHORTEST_LEAP:
                    raise
                if 2 * memory_before <= self.memory_limit:  # too long a leap, and not just a full cache
                    self._longest_leap = max(_SHORTEST_LEAP, generations // 2 // self._speedup)
                    self._speedup = 2
                make_room = True
        self._depth, self._quarters = depth - 1, self._levels[depth].squares(center)[0]
        self.generation += generations
        if generations == self._longest_leap and self._last_growth < self.memory_limit // 4:
            # While longer leaps bring little more that is new, they grow ever faster.
            self._speedup = 2 * self._speedup if self._last_growth < 1.5 * growth_before else 2
            self._longest_leap *= self._speedup

    def _with_room_for(self, generations: int) -> tuple[int, Numbers]:
        """Return the depth and quarters of a square whose middle half holds all the pattern can reach."""
        depth, quarters, inward = self._depth, self._quarters, ([0, 1, 2, 3], [3, 2, 1, 0])
        while depth:
            squares = self._levels[depth].squares(quarters)
            if np.count_nonzero(squares) > np.count_nonzero(squares[inward]):
                break
            depth, quarters = depth - 1, squares[inward]
        reach = 2 * (self._levels[depth].side + generations)
        if reach > _LARGEST_SIDE:
            raise self._outgrown()
        while self._levels[depth].side < reach:
            squares = np.zeros((4, 4), np.uint32)
            squares[inward] = quarters
            depth, quarters = depth + 1, self._level(depth + 1).numbers(squares)
        return depth, quarters

    @property
    def population(self) -> int:
        return sum(self._levels[self._depth].populations()[self._quarters].tolist())

    @property
    def memory(self) -> int:
        return sum(level.memory for level in self._levels)

    def bounds(self) -> Box | None:
        if not self._quarters.any():
            return None
        left, right, top, bottom = (self._outermost(axis, end) for axis in (0, 1) for end in (0, 1))
        return Box(left, top, right - left + 1, bottom - top + 1)

    def _outermost(self, axis: int, end: int) -> int:
        """Return the first (end 0) or last (end 1) live column (axis 0) or row (axis 1)."""
        squares, start = self._quarters, -self._levels[self._depth].side
        for level in self._levels[self._depth :: -1]:
            halves = squares.reshape(-1, 2, 2).swapaxes(0, 2 - axis)
            half = end if halves[end].any() else 1 - end
            squares, start = level.squares(distinct(halves[half].ravel())), start + half * level.side
        lines = unpack(np.bitwise_or.reduce(squares))[0].any(axis=axis).nonzero()[0]
        return start + int(lines[-end])

    def tiles(self, within: Box | None = None) -> Tiles:
        numbers, xs, ys = self._places(0, within)
        return Tiles.at(xs, ys, self._levels[0].squares(numbers))

    def count_blocks(self, counts: NDArray[np.int64], left: int, top: int, zoom: int) -> Work[None]:
        box = Box(left, top, counts.shape[1] * zoom, len(counts) * zoom)
        if zoom < SIDE:
            yield from self.tiles(box).count_blocks(counts, left, top, zoom)
            return
        # The quarters meet at the origin, where four blocks meet at any zoom.
        depth = min((zoom // SIDE).bit_length() - 1, self._depth)
        numbers, xs, ys = self._places(depth, box)
        if len(numbers):
            rows, columns = (ys - top // zoom).astype(np.intp), (xs - left // zoom).astype(np.intp)
            counts[rows, columns] = np.minimum(self._levels[depth].populations()[numbers], _MOST_IN_BLOCK)

    def _places(self, depth: int, within: Box | None) -> tuple[Numbers, Keys, Keys]:
        """Return the numbers, columns and rows of the live squares of a level that overlap the box."""
        kind = np.int64 if self._depth < 60 else object
        numbers, xs, ys = self._quarters, np.array([-1, 0, -1, 0], kind), np.array([-1, -1, 0, 0], kind)
        for level in reversed(self._levels[depth : self._depth + 1]):
            kept = numbers > 0
            if within:
                (left, top), (right, bottom) = within.in_blocks(level.side).corners
                kept &= (xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom)
            numbers, xs, ys = numbers[kept], xs[kept], ys[kept]
            if level is not self._levels[depth]:
                numbers = level.squares(numbers).ravel()
                xs, ys = (2 * xs[:, None] + [0, 1, 0, 1]).ravel(), (2 * ys[:, None] + [0, 0, 1, 1]).ravel()
        return numbers, xs, ys
