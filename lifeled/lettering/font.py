"""The fonts: the two of fonts.toml, and a user's BDF file."""

import io
import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lifeled.errors import LifeledError, printable, quoted

MAX_CHARACTERS = 200
MAX_FONT_BYTES = 20_000_000  # twice GNU Unifont, which has every script
_LARGEST_GLYPH = 256
_ANOTHER_FONT = "use a BDF font that is encoded in Unicode (ISO10646)"


class Glyph(NamedTuple):
    dots: list[tuple[int, int]]  # x and y; a letter stands on the row -1
    advance: int  # to the start of the next


class Font:
    """A BDF font. Pillow's class for one stops at 256 glyphs, so its reader is given one glyph at a time."""

    def __init__(self, data: bytes, origin: str) -> None:
        self.origin = origin = printable(origin)
        if len(data) > MAX_FONT_BYTES:
            raise LifeledError(f"{origin} is larger than {MAX_FONT_BYTES // 10**6} MB", "use a smaller font")
        self._data = data = data.replace(b"\r", b"").strip(b"\xef\xbb\xbf \n")
        if not data.startswith(b"STARTFONT"):
            fix = "unpack it, or convert it with otf2bdf or pcf2bdf"
            raise LifeledError(f"{origin} is not a BDF font", fix)
        if b"\nENDFONT" not in data[-1000:] or b"\nENCODING " not in data:
            raise LifeledError(f"{origin} is cut short, or has no glyphs", "get the font again")
        parts = re.findall(rb'\nCHARSET_(?:REGISTRY|ENCODING) +"?([-\w.]+)', data[:100_000])
        charset = b"-".join(parts).decode() or "Unicode"
        self._encoding = "utf-32-be" if re.search("10646|unicode|specific", charset, re.I) else charset
        try:
            "A".encode(self._encoding)
        except LookupError:
            raise LifeledError(f"{origin} is encoded in {quoted(charset)}", _ANOTHER_FONT) from None
        self.glyph = cache(self._read_glyph)

    def _read_glyph(self, char: str) -> Glyph | None:
        from PIL.BdfFontFile import bdf_char

        code = int.from_bytes(char.encode(self._encoding, "ignore"))
        if not code or (at := self._data.find(b"\nENCODING %d\n" % code)) < 0:
            return None
        start, end = self._data.rfind(b"STARTCHAR", 0, at), self._data.find(b"ENDCHAR", at)
        try:
            parsed: Any = bdf_char(io.BytesIO(self._data[start:end]))
            *_, ((advance, _), box, _), image = parsed
            if max(map(abs, (advance, *box))) > _LARGEST_GLYPH:
                raise ValueError
        except Exception:  # Pillow raises all kinds of error on damaged files
            raise LifeledError(f"{self.origin}: its {named(char)} is damaged", "get the font again") from None
        places = ((x, y) for y in range(image.height) for x in range(image.width))
        back = advance if unicodedata.category(char) == "Mn" else 0  # a mark goes on the letter before it
        dots = [(x + box[0] - back, y + box[1]) for x, y in places if image.getpixel((x, y))]
        return Glyph(dots, advance - back)


@cache
def built_in(char: str, size: str, is_tight: bool) -> Glyph | None:
    """Return a character with its accents, "small" or "large". `is_tight` saves the rows of their gaps."""
    fonts, glyphs = _fonts(), _glyphs(size)
    plain = unicodedata.normalize("NFKD", char.translate(fonts["alike"])).upper()
    if "\u0370" <= plain[:1] <= "\u03ff":  # Greek capitals keep only the diaeresis
        plain = re.sub("[\u0300-\u0307\u0309-\u036f]", "", plain)
    dots, left = [], 0
    for letter, marks in re.findall("(.)([\u0300-\u036f]*)", plain.translate(fonts["alike"])):
        names = [unicodedata.name(mark).removeprefix("COMBINING ") for mark in marks]
        if letter not in glyphs or any(name not in fonts["above"] | fonts["below"] for name in names):
            return None
        # Two accents on one side stand next to each other, as in Vietnamese.
        above, below = (
            _side_by_side([fonts[side][name].split() for name in names if name in fonts[side]])
            for side in ("above", "below")
        )
        if size == "small" and len(above) > 2:
            above = above[::2]
        above, below = ([*above, "."][:2], below[-1:]) if is_tight else ([*above, "."], below)
        rows = [*above, *glyphs[letter], *below]
        width = max(map(len, rows))
        for y, row in enumerate(rows, len(below) - len(rows)):
            dots += [(left + (width - len(row)) // 2 + x, y) for x, dot in enumerate(row) if dot == "#"]
        left += width + 1
    return Glyph(dots, left) if left else None


def _side_by_side(marks: list[list[str]]) -> list[str]:
    height = max(map(len, marks), default=0)
    padded = (["." * len(rows[0])] * (height - len(rows)) + rows for rows in marks)
    return [".".join(row) for row in zip(*padded, strict=True)]


@cache
def _fonts() -> dict[str, Any]:
    fonts = tomllib.loads(Path(__file__).with_name("fonts.toml").read_text("utf-8"))
    return fonts | {"alike": str.maketrans("".join(fonts["alike"]), "".join(fonts["alike"].values()))}


@cache
def _glyphs(size: str) -> dict[str, list[str]]:
    blocks = ([line.split() for line in block.splitlines()] for block in _fonts()[size].split("\n\n"))
    return {char: rows for block in blocks for char, *rows in zip(*block, strict=True)} | {" ": [".."]}


def named(char: str) -> str:
    names = (unicodedata.name(each, f"U+{ord(each):04X}").lower() for each in char[:3])
    return f"{quoted(char)} ({', '.join(names)})"


def read_words(value: object) -> str:
    """Return text on one line and without its invisible characters, or raise ValueError with the fix."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("use some words, in quotes")
    text = unicodedata.normalize("NFC", str(value)).replace("\ufe0f", "")
    words = " ".join("".join(char for char in text if unicodedata.category(char) != "Cf").split())
    if len(words) > MAX_CHARACTERS:
        raise ValueError(f"use at most {MAX_CHARACTERS} characters")
    if not words.isprintable():
        raise ValueError(f"leave out {named(next(char for char in words if not char.isprintable()))}")
    return words
