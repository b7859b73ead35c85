"""Readers for single values, as people type them in a flag or a TOML file.

Each returns the clean value, or raises ValueError with what to use instead.
"""

import contextlib
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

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


def _as_number(value: object, unit: str) -> float | None:
    if isinstance(value, str) and len(value) < 100:
        cleaned = value.strip().lower().removesuffix(unit.lower()).strip()
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", cleaned):
            cleaned = cleaned.replace(",", "")
        for kind in (int, float):
            try:
                value = kind(cleaned)
                break
            except ValueError:
                continue
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if isinstance(value, int) or math.isfinite(value) else None


def number(low: float, high: float, unit: str = "") -> Callable[[object], float]:
    def read(value: object) -> float:
        result = _as_number(value, unit)
        if result is None or not low <= result <= high:
            kind = "percentage" if unit == "%" else "number"
            raise ValueError(f"use a {kind} from {low:,} to {high:,}")
        return float(result)

    return read


def whole(low: int, high: int, unit: str = "") -> Callable[[object], int]:
    def read(value: object) -> int:
        result = _as_number(value, unit)
        if result is None or result != int(result) or not low <= result <= high:
            raise ValueError(f"use a whole number from {low:,} to {high:,}")
        return int(result)

    return read


def choice(words: Sequence[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        spelled = ("on" if value else "off") if isinstance(value, bool) else str(value)
        word = re.sub(r"[\s_]+", "-", spelled.strip().lower())
        if word not in words:
            raise ValueError(f"use {one_of(words)}")
        return word

    return read


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _SWITCH_WORDS:
        raise ValueError("use true or false")
    return _SWITCH_WORDS[word]


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("use some text, in quotes")
    return value.strip()


def path(value: object) -> Path:
    try:
        return Path(text(value)).expanduser()
    except RuntimeError:
        raise ValueError("no such user has a home folder; use a full path") from None


def size(value: object) -> tuple[int, int]:
    spelled = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX*\u00d7]\s*(\d{1,9})\s*", spelled)
    if not match or not all(1 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise ValueError(f'use width x height, each from 1 to {MAX_SIDE}, such as "16x16"')
    return int(match[1]), int(match[2])


def color_order(value: object) -> str:
    order = str(value).strip().upper()
    if sorted(order) not in (sorted("RGB"), sorted("RGBW")):
        raise ValueError('use R, G and B once each, with W for RGBW LEDs (most are "GRB")')
    return order


def color(value: object) -> tuple[int, int, int]:
    word = str(value).strip().lower()
    digits = COLOR_NAMES.get(word, word.removeprefix("#"))
    if re.fullmatch("[0-9a-f]{3}", digits):
        digits = "".join(2 * digit for digit in digits)
    if not re.fullmatch("[0-9a-f]{6}", digits) or digits == "000000":
        raise ValueError(f'use a color other than black, such as "#ff8000", or {one_of(COLOR_NAMES)}')
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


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


def rotation(value: object) -> int:
    degrees = _as_number(value, "")
    if degrees not in (0, 90, 180, 270):
        raise ValueError("use 0, 90, 180 or 270 for each panel")
    return int(degrees)


def time_of_day(value: object) -> int:
    """Return the minutes after midnight."""
    match = re.fullmatch(r"\s*([01]?\d|2[0-3]|24(?=[:.]00))[:.]([0-5]\d)\s*", str(value))
    if not match:
        raise ValueError('use a 24-hour time, such as "23:30"')
    return (int(match[1]) * 60 + int(match[2])) % 1440


def time_range(value: object) -> tuple[int, int]:
    with contextlib.suppress(ValueError):
        start, end = map(time_of_day, re.split("-|\u2013|to", str(value)))
        if start != end:
            return start, end
    raise ValueError('use two different 24-hour times, such as "22:00-07:00"')
