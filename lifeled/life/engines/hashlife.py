"""HashLife, by Bill Gosper: a quadtree in which no square's future is ever computed twice.

Idea: a square is four squares of half the side, and equal squares are one shared node, so repetition in space
costs nothing. Nothing travels faster than a cell a generation, so a square of side 4n alone decides its
central half n generations on. That future is put together from the futures of smaller squares and is
remembered, so repetition in time costs nothing either, and each level of the tree doubles the leap.

Cost: the number of different squares that ever occur. For a gun that grows with the logarithm of the number
of generations. In chaos few squares recur, and the remembering is wasted. When the cache is full, it is
emptied of all but the present generation, and leaps get shorter if they must.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from lifeled.life.engines.base import Engine
from lifeled.life.engines.squares import (
    column_span,
    mask,
    row_span,
    square_stepper,
)
from lifeled.life.engines.tiles import Tiles
from lifeled.life.geometry import Box
from lifeled.life.rule import Rule
from lifeled.life.work import Report, Work

_LEAF = 32  # the side of the smallest squares, which are bitboards
_STRIDE = 2 * _LEAF
_LEAF_CELLS = mask(0, 0, _LEAF, _LEAF, _STRIDE)
_LARGEST_SIDE = 2**400  # keeps the recursion within Python's stack
_SHORTEST_LEAP = _LEAF // 2  # a shorter one needs as many squares, so it would only crawl
_BYTES_PER_ENTRY = 300
_FUTURES_PER_PULSE = 500
_MOST_IN_BLOCK = 2**63 - 1


class _Node:
    """A square: a leaf has `bits`, and any other has quarters. `future` is its center, side / 4 later."""

    __slots__ = ("bits", "future", "population", "quarters", "side")

    def __init__(self, side: int, population: int, quarters: tuple["_Node", ...], bits: int = 0) -> None:
        self.side, self.population, self.quarters, self.bits = side, population, quarters, bits
        self.future: _Node | None = None


class _CacheFull(Exception):
    pass


class _Cache:
    """Stores each distinct square once, with the futures found so far. Copies of an engine share it."""

    def __init__(self, rule: Rule) -> None:
        self._step = square_stepper(rule, _STRIDE)
        self._nodes: dict[int | tuple[_Node, ...], _Node] = {}
        self._near_futures: dict[tuple[_Node, int], _Node] = {}  # those less than side / 4 ahead
        self._until_pulse = _FUTURES_PER_PULSE

    def __len__(self) -> int:
        return len(self._nodes) + len(self._near_futures)

    def leaf(self, bits: int) -> _Node:
        node = self._nodes.get(bits)
        if node is None:
            node = self._nodes[bits] = _Node(_LEAF, bits.bit_count(), (), bits)
        return node

    def join(self, *quarters: _Node) -> _Node:
        """Return the square made of four others: northwest, northeast, southwest, southeast."""
        node = self._nodes.get(quarters)
        if node is None:
            nw, ne, sw, se = quarters
            population = nw.population + ne.population + sw.population + se.population
            node = self._nodes[quarters] = _Node(2 * nw.side, population, quarters)
        return node

    def empty(self, side: int) -> _Node:
        node = self.leaf(0)
        while node.side < side:
            node = self.join(node, node, node, node)
        return node

    def padded(self, node: _Node) -> _Node:
        """Return the square of twice the side that has `node` at its center."""
        nw, ne, sw, se = node.quarters
        join, gap = self.join, self.empty(nw.side)
        return join(
            join(gap, gap, gap, nw), join(gap, gap, ne, gap), join(gap, sw, gap, gap), join(se, gap, gap, gap)
        )

    def center(self, node: _Node) -> _Node:
        if node.side == 2 * _LEAF:
            return self._step_leaves(node, 0)
        nw, ne, sw, se = node.quarters
        return self.join(nw.quarters[3], ne.quarters[2], sw.quarters[1], se.quarters[0])

    def future(self, node: _Node, generations: int, pulse: Callable[[], None]) -> _Node:
        """Return the central half of `node`, up to side / 4 generations later. Calls `pulse` now and then."""
        if not node.population:
            return node.quarters[0]
        farthest = 4 * generations == node.side
        known = node.future if farthest else self._near_futures.get((node, generations))
        if known is not None:
            return known
        self._until_pulse -= 1
        if self._until_pulse <= 0:
            self._until_pulse = _FUTURES_PER_PULSE
            pulse()
        if not generations:
            result = self.center(node)
        elif node.side == 2 * _LEAF:
            result = self._step_leaves(node, generations)
        else:
            result = self._step_quarters(node, generations, pulse)
        if farthest:
            node.future = result
        else:
            self._near_futures[node, generations] = result
        return result

    def _step_quarters(self, node: _Node, generations: int, pulse: Callable[[], None]) -> _Node:
        """Step nine overlapping squares part of the way, join the results into four, and step those."""
        join, future = self.join, self.future
        nw, ne, sw, se = node.quarters
        # The sixteen grandchildren, named by row (a to d) and column (0 to 3).
        (_, a1, b0, b1), (a2, _, b2, b3) = nw.quarters, ne.quarters
        (c0, c1, _, d1), (c2, c3, d2, _) = sw.quarters, se.quarters
        second = min(generations, node.side // 8)
        first = generations - second
        north, south = future(join(a1, a2, b1, b2), first, pulse), future(join(c1, c2, d1, d2), first, pulse)
        west, east = future(join(b0, b1, c0, c1), first, pulse), future(join(b2, b3, c2, c3), first, pulse)
        middle = future(join(b1, b2, c1, c2), first, pulse)
        return join(
            future(join(future(nw, first, pulse), north, west, middle), second, pulse),
            future(join(north, future(ne, first, pulse), middle, east), second, pulse),
            future(join(west, middle, future(sw, first, pulse), south), second, pulse),
            future(join(middle, east, south, future(se, first, pulse)), second, pulse),
        )

    def _step_leaves(self, node: _Node, generations: int) -> _Node:
        nw, ne, sw, se = node.quarters
        bits = nw.bits | ne.bits << _LEAF | (sw.bits | se.bits << _LEAF) << _LEAF * _STRIDE
        for _ in range(generations):
            bits = self._step(bits)
        # Each step has already moved the cells one up and left.
        return self.leaf(bits >> (_LEAF // 2 - generations) * (_STRIDE + 1) & _LEAF_CELLS)

    def keep_only(self, root: _Node) -> None:
        """Forget every future, and every square that is no part of `root`."""
        for node in self._nodes.values():
            node.future = None
        self._nodes, self._near_futures = {}, {}
        level = {root}
        while level:
            self._nodes.update((node.quarters or node.bits, node) for node in level)
            level = {quarter for node in level for quarter in node.quarters}


class Hashlife(Engine):
    """The open plane as one quadtree, whose root square is centered on the origin."""

    name = "hashlife"
    runs_any_table = True

    def _load(self, tiles: Tiles) -> None:
        cache = self._cache = _Cache(self.rule)
        self._longest_leap, self._last_growth = _SHORTEST_LEAP, 0
        squares = {place: cache.leaf(bits) for place, bits in tiles.squares(_STRIDE).items()}
        gap = cache.leaf(0)

        def join_from(x: int, y: int) -> _Node:
            return cache.join(*(squares.get((x + dx, y + dy), gap) for dy in (0, 1) for dx in (0, 1)))

        while any(x not in (-1, 0) or y not in (-1, 0) for x, y in squares):
            parents = {(x // 2, y // 2) for x, y in squares}
            squares = {(x, y): join_from(2 * x, 2 * y) for x, y in parents}
            gap = cache.join(gap, gap, gap, gap)
            self._require_room(self.memory)
        self._root = join_from(-1, -1)

    def step(self, generations: int = 1, report: Report | None = None) -> None:
        report = report or (lambda generation: None)
        goal = self.generation + generations
        while self.generation < goal:
            self.generation += self._leap(goal - self.generation, report)
            report(self.generation)

    def _leap(self, most: int, report: Report) -> int:
        """Move on by as many generations, up to `most`, as the cache has room for, and return how many."""

        def pulse() -> None:
            report(self.generation)
            if self.memory > self.memory_limit:
                raise _CacheFull

        # A leap that overflows is lost, so make room first if one like the last would not fit.
        make_room = self.memory + 2 * self._last_growth > self.memory_limit
        while True:
            if make_room:
                self._cache.keep_only(self._root)
                # With less than half of the cache free, the work would be nearly all forgetting.
                self._require_room(2 * self.memory)
            generations, memory_before = min(most, self._longest_leap), self.memory
            try:
                self._root = self._cache.future(self._with_room_for(generations), generations, pulse)
                break
            except _CacheFull:
                if make_room and generations <= _SHORTEST_LEAP:
                    raise self._outgrown() from None
                if 2 * memory_before <= self.memory_limit:  # too long a leap, and not just a full cache
                    self._longest_leap = max(_SHORTEST_LEAP, generations // 4)
                make_room = True
        self._last_growth = self.memory - memory_before
        if generations == self._longest_leap and self._last_growth < self.memory_limit // 4:
            self._longest_leap *= 2
        return generations

    def _with_room_for(self, generations: int) -> _Node:
        """Return a square whose central half holds all that the pattern can reach in `generations`."""
        cache, node = self._cache, self._root
        while node.side > 2 * _LEAF and (center := cache.center(node)).population == node.population:
            node = center
        reach = node.side + 2 * generations
        if reach > _LARGEST_SIDE:
            raise self._outgrown()
        while node.side < 2 * reach:
            node = cache.padded(node)
        return node

    def tiles(self, within: Box | None = None) -> Tiles:
        leaves = {(x // _LEAF, y // _LEAF): leaf.bits for leaf, x, y in self._squares(_LEAF, within)}
        return Tiles.of_squares(leaves, _STRIDE)

    @property
    def population(self) -> int:
        return self._root.population

    @property
    def memory(self) -> int:
        return _BYTES_PER_ENTRY * len(self._cache)

    def bounds(self) -> Box | None:
        if not self.population:
            return None
        left, right, top, bottom = (self._outermost(axis, end) for axis in (0, 1) for end in (0, 1))
        return Box(left, top, right - left + 1, bottom - top + 1)

    def _outermost(self, axis: int, end: int) -> int:
        """Return the first (end 0) or last (end 1) live column (axis 0) or row (axis 1)."""
        halves = ((0, 2), (1, 3)) if axis == 0 else ((0, 1), (2, 3))
        nodes, side = {self._root}, self._root.side
        start = -side // 2
        while side > _LEAF:
            side //= 2
            for half in (end, 1 - end):
                quarters = {node.quarters[index] for node in nodes for index in halves[half]}
                if live := {quarter for quarter in quarters if quarter.population}:
                    nodes, start = live, start + half * side
                    break
        ends = [(column_span, row_span)[axis](leaf.bits, _STRIDE)[end] for leaf in nodes]
        return start + (max(ends) if end else min(ends))

    def count_blocks(self, counts: NDArray[np.int64], left: int, top: int, zoom: int) -> Work[None]:
        box = Box(left, top, counts.shape[1] * zoom, len(counts) * zoom)
        if zoom < _LEAF:
            yield from self.tiles(box).count_blocks(counts, left, top, zoom)
            return
        # The root straddles the origin, where four blocks meet at any zoom.
        for node, x, y in self._squares(min(zoom, self._root.side // 2), box):
            counts[(y - top) // zoom, (x - left) // zoom] = min(node.population, _MOST_IN_BLOCK)

    def _squares(self, side: int, within: Box | None = None) -> Iterator[tuple[_Node, int, int]]:
        """Yield each live square of that side that overlaps the box, with its left and top."""
        corner = -self._root.side // 2
        left, top, width, height = within or Box(corner, corner, self._root.side, self._root.side)
        pending = [(self._root, corner, corner)]
        while pending:
            node, x, y = pending.pop()
            if node.population and -node.side < x - left < width and -node.side < y - top < height:
                if node.side == side:
                    yield node, x, y
                else:
                    half, (nw, ne, sw, se) = node.side // 2, node.quarters
                    pending += (nw, x, y), (ne, x + half, y), (sw, x, y + half), (se, x + half, y + half)
