"""The hub75 display's settings, and the chain of panels that they describe: its pins, draw and refresh rate.

A driver sees a chain as one long panel. It lights two rows at a time, and shows a color as ten planes of
bits, each lit twice as long as the one before.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from lifeled.displays.hub75.multiplexing import SIZES, fold_of
from lifeled.displays.kind import PowerModel
from lifeled.errors import LifeledError, one_of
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
    colors: tuple[int, ...]  # R1, G1, B1, R2, G2, B2, for each parallel chain
    addresses: tuple[int, ...]  # A to E
    controls: tuple[int, ...]  # CLK, LAT, OE
    buttons: tuple[int, int, int]  # free pins for fill, pause and glider
    in_piomatter: str
    in_rgbmatrix: str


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
        (*(11, 27, 7, 8, 9, 10), *(12, 5, 6, 19, 13, 20), *(14, 2, 3, 26, 16, 21)),
        (22, 23, 24, 25, 15),
        (17, 4, 18),
        (16, 20, 21),
        "Active3BGR",  # despite its name, this one has red on GPIO 11
        "regular",
    ),
}
# What each kind of chip must be told before it lights anything: for each of its registers, the clocks for
# which the latch is held to choose it, and its bits.
PANEL_TYPES = {
    "none": {},
    "fm6126a": {11: "0111111111111111", 12: "0000000001000000"},
    "fm6127": {11: "1111111111001110", 12: "1110000001100010", 10: "0101111100000000"},
}


# fmt: off
@dataclass(frozen=True)
class Hub75Settings:
    pinout: str = setting("display.pinout", "adafruit", values.choice(tuple(PINOUTS)), "|".join(PINOUTS),
        "How the hub75 display is wired to the Pi.", live=False)
    slowdown: int | None = setting("display.slowdown", None, values.whole(0, 10), "N",
        "For hub75 with hzeller's library: raise it if pixels sparkle. Default: 1, 2 on a Pi 3, then 4.",
        live=False)
    parallel: int = setting("display.parallel", 1, values.whole(1, 3), "N",
        "How many chains of hub75 panels are on the regular wiring.", live=False)
    panel_type: str = setting("display.panel_type", "none", values.choice(tuple(PANEL_TYPES)),
        "|".join(PANEL_TYPES), "The chip of hub75 panels that stay black until it is set up.", live=False)
    multiplexing: int = setting("display.multiplexing", 0, values.whole(0, 22), "N",
        "How outdoor hub75 panels fold their rows, by hzeller's numbers.", live=False)
    row_address_type: int = setting("display.row_address_type", 0, values.whole(0, 5), "N",
        "How hub75 panels choose a row, by hzeller's numbers.", live=False)
# fmt: on


def pinout_of(settings: Settings) -> Pinout:
    return PINOUTS[settings.own(Hub75Settings).pinout]


class Chain(NamedTuple):
    """The LEDs across and down one chain. A frame has `parallel` of them, one below the other."""

    columns: int
    rows: int
    parallel: int = 1
    multiplexing: int = 0

    @property
    def row_length(self) -> int:
        """The pixels that are shifted in for one address."""
        return self.columns * fold_of(self.multiplexing)

    @property
    def addresses(self) -> int:
        return self.rows // 2 // fold_of(self.multiplexing)

    @property
    def black(self) -> bytes:
        return bytes(self.columns * self.rows * self.parallel * 3)


def power_of(chain: Chain) -> PowerModel:
    # Only one address is lit at a time, so their number does not matter to what all white adds.
    white = chain.row_length * 2 * chain.parallel * 3 * _MILLIAMPS_PER_CHANNEL
    chips = chain.columns * chain.rows * chain.parallel * _CHIPS_MILLIAMPS_PER_PIXEL
    idle = math.ceil(chips + white * _STRETCH_LEVELS / FULL_LEVEL)
    return PowerModel(idle, idle + white, idle + math.ceil(2 * white / FULL_LEVEL))


def with_panel_size(settings: Settings) -> Settings:
    """Unless panels.size says otherwise, each parallel chain is one wide panel, the first on top."""
    (width, height), chains = settings.size, settings.own(Hub75Settings).parallel
    if settings.panel_size or chains == 1:
        return settings
    size = Size(width // chains or 1, height) if settings.rotate % 180 else Size(width, height // chains or 1)
    return settings.changed(panel_size=size)


def panel_as_built(settings: Settings) -> Size:
    return as_built(settings, with_panel_size(settings).panel_size or settings.size)


def panel_of(settings: Settings) -> Size:
    """Return one panel's columns and rows. However it hangs, its rows run along its longer side."""
    return Size(*sorted(panel_as_built(settings), reverse=True))


def chain_of(settings: Settings) -> Chain:
    """Return the chain. For settings that `check_chain` refuses, it is still one that a driver takes."""
    own, panel, (width, height) = settings.own(Hub75Settings), panel_of(settings), settings.grid_size
    rows = next((count for count in _ROW_COUNTS if count >= panel.height), _ROW_COUNTS[-1])
    parallel = min(own.parallel, len(pinout_of(settings).colors) // 6)
    columns = min(max(width * height // rows // parallel, rows, 32), MOST_COLUMNS)
    try:
        check_chain(settings)
    except LifeledError:
        return Chain(columns, rows, parallel)
    return Chain(columns, rows, parallel, own.multiplexing)


def panel_pins(settings: Settings) -> dict[int, str]:
    own, pinout, chain = settings.own(Hub75Settings), pinout_of(settings), chain_of(settings)
    # Type 2 has a line for each of four rows, and the types with a shift register use A to C.
    lines = max(chain.addresses.bit_length() - 1, {0: 0, 2: 4}.get(own.row_address_type, 3))
    pins = (*pinout.colors[: 6 * chain.parallel], *pinout.addresses[:lines], *pinout.controls)
    return dict.fromkeys(pins, f'display.pinout "{own.pinout}"')


def check_chain(settings: Settings) -> None:
    own, panel = settings.own(Hub75Settings), panel_of(settings)
    if own.parallel > len(pinout_of(settings).colors) // 6:
        raise LifeledError("Adafruit's bonnet has one socket", "for parallel chains, use --pinout regular")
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
        if settings.direction == "columns" and panel_as_built(settings) == panel:
            raise LifeledError(f"a {panel} panel's LEDs run along its longer side", "remove matrix.direction")
    if str(panel) not in (sizes := SIZES.get(own.multiplexing, [str(panel)])):
        text = f"multiplexing {own.multiplexing} is for {one_of(sizes)} panels, and these are {panel}"
        raise LifeledError(text, "set panels.size to one panel, or let lifeled setup find the number")
    if own.multiplexing == 19 and own.parallel > 1:
        raise LifeledError("hzeller's multiplexing 19 lights only the first chain", "make one chain")
    if settings.led_count % (panel.width * panel.height * own.parallel):
        text = f"these {panel} panels do not make {own.parallel} equal chains"
        raise LifeledError(text, "check matrix.size, panels.size and display.parallel")
    if (columns := settings.led_count // panel.height // own.parallel) > MOST_COLUMNS:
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
    stretch = -(-chain.row_length // max(pulses))
    # A plane is lit while the next is shifted in, and takes the longer of the two.
    shift = 2 * chain.row_length + _CYCLES_AFTER_SHIFT
    cycles = sum(max(2 * pulse * stretch + _CYCLES_AFTER_PULSE, shift) for pulse in pulses)
    return _CYCLES_A_SECOND / ((cycles + _CYCLES_BETWEEN_ROWS) * chain.addresses)
