"""Panels that light four or eight rows at a time in place of two, as most outdoor ones do.

Such a panel folds bands of its rows into one longer row, which runs through the panel tile by tile. The ways
of doing that have the numbers that hzeller's library gives them. That library does the folding itself;
PioMatter is given the order of the pixels, which is worked out here.
"""

from typing import NamedTuple


class Folding(NamedTuple):
    """`order` is how a long row passes a tile's bands, which are a, b... from the top. Capitals run back."""

    order: str
    parts: int = 0  # the tiles across a panel, if that sets their width
    width: int = 8  # of a tile otherwise
    band: int = 0  # its rows, if a band is not as high as the panel has addresses


# In the order in which setup tries them.
FOLDINGS = {
    0: Folding("a"),
    1: Folding("ba", parts=1),
    2: Folding("ba", parts=2),
    3: Folding("Ab", parts=4),
    4: Folding("ab", band=4),
    17: Folding("ab", parts=1),
    20: Folding("ba", width=1),
    21: Folding("ba", parts=4),
    6: Folding("ab", parts=2),
    8: Folding("ba", band=4),
    11: Folding("bA", band=4),
    12: Folding("BA", band=4),
    13: Folding("Ab", band=4),
    14: Folding("aB", band=4),
    18: Folding("dCbA"),
}
# The library's other ways have no such tiles. Each has the number of rows that it folds into one.
_OTHER_FOLDS = {5: 2, 7: 4, 9: 4, 15: 4, 19: 2}
# The ways that are made for one size of panel. On any other, the library misplaces pixels.
SIZES = {6: ("32x32", "64x32"), 10: ("40x20",), 16: ("40x20",), 22: ("80x40",)}
SIZES |= dict.fromkeys((7, 9, 15, 18, 19), ("32x16",))


def fold_of(multiplexing: int) -> int:
    return len(FOLDINGS[multiplexing].order) if multiplexing in FOLDINGS else _OTHER_FOLDS[multiplexing]


def unfolded(multiplexing: int, panel_columns: int, addresses: int, column: int, row: int) -> tuple[int, int]:
    """Return the x and y of the LED at a place in the long rows."""
    order, parts, width, band = FOLDINGS[multiplexing]
    width, band = panel_columns // parts if parts else width, band or addresses
    (tile, turn), along = divmod(column // width, len(order)), column % width
    x = tile * width + (width - 1 - along if order[turn].isupper() else along)
    return x, (row // band * len(order) + "abcd".index(order[turn].lower())) * band + row % band
