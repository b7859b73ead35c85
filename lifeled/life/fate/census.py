"""Count and name the objects in a final cycle, such as "4 beehives, 4 blocks".

An object is a group of cells that repeats when alone, and does just the same among the others. Touching cells
are tried first. What is left over is gathered from further and further apart, so that a pulsar is one object
while two blocks side by side stay two.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lifeled.life.engines import create_engine
from lifeled.life.engines.base import OPEN_PLANE, Surface
from lifeled.life.fate.endings import Work
from lifeled.life.fate.motion import Cells, Motion, Motions, advance, alone, clusters, shape_of
from lifeled.life.fate.object_names import NAMES, apgcode, plural
from lifeled.life.fate.parts import Part
from lifeled.life.rule import Rule

# Objects are checked against this much of a longer cycle.
_LONGEST_WATCH = 1024
_REACHES = (2, 3, 4, 8)
_MOST_LISTED = 14
# More cells than this in one piece are a texture, as in Maze, and too much for one slice of work.
_LARGEST_OBJECT = 1000


@dataclass(frozen=True)
class Species:
    """A kind of object. `cells` counts its smallest phase, and `code` is its apgcode if it is small enough.

    `kind` is "still life", "oscillator" or "spaceship"; or "other" for cells that lean on a board's edges.
    """

    kind: str
    period: int
    cells: int
    code: str | None = None

    @property
    def name(self) -> str | None:
        return NAMES.get(self.code or "")

    def counted(self, count: int) -> str:
        """Return "1 loaf", "2 loaves" or "1 period-5 oscillator of 20 cells"."""
        if self.kind == "other":
            return f"{self.cells:,} other {'cell' if self.cells == 1 else 'cells'}"
        noun = self.name or (self.kind if self.kind == "still life" else f"period-{self.period} {self.kind}")
        size = "" if self.name else f" of {self.cells:,} {'cell' if self.cells == 1 else 'cells'}"
        return f"{count:,} {noun if count == 1 else plural(noun)}{size}"


def describe(census: Iterable[tuple[Species, int]]) -> str:
    """Return a census in words. Species that read alike are counted together, and a long tail is cut."""
    alike: dict[str, tuple[Species, int]] = {}
    for species, count in census:
        words = species.counted(1)
        alike[words] = species, count + alike.get(words, (species, 0))[1]
    entries = list(alike.values())
    if len(entries) <= _MOST_LISTED + 1:
        return ", ".join(species.counted(count) for species, count in entries)
    listed = ", ".join(species.counted(count) for species, count in entries[:_MOST_LISTED])
    return f"{listed}, and {len(entries) - _MOST_LISTED:,} other kinds"


def kind_of(motion: Motion) -> str:
    return "spaceship" if motion.moves else "oscillator" if motion.period > 1 else "still life"


def take_census(objects: Iterable[Part], rule: Rule) -> Work[list[tuple[Species, int]]]:
    """Count the objects by species, the commonest first."""
    counts: Counter[Species] = Counter()
    known: dict[Cells, Species] = {}
    for cells, motion in objects:
        shape = shape_of(cells)
        if shape not in known:
            code = yield from apgcode(shape, motion, rule)
            known[shape] = Species(kind_of(motion), motion.period, min(motion.populations), code)
        counts[known[shape]] += 1
        yield 1
    return sorted(counts.items(), key=lambda entry: (-entry[1], not entry[0].name, entry[0].counted(1)))


def objects_on_plane(parts: list[Part], rule: Rule) -> Work[list[Part]]:
    """Split parts, which may be several objects close together, into single objects."""
    objects = []
    motions = Motions(rule, min(_LONGEST_WATCH, max((part.motion.period for part in parts), default=1)))
    for part in parts:
        found, left_over = yield from _separate(part.cells, part.motion.period, rule, OPEN_PLANE, motions)
        objects += [part] if left_over else found
    return objects


def objects_on_board(
    cells: Cells, period: int, rule: Rule, surface: Surface
) -> Work[tuple[list[Part], Cells]]:
    """Return the objects in a board's final cycle, and the cells that are in none."""
    if 0 in rule.birth or rule.states > 2:
        return [], cells  # objects are watched alone on the open plane, which does not run these rules
    motions = Motions(rule, min(_LONGEST_WATCH, 4 * period))
    return (yield from _separate(cells, period, rule, surface, motions))


def _separate(
    cells: Cells, period: int, rule: Rule, surface: Surface, motions: Motions
) -> Work[tuple[list[Part], Cells]]:
    objects: list[Part] = []
    left_over = set(cells)

    def accept(groups: list[Cells]) -> Work[None]:
        nonlocal objects
        candidates = []
        for group in groups:
            if len(group) <= _LARGEST_OBJECT and (motion := (yield from motions.of(group))):
                candidates.append(Part(group, motion))
        if surface != OPEN_PLANE or [cells] != groups:
            candidates = yield from _undisturbed(candidates, cells, period, rule, surface)
        taken = _on(surface, (cell for part in candidates for cell in part.cells))
        yield 1
        objects = [part for part in objects if taken.isdisjoint(_on(surface, part.cells))] + candidates
        left_over.difference_update(taken)

    yield from accept((yield from clusters(cells, 1, surface)))
    for reach in _REACHES if len(left_over) <= 2 * _LARGEST_OBJECT else ():
        if left_over:
            yield from accept((yield from clusters(left_over, reach, surface)))
        if left_over and objects:
            # What is left may rest on a neighbor that needs nothing in return, as a table does on a block.
            groups = yield from clusters(cells, reach, surface)
            yield from accept([group for group in groups if not left_over.isdisjoint(_on(surface, group))])
    return objects, frozenset(left_over)


def _undisturbed(
    candidates: list[Part], cells: Cells, period: int, rule: Rule, surface: Surface
) -> Work[list[Part]]:
    """Return the candidates whose cells, in every phase, are alive in the whole cycle too."""
    if not candidates:
        return []
    whole = create_engine(None, cells, rule, surface)
    watched = []
    for part in candidates:
        watched.append((part, None if kind_of(part.motion) == "still life" else alone(part.cells, rule)))
        yield 1
    for _ in range(min(period, _LONGEST_WATCH)):
        yield from advance(whole, 1)
        alive, kept = whole.cells(), []
        for count, (part, engine) in enumerate(watched):
            if engine or count % 50 == 0:
                yield 1
            if engine:
                engine.step()
            if _on(surface, engine.cells() if engine else part.cells) <= alive:
                kept.append((part, engine))
        if not (watched := kept):
            break
    return [part for part, _ in watched]


def _on(surface: Surface, cells: Iterable[tuple[int, int]]) -> Cells:
    if surface.edges == "wrap":
        return frozenset([(x % surface.width, y % surface.height) for x, y in cells])
    return frozenset(cells)
