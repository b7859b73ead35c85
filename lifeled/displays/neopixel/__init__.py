"""The neopixel display: a strip on one of the Pi's own pins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from lifeled.displays.kind import Changes, Connection, FrameLimit, Questions
from lifeled.displays.neopixel import checks
from lifeled.displays.neopixel.drivers import data_pin, driver_of, strip_fps
from lifeled.displays.neopixel.settings import NeoPixelSettings
from lifeled.displays.strip.kind import StripKind
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, refuse_faults
from lifeled.pi.needs import Needs, gpio_needs
from lifeled.pi.pins import SPI_PINS
from lifeled.pi.pio import PIO_DEVICE
from lifeled.pi.spi import SPI_DEVICE
from lifeled.settings.definitions import Settings

if TYPE_CHECKING:
    from lifeled.displays.base import Display


class NeoPixelKind(StripKind):
    own_settings = NeoPixelSettings
    needs_pi = True
    gpio_buttons = "required"

    def open(self, settings: Settings) -> Display:
        from lifeled.displays.neopixel.display import NeoPixelDisplay

        return NeoPixelDisplay(settings)

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit:
        if checks.check_pin(computer, settings).level == "fault":
            return FrameLimit(0, f"cannot be driven from GPIO {data_pin(settings)}", "")
        remedy = "use fewer LEDs or --display ddp"
        return FrameLimit(strip_fps(computer, settings), "the time that the strip takes", remedy)

    def usual_links(self) -> Mapping[str, Changes]:
        return {"neopixel": {}}

    def pins(self, settings: Settings) -> Mapping[int, str]:
        return {data_pin(settings): "display.pin"}

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        gpio, driver = gpio_needs(computer), driver_of(computer, settings)
        if driver == "PIO":
            return gpio | Needs(devices=(PIO_DEVICE,))
        if driver == "SPI":
            others = dict.fromkeys(SPI_PINS, "SPI, which drives the LEDs")
            return gpio | Needs(groups=("spi",), devices=(SPI_DEVICE,), bus_pins=others)
        return gpio | Needs(root=True, devices=("/dev/mem", "/dev/vcio")) if driver else Needs()

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        yield checks.check_pin(computer, settings)
        yield from checks.check_needs(computer, settings)
        yield from checks.check_interference(computer, settings)

    def check_installable(self, computer: Computer, settings: Settings) -> None:
        refuse_faults([checks.check_pin(computer, settings)], LifeledError)
        refuse_faults([checks.check_strip_libraries(computer)])

    def connections(self, computer: Computer, settings: Settings) -> Sequence[Connection]:
        return [Connection(f"to this Pi's GPIO {data_pin(settings)}")]

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        # No later answer could mend these. The size is not known yet.
        refuse_faults(checks.check_needs(computer, chosen.changed(size=(1, 1))))
        return {}


KIND = NeoPixelKind()
