"""Read WLED's two ways of describing an odd shape, place by place and row by row.

Its ledmap.json is an object, whose "map" gives the number of the LED at each place. Its 2d-gaps.json is a
bare list that only says which places have an LED, and leaves their order to the wiring.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lifeled.errors import LifeledError, printable, quoted
from lifeled.files import read_start, to_text
from lifeled.settings.values import Size

NO_LED, DARK_LED, USED_LED = -1, 0, 1  # a gap list has all three
MOST_LEDS = 1 << 16
MAX_MAP_BYTES = 1 << 20
_FORM = 'write it as {"width": 2, "height": 2, "map":[0, 1, -1, 2]}'


class LedMap(NamedTuple):
    leds: tuple[int, ...]  # for each place, row by row
    size: Size | None  # if the file gives it
    length: int  # of the strip, up to the last LED that is used
    is_gap_list: bool = False


@cache  # so that a running table does not depend on the file
def read_led_map(path: Path) -> LedMap:
    try:
        data = read_start(path, MAX_MAP_BYTES)
    except OSError as error:
        raise LifeledError(
            f"cannot read the LED map {printable(str(path))}: {error.strerror}", "check its path"
        ) from None
    try:
        return parse_led_map(data)
    except LifeledError as error:
        raise error.at(printable(str(path))) from None


def parse_led_map(data: bytes) -> LedMap:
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
    _check_entries(leds)
    return LedMap(tuple(leds), _size(content, len(leds)), max(leds) + 1)


def _number(text: str) -> float:
    """A script may write 3 as 3.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _gap_list(entries: list[int]) -> LedMap:
    fix = f"a bare list takes 1 for an LED, 0 for a dark one and -1 for none. For a map, {_FORM}"
    for at, entry in enumerate(entries):
        if type(entry) is not int or not NO_LED <= entry <= USED_LED:
            raise LifeledError(f"entry {at} is {printable(json.dumps(entry), 40)}", fix)
    if USED_LED not in entries:
        raise LifeledError("the list has no LED in use", fix)
    return LedMap(tuple(entries), None, len(entries) - entries.count(NO_LED), is_gap_list=True)


def _check_entries(leds: list[object]) -> None:
    entry_of: dict[int, int] = {}
    for entry, led in enumerate(leds):
        if type(led) is not int or not NO_LED <= led < MOST_LEDS:
            raise LifeledError(
                f"map[{entry}] is {printable(json.dumps(led), 40)}",
                f"use an LED's number from 0 to {MOST_LEDS - 1:,}, or -1 for none",
            )
        if led != NO_LED and entry_of.setdefault(led, entry) != entry:
            raise LifeledError(
                f"map[{entry}] is {led}, and so is map[{entry_of[led]}]", "give an LED one place"
            )
    if not entry_of:
        raise LifeledError("the map has no LED in it", "number the places that have one, from 0")


def _size(content: dict[str, object], entries: int) -> Size | None:
    sides: dict[str, int] = {}
    for name in ("width", "height"):
        if (side := content.get(name)) is not None:
            if type(side) is not int or side < 1:
                raise LifeledError(
                    f"{name} is {printable(json.dumps(side), 40)}", "use a whole number above 0"
                )
            sides[name] = side
    if not sides:
        return None
    width = sides.get("width") or -(-entries // sides["height"])
    height = sides.get("height") or -(-entries // width)
    if width * height != entries:
        raise LifeledError(
            f"the map has {entries:,} entries, and {width}x{height} takes {width * height:,}",
            "give one for each place, with -1 where there is no LED",
        )
    return Size(width, height)
