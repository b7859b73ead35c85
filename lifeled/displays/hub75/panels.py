"""The hub75 display's settings, and the chain of panels that they describe: its pins, draw and refresh rate.

A driver sees a chain as one long panel. It lights two rows at a time, and shows a color as ten planes of
bits, each lit twice as long as the one before.

Most outdoor panels light four or eight rows at a time. Such a panel folds bands of its rows into one longer
row, which runs through the panel tile by tile. The ways of doing that have the numbers that hzeller's library
gives them. That library does the folding itself; PioMatter is given the order of the pixels.
"""

import math
from contextlib import suppress
from typing import NamedTuple

from lifeled.displays.kind import PowerModel
from lifeled.errors import LifeledError, one_of
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import as_built
from lifeled.settings.spec import Declared, setting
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


class Folding(NamedTuple):
    """`order` is how a long row passes a tile's bands, which are a, b... from the top. Capitals run back."""

    order: str
    parts: int = 0  # the tiles across a panel, if that sets their width
    width: int = 8  # of a tile otherwise
    band: int = 0  # its rows, if a band is not as high as the panel has addresses


# In the order in which setup tries them.
FOLDINGS = {
    0: Folding("a"),
    1: Folding("ba", parts=1),
    2: Folding("ba", parts=2),
    3: Folding("Ab", parts=4),
    4: Folding("ab", band=4),
    17: Folding("ab", parts=1),
    20: Folding("ba", width=1),
    21: Folding("ba", parts=4),
    6: Folding("ab", parts=2),
    8: Folding("ba", band=4),
    11: Folding("bA", band=4),
    12: Folding("BA", band=4),
    13: Folding("Ab", band=4),
    14: Folding("aB", band=4),
    18: Folding("dCbA"),
}
# The library's other ways have no such tiles. Each has the number of rows that it folds into one.
_OTHER_FOLDS = {5: 2, 7: 4, 9: 4, 15: 4, 19: 2}
# The ways that are made for one size of panel. On any other, the library misplaces pixels.
SIZES = {6: ("32x32", "64x32"), 10: ("40x20",), 16: ("40x20",), 22: ("80x40",)}
SIZES |= dict.fromkeys((7, 9, 15, 18, 19), ("32x16",))


# fmt: off
class Hub75Settings(Declared):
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


class Chain:
    """The LEDs across and down one chain. A frame has `parallel` of them, one below the other.

    For settings that `check_chain` refuses, it is still a chain that a driver takes, so that `off` works.
    """

    def __init__(self, settings: Settings) -> None:
        self.own = own = settings.own(Hub75Settings)
        self.pinout = pinout = PINOUTS[own.pinout]
        if own.parallel > 1 and not settings.panel_size:
            # Each parallel chain is then one wide panel, the first on top.
            across, down = (own.parallel, 1) if settings.rotate % 180 else (1, own.parallel)
            size = Size(settings.size[0] // across or 1, settings.size[1] // down or 1)
            settings = settings.changed(panel_size=size)
        self.settings = settings
        hanging = as_built(settings, settings.panel_size or settings.size)
        self.panel = Size(*sorted(hanging, reverse=True))  # its rows run along its longer side
        self.is_on_its_side = hanging != self.panel
        self.rows = rows = next((each for each in _ROW_COUNTS if each >= self.panel.height), _ROW_COUNTS[-1])
        self.parallel = min(own.parallel, len(pinout.colors) // 6)
        columns = math.prod(settings.grid_size) // rows // self.parallel
        self.columns = min(max(columns, rows, 32), MOST_COLUMNS)
        self.multiplexing = 0
        with suppress(LifeledError):
            check_chain(self)
            self.multiplexing = own.multiplexing
        fold = _OTHER_FOLDS.get(self.multiplexing) or len(FOLDINGS[self.multiplexing].order)
        self.row_length = self.columns * fold  # the pixels that are shifted in for one address
        self.addresses = rows // 2 // fold
        self.color_pins = pinout.colors[: 6 * self.parallel]

    def black(self) -> bytes:
        return bytes(self.columns * self.rows * self.parallel * 3)

    def pins(self) -> dict[int, str]:
        # Type 2 has a line for each of four rows, and the types with a shift register use A to C.
        lines = max(self.addresses.bit_length() - 1, {0: 0, 2: 4}.get(self.own.row_address_type, 3))
        pins = (*self.color_pins, *self.pinout.addresses[:lines], *self.pinout.controls)
        return dict.fromkeys(pins, f'display.pinout "{self.own.pinout}"')

    def power(self) -> PowerModel:
        # Only one address is lit at a time, so their number does not matter to what all white adds.
        white = self.row_length * len(self.color_pins) * _MILLIAMPS_PER_CHANNEL
        chips = self.columns * self.rows * self.parallel * _CHIPS_MILLIAMPS_PER_PIXEL
        idle = math.ceil(chips + white * _STRETCH_LEVELS / FULL_LEVEL)
        return PowerModel(idle, idle + white, idle + math.ceil(2 * white / FULL_LEVEL))

    def unfolded(self, column: int, row: int) -> tuple[int, int]:
        """Return the x and y of the LED at a place in the long rows."""
        order, parts, width, band = FOLDINGS[self.multiplexing]
        width = self.panel.width // parts if parts else width
        band = band or self.addresses
        tile, turn = divmod(column // width, len(order))
        along = column % width
        x = tile * width + (width - 1 - along if order[turn].isupper() else along)
        return x, (row // band * len(order) + "abcd".index(order[turn].lower())) * band + row % band

    def dithered_planes(self) -> int:
        """Return how many of the dimmest bits take turns. More refresh faster, but cost CPU and shimmer."""
        return next((count for count in (0, 2) if self._hertz(count) >= _STEADY_HERTZ), 4)

    def refresh_hertz(self) -> float:
        return self._hertz(self.dithered_planes())

    def _hertz(self, dithered: int) -> float:
        pulses = [(1 << bit) // max(dithered, 1) for bit in range(dithered, _PLANES)] + [1] * bool(dithered)
        stretch = -(-self.row_length // max(pulses))
        # A plane is lit while the next is shifted in, and takes the longer of the two.
        shift = 2 * self.row_length + _CYCLES_AFTER_SHIFT
        cycles = sum(max(2 * pulse * stretch + _CYCLES_AFTER_PULSE, shift) for pulse in pulses)
        return _CYCLES_A_SECOND / ((cycles + _CYCLES_BETWEEN_ROWS) * self.addresses)


def check_chain(chain: Chain) -> None:
    settings, own, panel = chain.settings, chain.own, chain.panel
    if own.parallel > chain.parallel:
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
        if settings.direction == "columns" and not chain.is_on_its_side:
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
