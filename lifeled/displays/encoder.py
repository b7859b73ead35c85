"""The encoder for color LEDs that take a level for each channel: gamma, shape, brightness and power limit.

Kinds differ only in which cell each LED shows, in how levels become bytes, and in what white draws. The
draw grows evenly with the levels, so the budget comes down to one number: the most that they may add up to.
"""

import math

import numpy as np

from lifeled.displays.base import Bytes, Frame, LevelFormat
from lifeled.displays.kind import DisplayKind
from lifeled.displays.layout import Shape, layout_of
from lifeled.render.picture import SCREEN_GAMMA, Light, Picture
from lifeled.settings.definitions import Settings

_HOLD_GENERATIONS = 64
_MIN_HOLD_SECONDS = 4.0
_RISE_PER_SECOND = 0.08


class Limiter:
    """Sets `ceiling`, the level out of `full_level` that a fully lit channel may have.

    Scaling each frame to the budget would make still lifes throb in time with their neighbors. So the level
    drops at once when it must, stays as low as the hungriest recent frame needed, and rises only slowly.
    """

    def __init__(self, full_level: int) -> None:
        self._highest = full_level + 1.0
        self._played_at = -math.inf
        self._settings: tuple[float, float] | None = None

    def follow(self, allowance: float, brightness: float) -> None:
        """Take the brightness, and the allowance: the most that a frame's levels add up to."""
        # Somebody who turns the brightness up is not held to an earlier board's need.
        if (allowance, brightness) != self._settings:
            self._settings = (allowance, brightness)
            self._allowance = allowance
            self.ceiling = self._lowest = self._lowest_before = self._safe = math.inf
            self._held_for = 0.0

    def admit(self, total: float, lit: int) -> None:
        """Take account of the next picture, whose `lit` channels add up to `total` fully lit ones."""
        demand = total * 1.0001  # more than the sum's own rounding error
        # Rounding adds at most half a level to a lit channel, and at most doubles it.
        room = max(self._allowance - lit / 2, self._allowance / 2)
        self._safe = min(self._highest, room / demand) if demand else self._highest
        self._lowest = min(self._lowest, self._safe)
        self.ceiling = min(self.ceiling, self._safe)

    def play(self, now: float, speed: float) -> None:
        """Let time pass. A paused table, whose speed is 0, keeps its level."""
        seconds = min(max(now - self._played_at, 0), 1)
        self._played_at = now
        if not speed:
            return
        self._held_for += seconds
        if self._held_for > max(_MIN_HOLD_SECONDS, _HOLD_GENERATIONS / speed):
            self._held_for, self._lowest_before, self._lowest = 0, self._lowest, self._safe
        rise = max(self.ceiling, 1) * _RISE_PER_SECOND * seconds if seconds else 0
        self.ceiling = min(self.ceiling + rise, self._lowest, self._lowest_before)


def to_channels(rgb: Bytes, color_order: str) -> Bytes:
    """Return colors in a strip's order. A white channel takes over what red, green and blue share."""
    columns = dict(zip("RGB", rgb.T, strict=True))
    if "W" in color_order:
        # This is far quicker than min(axis=1).
        white = np.minimum(np.minimum(columns["R"], columns["G"]), columns["B"])
        columns = {color: column - white for color, column in columns.items()} | {"W": white}
    return np.stack([columns[color] for color in color_order], axis=1)


def to_rgb(leds: bytes, color_order: str) -> Bytes:
    """Return the red, green and blue of each LED, for a strip's bytes."""
    channels = np.frombuffer(leds, np.uint8).reshape(-1, len(color_order))
    rgb = channels.take([color_order.index(channel) for channel in "RGB"], axis=1)
    return rgb + channels[:, [color_order.index("W")]] if "W" in color_order else rgb


class LevelEncoder:
    def __init__(self, kind: DisplayKind, form: LevelFormat) -> None:
        settings, power = kind.settings, kind.power
        self._kind, self._form, self._order = kind, form, kind.color_order
        self._colors = "RGB" if "W" in self._order else self._order  # white comes last, from the bytes
        self._idle_milliamps = power.idle
        self._levels_a_milliamp = settings.led_count * 3 * form.full_level / (power.white - power.idle)
        self._dark = np.zeros((settings.size[1], settings.size[0], 3), np.float32)
        self._layout: object = None
        self._limiter = Limiter(form.full_level)
        self.adjust(settings)
        self._frame = self.black()

    def adjust(self, settings: Settings) -> None:
        kind = self._kind.given(settings)
        self._gamma = settings.gamma
        if layout_of(settings) != self._layout:
            self._layout = layout_of(settings)
            self._shape = Shape(settings, self._form.in_frame_order(kind.cell_of_led()), self._colors)
        self._light: Light | None = None
        self.max_milliamps = budget = kind.budget
        self._allowance = math.inf
        if budget is not None:
            self._allowance = int((budget - self._idle_milliamps) * self._levels_a_milliamp)
        self._limiter.follow(self._allowance, settings.brightness)

    def faintest(self, brightness: float) -> float:
        share = self._form.faintest_level / max(self._white(brightness), self._form.faintest_level)
        return float(share ** (SCREEN_GAMMA / self._gamma))

    def encode(self, picture: Picture, now: float) -> Frame:
        self._limiter.play(now, picture.speed)
        is_new = picture.light is not self._light
        if is_new:
            self._light = light = picture.light
            if self._gamma != SCREEN_GAMMA:
                lit, light = np.flatnonzero(light > 0), light.copy()  # most are dark, and powers are slow
                light.put(lit, light.take(lit) ** np.float32(self._gamma / SCREEN_GAMMA))
            self._shares = self._shape.spread(light)
            if self.max_milliamps is not None:
                total = float(np.add.reduce(self._shares, None))
                self._limiter.admit(total, int(np.count_nonzero(self._shares > 0)))
        wanted = self._white(picture.brightness)
        white = min(wanted, self._limiter.ceiling)
        out_of_255 = white * (255 / self._form.full_level)
        if is_new or (out_of_255, white < wanted) != (self._frame.white, self._frame.limiting):
            leds, seen = self._pack(self._shares, white), self._shape.on_screen(picture.light)
            self._frame = Frame(leds, self._milliamps, seen, white < wanted, out_of_255)
        return self._frame

    def black(self) -> Frame:
        return Frame(self._pack(self._shape.spread(self._dark), 0), self._milliamps, self._dark)

    def decode(self, frame: Frame) -> Light:
        white = max(frame.white * (self._form.full_level / 255), 1e-3)
        leds = to_rgb(frame.leds, self._order) if "W" in self._order else np.frombuffer(frame.leds, np.uint8)
        shares = self._shape.gather(self._form.unpack(leds).astype(np.float32) / np.float32(white))
        light: Light = np.minimum(shares, 1) ** np.float32(SCREEN_GAMMA / self._gamma)
        return light

    def probe(self, rgb: Bytes) -> Frame:
        rgb = self._form.in_frame_order(rgb)
        levels = to_channels(rgb, self._colors).astype(np.int64).reshape(-1) * self._form.full_level // 255
        total, lit = int(levels.sum()), int(np.count_nonzero(levels))
        if total > self._allowance:
            # What is lit stays lit, for as long as the allowance lasts.
            levels = (levels > 0) + levels * max(int(self._allowance) - lit, 0) // total
            levels[levels.cumsum() > self._allowance] = 0
        return Frame(self._pack(levels.reshape(-1, 3).astype(np.float32), 1), self._milliamps, self._dark)

    def _white(self, brightness: float) -> float:
        dimmest, full = self._form.dimmest_level, self._form.full_level
        share: float = (brightness / 100) ** self._gamma
        return dimmest + (full - dimmest) * share if brightness else 0.0

    def _pack(self, shares: Light, white: float) -> bytes:
        leds = self._form.pack(shares, white)
        if "W" in self._order:
            return to_channels(np.frombuffer(leds, np.uint8).reshape(-1, 3), self._order).tobytes()
        return leds

    def _milliamps(self, leds: bytes) -> int:
        total = float(self._form.unpack(np.frombuffer(leds, np.uint8)).sum(dtype=np.float64))
        return self._idle_milliamps + math.ceil(total / self._levels_a_milliamp - 1e-6)
