"""The base of every kind that is a chain of chips on SPI 0.

It uses spidev itself: luma.led_matrix would take RPi.GPIO, and reaches only half of an APA102's 5-bit levels.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass

from lifeled.displays.base import Display
from lifeled.displays.device import DeviceDisplay
from lifeled.displays.kind import FrameLimit, StripKind
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import SPI_DEVICE, Finding, check_libraries, check_spi
from lifeled.pi.pins import SPI_NEEDS, SPI_PINS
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
    needs_pi = True
    usual_hz: int

    @abstractmethod
    def black(self, settings: Settings) -> bytes:
        """Return a dark frame. It depends on the length alone, so `off` works whatever else is wrong."""

    def open(self, settings: Settings) -> Display:
        return SpiDisplay(self, settings)

    def clock_hz(self, settings: Settings) -> int:
        return settings.own(SpiSettings).spi_hz or self.usual_hz

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit:
        fps = self.clock_hz(settings) / (9 * len(self.black(settings)))  # a Pi may pause a clock a byte
        return FrameLimit(fps, "the time on the SPI bus", "raise display.spi_hz")

    def pins(self, settings: Settings) -> Mapping[int, str]:
        return dict.fromkeys(SPI_PINS, f"the {settings.display} display's SPI bus")

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        return SPI_NEEDS

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        return check_libraries(computer, {"spidev": "spidev"}, self.extra), check_spi(computer)


class SpiDisplay(DeviceDisplay):
    def __init__(self, kind: SpiKind, settings: Settings) -> None:
        self._hz = kind.clock_hz(settings)
        super().__init__(kind, settings, SPI_DEVICE, kind.black(settings))

    def open(self, held: ExitStack) -> None:
        from spidev import SpiDev

        self.lock(held, SPI_DEVICE)
        self.bus = held.enter_context(closing(SpiDev()))
        self.bus.open(0, 0)
        # The kernel keeps these from whatever used the bus before.
        self.bus.mode, self.bus.bits_per_word, self.bus.max_speed_hz = 0, 8, self._hz

    def write(self, leds: bytes) -> None:
        self.bus.writebytes2(leds)
