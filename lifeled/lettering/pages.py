"""Words on pages, until the show scrolls them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from lifeled.errors import LifeledError
from lifeled.lettering.glyphs import LARGE, SMALL
from lifeled.life.board import Cell
from lifeled.patterns.pattern import Pattern, pattern_of

_SPACE_WIDTH = 2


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


Page: TypeAlias = Sequence[str]  # its lines

_LARGEST_SCALE = 8


def text_page(words: str, size: tuple[int, int], number: int) -> Pattern:
    """Return one of the `page_count` pages, counted from 0."""
    font, pages = _set_text(words, size)
    return _pattern_of(pages[number], font, size, f"text {' '.join(pages[number])}")


def page_count(words: str, size: tuple[int, int]) -> int:
    return len(_set_text(words, size)[1])


@lru_cache(maxsize=8)
def _set_text(text: str, size: tuple[int, int]) -> tuple[Font, list[Page]]:
    """Return the largest font that needs one page, or else the largest plain one that breaks no word."""
    text = text.upper()
    if not set(text) <= fonts()["small"].glyphs.keys():
        raise LifeledError("the font has no such character")
    words, small, large = text.split(), fonts()["small"], fonts()["large"]
    longest = max(words, key=large.width_of)
    for font in _scaled(large):
        if _fits([longest], font, size):
            pages = _pages(words, font, size)
            if len(pages) == 1 or font.scale == 1:
                return font, pages
    if not all(_fits([char], small, size) for char in text):
        raise LifeledError(f"text does not fit this {size[0]}x{size[1]} matrix", "it needs 5x5 or more")
    return small, _pages(words, small, size)


def _scaled(font: Font) -> Iterator[Font]:
    return (font._replace(scale=scale) for scale in range(_LARGEST_SCALE, 0, -1))


def _lines_that_fit(font: Font, size: tuple[int, int]) -> int:
    return (size[1] + font.scale) // (font.height + font.scale)


def _fits(page: Page, font: Font, size: tuple[int, int]) -> bool:
    return len(page) <= _lines_that_fit(font, size) and max(map(font.width_of, page)) <= size[0]


def _pages(words: Sequence[str], font: Font, size: tuple[int, int]) -> list[Page]:
    """Fill pages with words. One that takes several lines shares none, and starts a page if it must."""
    pages: list[list[str]] = [[]]
    room, may_share = _lines_that_fit(font, size), False
    for word in words:
        pieces = _broken(word, font, size[0])
        if may_share and font.width_of(f"{pages[-1][-1]} {word}") <= size[0]:
            pages[-1][-1] += f" {word}"
            continue
        if pages[-1] and len(pages[-1]) + len(pieces) > room:
            pages.append([])
        for piece in pieces:
            if len(pages[-1]) == room:
                pages.append([])
            pages[-1].append(piece)
        may_share = len(pieces) == 1
    return list(pages)


def _broken(word: str, font: Font, width: int) -> list[str]:
    """Return a word in the fewest pieces of about equal length that each fit the width."""
    for count in range(-(-font.width_of(word) // (width + font.scale)), len(word)):
        cuts = [-(-len(word) * at // count) for at in range(count + 1)]
        pieces = [word[start:end] for start, end in pairwise(cuts)]
        if max(map(font.width_of, pieces)) <= width:
            return pieces
    return list(word)


def _pattern_of(page: Page, font: Font, size: tuple[int, int], name: str) -> Pattern:
    pitch = font.height + 2 * font.scale
    if pitch * (len(page) - 1) + font.height > size[1]:  # no room for a wide gap between lines
        pitch -= font.scale
    cells: set[Cell] = set()
    for number, line in enumerate(page):
        cells |= font.cells_of(line, -(font.width_of(line) // 2), number * pitch)
    return pattern_of(cells, name=name)
