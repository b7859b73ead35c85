"""Groups of cells, and whether one repeats when it is left alone on the open plane."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from lifeled.life.board import Cell
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, Outgrown
from lifeled.life.geometry import OPEN_PLANE, Box, Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Work

Cells: TypeAlias = frozenset[Cell]
_Label = TypeVar("_Label")
_Item = TypeVar("_Item")

_LOOKUPS_PER_SLICE = 2000
# A group that spreads to twice its size plus this many cells is taken to be flying apart.
_SPARK_ROOM = 64


class Motion(NamedTuple):
    """A group comes back every `period` generations, `dx` cells to the right and `dy` down. 0 means never.

    `shape` is the group, moved to the top left, and `populations` has an entry for each phase. `hull` holds
    every phase, as someone who travels with the shape sees it: the least x and y, and the greatest.
    """

    shape: Cells
    hull: tuple[float, ...]
    period: int = 0
    dx: int = 0
    dy: int = 0
    populations: tuple[int, ...] = ()

    @property
    def velocity(self) -> tuple[float, float]:
        return (self.dx / self.period, self.dy / self.period) if self.moves else (0, 0)

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)


def moved(cells: Iterable[Cell], dx: int, dy: int) -> Cells:
    return frozenset([(x + dx, y + dy) for x, y in cells])


def shape_of(cells: Collection[Cell]) -> Cells:
    """Return the cells, moved to the top left."""
    box = Box.around(cells)
    return moved(cells, -box.left, -box.top)


def alone(cells: Iterable[Cell], rule: Rule) -> Engine:
    """Return an engine that holds only these cells, on the open plane."""
    return create_engine(None, cells, rule, OPEN_PLANE)


def advance(engine: Engine, generations: int) -> Work[None]:
    for _ in range(generations):
        yield from engine.step_in_slices()


def clusters(cells: Iterable[Cell], reach: int, surface: Surface = OPEN_PLANE) -> Work[list[Cells]]:
    """Split cells into groups that are more than `reach` apart."""
    steps, groups, lookups = range(-reach, reach + 1), [], 0
    wraps, width, height = surface.edges == "wrap", surface.width, surface.height
    unseen: dict[int, set[int]] = {}  # by row, since one set of a large pattern would outgrow the CPU's cache
    for count, (x, y) in enumerate(cells, 1):
        unseen.setdefault(y, set()).add(x)
        if count % _LOOKUPS_PER_SLICE == 0:
            yield 0
    for top, first_row in unseen.items():
        while first_row:
            group = [(first_row.pop(), top)]
            for x, y in group:
                for dy in steps:
                    line = (y + dy) % height if wraps else y + dy
                    if not (row := unseen.get(line)):
                        continue
                    for dx in steps:
                        if (near := (x + dx) % width if wraps else x + dx) in row:
                            row.remove(near)
                            group.append((near, line))
                lookups += len(steps) ** 2 - 1
                if lookups >= _LOOKUPS_PER_SLICE:
                    lookups = 0
                    yield 1
            groups.append(frozenset(group))
    return groups


class Joins(dict[_Label, _Label]):
    """Which labels have been joined. Each leads to another of its set, and in the end to the set's head."""

    def head(self, label: _Label) -> _Label:
        while label in self:
            self[label] = self.get(self[label], self[label])
            label = self[label]
        return label

    def join(self, labels: Iterable[_Label]) -> None:
        first, *others = set(map(self.head, labels))
        self.update(dict.fromkeys(others, first))

    def gather(self, labeled: Iterable[tuple[_Item, _Label]]) -> Work[dict[_Label, list[_Item]]]:
        """Return the items whose labels have been joined, by their heads."""
        sets: dict[_Label, list[_Item]] = {}
        for count, (item, label) in enumerate(labeled, 1):
            sets.setdefault(self.head(label), []).append(item)
            if count % _LOOKUPS_PER_SLICE == 0:
                yield 1
        return sets


class Motions:
    """Finds how groups move, and remembers each shape: debris has many blocks."""

    def __init__(self, rule: Rule, max_period: int) -> None:
        self.rule, self._max_period = rule, max_period
        self._known: dict[Cells, Motion] = {}
        self.generations_run = 0

    def of(self, cells: Cells) -> Work[Motion]:
        """Return the motion of `cells` alone. Its period is 0 if they are not seen to come back."""
        shape = shape_of(cells)
        yield 1
        if shape not in self._known:
            self._known[shape] = yield from self._watch(shape)
        return self._known[shape]

    def _watch(self, shape: Cells) -> Work[Motion]:
        engine, start = alone(shape, self.rule), Box.around(shape)
        boxes, populations = [start], [len(shape)]
        widest = 2 * max(start.width, start.height) + _SPARK_ROOM
        marker, marked_at = shape, 0
        for generation in range(1, self._max_period + 1):
            try:
                yield from engine.step_in_slices()
            except Outgrown:
                break
            self.generations_run += 1
            box, population = engine.bounds(), engine.population
            if box is None or max(box.width, box.height) > widest:
                break
            if (population, box.width, box.height) == (len(shape), start.width, start.height):
                yield 1
                dx, dy = box.left, box.top
                if engine.cells() == moved(shape, dx, dy):
                    return Motion(shape, _hull(boxes, dx, dy), generation, dx, dy, tuple(populations))
            # A group that falls into some other cycle will never come back.
            if (box, population) == (boxes[marked_at], populations[marked_at]) and engine.cells() == marker:
                break
            if generation > 2 * marked_at + 2:
                marker, marked_at = engine.cells(), generation
            boxes.append(box)
            populations.append(population)
        return Motion(shape, _hull([start], 0, 0))


def _hull(boxes: list[Box], dx: int, dy: int) -> tuple[float, ...]:
    traveled = np.arange(len(boxes))[:, None, None] * (dx / len(boxes), dy / len(boxes))
    corners = np.array([box.corners for box in boxes]) - traveled
    return *corners.min(axis=(0, 1)).tolist(), *corners.max(axis=(0, 1)).tolist()
