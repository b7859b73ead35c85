"""The neopixel display's own settings."""

from dataclasses import dataclass

from lifeled.settings import values
from lifeled.settings.spec import setting


@dataclass(frozen=True)
class NeoPixelSettings:
    pin: int = setting("display.pin", 18, values.pin, "GPIO", "The neopixel display's data pin.", live=False)
