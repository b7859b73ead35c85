"""The kinds of display, and everything that the rest of lifeled may ask about one.

Reading a config imports every kind, so a kind imports its driver and numpy only where it uses them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import Literal, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from lifeled.displays.base import Cells, Display, Encoder, LevelFormat
from lifeled.errors import LifeledError, one_of, quoted
from lifeled.pi.computer import Computer, Needs, this_computer
from lifeled.pi.findings import Finding, refuse_faults
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import Declared

# In the order in which help and setup offer them. A new kind is a subclass of DisplayKind, and one line here.
KINDS = {
    "terminal": "lifeled.displays.terminal.TerminalKind",
    "neopixel": "lifeled.displays.neopixel.NeoPixelKind",
    "serial": "lifeled.displays.serial.SerialKind",
    "ddp": "lifeled.displays.ddp.DdpKind",
    "hub75": "lifeled.displays.hub75.Hub75Kind",
    "max7219": "lifeled.displays.max7219.Max7219Kind",
    "apa102": "lifeled.displays.apa102.Apa102Kind",
    "sense-hat": "lifeled.displays.sense_hat.SenseHatKind",
}

T = TypeVar("T")
Changes: TypeAlias = Mapping[str, object]  # new values, by the settings' names
LightLeds: TypeAlias = Callable[[Settings, Sequence[int]], None]  # opens the display so, and lights these

DEFAULT_HEADROOM = 500  # milliamps above idle, which any USB port can give
_CHANNEL_MILLIAMPS = 20  # on a strip, at full level; the highest figure in common use
_IDLE_MILLIAMPS = 1  # for each LED of a strip, lit or not
_TYPICAL_SHARE_LIT = 0.375  # of a new fill


class PowerModel(NamedTuple):
    """What the whole matrix draws, in milliamps."""

    idle: int
    white: int
    dimmest_fill: int  # the least with which a new fill can be seen


class FrameLimit(NamedTuple):
    """The most frames a second that reach the LEDs. If that is 0, `cause` says what cannot be driven."""

    fps: float
    cause: str
    remedy: str


class Questions(Protocol):
    """The part of setup's dialog that a kind may use."""

    def say(self, text: str = "") -> None: ...

    def ask(self, question: str, read: Callable[[str], T], default: str = "") -> T: ...

    def choose(self, question: str, options: Mapping[T, str], default: T | None = None) -> T: ...

    def confirm(self, question: str) -> bool: ...


class DisplayKind(Declared, ABC):
    """One kind of display, as some settings describe it on one computer.

    The answers here are those of a WS2812 strip. A subclass replaces what differs, and declares any settings
    of its own. It is made before the settings are checked, so `__init__` must take any values, and be quick.
    """

    # True of the kind itself
    has_leds = True
    uses_terminal = False  # it draws on standard output, so the log must keep out of its way
    needs_pi = False
    fixed_grid = False  # unlike a strip, it has no spare LEDs, no bends and no use for a map
    has_wiring = True  # which setup finds, with the color order, by lighting single LEDs
    default_wiring = "serpentine"
    one_bit = False  # its LEDs are on or off, so colors, fades and trails are not drawn
    level_format = LevelFormat()
    tolerated: Sequence[str] = ()  # the topics of `check` whose faults do not keep the display from opening
    # What `buttons.gpio = "auto"` does if the pins cannot be read: stop, log it, or say nothing.
    gpio_buttons: Literal["required", "optional", "unlikely"] = "optional"
    usual_links: Mapping[str, Changes] = {}  # its columns in the frame rates of `lifeled bench`

    # What may depend on the settings and the computer
    defaults: Mapping[str, object] = {}  # the shared settings whose defaults are others with this kind
    pins: Mapping[int, str] = {}  # the GPIO pins that it is given, each with the key that chooses it
    needs = Needs()  # for the service's unit and for the check of the pins
    extras: Sequence[str] = ()  # of lifeled's, besides the Pi's own, and last any library that must be built
    connection = ""  # what setup offers, if there is one way of connecting it
    receiver_orders_colors = False  # the wire carries plain RGB

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(**{name: value for name, value in settings.others.items() if name in self.specs})
        self.settings, self.computer = settings, computer
        self.color_order = settings.color_order
        leds = settings.led_count
        # What an open display is fixed to. Setup opens it again when this changes.
        self.frame_form: object = leds, len(self.color_order)
        dimmest_fill = milliamps(round(3 * leds * _TYPICAL_SHARE_LIT), leds)
        self.power = PowerModel(milliamps(0, leds), milliamps(3 * leds * 255, leds), dimmest_fill)

    def given(self, settings: Settings) -> Self:
        """Return this kind on the same computer, with other settings."""
        return type(self)(settings, self.computer)

    @property
    def budget(self) -> int | None:
        """The power limit in milliamps. Only simulated LEDs can go without one."""
        if self.settings.max_milliamps is not None or not self.has_leds:
            return self.settings.max_milliamps
        return self.power.idle + DEFAULT_HEADROOM

    # Frames

    def cell_of_led(self) -> Cells:
        from lifeled.displays.layout import cell_grid, cell_of_led

        if not self.has_wiring:
            return cell_grid(self.settings).reshape(-1)
        wiring = "progressive" if self.fixed_grid else self.settings.wiring or self.default_wiring
        return cell_of_led(self.settings, wiring)

    def encoder(self) -> Encoder:
        """Return what turns pictures into this kind's bytes, within the budget. It touches no device."""
        from lifeled.displays.encoder import LevelEncoder

        return LevelEncoder(self, self.level_format)

    def black(self) -> bytes:
        """Return a dark frame. It depends on the length alone, so `off` works whatever else is wrong."""
        return bytes(self.settings.led_count * len(self.color_order))

    @abstractmethod
    def open(self) -> Display:
        """Open the device, or raise LifeledError with the cause and the fix."""

    def frame_limit(self) -> FrameLimit | None:
        """Return what the way to the LEDs can carry, if that is known."""
        return None

    # Checks

    def check_settings(self) -> None:
        """Raise LifeledError if this kind cannot work with the settings, on any computer."""

    def check(self) -> Iterable[Finding]:
        """Return doctor's findings, without opening a device. A kind that `needs_pi` is asked only on one."""
        return ()

    def refuse_unready(self) -> list[Finding]:
        """Raise LifeledError if the display could not open. Return the troubles that it opens in spite of."""
        troubles = [found for found in self.check() if found.level != "ok"]
        refuse_faults(found for found in troubles if found.topic not in self.tolerated)
        return troubles

    def check_installable(self) -> None:
        """Raise LifeledError if the service could never start. A fault that a reboot mends is for doctor."""
        refuse_faults(found for found in self.check() if found.topic == "libraries" or found.is_in_settings)

    # Setup

    def connections(self) -> Mapping[str, Changes]:
        """Return its answers to setup's "Where does the LEDs' data wire go?", each with its settings."""
        return {self.connection: {}} if self.connection else {}

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        """Ask what is still open once one of the connections is chosen, or refuse what cannot work.

        Setup does not ask again for a `size`, `wiring`, `max_milliamps` or `gpio` that this returns.
        """
        self.refuse_unready()
        return {}

    def find_panels(self, dialog: Questions, light: LightLeds) -> Settings:
        """Find what must be known before single LEDs can be lit, once the size and the supply are."""
        return self.settings


def kind_named(name: str) -> type[DisplayKind]:
    if name not in KINDS:
        raise LifeledError(f"there is no display {quoted(name)}", f"use {one_of(KINDS)}")
    module, _, class_name = KINDS[name].rpartition(".")
    kind: type[DisplayKind] = getattr(import_module(module), class_name)
    return kind


def kind_of(settings: Settings, computer: Computer | None = None) -> DisplayKind:
    return kind_named(settings.display)(settings, computer or this_computer())


def all_kinds() -> dict[str, type[DisplayKind]]:
    return {name: kind_named(name) for name in KINDS}


def milliamps(total_level: int, leds: int) -> int:
    """Return the draw, rounded up, of `leds` LEDs whose bytes add up to `total_level`."""
    return leds * _IDLE_MILLIAMPS - (-total_level * _CHANNEL_MILLIAMPS // 255)


def in_rgb_order(leds: bytes, order: str) -> bytearray:
    """Return a strip's bytes as RGB or RGBW. Just after a sleep, numpy would take several times as long."""
    pixels = bytearray(leds)
    for at, color in enumerate(order):
        pixels["RGBW".index(color) :: len(order)] = leds[at :: len(order)]
    return pixels
