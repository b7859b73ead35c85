"""Build the display and the buttons that the settings ask for, importing only what they need."""

from lifeled.displays.base import Display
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
