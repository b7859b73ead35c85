"""Tell the objects in a final cycle apart, by following which cells act on which.

Each group of touching cells gets a label, and hands it down to the cells that it gives rise to. Where a cell
is not what each group around it would make of it alone, those groups are joined. So a pulsar is one object
and a shuttle includes the blocks that tame it, while two blocks side by side stay two.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import TypeAlias

from lifeled.life.board import Board, Cell
from lifeled.life.fate.motion import Cells, Joins, Motion, Motions, clusters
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


def objects_on_plane(parts: Counter[Motion], rule: Rule) -> Work[Counter[Motion]]:
    """Split parts, which may be several objects close together, into single objects."""
    objects: Counter[Motion] = Counter()
    motions = Motions(rule, max((part.period for part in parts), default=1))
    for part, count in parts.items():
        found, left_over = Counter[Motion](), part.shape
        if part.period * len(part.shape) <= _MOST_WATCHED:
            found, left_over = yield from _objects(part.shape, part.period, (part.dx, part.dy), motions)
        for each, times in ({part: 1} if left_over else found).items():
            objects[each] += times * count
    return objects


def objects_on_board(board: Board, period: int, surface: Surface) -> Work[tuple[Counter[Motion], Cells]]:
    """Return the objects in a board's final cycle, and the cells that are in none."""
    cells, rule = board.cells, board.rule
    if 0 in rule.birth or rule.states > 2 or not cells:
        return Counter(), cells  # objects are watched alone on the open plane, which does not run these rules
    watch = min(period, _LONGEST_WATCH, _MOST_WATCHED // len(cells))
    motions = Motions(rule, min(_LONGEST_WATCH, 4 * period))
    return (yield from _objects(cells, watch, (0, 0) if watch == period else None, motions, surface))


def _objects(
    cells: Cells, generations: int, move: Cell | None, motions: Motions, surface: Surface = OPEN_PLANE
) -> Work[tuple[Counter[Motion], Cells]]:
    """Return the objects, and the cells that are in none, by following so many generations.

    If the cells have then come back after a `move`, groups that took each other's places are one family, as
    are a gun, its gliders and their eater. A family is one object, unless each of its groups is.
    """
    touching = yield from clusters(cells, 1, surface)
    labels = first = {cell: label for label, group in enumerate(touching) for cell in group}
    joins: Joins[int] = Joins()
    for _ in range(generations if len(touching) > 1 else 0):
        labels = yield from _step(labels, joins, motions.rule, surface)
    groups = yield from joins.gather(labels.items())
    if move and labels is not first:
        for (x, y), label in first.items():
            joins.join((label, labels[x + move[0], y + move[1]]))
    families = yield from joins.gather((group, label) for label, group in groups.items())
    objects, left_over = Counter[Motion](), set[Cell]()
    for family in families.values():
        found, whole = [], frozenset().union(*family)
        for group in family:
            found.append((yield from _as_object(frozenset(group), motions, surface)))
        if len(family) > 1 and not all(found):
            found = [(yield from _as_object(whole, motions, surface))]
        if all(found):
            objects.update(filter(None, found))
        else:
            left_over |= whole
    return objects, frozenset(left_over)


def _as_object(cells: Cells, motions: Motions, surface: Surface) -> Work[Motion | None]:
    """Return the cells as an object, if they repeat alone and owe nothing to a board's edges."""
    if len(cells) > _LARGEST_OBJECT and not surface.is_open:
        return None
    whole = _in_one_piece(cells, surface)
    motion = yield from motions.of(whole)
    free, held = dict.fromkeys(whole, 0), dict.fromkeys(cells, 0)
    for _ in range(0 if surface.is_open else motion.period):
        free = yield from _step(free, Joins(), motions.rule, OPEN_PLANE)
        held = yield from _step(held, Joins(), motions.rule, surface)
        expected = surface.fit(free) if surface.edges == "wrap" else free
        if held.keys() != set(expected):
            return None
    return motion if motion.period else None


def _step(labels: Labels, joins: Joins[int], rule: Rule, surface: Surface) -> Work[Labels]:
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
