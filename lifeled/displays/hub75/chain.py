"""A chain of panels as its driver sees it, one long panel, and what that draws."""

import math
from typing import NamedTuple

from lifeled.errors import LifeledError
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import as_built
from lifeled.settings.values import Size

FULL_LEVEL = 1023  # a channel that is on for all of its row's turn
MOST_COLUMNS = 512
_ROW_COUNTS = (16, 32, 64)
_MILLIAMPS_PER_CHANNEL = 20  # while its row has its turn; two rows have theirs at once
_CHIPS_MILLIAMPS_PER_PIXEL = 0.075
_STRETCH_LEVELS = 8  # a driver cannot make its shortest pulses, so a dim channel draws up to this much more


class Chain(NamedTuple):
    columns: int
    rows: int

    @property
    def address_lines(self) -> int:
        return self.rows.bit_length() - 2

    @property
    def white_milliamps(self) -> int:
        """What all white adds. Only two rows are lit at a time, so their number does not matter."""
        return self.columns * 2 * 3 * _MILLIAMPS_PER_CHANNEL

    @property
    def idle_milliamps(self) -> int:
        """What must be set aside whatever is shown."""
        chips = self.columns * self.rows * _CHIPS_MILLIAMPS_PER_PIXEL
        return math.ceil(chips + self.white_milliamps * _STRETCH_LEVELS / FULL_LEVEL)

    @property
    def milliamps_per_level(self) -> float:
        return _MILLIAMPS_PER_CHANNEL / (self.rows / 2) / FULL_LEVEL


def panel_of(settings: Settings) -> Size:
    """Return one panel's columns and rows. However it hangs, its rows run along its longer side."""
    return Size(*sorted(as_built(settings, settings.panel_size or settings.size), reverse=True))


def is_on_its_side(settings: Settings) -> bool:
    return as_built(settings, settings.panel_size or settings.size) != panel_of(settings)


def chain_of(settings: Settings) -> Chain:
    """Return the chain. For settings that `check_chain` refuses, it is still one that a driver takes."""
    rows = next((count for count in _ROW_COUNTS if count >= panel_of(settings).height), _ROW_COUNTS[-1])
    width, height = settings.grid_size
    return Chain(min(max(width * height // rows, rows, 32), MOST_COLUMNS), rows)


def check_chain(settings: Settings) -> None:
    panel = panel_of(settings)
    if panel.height not in _ROW_COUNTS or panel.width % 32:
        raise LifeledError(
            f"no HUB75 panel is {panel} LEDs; they are 32x16, 32x32, 64x32, 64x64 or rows of those. "
            "Set matrix.size (--size) to the whole, and panels.size to one of several."
        )
    if panel.width != panel.height:
        if any(turn % 180 for turn in settings.panel_rotations):
            raise LifeledError(
                f"{panel} panels must all lie the same way; keep panels.rotations to 0 and 180."
            )
        if settings.direction == "columns" and not is_on_its_side(settings):
            raise LifeledError(f"a {panel} panel's LEDs run along its longer side; remove matrix.direction.")
    if (columns := settings.led_count // panel.height) > MOST_COLUMNS:
        raise LifeledError(
            f"these panels make a chain {columns} LEDs long, and the most is {MOST_COLUMNS}; use fewer."
        )
    if settings.source_of("panel_size") == "live":
        raise LifeledError("on the hub75 display panels.size needs a restart; put it in the config file.")
