"""Words and the time, laid out as patterns that fit a matrix."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from lifeled.errors import LifeledError
from lifeled.lettering.font import Font, fonts
from lifeled.life.board import Cell
from lifeled.patterns.pattern import Pattern, pattern_of

Page: TypeAlias = Sequence[str]  # its lines

_LARGEST_SCALE = 8


def text_page(words: str, size: tuple[int, int], number: int) -> Pattern:
    """Return one of the `page_count` pages, counted from 0."""
    font, pages = _set_text(words, size)
    return _pattern_of(pages[number], font, size, f"text {' '.join(pages[number])}")


def page_count(words: str, size: tuple[int, int]) -> int:
    return len(_set_text(words, size)[1])


def clock_face(minute_of_day: int, hours: int, size: tuple[int, int]) -> Pattern:
    """Return the time on a clock of 12 or 24 `hours`: in one line, or else the hour above the minute."""
    hour, minute = divmod(minute_of_day, 60)
    parts = (f"{hour:02}" if hours == 24 else str(hour % 12 or 12), f"{minute:02}")
    line = ":".join(parts)
    for base in (fonts()["large"], fonts()["small"]):
        # All digits are equally wide, so the layout is the same all day.
        for page, widest in (([line], ["00:00"]), (parts, ["00", "00"])):
            if font := next((font for font in _scaled(base) if _fits(widest, font, size)), None):
                return _pattern_of(page, font, size, f"clock {line}")
    raise LifeledError(
        f"the clock does not fit this {size[0]}x{size[1]} matrix",
        "it needs 17x5 or 7x11, and is best from 16x16 or 32x8 up",
    )


@lru_cache(maxsize=8)
def _set_text(text: str, size: tuple[int, int]) -> tuple[Font, list[Page]]:
    """Return the largest font that needs one page, or else the largest plain one that breaks no word."""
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
