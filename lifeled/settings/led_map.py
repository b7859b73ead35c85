"""Read WLED's two ways of describing an odd shape, place by place and row by row.

Its ledmap.json is an object, whose "map" gives the number of the LED at each place. Its 2d-gaps.json is a
bare list that only says which places have an LED, and leaves their order to the wiring.
"""

import json
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lifeled.errors import LifeledError, printable, quoted
from lifeled.files import read_start, to_text
from lifeled.settings.values import Size

NO_LED, DARK_LED, USED_LED = -1, 0, 1  # a gap list has all three
MOST_LEDS = 1 << 16
MAX_MAP_BYTES = 1 << 20
_NUMBERING = f"use an LED's number from 0 to {MOST_LEDS - 1:,}, or -1 for none"
_FORM = 'write it as {"width": 2, "height": 2, "map":[0, 1, -1, 2]}'


class LedMap(NamedTuple):
    leds: tuple[int, ...]  # for each place, row by row
    size: Size | None  # if the file gives it
    length: int  # of the strip, up to the last LED that is used
    is_gap_list: bool = False


@cache  # so that a running table does not depend on the file
def read_led_map(path: Path) -> LedMap:
    data = read_start(path, MAX_MAP_BYTES, f"the LED map {path}")
    try:
        return _parse(data)
    except LifeledError as error:
        raise error.at(printable(str(path))) from None


def _parse(data: bytes) -> LedMap:
    if len(data) > MAX_MAP_BYTES:
        raise LifeledError(f"it is over {MAX_MAP_BYTES >> 20} MB", "name a ledmap.json")
    try:
        content = json.loads(to_text(data), parse_float=_number)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise LifeledError("it is empty", _FORM) from None
        near = quoted(error.doc[max(error.pos - 15, 0) : error.pos + 15].strip())
        raise LifeledError(f"line {error.lineno} is not JSON, near {near}", _FORM) from None
    except (RecursionError, ValueError):
        content = None
    if isinstance(content, list):
        return _gap_list(content)
    if not isinstance(content, dict) or not isinstance(leds := content.get("map"), list):
        raise LifeledError('it has no list named "map"', _FORM)
    entry_of: dict[int, int] = {}
    for at, led in enumerate(leds):
        _check_whole(f"map[{at}]", led, range(NO_LED, MOST_LEDS), _NUMBERING)
        if led != NO_LED and entry_of.setdefault(led, at) != at:
            raise LifeledError(f"map[{at}] is {led}, and so is map[{entry_of[led]}]", "give an LED one place")
    if not entry_of:
        raise LifeledError("the map has no LED in it", "number the places that have one, from 0")
    return LedMap(tuple(leds), _size(content.get("width"), content.get("height"), len(leds)), max(leds) + 1)


def _number(text: str) -> float:
    """A script may write 3 as 3.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _gap_list(entries: list[int]) -> LedMap:
    fix = f"a bare list takes 1 for an LED, 0 for a dark one and -1 for none. For a map, {_FORM}"
    for at, entry in enumerate(entries):
        _check_whole(f"entry {at}", entry, (NO_LED, DARK_LED, USED_LED), fix)
    if USED_LED not in entries:
        raise LifeledError("the list has no LED in use", fix)
    return LedMap(tuple(entries), None, len(entries) - entries.count(NO_LED), is_gap_list=True)


def _check_whole(name: str, value: object, allowed: Container[int], fix: str) -> None:
    if type(value) is not int or value not in allowed:
        raise LifeledError(f"{name} is {printable(json.dumps(value), 40)}", fix)


def _size(width: Any, height: Any, entries: int) -> Size | None:
    for name, side in (("width", width), ("height", height)):
        if side is not None:
            _check_whole(name, side, range(1, MOST_LEDS + 1), f"use a whole number from 1 to {MOST_LEDS:,}")
    if not width and not height:
        return None
    width = width or -(-entries // height)
    height = height or -(-entries // width)
    if width * height != entries:
        raise LifeledError(
            f"the map has {entries:,} entries, and {width}x{height} takes {width * height:,}",
            "give one for each place, with -1 where there is no LED",
        )
    return Size(width, height)
