"""The base of every kind that is a chain of chips on SPI 0.

It uses spidev itself: luma.led_matrix would take RPi.GPIO, and reaches only half of an APA102's 5-bit levels.
"""

from collections.abc import Iterable
from contextlib import ExitStack, closing

from lifeled.displays.base import Display
from lifeled.displays.device import DeviceDisplay
from lifeled.displays.kind import DisplayKind, FrameLimit
from lifeled.pi.computer import Computer
from lifeled.pi.findings import SPI_DEVICE, Finding, check_libraries, check_spi
from lifeled.pi.pins import SPI_NEEDS, SPI_PINS
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import setting


class SpiKind(DisplayKind):
    # fmt: off
    spi_hz: int | None = setting("display.spi_hz", None, values.whole(50_000, 20_000_000, "Hz"), "N",
        "The SPI clock; lower it for long wires. Default: 1,000,000 for max7219, 4,000,000 for apa102.",
        live=False)
    # fmt: on
    extras = ("spi",)
    needs_pi = True
    needs = SPI_NEEDS
    usual_hz: int

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(settings, computer)
        self.clock_hz = self.spi_hz or self.usual_hz
        self.pins = dict.fromkeys(SPI_PINS, f"the {settings.display} display's SPI bus")

    def open(self) -> Display:
        return SpiDisplay(self, SPI_DEVICE)

    def frame_limit(self) -> FrameLimit:
        fps = self.clock_hz / (9 * len(self.black()))  # a Pi may pause a clock a byte
        return FrameLimit(fps, "the time on the SPI bus", "raise display.spi_hz")

    def check(self) -> Iterable[Finding]:
        return check_libraries(self.computer, {"spidev": "spidev"}, "spi"), check_spi(self.computer)


class SpiDisplay(DeviceDisplay):
    kind: SpiKind

    def open(self, held: ExitStack) -> None:
        from spidev import SpiDev

        self.lock(held, SPI_DEVICE)
        self.bus = held.enter_context(closing(SpiDev()))
        self.bus.open(0, 0)
        # The kernel keeps these from whatever used the bus before.
        self.bus.mode, self.bus.bits_per_word, self.bus.max_speed_hz = 0, 8, self.kind.clock_hz

    def write(self, leds: bytes) -> None:
        self.bus.writebytes2(leds)
