"""Readers for single values, as people type them in a flag or a TOML file.

Each returns the clean value, or raises ValueError with what to use instead.
"""

import contextlib
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from lifeled.errors import one_of
from lifeled.life.board import MAX_SIDE

Reader: TypeAlias = Callable[[Any], Any]

COLOR_NAMES = {
    "red": "ff0000",
    "orange": "ff8000",
    "amber": "ffbf00",
    "yellow": "ffff00",
    "green": "00ff00",
    "cyan": "00ffff",
    "blue": "0000ff",
    "violet": "a000ff",
    "magenta": "ff00ff",
    "pink": "ff80c0",
    "white": "ffffff",
}
_SWITCH_WORDS = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


class Color(NamedTuple):
    red: int
    green: int
    blue: int

    def __str__(self) -> str:
        return "#" + bytes(self).hex()


class Hours(NamedTuple):
    """A part of the day, in minutes after midnight."""

    start: int
    end: int

    def __str__(self) -> str:
        return "-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in self)


def _as_number(value: object, unit: str) -> float | None:
    if isinstance(value, str) and len(value) < 100:
        cleaned = value.strip().lower().removesuffix(unit.lower()).strip()
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", cleaned):
            cleaned = cleaned.replace(",", "")
        for kind in (float, int):  # the later wins, since a float would round a long whole number
            with contextlib.suppress(ValueError):
                value = kind(cleaned)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if isinstance(value, int) or math.isfinite(value) else None


class Number:
    """Reads a number within bounds."""

    def __init__(self, low: float, high: float, unit: str, is_whole: bool) -> None:
        self.low, self.high, self.unit, self.is_whole = low, high, unit, is_whole

    def __call__(self, value: object, /) -> Any:
        result = _as_number(value, self.unit)
        if result is None or not self.low <= result <= self.high or (self.is_whole and result != int(result)):
            kind = "whole number" if self.is_whole else "percentage" if self.unit == "%" else "number"
            raise ValueError(f"use a {kind} from {self.low:,} to {self.high:,}")
        return int(result) if self.is_whole else float(result)

    def moved(self, present: float | None, value: object) -> object:
        """Return `present` changed by a value such as "+10" or "-10", within bounds. Others pass through."""
        is_signed = isinstance(value, str) and value.lstrip().startswith(("+", "-")) and self.low >= 0
        change = _as_number(value, self.unit) if is_signed else None
        if change is None:
            return value
        if present is None:
            raise ValueError("it has no number to add to, so use one without a sign")
        return min(max(round(present + change, 6), self.low), self.high)


def number(low: float, high: float, unit: str = "") -> Callable[[object], float]:
    return Number(low, high, unit, is_whole=False)


def whole(low: int, high: int, unit: str = "") -> Callable[[object], int]:
    return Number(low, high, unit, is_whole=True)


def choice(words: Sequence[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        spelled = ("on" if value else "off") if isinstance(value, bool) else str(value)
        word = re.sub(r"[\s_]+", "-", spelled.strip().lower())
        if word not in words:
            raise ValueError(f"use {one_of(words)}")
        return word

    return read


def switch(value: object) -> bool:
    if (word := str(value).strip().lower()) not in _SWITCH_WORDS:
        raise ValueError("use true or false")
    return _SWITCH_WORDS[word]


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("use some text, in quotes")
    return value.strip()


def clock_hours(value: object) -> int | None:
    word = str(value).strip().lower()
    if match := re.fullmatch(r"(12|24) ?h?", word):
        return int(match[1])
    if word not in (*_SWITCH_WORDS, "none"):
        raise ValueError("use 12, 24 or off")
    return 24 if _SWITCH_WORDS.get(word) else None


def path(value: object) -> Path:
    try:
        return Path(text(value)).expanduser()
    except RuntimeError:
        raise ValueError("no such user has a home folder; use a full path") from None


def size(value: object) -> Size:
    spelled = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX*\u00d7]\s*(\d{1,9})\s*", spelled)
    if not match or not all(1 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise ValueError(f'use width x height, each from 1 to {MAX_SIDE}, such as "16x16"')
    return Size(int(match[1]), int(match[2]))


def color_order(value: object) -> str:
    order = str(value).strip().upper()
    if sorted(order) not in (sorted("RGB"), sorted("RGBW")):
        raise ValueError('use R, G and B once each, with W for RGBW LEDs (most are "GRB")')
    return order


def color(value: object) -> Color:
    word = str(value).strip().lower()
    digits = COLOR_NAMES.get(word, word.removeprefix("#"))
    if re.fullmatch("[0-9a-f]{3}", digits):
        digits = "".join(2 * digit for digit in digits)
    if not re.fullmatch("[0-9a-f]{6}", digits) or digits == "000000":
        raise ValueError(f'use a color other than black, such as "#ff8000", or {one_of(COLOR_NAMES)}')
    return Color(*bytes.fromhex(digits))


def pin(value: object) -> int:
    try:
        return whole(0, 27)(re.sub(r"^\s*(gpio|bcm|d)", "", str(value).lower()))
    except ValueError:
        raise ValueError("use a GPIO (BCM) number from 0 to 27, not a position on the header") from None


def optional(read: Reader) -> Reader:
    def read_or_none(value: object) -> Any:
        if value is False or str(value).strip().lower() in ("none", "off"):
            return None
        try:
            return read(value)
        except ValueError as advice:
            raise ValueError(f'{advice}, or "none"') from None

    return read_or_none


def listed(read: Reader) -> Reader:
    def read_each(value: object) -> tuple[Any, ...]:
        items = value if isinstance(value, list | tuple) else str(value).split(",")
        return tuple(read(item) for item in items)

    return read_each


def playlist(value: object) -> tuple[str, ...]:
    entries = value.strip(" ,") if isinstance(value, str) else value
    return () if str(entries).strip().lower() in ("", "none") else listed(text)(entries)


def rotation(value: object) -> int:
    degrees = _as_number(value, "")
    if degrees not in (0, 90, 180, 270):
        raise ValueError("use 0, 90, 180 or 270")
    return int(degrees)


def time_of_day(value: object) -> int:
    """Return the minutes after midnight."""
    match = re.fullmatch(r"\s*([01]?\d|2[0-3]|24(?=[:.]00))[:.]([0-5]\d)\s*", str(value))
    if not match:
        raise ValueError('use a 24-hour time, such as "23:30"')
    return (int(match[1]) * 60 + int(match[2])) % 1440


def time_range(value: object) -> Hours:
    with contextlib.suppress(ValueError):
        start, end = map(time_of_day, re.split("-|\u2013|to", str(value)))
        if start != end:
            return Hours(start, end)
    raise ValueError('use two different 24-hour times, such as "22:00-07:00"')
