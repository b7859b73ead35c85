"""Everything that the rest of lifeled may ask about a kind of display, and the answers that strips share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from lifeled.displays.base import Cells, Display, Encoder, LevelFormat
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import Finding, refuse_faults
from lifeled.settings.definitions import Settings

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


class DisplayKind(ABC):
    """One kind of display, such as a serial receiver. A subclass overrides what applies to it.

    Reading a config imports every kind, so a kind imports its driver and numpy only where it uses them.
    """

    connection = ""  # what setup offers, if there is one way of connecting it
    extra = ""  # of lifeled's extras, the one that it needs besides that for the Pi's pins
    own_settings: type | None = None  # a frozen dataclass of `setting` fields, read with `settings.own`
    has_leds = True
    uses_terminal = False  # it draws on standard output, so the log must keep out of its way
    needs_pi = False
    fixed_grid = True  # unlike a strip, it has no spare LEDs, no bends and no use for a map
    one_bit = False  # its LEDs are on or off, so colors, fades and trails are not drawn
    tolerated: Sequence[str] = ()  # the topics of `check` whose faults do not keep the display from opening
    # What `buttons.gpio = "auto"` does if the pins cannot be read: stop, log it, or say nothing.
    gpio_buttons: Literal["required", "optional", "unlikely"] = "optional"

    # Settings

    def defaults(self, settings: Settings) -> Changes:
        """Return the shared settings whose defaults are others with this kind."""
        return {}

    def check_settings(self, settings: Settings) -> None:  # noqa: B027
        """Raise LifeledError if this kind cannot work with the settings, on any computer."""

    # Frames

    @abstractmethod
    def encoder(self, settings: Settings) -> Encoder:
        """Return what turns pictures into this kind's bytes, within the budget. It touches no device."""

    @abstractmethod
    def open(self, settings: Settings) -> Display:
        """Open the device, or raise LifeledError with the cause and the fix."""

    def frame_form(self, settings: Settings) -> object:
        """Return what an open display is fixed to. Setup opens it again when this changes."""
        return settings.led_count, len(settings.color_order)

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit | None:
        """Return what the way to the LEDs can carry, if that is known."""
        return None

    def usual_links(self) -> Mapping[str, Changes]:
        """Return this kind's columns in the frame rates of `lifeled bench`, each with its settings."""
        return {}

    # Power

    @abstractmethod
    def power(self, settings: Settings) -> PowerModel: ...

    def power_budget(self, settings: Settings) -> int | None:
        """Return the limit in milliamps. Only simulated LEDs can go without one."""
        if settings.max_milliamps is not None or not self.has_leds:
            return settings.max_milliamps
        return self.power(settings).idle + DEFAULT_HEADROOM

    # The computer

    def pins(self, settings: Settings) -> Mapping[int, str]:
        """Return the GPIO pins that the settings give to the display, each with the key that chooses it."""
        return {}

    def extras(self, computer: Computer) -> Sequence[str]:
        """Return lifeled's extras that it needs on this computer, and last any library that must be built."""
        return [self.extra] if self.extra else []

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        """Return what the display uses, for the service's unit and for the check of the pins."""
        return Needs()

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        """Return doctor's findings, without opening a device. A kind that `needs_pi` is asked only on one."""
        return ()

    def refuse_unready(self, computer: Computer, settings: Settings) -> list[Finding]:
        """Raise LifeledError if the display could not open. Return the troubles that it opens in spite of."""
        troubles = [found for found in self.check(computer, settings) if found.level != "ok"]
        refuse_faults(found for found in troubles if found.topic not in self.tolerated)
        return troubles

    def check_installable(self, computer: Computer, settings: Settings) -> None:
        """Raise LifeledError if the service could never start. A fault that a reboot mends is for doctor."""
        findings = self.check(computer, settings)
        refuse_faults(found for found in findings if found.topic == "libraries" or found.is_in_settings)

    # Setup

    def connections(self, computer: Computer, settings: Settings) -> Mapping[str, Changes]:
        """Return its answers to setup's "Where does the LEDs' data wire go?", each with its settings."""
        return {self.connection: {}} if self.connection else {}

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        """Ask what is still open once one of the connections is chosen, or refuse what cannot work.

        Setup does not ask again for a `size`, `wiring`, `max_milliamps` or `gpio` that this returns.
        """
        self.refuse_unready(computer, chosen)
        return {}

    def find_panels(
        self, dialog: Questions, light: LightLeds, computer: Computer, settings: Settings
    ) -> Settings:
        """Find what must be known before single LEDs can be lit, once the size and the supply are."""
        return settings


def milliamps(total_level: int, leds: int) -> int:
    """Return the draw, rounded up, of `leds` LEDs whose bytes add up to `total_level`."""
    return leds * _IDLE_MILLIAMPS - (-total_level * _CHANNEL_MILLIAMPS // 255)


def frame_bytes(settings: Settings) -> int:
    return settings.led_count * len(settings.color_order)


def in_rgb_order(leds: bytes, order: str) -> bytearray:
    """Return a strip's bytes as RGB or RGBW. Just after a sleep, numpy would take several times as long."""
    pixels = bytearray(leds)
    for at, color in enumerate(order):
        pixels["RGBW".index(color) :: len(order)] = leds[at :: len(order)]
    return pixels


class StripKind(DisplayKind):
    """A kind with one strip. Setup finds its color order and wiring by lighting single LEDs."""

    fixed_grid = False
    default_wiring = "serpentine"
    level_format = LevelFormat()

    def encoder(self, settings: Settings) -> Encoder:
        from lifeled.displays.encoder import LevelEncoder

        return LevelEncoder(settings, self, self.level_format, self.cell_of_led, settings.color_order)

    def cell_of_led(self, settings: Settings) -> Cells:
        from lifeled.displays.layout import cell_of_led

        wiring = "progressive" if self.fixed_grid else settings.wiring or self.default_wiring
        return cell_of_led(settings, wiring)

    def power(self, settings: Settings) -> PowerModel:
        leds = settings.led_count
        dimmest_fill = milliamps(round(3 * leds * _TYPICAL_SHARE_LIT), leds)
        return PowerModel(milliamps(0, leds), milliamps(3 * leds * 255, leds), dimmest_fill)

    def receiver_orders_colors(self, settings: Settings) -> bool:
        """Return whether the wire carries plain RGB, so that the color order is set in the receiver."""
        return False
