"""The hub75 display's settings, and the chain of panels that they describe: its pins, draw and refresh rate.

A driver sees a chain as one long panel. It lights two rows at a time, and shows a color as ten planes of
bits, each lit twice as long as the one before.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from lifeled.errors import LifeledError
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import as_built
from lifeled.settings.spec import setting
from lifeled.settings.values import Size

FULL_LEVEL = 1023  # a channel that is on for all of its row's turn
MOST_COLUMNS = 512
_ROW_COUNTS = (16, 32, 64)
_MILLIAMPS_PER_CHANNEL = 20  # while its row has its turn; two rows have theirs at once
_CHIPS_MILLIAMPS_PER_PIXEL = 0.075
_STRETCH_LEVELS = 8  # a driver cannot make its shortest pulses, so a dim channel draws up to this much more

# PioMatter's timing, worked out from the program that it gives the PIO.
FLICKER_HERTZ = 60
_STEADY_HERTZ = 100
_CYCLES_A_SECOND = 5_400_000  # two for each pixel
_PLANES = 10
_CYCLES_AFTER_SHIFT, _CYCLES_AFTER_PULSE, _CYCLES_BETWEEN_ROWS = 21, 10, 6


class Pinout(NamedTuple):
    label: str
    colors: tuple[int, ...]  # R1, G1, B1, R2, G2, B2
    addresses: tuple[int, ...]  # A to E
    controls: tuple[int, ...]  # CLK, LAT, OE
    buttons: tuple[int, int, int]  # free pins for fill, pause and glider
    in_piomatter: str
    in_rgbmatrix: str
    others_in_piomatter: tuple[int, ...] = ()  # which it drives low though no panel is on them


_BONNET = Pinout(
    "Adafruit's RGB Matrix Bonnet or HAT",
    (5, 13, 6, 12, 16, 23),
    (22, 26, 27, 20, 24),
    (17, 21, 4),
    (19, 25, 9),
    "AdafruitMatrixBonnet",
    "adafruit-hat",
)
PINOUTS = {
    "adafruit": _BONNET,
    "adafruit-pwm": _BONNET._replace(
        label="that bonnet or HAT, with GPIO 4 joined to 18",
        controls=(*_BONNET.controls, 18),
        in_rgbmatrix="adafruit-hat-pwm",
    ),
    "regular": Pinout(
        "hzeller's regular wiring, or an adapter board for it",
        (11, 27, 7, 8, 9, 10),
        (22, 23, 24, 25, 15),
        (17, 4, 18),
        (16, 20, 21),
        "Active3BGR",  # despite its name, this one has red on GPIO 11
        "regular",
        (2, 3, 5, 6, 12, 13, 14, 16, 19, 20, 21, 26),
    ),
}


# fmt: off
@dataclass(frozen=True)
class Hub75Settings:
    pinout: str = setting("display.pinout", "adafruit", values.choice(tuple(PINOUTS)), "|".join(PINOUTS),
        "How the hub75 display is wired to the Pi.", live=False)
    slowdown: int | None = setting("display.slowdown", None, values.whole(0, 4), "N",
        "For hub75 with hzeller's library: raise it if pixels sparkle. Default: 1, 2 on a Pi 3, then 4.",
        live=False)
# fmt: on


def pinout_of(settings: Settings) -> Pinout:
    return PINOUTS[settings.own(Hub75Settings).pinout]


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
            f"no HUB75 panel is {panel} LEDs",
            "they are 32x16, 32x32, 64x32, 64x64 or rows of those. "
            "Set matrix.size (--size) to the whole, and panels.size to one of several",
        )
    if panel.width != panel.height:
        if any(turn % 180 for turn in settings.panel_rotations):
            raise LifeledError(
                f"{panel} panels must all lie the same way", "keep panels.rotations to 0 and 180"
            )
        if settings.direction == "columns" and not is_on_its_side(settings):
            raise LifeledError(f"a {panel} panel's LEDs run along its longer side", "remove matrix.direction")
    if (columns := settings.led_count // panel.height) > MOST_COLUMNS:
        raise LifeledError(
            f"these panels make a chain {columns} LEDs long, and the most is {MOST_COLUMNS}", "use fewer"
        )
    if settings.source_of("panel_size") == "live":
        raise LifeledError("on the hub75 display panels.size needs a restart", "put it in the config file")


def dithered_planes(chain: Chain) -> int:
    """Return how many of the dimmest bits take turns. More refresh faster, but cost CPU and shimmer."""
    return next((count for count in (0, 2) if _hertz(chain, count) >= _STEADY_HERTZ), 4)


def refresh_hertz(chain: Chain) -> float:
    return _hertz(chain, dithered_planes(chain))


def _hertz(chain: Chain, dithered: int) -> float:
    pulses = [(1 << bit) // max(dithered, 1) for bit in range(dithered, _PLANES)] + [1] * bool(dithered)
    stretch = -(-chain.columns // max(pulses))
    # A plane is lit while the next is shifted in, and takes the longer of the two.
    shift = 2 * chain.columns + _CYCLES_AFTER_SHIFT
    cycles = sum(max(2 * pulse * stretch + _CYCLES_AFTER_PULSE, shift) for pulse in pulses)
    return _CYCLES_A_SECOND / ((cycles + _CYCLES_BETWEEN_ROWS) * chain.rows / 2)
