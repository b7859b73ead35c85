"""The timetable's entries, as people write them under [[timetable]]."""

import contextlib
import re
from dataclasses import dataclass, field
from typing import Any

from lifeled.errors import LifeledError, guess_or, one_of, quoted
from lifeled.settings import values
from lifeled.settings.customization import read_name
from lifeled.settings.spec import plain_key, read_value

SUN_TIMES = ("sunrise", "sunset")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_WORDS = {"weekday": "mon-fri", "weekend": "sat-sun", "daily": "mon-sun", "every day": "mon-sun"}
_MAX_ENTRIES = 50
_TO = r"\s*(?:-|\u2013|\bto\b)\s*"


@dataclass(frozen=True)
class TimetableEntry:
    """It begins on `days`, counted from 0 for Monday. `hours` are minutes of the day, or SUN_TIMES."""

    days: frozenset[int] = frozenset(range(7))
    hours: tuple[int | str, ...] = (0, 0)
    off: bool = False
    brightness: float | None = None
    scene: str | None = None
    playlist: tuple[str, ...] = ()
    written: Any = field(default=None, compare=False)

    @property
    def program(self) -> dict[str, Any]:
        return {name: value for name in ("scene", "playlist") if (value := getattr(self, name))}


def _day(word: str) -> int:
    for number, day in enumerate(_DAYS):
        if len(word) > 1 and day.startswith(word.removesuffix("s") if len(word) > 3 else word):
            return number
    raise ValueError('use days such as "mon-fri" or "sat, sun"')


def _read_days(value: object) -> frozenset[int]:
    days = set()
    for part in values.listed(lambda item: str(item).strip().lower())(value) or ("",):
        first, *last = map(_day, re.split(_TO, _DAY_WORDS.get(part.removesuffix("s"), part), maxsplit=1))
        days |= {(first + later) % 7 for later in range(((last or [first])[0] - first) % 7 + 1)}
    return frozenset(days)


def _read_hours(value: object) -> tuple[int | str, ...]:
    words = re.split(_TO, str(value).strip().lower())
    with contextlib.suppress(ValueError):
        start, end = (word if word in SUN_TIMES else values.time_of_day(word) for word in words)
        if start != end or words[1] == "24:00":
            return start, end
    raise ValueError('use two different times, each of 24 hours or sunrise or sunset, such as "07:00-sunset"')


_READERS: dict[str, values.Reader] = {
    "days": _read_days,
    "hours": _read_hours,
    "off": values.switch,
    "brightness": values.number(0, 100, "%"),
    "scene": read_name,
    "playlist": values.playlist,
}


def _read_entry(written: dict[str, Any]) -> TimetableEntry:
    found = {}
    for key, value in written.items():
        if (name := plain_key(key)) not in _READERS:
            raise LifeledError(
                f"it cannot have {quoted(key)}", guess_or(f"use {one_of(_READERS)}", name, _READERS)
            )
        found[name] = read_value(_READERS[name], value, name)
    if found.get("brightness") == 0:  # so that a press lights the table, and destroys nothing unseen
        found["off"] = True
    entry = TimetableEntry(**found, written=written)
    if not found.keys() - {"days", "hours"}:
        raise LifeledError("it does nothing", "add off = true, a brightness, a scene or a playlist")
    if len(entry.program) + entry.off > 1:
        raise LifeledError("it asks for two things at once", "keep one of off, scene and playlist")
    return entry


def read_timetable(value: object) -> tuple[TimetableEntry, ...]:
    if value in ("none", "off", ""):
        return ()
    if not isinstance(value, list) or len(value) > _MAX_ENTRIES or {*map(type, value)} - {dict}:
        raise ValueError(f"use up to {_MAX_ENTRIES} entries, each under its own [[timetable]] heading")
    entries = []
    for number, written in enumerate(value, 1):
        try:
            entries.append(_read_entry(written))
        except LifeledError as error:
            raise error.at(f"entry {number}") from None
    return tuple(entries)
