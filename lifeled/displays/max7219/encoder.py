"""From a picture to bits, and one intensity for them all.

A cell is lit if it has over half of the picture's strongest light, and that light sets the intensity. So a
paused table is dimmer, and when the board is dimmed around a new glider, only the glider shows.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.frame import Frame
from lifeled.displays.limiter import Limiter
from lifeled.displays.max7219 import Max7219Kind, chip, module_count
from lifeled.render.picture import Light, Picture
from lifeled.settings.definitions import Settings

_RED = np.array([1, 0.02, 0.01], np.float32)  # what screens show, since most modules are red
_LEVELS = 256  # of the limiter, for a duty of 1
_WINK_SECONDS = 0.15


def _intensity_within(duty: float) -> int:
    """Return the highest intensity with no more than this duty, or -1 if there is none."""
    return min(math.floor(duty * 16 - 0.5), chip.INTENSITIES - 1)


class Max7219Encoder:
    """A frame is nine transfers: the intensity and the eight rows, each with the farthest chip first."""

    def __init__(self, settings: Settings, kind: Max7219Kind) -> None:
        self._kind, self._modules = kind, module_count(settings)
        self._transfers = np.zeros((chip.TRANSFERS, self._modules, 2), np.uint8)
        self._transfers[:, :, 0] = [[chip.INTENSITY], *([chip.FIRST_ROW + row] for row in range(chip.SIDE))]
        self._dark = np.zeros((settings.size[1], settings.size[0], 3), np.float32)
        self._limiter = Limiter(_LEVELS - 1)
        self._wink_ends = -math.inf
        self._was_playing = False
        self._state = (0, False)  # the last frame's intensity, and whether it was limited
        self.adjust(settings)
        self._frame = self.black()

    def adjust(self, settings: Settings) -> None:
        self._cells = self._kind.cell_of_led(settings)
        self._light: Light | None = None
        self.max_milliamps = self._kind.power_budget(settings) or 0
        self._allowance = chip.duty_allowance(self._modules, self.max_milliamps)
        self._limiter.follow(self._allowance * _LEVELS, settings.brightness)

    def faintest(self, brightness: float) -> float:
        return 0.0

    def encode(self, picture: Picture, now: float) -> Frame:
        self._limiter.play(now, picture.speed)
        if is_new := picture.light is not self._light:
            self._take(picture.light)
        # The sixteen steps are spread evenly, so that each press of a brightness button shows.
        wanted = math.ceil(picture.brightness * chip.INTENSITIES / 100) - 1
        allowed = min(wanted, _intensity_within(self._limiter.level(_LEVELS) / _LEVELS))
        if self._was_playing and not picture.speed and allowed == 0:
            self._wink_ends = now + _WINK_SECONDS  # there is no dimmer step to show the pause
        self._was_playing = bool(picture.speed)
        intensity = max(_intensity_within(chip.duty(allowed) * self._strongest), min(allowed, 0))
        state = (-1, False) if now < self._wink_ends else (intensity, allowed < wanted)
        if is_new or state != self._state:
            self._state, self._frame = state, self._frame_of(self._bits, self._seen, *state)
        return self._frame

    def _take(self, light: Light) -> None:
        strengths = np.maximum(np.maximum(light[..., 0], light[..., 1]), light[..., 2])
        self._light, self._strongest = light, min(float(strengths.max()) + 1e-3, 1)
        lit = strengths > self._strongest / 2
        self._bits, self._seen = lit.take(self._cells), lit[..., None] * _RED
        self._limiter.admit(self._bits.astype(np.float32))

    def black(self) -> Frame:
        return self._frame_of(np.zeros(self._modules * chip.LEDS, np.bool_), self._dark)

    def probe(self, rgb: NDArray[np.uint8]) -> Frame:
        bits: NDArray[np.bool_] = rgb.max(axis=1) > 0
        room = self._allowance / chip.duty(0)
        return self._frame_of(bits & (bits.cumsum() <= room), self._dark)

    def decode(self, frame: Frame) -> Light:
        rows = np.frombuffer(frame.leds, np.uint8).reshape(self._transfers.shape)[1:, ::-1, 1]
        light = self._dark.copy()
        light.reshape(-1, 3)[self._cells] = np.unpackbits(rows.T.reshape(-1))[:, None] * _RED
        return light

    def _frame_of(
        self, bits: NDArray[np.bool_], seen: Light, intensity: int = 0, limiting: bool = False
    ) -> Frame:
        """An intensity of -1 is dark: the chip's lowest still shines."""
        white = 255 * chip.duty(intensity) / chip.duty(chip.INTENSITIES - 1)
        if intensity < 0:
            bits, intensity, white = np.zeros_like(bits), 0, 0
        self._transfers[0, :, 1] = intensity
        self._transfers[1:, ::-1, 1] = np.packbits(bits).reshape(-1, chip.SIDE).T
        return Frame(self._transfers.tobytes(), self._milliamps, seen, limiting, white)

    def _milliamps(self, leds: bytes) -> int:
        values = np.frombuffer(leds, np.uint8).reshape(self._transfers.shape)[:, :, 1]
        return chip.milliamps(self._modules, int(np.unpackbits(values[1:]).sum()), int(values[0, 0]))
