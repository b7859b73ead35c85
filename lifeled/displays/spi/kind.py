"""The base of every kind that is a chain of chips on SPI 0, driven through spidev."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from lifeled.displays.kind import Changes, FrameLimit, Questions
from lifeled.displays.strip.kind import StripKind
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, check_libraries, check_model, refuse_faults
from lifeled.pi.needs import Needs
from lifeled.pi.pins import SPI_PINS
from lifeled.pi.spi import SPI_DEVICE, check_spi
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
    examples = MappingProxyType({"spi_hz": 1_000_000})
    needs_pi = True
    usual_hz: int

    @abstractmethod
    def frame_bytes(self, settings: Settings) -> int: ...

    def clock_hz(self, settings: Settings) -> int:
        return settings.own(SpiSettings).spi_hz or self.usual_hz

    def wire_fps(self, settings: Settings) -> float:
        return self.clock_hz(settings) / (9 * self.frame_bytes(settings))  # a Pi may pause a clock a byte

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit:
        return FrameLimit(self.wire_fps(settings), "the time on the SPI bus", "raise display.spi_hz")

    def pins(self, settings: Settings) -> Mapping[int, str]:
        return dict.fromkeys(SPI_PINS, f"the {settings.display} display's SPI bus")

    def extras(self, computer: Computer) -> Sequence[str]:
        return ("spi",)

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        return Needs(groups=("spi",), devices=(SPI_DEVICE,), bus_pins=dict.fromkeys(SPI_PINS, "SPI"))

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        return _check_library(computer), check_spi(computer)

    def check_installable(self, computer: Computer, settings: Settings) -> None:
        refuse_faults([_check_library(computer)])

    def refuse_unready(self, computer: Computer, settings: Settings) -> None:
        refuse_faults([check_model(computer, settings.display), *self.check(computer, settings)])

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        self.refuse_unready(computer, chosen)
        return {}


def _check_library(computer: Computer) -> Finding:
    return check_libraries(computer, {"spidev": "spidev"}, "spi")
