"""Tell the objects in a final cycle apart, by following which cells act on which.

Each group of touching cells gets a label, and hands it down to the cells that it gives rise to. Where a cell
is not what each group around it would make of it alone, those groups are joined. So a pulsar is one object
and a shuttle includes the blocks that tame it, while two blocks side by side stay two.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import TypeAlias

from lifeled.life.board import Cell
from lifeled.life.fate.motion import Cells, Motions, clusters, shape_of
from lifeled.life.fate.parts import Joins, Part
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Work

Labels: TypeAlias = dict[Cell, int]

# A longer cycle is followed for no more than so many generations, and cells in all generations together.
_LONGEST_WATCH, _MOST_WATCHED = 1024, 1_500_000
# More cells than this in one piece on a board are a texture, as in Maze.
_LARGEST_OBJECT = 1000
_CELLS_PER_SLICE = 100
# The way to a neighbor, and a cell's bit in the 3x3 block of that neighbor.
_NEAR = [(bit % 3 - 1, bit // 3 - 1, 1 << bit) for bit in range(9)]


def objects_on_plane(parts: list[Part], rule: Rule) -> Work[list[Part]]:
    """Split parts, which may be several objects close together, into single objects. Places are lost."""
    objects = []
    motions = Motions(rule, max((part.motion.period for part in parts), default=1))
    known: dict[Cells, list[Part]] = {}
    for part in parts:
        shape, motion = shape_of(part.cells), part.motion
        if shape not in known:
            known[shape] = [part]
            if motion.period * len(shape) <= _MOST_WATCHED:
                families = yield from _families(
                    shape, motion.period, (motion.dx, motion.dy), rule, OPEN_PLANE
                )
                found, left_over = yield from _objects(families, rule, OPEN_PLANE, motions)
                known[shape] = [part] if left_over else found
        objects += known[shape]
        yield 1
    return objects


def objects_on_board(
    cells: Cells, period: int, rule: Rule, surface: Surface
) -> Work[tuple[list[Part], Cells]]:
    """Return the objects in a board's final cycle, and the cells that are in none."""
    if 0 in rule.birth or rule.states > 2 or not cells:
        return [], cells  # objects are watched alone on the open plane, which does not run these rules
    watch = min(period, _LONGEST_WATCH, _MOST_WATCHED // len(cells))
    families = yield from _families(cells, watch, (0, 0) if watch == period else None, rule, surface)
    return (yield from _objects(families, rule, surface, Motions(rule, min(_LONGEST_WATCH, 4 * period))))


def _objects(
    families: list[list[Cells]], rule: Rule, surface: Surface, motions: Motions
) -> Work[tuple[list[Part], Cells]]:
    """A family is one object, unless each of its groups is. Return them, and the cells that are left."""
    objects: list[Part] = []
    left_over: set[Cell] = set()
    for groups in families:
        found = []
        for group in groups:
            found.append((yield from _as_object(group, rule, surface, motions)))
        whole = frozenset().union(*groups)
        if len(groups) > 1 and not all(found):
            found = [(yield from _as_object(whole, rule, surface, motions))]
        if all(found):
            objects += filter(None, found)
        else:
            left_over |= whole
    return objects, frozenset(left_over)


def _as_object(cells: Cells, rule: Rule, surface: Surface, motions: Motions) -> Work[Part | None]:
    """Return the cells as an object, if they repeat alone and owe nothing to a board's edges."""
    if surface == OPEN_PLANE:
        motion = yield from motions.of(cells)
        return Part(cells, motion) if motion else None
    whole = _in_one_piece(cells, surface)
    if len(cells) > _LARGEST_OBJECT or not (motion := (yield from motions.of(whole))):
        return None
    free, held = dict.fromkeys(whole, 0), dict.fromkeys(cells, 0)
    for _ in range(motion.period):
        free = yield from _step(free, Joins(1), rule, OPEN_PLANE)
        held = yield from _step(held, Joins(1), rule, surface)
        if _on(surface, free) != held.keys():
            return None
    return Part(whole, motion)


def _families(
    cells: Cells, generations: int, move: Cell | None, rule: Rule, surface: Surface
) -> Work[list[list[Cells]]]:
    """Return the groups that so many generations leave, none of which has acted on another.

    If the cells have then come back after a `move`, groups that took each other's places are one family, as
    are a gun, its gliders and their eater.
    """
    touching = yield from clusters(cells, 1, surface)
    labels = first = {cell: label for label, group in enumerate(touching) for cell in _on(surface, group)}
    joins = Joins(len(touching))
    for _ in range(generations if len(touching) > 1 else 0):
        labels = yield from _step(labels, joins, rule, surface)
    groups = defaultdict(list)
    for cell, label in labels.items():
        groups[joins.head(label)].append(cell)
    yield 1
    if move and labels is not first:
        for (x, y), label in first.items():
            joins.join((label, labels[x + move[0], y + move[1]]))
    families = defaultdict(list)
    for label, group in groups.items():
        families[joins.head(label)].append(frozenset(group))
    return list(families.values())


def _step(labels: Labels, joins: Joins, rule: Rule, surface: Surface) -> Work[Labels]:
    """Return the next generation's cells with their labels, and join the groups that act on each other."""
    wraps, width, height = surface.edges == "wrap", surface.width, surface.height
    seen: defaultdict[Cell, dict[int, int]] = defaultdict(dict)  # each group's cells in each 3x3 block
    for count, ((x, y), label) in enumerate(labels.items()):
        label = joins.head(label)
        for dx, dy, bit in _NEAR:
            blocks = seen[((x + dx) % width, (y + dy) % height) if wraps else (x + dx, y + dy)]
            blocks[label] = blocks.get(label, 0) | bit
        if count % _CELLS_PER_SLICE == 0:
            yield 1
    after, table = {}, rule.table
    for count, (cell, blocks) in enumerate(seen.items(), 1):
        if count % (4 * _CELLS_PER_SLICE) == 0:
            yield 1
        if surface.edges == "dead" and not (0 <= cell[0] < width and 0 <= cell[1] < height):
            continue
        lives = table >> sum(blocks.values()) & 1
        makers = [label for label, block in blocks.items() if table >> block & 1]
        if len(makers) != lives:
            joins.join(blocks)
        if lives:
            after[cell] = next(iter(makers or blocks))
    return after


def _in_one_piece(cells: Cells, surface: Surface) -> Cells:
    """Return the cells as they lie when a torus is cut open along their widest gaps."""
    if surface.edges != "wrap":
        return cells
    width, height = surface.width, surface.height
    left, top = _after_gap({x for x, _ in cells}, width), _after_gap({y for _, y in cells}, height)
    return frozenset([(left + (x - left) % width, top + (y - top) % height) for x, y in cells])


def _after_gap(lines: Collection[int], size: int) -> int:
    ordered = sorted(lines)
    return max(((line - ordered[index - 1]) % size, line) for index, line in enumerate(ordered))[1]


def _on(surface: Surface, cells: Iterable[Cell]) -> Cells:
    if surface.edges == "wrap":
        return frozenset([(x % surface.width, y % surface.height) for x, y in cells])
    return frozenset(cells)
