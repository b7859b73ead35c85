"""Short ways to get a pattern and its fate."""

from lifeled.library.resolve import resolve_text
from lifeled.life.fate.search import find_fate
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.rule import parse_rule
from lifeled.life.work import finish


def cells_of(name, dx=0, dy=0, flip_x=False, flip_y=False):
    """Return a library pattern, apgcode or bit of RLE, mirrored about the axes and then moved."""
    cells = resolve_text(name, []).cells
    return {((-x if flip_x else x) + dx, (-y if flip_y else y) + dy) for x, y in cells}


def fate_of(cells, surface=OPEN_PLANE, rule="B3/S23", **options):
    return finish(find_fate(cells, parse_rule(rule), surface, **options))


def counts(fate):
    return {species.name or species.code or species.kind: count for species, count in fate.census}
