"""The encoder for a strip of addressable LEDs: gamma, the power limit, and the order of LEDs and colors."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.frame import Frame
from lifeled.displays.strip.kind import StripKind
from lifeled.displays.strip.layout import Layout
from lifeled.displays.strip.limiter import Limiter
from lifeled.displays.strip.power import milliamps
from lifeled.render.picture import SCREEN_GAMMA, Light, Picture
from lifeled.settings.definitions import Settings

DIMMEST_LEVEL = 4  # the fewest LED levels in which hues can still be told apart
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


def to_levels(leds: bytes, layout: Layout, color_order: str) -> NDArray[np.uint8]:
    """Return the levels, indexed [y, x, RGB], that a matrix shows for a strip's bytes."""
    levels = np.empty((layout.count, 3), np.uint8)
    levels[layout.cell_of_led] = to_rgb(leds, color_order)
    return levels.reshape(layout.height, layout.width, 3)


def strip_frame(rgb: NDArray[np.uint8], color_order: str) -> Frame:
    """Return a frame with no picture behind it, for colors that are already in strip order."""
    channels = to_channels(rgb, color_order)
    return Frame(channels.tobytes(), milliamps(int(channels.sum()), len(rgb)), _NO_LIGHT)


def black_frame(leds: int, color_order: str) -> Frame:
    return strip_frame(np.zeros((leds, 3), np.uint8), color_order)


class StripEncoder:
    def __init__(self, settings: Settings, kind: StripKind) -> None:
        self._kind = kind
        self._order, self._leds = settings.color_order, settings.led_count
        self.layout = Layout(0, 0)
        self.max_milliamps: int | None = None
        self._limiter = Limiter(None, self._leds)
        self._encoded_at = -math.inf
        self.adjust(settings)
        self._frame = self.black()

    def adjust(self, settings: Settings) -> None:
        self._gamma = settings.gamma
        self._light = self._shares = _NO_LIGHT
        if (budget := self._kind.power_budget(settings)) != self.max_milliamps:
            self.max_milliamps = budget
            self._limiter = Limiter(self.max_milliamps, self._leds)
        if (layout := self._kind.layout(settings)) != self.layout:
            self.layout = layout
            # One look-up puts both the LEDs and their colors in order.
            channels = np.array(["RGB".index(channel) for channel in self._order.replace("W", "")], np.intp)
            self._sources = layout.cell_of_led[:, None] * 3 + channels

    def faintest(self, brightness: float) -> float:
        share = DIMMEST_LEVEL / max(self._white(brightness), DIMMEST_LEVEL)
        return float(share ** (SCREEN_GAMMA / self._gamma))

    def encode(self, picture: Picture, now: float) -> Frame:
        if picture.speed:
            self._limiter.play(min(max(now - self._encoded_at, 0), 1), picture.speed)
        self._encoded_at = now
        is_new = picture.light is not self._light
        if is_new:
            self._light = self._shares = picture.light
            if self._gamma != SCREEN_GAMMA:
                self._shares = picture.light ** np.float32(self._gamma / SCREEN_GAMMA)
            self._limiter.admit(self._shares)
        wanted = self._white(picture.brightness)
        white = self._limiter.level(wanted)
        if is_new or (white, white < wanted) != (self._frame.white, self._frame.limiting):
            levels = (self._shares * np.float32(white) + np.float32(0.5)).astype(np.uint8)
            channels = self._in_order(levels)
            draw = milliamps(int(channels.sum()), self._leds)
            self._frame = Frame(channels.tobytes(), draw, picture.light, white < wanted, white)
        return self._frame

    def black(self) -> Frame:
        light = np.zeros((self.layout.height, self.layout.width, 3), np.float32)
        return Frame(bytes(self._leds * len(self._order)), milliamps(0, self._leds), light)

    def decode(self, frame: Frame) -> Light:
        shares = to_levels(frame.leds, self.layout, self._order) / np.float32(max(frame.white, 1))
        light: Light = np.minimum(shares, 1) ** np.float32(SCREEN_GAMMA / self._gamma)
        return light

    def _in_order(self, levels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        if "W" in self._order:
            return to_channels(levels.reshape(-1, 3).take(self.layout.cell_of_led, axis=0), self._order)
        return levels.take(self._sources)

    def _white(self, brightness: float) -> float:
        share: float = (brightness / 100) ** self._gamma
        return DIMMEST_LEVEL + (255 - DIMMEST_LEVEL) * share if brightness else 0.0
