"""The encoder for a strip of addressable LEDs: gamma, the power limit, and the order of LEDs and colors."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.frame import Frame
from lifeled.displays.shape import Shape
from lifeled.displays.strip.kind import StripKind
from lifeled.displays.strip.limiter import Limiter
from lifeled.displays.strip.power import level_allowance, milliamps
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


def strip_frame(rgb: NDArray[np.uint8], color_order: str) -> Frame:
    """Return a frame with no picture behind it, for colors that are already in strip order."""
    channels = to_channels(rgb, color_order)
    return Frame(channels.tobytes(), milliamps(int(channels.sum()), len(rgb)), _NO_LIGHT)


def black_frame(leds: int, color_order: str) -> Frame:
    return strip_frame(np.zeros((leds, 3), np.uint8), color_order)


def white_level(brightness: float, gamma: float, dimmest: float = DIMMEST_LEVEL) -> float:
    """Return the level, out of 255, of a fully lit cell."""
    share: float = (brightness / 100) ** gamma
    return dimmest + (255 - dimmest) * share if brightness else 0.0


class StripEncoder:
    """For LEDs that take a byte a color. A subclass with other bytes overrides `_pack` and `_unpack`."""

    dimmest_level: float = DIMMEST_LEVEL

    def __init__(self, settings: Settings, kind: StripKind) -> None:
        self._kind = kind
        self._order, self._leds = settings.color_order, settings.led_count
        self._dark = np.zeros((settings.size[1], settings.size[0], 3), np.float32)
        self.max_milliamps: int | None = None
        self._limiter = Limiter(None)
        self._encoded_at = -math.inf
        self.adjust(settings)
        self._frame = self.black()

    def adjust(self, settings: Settings) -> None:
        self._gamma = settings.gamma
        self._light = self._shares = _NO_LIGHT
        if (budget := self._kind.power_budget(settings)) != self.max_milliamps:
            self.max_milliamps = budget
            self._limiter = Limiter(None if budget is None else level_allowance(budget, self._leds))
        order = "RGB" if "W" in self._order else self._order
        self._shape = Shape(settings, self._kind.cell_of_led(settings), order)

    def faintest(self, brightness: float) -> float:
        white = white_level(brightness, self._gamma, self.dimmest_level)
        return float((self.dimmest_level / max(white, self.dimmest_level)) ** (SCREEN_GAMMA / self._gamma))

    def encode(self, picture: Picture, now: float) -> Frame:
        if picture.speed:
            self._limiter.play(min(max(now - self._encoded_at, 0), 1), picture.speed)
        self._encoded_at = now
        is_new = picture.light is not self._light
        if is_new:
            self._light = light = picture.light
            if self._gamma != SCREEN_GAMMA:
                light = light ** np.float32(self._gamma / SCREEN_GAMMA)
            self._shares = self._shape.spread(light)
            self._limiter.admit(self._shares)
        wanted = white_level(picture.brightness, self._gamma, self.dimmest_level)
        white = self._limiter.level(wanted)
        if is_new or (white, white < wanted) != (self._frame.white, self._frame.limiting):
            leds, draw = self._pack(self._shares * np.float32(white))
            self._frame = Frame(leds, draw, picture.light, white < wanted, white)
        return self._frame

    def black(self) -> Frame:
        return Frame(*self._pack(np.zeros((self._leds, 3), np.float32)), self._dark)

    def decode(self, frame: Frame) -> Light:
        shares = self._shape.gather(self._unpack(frame.leds) / np.float32(max(frame.white, 1e-3)))
        light: Light = np.minimum(shares, 1) ** np.float32(SCREEN_GAMMA / self._gamma)
        return light

    def _pack(self, levels: Light) -> tuple[bytes, int]:
        """Return the bytes and the milliamps for each LED's levels out of 255, which it may overwrite."""
        levels += np.float32(0.5)
        channels = levels.astype(np.uint8)
        if "W" in self._order:
            channels = to_channels(channels, self._order)
        return channels.tobytes(), milliamps(int(channels.sum(dtype=np.uint32)), self._leds)

    def _unpack(self, leds: bytes) -> Light:
        channels = to_rgb(leds, self._order) if "W" in self._order else np.frombuffer(leds, np.uint8)
        return channels.astype(np.float32)
