"""The encoder for color LEDs that take a level for each channel: gamma, shape, brightness and power limit."""

from abc import ABC, abstractmethod

import numpy as np

from lifeled.displays.frame import Frame
from lifeled.displays.kind import DisplayKind
from lifeled.displays.limiter import Limiter
from lifeled.displays.shape import Shape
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
