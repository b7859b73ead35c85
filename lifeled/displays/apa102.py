"""The apa102 display: DotStar, APA102 or SK9822 LEDs on the Pi's SPI bus.

A frame is a start, four bytes for each LED, and an end. Besides its three colors an LED has a 5-bit level.
Each gets the lowest level that reaches its strongest color, so that dim colors keep 8 bits.
"""

from collections.abc import Mapping

from lifeled.displays.base import Bytes, LevelFormat, Levels, Light
from lifeled.displays.kind import Changes, Questions
from lifeled.displays.spi import SpiKind
from lifeled.errors import LifeledError
from lifeled.settings.definitions import Settings

_START = bytes(4)
_LED_MARK = 0xE0  # in an LED's first byte, beside its level
_TOP_LEVEL = 31


def _framed(leds: bytes) -> bytes:
    """An SK9822 shows a frame after four zeros, and every LED delays the data by half a clock."""
    return _START + leds + bytes(4 + -(-len(leds) // 64))


class Apa102Format(LevelFormat):
    # At the lowest 5-bit level, these are 16 steps of a color's byte, and 4.
    dimmest_level = 16 / _TOP_LEVEL
    faintest_level = 4 / _TOP_LEVEL

    def pack(self, shares: Light, white: float) -> bytes:
        import numpy as np

        levels = shares * white
        strongest = np.maximum(np.maximum(levels[:, 0], levels[:, 1]), levels[:, 2])
        # The margin keeps a rounding error at full white from asking for level 32.
        gains = np.ceil(strongest * np.float32(_TOP_LEVEL / 255.01))
        levels *= (np.float32(_TOP_LEVEL) / np.maximum(gains, 1))[:, None]
        levels += 0.5
        leds = np.empty((len(levels), 4), np.uint8)
        leds[:, 0], leds[:, 1:] = gains + _LED_MARK, levels
        return _framed(leds.tobytes())

    def unpack(self, leds: Bytes) -> Levels:
        words = leds[: len(leds) // 4 * 4].reshape(-1, 4)
        each = words[words[:, 0] >= _LED_MARK].astype(float)
        levels: Light = each[:, 1:] * (each[:, :1] - _LED_MARK) / _TOP_LEVEL
        return levels


class Apa102Kind(SpiKind):
    connection = "to SPI on this Pi, with a clock wire: APA102, SK9822 or DotStar LEDs"
    usual_hz = 4_000_000
    level_format = Apa102Format()
    defaults: Mapping[str, object] = {"color_order": "BGR"}

    def check_settings(self) -> None:
        if "W" in self.color_order:
            raise LifeledError("APA102 LEDs have no white channel", 'set matrix.color_order, mostly to "BGR"')

    def black(self) -> bytes:
        return _framed(bytes((_LED_MARK, 0, 0, 0)) * self.settings.led_count)

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        return {**super().ask(dialog, before), **self.defaults}
