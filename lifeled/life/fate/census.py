"""Count and name the objects in a final cycle, such as "4 beehives, 4 blocks"."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lifeled.life.fate.endings import Work
from lifeled.life.fate.motion import Cells, Motion, shape_of
from lifeled.life.fate.object_names import NAMES, apgcode, plural
from lifeled.life.fate.parts import Part
from lifeled.life.rule import Rule

_MOST_LISTED = 14


@dataclass(frozen=True)
class Species:
    """A kind of object. `cells` counts its smallest phase, and `code` is its apgcode if it is small enough.

    `kind` is "still life", "oscillator" or "spaceship"; or "other" for cells that lean on a board's edges.
    """

    kind: str
    period: int
    cells: int
    code: str | None = None
    most_cells: int = 0  # in its largest phase

    @property
    def name(self) -> str | None:
        return NAMES.get(self.code or "")

    def counted(self, count: int) -> str:
        """Return "1 loaf", "2 loaves" or "1 period-5 oscillator of 20 cells"."""
        if self.kind == "other":
            return f"{self.cells:,} other {'cell' if self.cells == 1 else 'cells'}"
        noun = self.name or (self.kind if self.kind == "still life" else f"period-{self.period} {self.kind}")
        cells = f"{self.cells:,}" + (f" to {self.most_cells:,}" if self.most_cells > self.cells else "")
        size = "" if self.name else f" of {cells} {'cell' if cells == '1' else 'cells'}"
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
            fewest, most = min(motion.populations), max(motion.populations)
            known[shape] = Species(kind_of(motion), motion.period, fewest, code, most)
        counts[known[shape]] += 1
        yield 1
    return sorted(counts.items(), key=lambda entry: (-entry[1], not entry[0].name, entry[0].counted(1)))
