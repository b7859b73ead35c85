"""The base of every kind that is a chain of chips on SPI 0.

It uses spidev itself: luma.led_matrix would take RPi.GPIO, and reaches only half of an APA102's 5-bit levels.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from types import MappingProxyType

from lifeled.displays.base import Display
from lifeled.displays.device import DeviceDisplay
from lifeled.displays.kind import Changes, FrameLimit, Questions
from lifeled.displays.strip import StripKind
from lifeled.pi.computer import Computer, Needs, this_computer
from lifeled.pi.findings import SPI_DEVICE, Finding, check_libraries, check_model, check_spi, refuse_faults
from lifeled.pi.pins import SPI_PINS
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import setting


# fmt: off
@dataclass(frozen=True)
class SpiSettings:
    spi_hz: int | None = setting("display.spi_hz", None, values.whole(50_000, 20_000_000, "Hz"), "N",
        "The SPI clock; lower it for long wires. Default: 1,000,000 for max7219, 4,000,000 for apa102.",
        live=False)
# fmt: on


class SpiKind(StripKind):
    own_settings = SpiSettings
    extra = "spi"
    examples = MappingProxyType({"spi_hz": 1_000_000})
    needs_pi = True
    usual_hz: int

    @abstractmethod
    def black(self, settings: Settings) -> bytes:
        """Return a dark frame. It depends on the length alone, so `off` works whatever else is wrong."""

    def open(self, settings: Settings) -> Display:
        return SpiDisplay(settings, self)

    def clock_hz(self, settings: Settings) -> int:
        return settings.own(SpiSettings).spi_hz or self.usual_hz

    def wire_fps(self, settings: Settings) -> float:
        return self.clock_hz(settings) / (9 * len(self.black(settings)))  # a Pi may pause a clock a byte

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit:
        return FrameLimit(self.wire_fps(settings), "the time on the SPI bus", "raise display.spi_hz")

    def pins(self, settings: Settings) -> Mapping[int, str]:
        return dict.fromkeys(SPI_PINS, f"the {settings.display} display's SPI bus")

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        return Needs(groups=("spi",), devices=(SPI_DEVICE,), bus_pins=dict.fromkeys(SPI_PINS, "SPI"))

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        return check_libraries(computer, {"spidev": "spidev"}, self.extra), check_spi(computer)

    def refuse_unready(self, computer: Computer, settings: Settings) -> None:
        refuse_faults([check_model(computer, settings.display), *self.check(computer, settings)])

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        self.refuse_unready(computer, chosen)
        return {}


class SpiDisplay(DeviceDisplay):
    def __init__(self, settings: Settings, kind: SpiKind) -> None:
        kind.refuse_unready(this_computer(), settings)
        self._hz, self.max_fps = kind.clock_hz(settings), kind.wire_fps(settings)
        super().__init__(SPI_DEVICE, kind.black(settings))

    def open(self, held: ExitStack) -> int:
        from spidev import SpiDev

        self.bus = SpiDev()
        held.callback(self.bus.close)
        self.bus.open(0, 0)
        return int(self.bus.fileno())

    def prepare(self, held: ExitStack) -> None:
        # The kernel keeps these from whatever used the bus before.
        self.bus.mode, self.bus.bits_per_word, self.bus.max_speed_hz = 0, 8, self._hz

    def write(self, leds: bytes) -> None:
        self.bus.writebytes2(leds)
