"""Groups of cells, and whether one repeats when it is left alone on the open plane."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from lifeled.life.board import Cell
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, Outgrown
from lifeled.life.geometry import OPEN_PLANE, Box, Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Work

Cells: TypeAlias = frozenset[Cell]

_LOOKUPS_PER_SLICE = 2000
# A group that spreads to twice its size plus this many cells is taken to be flying apart.
_SPARK_ROOM = 64


@dataclass(frozen=True)
class Motion:
    """A group comes back every `period` generations, `dx` cells to the right and `dy` down.

    `populations` has an entry for each phase. `hull` holds every phase, as someone who travels with the group
    sees it: the least and greatest x and y, measured from the group's top left corner.
    """

    period: int
    dx: int
    dy: int
    populations: tuple[int, ...]
    hull: tuple[float, float, float, float]

    @property
    def velocity(self) -> tuple[float, float]:
        return self.dx / self.period, self.dy / self.period

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)


def moved(cells: Iterable[Cell], dx: int, dy: int) -> Cells:
    return frozenset([(x + dx, y + dy) for x, y in cells])


def box_around(cells: Collection[Cell]) -> Box:
    return Box.around(cells) or Box(0, 0, 0, 0)


def shape_of(cells: Collection[Cell]) -> Cells:
    """Return the cells, moved to the top left."""
    box = box_around(cells)
    return moved(cells, -box.left, -box.top)


def alone(cells: Iterable[Cell], rule: Rule) -> Engine:
    """Return an engine that holds only these cells, on the open plane."""
    return create_engine(None, cells, rule, OPEN_PLANE)


def advance(engine: Engine, generations: int) -> Work[None]:
    for _ in range(generations):
        yield from engine.step_in_slices()


def clusters(cells: Iterable[Cell], reach: int, surface: Surface = OPEN_PLANE) -> Work[list[Cells]]:
    """Split cells into groups that are more than `reach` apart.

    On a torus a group that crosses an edge comes back in one piece, with some of its cells off the board.
    """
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
                    if not (row := unseen.get((y + dy) % height if wraps else y + dy)):
                        continue
                    for dx in steps:
                        if (near := (x + dx) % width if wraps else x + dx) in row:
                            row.remove(near)
                            group.append((x + dx, y + dy))
                lookups += len(steps) ** 2 - 1
                if lookups >= _LOOKUPS_PER_SLICE:
                    lookups = 0
                    yield 1
            groups.append(frozenset(group))
    return groups


class Motions:
    """Finds how groups move, and remembers each shape: debris has many blocks."""

    def __init__(self, rule: Rule, max_period: int) -> None:
        self._rule, self._max_period = rule, max_period
        self._known: dict[Cells, Motion | None] = {}
        self.generations_run = 0

    def of(self, cells: Cells) -> Work[Motion | None]:
        """Return the motion of `cells` alone, or None if they are not seen to come back."""
        shape = shape_of(cells)
        yield 1
        if shape not in self._known:
            try:
                self._known[shape] = yield from self._watch(shape)
            except Outgrown:
                self._known[shape] = None
        return self._known[shape]

    def _watch(self, shape: Cells) -> Work[Motion | None]:
        engine, start = alone(shape, self._rule), box_around(shape)
        boxes, populations = [start], [len(shape)]
        widest = 2 * max(start.width, start.height) + _SPARK_ROOM
        marker, marked_at = shape, 0
        for generation in range(1, self._max_period + 1):
            yield from engine.step_in_slices()
            self.generations_run += 1
            box, population = engine.bounds(), engine.population
            if box is None or max(box.width, box.height) > widest:
                return None
            if (population, box.width, box.height) == (len(shape), start.width, start.height):
                yield 1
                if engine.cells() == moved(shape, box.left, box.top):
                    return Motion(generation, box.left, box.top, tuple(populations), _hull(boxes, box))
            # A group that falls into some other cycle will never come back.
            if (box, population) == (boxes[marked_at], populations[marked_at]) and engine.cells() == marker:
                return None
            if generation > 2 * marked_at + 2:
                marker, marked_at = engine.cells(), generation
            boxes.append(box)
            populations.append(population)
        return None


def _hull(boxes: list[Box], last: Box) -> tuple[float, float, float, float]:
    vx, vy = last.left / len(boxes), last.top / len(boxes)
    return (
        min(box.left - vx * phase for phase, box in enumerate(boxes)),
        min(box.top - vy * phase for phase, box in enumerate(boxes)),
        max(box.left + box.width - 1 - vx * phase for phase, box in enumerate(boxes)),
        max(box.top + box.height - 1 - vy * phase for phase, box in enumerate(boxes)),
    )
