"""Words and the time, laid out for a matrix."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import LifeledError
from lifeled.lettering.font import Font, Glyph, built_in, named
from lifeled.life.engines.tiles import Tiles
from lifeled.patterns.pattern import Pattern, pattern_of

_Cells: TypeAlias = NDArray[np.uint8]  # indexed [y, x]
_Style: TypeAlias = Callable[[str], list[Glyph]]

_SCALES = range(8, 0, -1)
# A built-in font, and whether its accents are tight. The best is first, and each is lower than the last.
_STYLES = (("large", False), ("small", False), ("small", True))
_SCROLLED_WIDTH = 24  # dots that stay in sight of a scaled strip: four letters
_WITH_MARKS = re.compile(".[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]*")  # Latin, Hebrew, Arabic
_DIRECTIONS = {"R": "R", "AL": "R", "L": "L", "EN": "1", "AN": "1"}


class Layout(NamedTuple):
    """Cells as high as the matrix: a still board of its size, or else a strip that `scrolls` across it."""

    cells: _Cells
    scrolls: bool
    right_to_left: bool


@lru_cache(maxsize=8)
def lay_out(words: str, size: tuple[int, int], font: Font | None = None) -> Layout:
    """Return the words as large as they fit with none broken. `font` comes before the built-in fonts."""
    (width, height), is_leftward = size, _directions(words).strip("1 ").startswith("R")
    styles = [partial(_glyphs, font, *style, is_leftward) for style in _STYLES]
    strips = {style: _drawn([words], style, 0) for style in styles}
    low_enough = [style for style in styles if len(strips[style]) <= height]
    if not low_enough:
        fix = f"it needs {len(strips[styles[-1]])} rows" + (", or a smaller font" if font else "")
        raise LifeledError(f"the text does not fit this {width}x{height} matrix", fix)
    for style, scale in product(low_enough[:-1] or low_enough, _SCALES):  # the tight one only if it must be
        if (page := _page(_wrapped(words, style, width // scale), style, scale, size)) is not None:
            return Layout(_centered(page, width, height), False, is_leftward)
    strip = strips[low_enough[0]]
    strip = _scaled(strip, max(1, min(height // len(strip), width // _SCROLLED_WIDTH)))
    return Layout(_centered(strip, strip.shape[1], height), True, is_leftward)


def clock_face(minute_of_day: int, hours: int, size: tuple[int, int]) -> Pattern:
    """Return the time on a clock of 12 or 24 `hours`: in one line, or else the hour above the minute."""
    hour, minute = divmod(minute_of_day, 60)
    parts = (f"{hour:02}" if hours == 24 else str(hour % 12 or 12), f"{minute:02}")
    style, is_stacked, scale = _clock_layout(size)
    face = _page(parts if is_stacked else [":".join(parts)], style, scale, size)
    assert face is not None  # no time is wider than 00:00
    return pattern_of(Tiles.of_array(face), name=f"clock {':'.join(parts)}")


@lru_cache(maxsize=8)
def _clock_layout(size: tuple[int, int]) -> tuple[_Style, bool, int]:
    """All digits are equally wide, so the layout is the same all day."""
    styles = (partial(_glyphs, None, *style, False) for style in _STYLES[:2])
    for style, widest, scale in product(styles, (["00:00"], ["00", "00"]), _SCALES):
        if _page(widest, style, scale, size) is not None:
            return style, len(widest) > 1, scale
    cause = f"the clock does not fit this {size[0]}x{size[1]} matrix"
    raise LifeledError(cause, "it needs 17x5 or 7x11, and is best from 16x16 or 32x8 up")


def _glyphs(font: Font | None, size: str, is_tight: bool, is_leftward: bool, line: str) -> list[Glyph]:
    """Return a line's glyphs from left to right. Words in the other direction, and numbers, keep theirs."""
    chars = _WITH_MARKS.findall(line.translate(str.maketrans("()[]", ")(][")) if is_leftward else line)
    for run in re.finditer("[L1](?:[^R]*[L1])?" if is_leftward else "R(?:[^L1]*R)?", _directions(chars)):
        chars[run.start() : run.end()] = reversed(chars[run.start() : run.end()])
    glyphs: list[Glyph] = []
    for char in reversed(chars) if is_leftward else chars:
        own = [glyph for each in char if font and (glyph := font.glyph(each))]
        if len(own) == len(char):
            glyphs += own
        elif glyph := built_in(char, size, is_tight):
            glyphs.append(glyph)
        else:
            cause = f"neither {font.origin} nor the built-in font has" if font else "the font has no"
            fix = "leave it out, or give --font a BDF font that has it"
            raise LifeledError(f"{cause} {named(char)}", fix, "leave it out")
    return glyphs


def _directions(chars: Sequence[str]) -> str:
    return "".join(_DIRECTIONS.get(unicodedata.bidirectional(char[0]), " ") for char in chars)


def _wrapped(words: str, style: _Style, width: int) -> list[str]:
    lines: list[str] = []
    for word in words.split():
        if lines and sum(glyph.advance for glyph in style(f"{lines[-1]} {word}")) <= width + 1:
            word = f"{lines.pop()} {word}"
        lines.append(word)
    return lines


def _page(lines: Sequence[str], style: _Style, scale: int, size: tuple[int, int]) -> _Cells | None:
    """Return the lines if they fit, with a wide gap between them if there is room."""
    pages = (_drawn(lines, style, gap) for gap in (2, 1) if 2 * len(lines) - 1 <= size[1] // scale)
    fitting = (page for page in pages if page.shape[1] * scale <= size[0] and len(page) * scale <= size[1])
    return next((_scaled(page, scale) for page in fitting), None)


def _drawn(lines: Sequence[str], style: _Style, gap: int) -> _Cells:
    """Return centered lines, with no margin around them."""
    dots: list[tuple[int, int]] = []
    bottom = 0
    for glyphs in map(style, lines):
        left, line = -((sum(glyph.advance for glyph in glyphs) - 1) // 2), []
        for glyph in glyphs:
            line += [(left + x, y) for x, y in glyph.dots]
            left += glyph.advance
        rows = [y for _, y in line] or [0]
        down = bottom - min(rows)
        dots += [(x, y + down) for x, y in line]
        bottom = down + max(rows) + 1 + gap
    xs, ys = np.array(dots or [(0, 0)]).T
    cells = np.zeros((ys.max() + 1, np.ptp(xs) + 1), np.uint8)
    cells[ys, xs - xs.min()] = bool(dots)
    return cells


def _scaled(cells: _Cells, scale: int) -> _Cells:
    return cells.repeat(scale, axis=0).repeat(scale, axis=1)


def _centered(cells: _Cells, width: int, height: int) -> _Cells:
    spare = height - len(cells), width - cells.shape[1]
    board = np.pad(cells, [(room // 2, room - room // 2) for room in spare])
    board.flags.writeable = False  # the cache hands it out again
    return board
