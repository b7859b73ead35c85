"""The encoder for a strip of LEDs that take a byte a color, such as the WS2812."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.frame import Frame
from lifeled.displays.levels import LevelEncoder
from lifeled.displays.shape import Shape
from lifeled.displays.strip.kind import StripKind
from lifeled.displays.strip.power import level_allowance, milliamps
from lifeled.render.picture import Light
from lifeled.settings.definitions import Settings

_NO_LIGHT = np.zeros((0, 0, 3), np.float32)


def to_channels(rgb: NDArray[np.uint8], color_order: str) -> NDArray[np.uint8]:
    """Return colors in a strip's order. A white channel takes over what red, green and blue share."""
    if "W" in color_order:
        white = rgb.min(axis=1, keepdims=True)
        rgb = np.concatenate([rgb - white, white], axis=1)
    return rgb.take(["RGBW".index(channel) for channel in color_order], axis=1)


def to_rgb(leds: bytes, color_order: str) -> NDArray[np.uint8]:
    """Return the red, green and blue of each LED, for a strip's bytes."""
    channels = np.frombuffer(leds, np.uint8).reshape(-1, len(color_order))
    rgb = channels.take([color_order.index(channel) for channel in "RGB"], axis=1)
    return rgb + channels[:, [color_order.index("W")]] if "W" in color_order else rgb


def strip_frame(rgb: NDArray[np.uint8], color_order: str) -> Frame:
    """Return a frame with no picture behind it, for colors that are already in strip order."""
    return Frame(to_channels(rgb, color_order).tobytes(), partial(_draw_of, len(rgb)), _NO_LIGHT)


def _draw_of(count: int, leds: bytes) -> int:
    return milliamps(int(np.frombuffer(leds, np.uint8).sum(dtype=np.uint32)), count)


def black_frame(leds: int, color_order: str) -> Frame:
    return strip_frame(np.zeros((leds, 3), np.uint8), color_order)


class StripEncoder(LevelEncoder):
    def __init__(self, settings: Settings, kind: StripKind) -> None:
        self._cell_of_led = kind.cell_of_led
        self._order, self._leds = settings.color_order, settings.led_count
        super().__init__(settings, kind)

    def shape_of(self, settings: Settings) -> Shape:
        return Shape(settings, self._cell_of_led(settings), "RGB" if "W" in self._order else self._order)

    def allowance(self, max_milliamps: int) -> float:
        return level_allowance(max_milliamps, self._leds)

    def pack(self, levels: Light) -> bytes:
        levels += 0.5
        channels = levels.astype(np.uint8)
        if "W" in self._order:
            channels = to_channels(channels, self._order)
        return channels.tobytes()

    def milliamps(self, leds: bytes) -> int:
        return _draw_of(self._leds, leds)

    def unpack(self, leds: bytes) -> Light:
        channels = to_rgb(leds, self._order) if "W" in self._order else np.frombuffer(leds, np.uint8)
        return channels.astype(np.float32)

    def probe(self, rgb: NDArray[np.uint8]) -> Frame:
        """Return a frame for colors that are in strip order already, dimmed to the budget."""
        levels = rgb.astype(np.int64).reshape(-1)
        total, lit = int(levels.sum()), int(np.count_nonzero(levels))
        if self.max_milliamps is not None and total > (allowance := int(self.allowance(self.max_milliamps))):
            # What is lit stays lit, for as long as the allowance lasts.
            levels = (levels > 0) + levels * max(allowance - lit, 0) // total
            levels[levels.cumsum() > allowance] = 0
        colors = levels.astype(np.uint8).reshape(-1, 3)
        in_order = colors if "W" in self._order else to_channels(colors, self._order)
        return Frame(self.pack(in_order.astype(np.float32)), self.milliamps, _NO_LIGHT)
