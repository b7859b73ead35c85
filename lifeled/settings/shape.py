"""How many LEDs the settings describe, and whether they describe a shape that can exist."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from lifeled.errors import LifeledError, printable
from lifeled.life.board import MAX_SIDE
from lifeled.settings import values
from lifeled.settings.led_map import MOST_LEDS, LedMap, read_led_map
from lifeled.settings.values import Color, Size

if TYPE_CHECKING:
    from lifeled.settings.definitions import Settings

_MOST_IN_LINE, _LONGEST_BLOCK_SIDE = 256, 16
_WEAKEST_CHANNEL = 0x40  # with less, a dim cell of that color would be dark


def read_leds_per_cell(value: object) -> int | Size:
    with suppress(ValueError):
        return values.whole(1, _MOST_IN_LINE)(value)
    with suppress(ValueError):
        if max(block := values.size(value)) <= _LONGEST_BLOCK_SIDE:
            return block
    raise ValueError(
        f"use 1 to {_MOST_IN_LINE} LEDs along the strip, "
        f'or a block such as "2x2", up to {_LONGEST_BLOCK_SIDE} a side'
    )


def read_white_balance(value: object) -> Color:
    color = values.color(value)
    if min(color) < _WEAKEST_CHANNEL:
        raise ValueError(
            f'use a color near white, such as "#ffb0f0", with no part below {_WEAKEST_CHANNEL:x}'
        )
    return color


def block_of(settings: Settings) -> Size:
    """Return the places across and down that one cell covers, as you face it."""
    return settings.leds_per_cell if isinstance(settings.leds_per_cell, Size) else Size(1, 1)


def leds_in_line(settings: Settings) -> int:
    """Return how many LEDs of a strip follow each other at one place."""
    return settings.leds_per_cell if isinstance(settings.leds_per_cell, int) else 1


def as_built(settings: Settings, cells: tuple[int, int]) -> Size:
    """Return the places across and down behind some cells, before the matrix is turned."""
    block = block_of(settings)
    width, height = cells[0] * block.width, cells[1] * block.height
    return Size(height, width) if settings.rotate % 180 else Size(width, height)


def cells_on(settings: Settings, grid: Size) -> Size | None:
    """Return the cells across and down on a matrix as built, or None if they make no board."""
    (width, height), block = grid[::-1] if settings.rotate % 180 else grid, block_of(settings)
    size = Size(width // block.width, height // block.height)
    return size if as_built(settings, size) == grid and max(size) <= MAX_SIDE else None


def size_of_map(settings: Settings) -> Size | None:
    """Return the size in cells that the LED map asks for, if it states one."""
    if not settings.led_map or not (grid := read_led_map(settings.led_map).size):
        return None
    if not (size := cells_on(settings, grid)):
        raise LifeledError(
            f"{printable(str(settings.led_map))} is {grid}, which does not make whole cells, "
            f"at most {MAX_SIDE} a side",
            "change the map or matrix.leds_per_cell",
        )
    return size


def count_leds(settings: Settings) -> int:
    """Return the LEDs on the wire, unused ones included."""
    if settings.led_map:
        return settings.skip + read_led_map(settings.led_map).length * leds_in_line(settings)
    width, height = settings.grid_size
    wide, high = as_built(settings, settings.panel_size or settings.size)
    rotations = settings.panel_rotations or (0,) * (width * height // (wide * high))
    in_rows = settings.direction == "rows"
    bends = sum((high if in_rows == (rotation % 180 == 0) else wide) - 1 for rotation in rotations)
    return settings.skip + width * height * leds_in_line(settings) + settings.gap * bends


def check_shape(settings: Settings) -> None:
    """Refuse a shape whose parts do not fit together."""
    if settings.led_map:
        _check_map(settings, printable(str(settings.led_map)), read_led_map(settings.led_map))
    if settings.led_count > MOST_LEDS:
        raise LifeledError(
            f"these settings make {settings.led_count:,} LEDs, and the most is {MOST_LEDS:,}",
            "lower matrix.size, leds_per_cell, skip or gap",
        )


def _check_map(settings: Settings, shown: str, led_map: LedMap) -> None:
    if settings.gap or (settings.panel_size and not led_map.is_gap_list):
        raise LifeledError("an LED map places every LED", "remove matrix.gap and panels.size, or the map")
    size, grid = Size(*settings.size), settings.grid_size
    if (wanted := size_of_map(settings)) not in (None, size):
        raise LifeledError(
            f"{shown} is for {wanted} cells, not {size}", f"set matrix.size (--size) to {wanted}"
        )
    if (entries := len(led_map.leds)) != grid.width * grid.height:
        raise LifeledError(
            f"{shown} has {entries:,} entries, and {grid} takes {grid.width * grid.height:,}",
            "set matrix.size (--size) to the map's grid",
        )


def refuse_strip_shapes(settings: Settings) -> None:
    """Refuse what only a strip can do, for a display whose LEDs are fixed in a grid."""
    cause = f"the {settings.display} display is no strip"
    for name in ("skip", "gap", "led_map"):
        if getattr(settings, name):
            raise LifeledError(cause, f"remove matrix.{name}")
    if leds_in_line(settings) > 1:
        raise LifeledError(cause, "give matrix.leds_per_cell as a block, such as 2x2")


def check_same_leds(opened: Settings, settings: Settings) -> None:
    """Refuse a live change that would take another display than the one that is open."""
    if settings.grid_size != opened.grid_size:
        raise LifeledError(
            "a quarter turn swaps width and height", "put matrix.rotate and matrix.size in the config file"
        )
    if settings.led_count != opened.led_count:
        raise LifeledError("with matrix.gap, that changes the number of LEDs", "put it in the config file")
