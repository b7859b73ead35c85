"""The encoder for a strip of LEDs that take a byte a color, such as the WS2812."""

from abc import ABC, abstractmethod
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.base import Frame
from lifeled.displays.kind import DisplayKind
from lifeled.displays.layout import Shape
from lifeled.displays.limiter import Limiter
from lifeled.displays.strip import StripKind, level_allowance, milliamps
from lifeled.render.picture import SCREEN_GAMMA, Light, Picture
from lifeled.settings.definitions import Settings


class LevelEncoder(ABC):
    """A subclass says how levels become bytes. It may round a level up by no more than a half."""

    full_level = 255
    dimmest_level = 4.0  # of a fully lit cell: the fewest levels in which hues can still be told apart
    faintest_level = 1.0  # of any lit cell

    def __init__(self, settings: Settings, kind: DisplayKind) -> None:
        self._kind = kind
        self._dark = np.zeros((settings.size[1], settings.size[0], 3), np.float32)
        self._limiter = Limiter(self.full_level)
        self.adjust(settings)
        self._frame = self.black()

    @abstractmethod
    def shape_of(self, settings: Settings) -> Shape: ...

    @abstractmethod
    def allowance(self, max_milliamps: int) -> float:
        """Return the most that the levels of a frame may add up to."""

    @abstractmethod
    def pack(self, levels: Light) -> bytes:
        """Return the bytes for the LEDs' levels, which it may overwrite."""

    @abstractmethod
    def milliamps(self, leds: bytes) -> int:
        """Return what the bytes draw."""

    @abstractmethod
    def unpack(self, leds: bytes) -> Light:
        """Return the levels that the bytes give."""

    def adjust(self, settings: Settings) -> None:
        self._gamma, self._shape = settings.gamma, self.shape_of(settings)
        self._light: Light | None = None
        self.max_milliamps = budget = self._kind.power_budget(settings)
        self._limiter.follow(None if budget is None else self.allowance(budget), settings.brightness)

    def faintest(self, brightness: float) -> float:
        share = self.faintest_level / max(self._white(brightness), self.faintest_level)
        return float(share ** (SCREEN_GAMMA / self._gamma))

    def encode(self, picture: Picture, now: float) -> Frame:
        self._limiter.play(now, picture.speed)
        is_new = picture.light is not self._light
        if is_new:
            self._light = light = picture.light
            if self._gamma != SCREEN_GAMMA:
                light = light ** np.float32(self._gamma / SCREEN_GAMMA)
            self._shares = self._shape.spread(light)
            self._limiter.admit(self._shares)
        wanted = self._white(picture.brightness)
        white = self._limiter.level(wanted)
        out_of_255 = white * (255 / self.full_level)
        if is_new or (out_of_255, white < wanted) != (self._frame.white, self._frame.limiting):
            leds, seen = self.pack(self._shares * white), self._shape.on_screen(picture.light)
            self._frame = Frame(leds, self.milliamps, seen, white < wanted, out_of_255)
        return self._frame

    def black(self) -> Frame:
        return Frame(self.pack(self._shape.spread(self._dark).copy()), self.milliamps, self._dark)

    def decode(self, frame: Frame) -> Light:
        white = max(frame.white * (self.full_level / 255), 1e-3)
        shares = self._shape.gather(self.unpack(frame.leds) / np.float32(white))
        light: Light = np.minimum(shares, 1) ** np.float32(SCREEN_GAMMA / self._gamma)
        return light

    def _white(self, brightness: float) -> float:
        share: float = (brightness / 100) ** self._gamma
        return self.dimmest_level + (self.full_level - self.dimmest_level) * share if brightness else 0.0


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
