"""Build the display and the buttons that the settings ask for, importing only what they need."""

from lifeled.displays.base import Display
from lifeled.displays.frame import Encoder
from lifeled.displays.strip import StripEncoder
from lifeled.settings.definitions import Settings


def open_led_display(settings: Settings) -> Display:
    """Open the real LEDs: any display but the terminal."""
    if settings.display == "neopixel":
        from lifeled.displays.neopixel import NeoPixelDisplay

        return NeoPixelDisplay(settings)
    if settings.display == "serial":
        from lifeled.displays.serial import SerialDisplay

        return SerialDisplay(settings)
    from lifeled.displays.ddp import DdpDisplay

    return DdpDisplay(settings)


def open_display(settings: Settings) -> Display:
    if settings.display == "terminal":
        from lifeled.displays.terminal import TerminalDisplay

        return TerminalDisplay(settings)
    return open_led_display(settings)


def make_encoder(settings: Settings) -> Encoder:
    return StripEncoder(settings)
