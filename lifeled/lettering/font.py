"""The fonts, and which text they can draw."""

import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from lifeled.errors import quoted
from lifeled.lettering.glyphs import LARGE, SMALL
from lifeled.life.board import Cell

MAX_CHARACTERS = 200

_SPACE_WIDTH = 2
# What phones and word processors put in place of plain marks. An emoji heart ends with a variation selector.
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2764", "''\"\"--\u2665", "\ufe0f")


class Font(NamedTuple):
    """Each glyph is its rows, with "#" for a live cell. `scale` cells a side make one dot."""

    glyphs: Mapping[str, tuple[str, ...]]
    scale: int = 1

    @property
    def height(self) -> int:
        return len(self.glyphs["A"]) * self.scale

    def width_of(self, line: str) -> int:
        return (sum(len(self.glyphs[char][0]) + 1 for char in line) - 1) * self.scale

    def cells_of(self, line: str, left: int, top: int) -> set[Cell]:
        rows = (".".join(row) for row in zip(*(self.glyphs[char] for char in line), strict=True))
        dots = [(x, y) for y, row in enumerate(rows) for x, dot in enumerate(row) if dot == "#"]
        scale, side = self.scale, range(self.scale)
        return {(left + x * scale + i, top + y * scale + j) for x, y in dots for i in side for j in side}


@cache
def fonts() -> dict[str, Font]:
    """Return "small", which is 5 cells high, and "large", which is 7."""
    return {"small": _font_of(SMALL), "large": _font_of(LARGE)}


def _font_of(drawing: str) -> Font:
    glyphs = {}
    for block in drawing.strip().split("\n\n"):
        for char, *rows in zip(*(line.split() for line in block.splitlines()), strict=True):
            glyphs[char] = tuple(rows)
    return Font(glyphs | {" ": ("." * _SPACE_WIDTH,) * len(glyphs["A"])})


def read_words(value: object) -> str:
    """Return text as the fonts draw it, in capitals, or raise ValueError with what to use instead."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("use some words, in quotes")
    words = " ".join(unicodedata.normalize("NFKC", str(value)).translate(_PLAIN_MARKS).upper().split())
    if len(words) > MAX_CHARACTERS:
        raise ValueError(f"use at most {MAX_CHARACTERS} characters")
    known = fonts()["small"].glyphs
    if missing := next((char for char in words if char not in known), None):
        name = unicodedata.name(missing, f"U+{ord(missing):04X}").lower()
        if (plain := unicodedata.normalize("NFD", missing)[0]) in known:
            raise ValueError(f"the font has no {quoted(missing)} ({name}), so write {quoted(plain)} instead")
        marks = "".join(char for char in known if not char.isalnum()).strip()
        raise ValueError(f"the font has no {quoted(missing)} ({name}), so keep to A-Z, 0-9 and {marks}")
    return words
