"""The max7219 display: a chain of 8x8 modules with one bit a pixel, on the Pi's SPI bus.

A cell is lit if it has over half of the picture's strongest light, and that light sets the one intensity.
So a paused table is dimmer, and when the board is dimmed around a new glider, only the glider shows.
"""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from lifeled.displays.base import Bytes, Display, Encoder, Frame, Light
from lifeled.displays.kind import PowerModel
from lifeled.displays.spi import SpiDisplay, SpiKind
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.pi.findings import SPI_DEVICE
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import as_built, block_of
from lifeled.settings.values import Size

if TYPE_CHECKING:
    from lifeled.render.picture import Picture

SIDE = 8
LEDS = SIDE * SIDE
FIRST_ROW, DECODE, INTENSITY, SCAN_LIMIT, ON, TEST = 0x01, 0x09, 0x0A, 0x0B, 0x0C, 0x0F
INTENSITIES = 16
_MODES = ((TEST, 0), (DECODE, 0), (SCAN_LIMIT, SIDE - 1))
_SET_UP_SECONDS = 0.9  # so that each resending of a still picture sets the modes
_FASTEST_HZ = 10_000_000
_RED = (1, 0.02, 0.01)  # what screens show, since most modules are red
_LEVELS = 256  # of the limiter, for a duty of 1
_WINK_SECONDS = 0.15
IDLE_MILLIAMPS = 10  # for each module
_LED_MILLIAMPS = 40 / SIDE  # with the usual 10 kilohm resistor, and one row lit at a time


def duty(intensity: int) -> float:
    """Return the share of its row's time for which an LED is on."""
    return (2 * intensity + 1) / 32


def milliamps(modules: int, lit: int, intensity: int) -> int:
    return modules * IDLE_MILLIAMPS + math.ceil(lit * _LED_MILLIAMPS * duty(intensity))


def _transfers(rows: bytes, intensity: int) -> bytes:
    """Return a frame for each module's eight rows: the intensity, then each row, the farthest chip first."""
    registers = [(INTENSITY, bytes([intensity]) * (len(rows) // SIDE))]
    registers += [(FIRST_ROW + row, rows[row::SIDE][::-1]) for row in range(SIDE)]
    frame = bytearray(b"".join(bytes((register, 0)) * len(values) for register, values in registers))
    frame[1::2] = b"".join(values for _, values in registers)
    return bytes(frame)


def _intensity_within(duty: float) -> int:
    """Return the highest intensity with no more than this duty, or -1 if there is none."""
    return min(math.floor(duty * 16 - 0.5), INTENSITIES - 1)


class Max7219Encoder(Encoder):
    def __init__(self, kind: Max7219Kind) -> None:
        import numpy as np

        from lifeled.displays.encoder import Limiter

        self._kind, self._modules = kind, kind.modules
        self._dark = np.zeros((*kind.settings.size[::-1], 3), np.float32)
        self._red = np.array(_RED, np.float32)
        self._limiter = Limiter(_LEVELS - 1)
        self._wink_ends = -math.inf
        self._was_playing = False
        self._state = (0, False)  # the last frame's intensity, and whether it was limited
        self.adjust(kind.settings)
        self._frame = self.black()

    def adjust(self, settings: Settings) -> None:
        kind = self._kind.given(settings)
        self._cells = kind.cell_of_led()
        self._light: Light | None = None
        self.max_milliamps = budget = kind.budget or 0
        # The most that the duties of all lit LEDs may add up to.
        self._allowance = (budget - self._modules * IDLE_MILLIAMPS) / _LED_MILLIAMPS
        self._limiter.follow(self._allowance * _LEVELS, settings.brightness)

    def encode(self, picture: Picture, now: float) -> Frame:
        self._limiter.play(now, picture.speed)
        if is_new := picture.light is not self._light:
            self._take(picture.light)
        # The sixteen steps are spread evenly, so that each press of a brightness button shows.
        wanted = math.ceil(picture.brightness * INTENSITIES / 100) - 1
        allowed = min(wanted, _intensity_within(min(self._limiter.ceiling / _LEVELS, 1)))
        if self._was_playing and not picture.speed and allowed == 0:
            self._wink_ends = now + _WINK_SECONDS  # there is no dimmer step to show the pause
        self._was_playing = bool(picture.speed)
        intensity = max(_intensity_within(duty(allowed) * self._strongest), min(allowed, 0))
        state = (-1, False) if now < self._wink_ends else (intensity, allowed < wanted)
        if is_new or state != self._state:
            self._state, self._frame = state, self._frame_of(self._rows, self._seen, *state)
        return self._frame

    def _take(self, light: Light) -> None:
        import numpy as np

        strengths = np.maximum(np.maximum(light[..., 0], light[..., 1]), light[..., 2])
        self._light, self._strongest = light, min(float(strengths.max()) + 1e-3, 1)
        lit = strengths > self._strongest / 2
        self._rows, self._seen = np.packbits(lit.take(self._cells)).tobytes(), lit[..., None] * self._red
        count = int.from_bytes(self._rows).bit_count()
        self._limiter.admit(count, count)

    def black(self) -> Frame:
        return self._frame_of(bytes(self._modules * SIDE), self._dark)

    def probe(self, rgb: Bytes) -> Frame:
        import numpy as np

        bits = rgb.max(axis=1) > 0
        within_budget = bits.cumsum() <= self._allowance / duty(0)
        return self._frame_of(np.packbits(bits & within_budget).tobytes(), self._dark)

    def decode(self, frame: Frame) -> Light:
        import numpy as np

        rows = np.frombuffer(frame.leds, np.uint8).reshape(-1, self._modules, 2)[1:, ::-1, 1]
        light = self._dark.copy()
        light.reshape(-1, 3)[self._cells] = np.unpackbits(rows.T.reshape(-1))[:, None] * self._red
        return light

    def _frame_of(self, rows: bytes, seen: Light, intensity: int = 0, limiting: bool = False) -> Frame:
        """An intensity of -1 is dark: the chip's lowest still shines."""
        white = 255 * duty(intensity) / duty(INTENSITIES - 1)
        if intensity < 0:
            rows, intensity, white = bytes(len(rows)), 0, 0
        return Frame(_transfers(rows, intensity), self._milliamps, seen, limiting, white)

    def _milliamps(self, leds: bytes) -> int:
        rows = leds[1::2][self._modules :]
        return milliamps(self._modules, int.from_bytes(rows).bit_count(), leds[1])


class Max7219Display(SpiDisplay):
    kind: Max7219Kind
    _intensity = INTENSITIES
    _set_up_at = -math.inf

    def write(self, leds: bytes) -> None:
        # Noise and a late supply upset the modes, so they are set again and again.
        if sets_up := time.monotonic() - self._set_up_at >= _SET_UP_SECONDS:
            self._set_up_at = time.monotonic()
            for register, value in _MODES:
                self._tell_all(register, value)
        # A chip takes a register when it is deselected, so each needs a transfer of its own.
        length = 2 * self.kind.modules
        intensity, *rows = (leds[at : at + length] for at in range(0, len(leds), length))
        # The old rows are never shown brighter, nor the new ones, so that the budget holds in between.
        for transfer in [*rows, intensity] if intensity[1] > self._intensity else [intensity, *rows]:
            self.bus.writebytes2(transfer)
        self._intensity = intensity[1]
        if sets_up:
            self._tell_all(ON, 1)  # last, since the rows hold anything at power-up

    def write_last(self) -> None:
        self._set_up_at = -math.inf  # a chip in its test mode lights every LED, even when it is off
        self.write(self.black)
        self._tell_all(ON, 0)

    def _tell_all(self, register: int, value: int) -> None:
        self.bus.writebytes2(bytes((register, value)) * self.kind.modules)


class Max7219Kind(SpiKind):
    """Each module is a panel, through which the chip's registers run like a progressive strip."""

    connection = "to SPI on this Pi: MAX7219 modules of 8x8"
    usual_hz = 1_000_000
    fixed_grid = True
    one_bit = True

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(settings, computer)
        block, leds = block_of(settings), settings.led_count
        self.modules = modules = -(-leds // LEDS)
        white = milliamps(modules, leds, INTENSITIES - 1)
        self.power = PowerModel(milliamps(modules, 0, 0), white, milliamps(modules, leds // 2, 0))
        # The defaults describe the common board of four FC-16 modules, with its input on the right.
        module = Size(max(SIDE // block.width, 1), max(SIDE // block.height, 1))
        across, down = (1, 4) if settings.rotate % 180 else (4, 1)
        board = Size(across * module.width, down * module.height)
        self.defaults = {"size": board, "panel_size": module, "panel_first_corner": "top-right"}

    def check_settings(self) -> None:
        settings = self.settings
        block = block_of(self.settings)
        if SIDE % block.width or SIDE % block.height:
            raise LifeledError(f"{block} cells do not fit an 8x8 module", "use 1, 2, 4 or 8 LEDs a side")
        if any(side % SIDE for side in settings.grid_size):
            raise LifeledError(
                f"{settings.grid_size} LEDs are not whole MAX7219 modules",
                "set matrix.size (--size) to multiples of 8, such as 32x8",
            )
        if as_built(settings, settings.panel_size or settings.size) != (SIDE, SIDE):
            raise LifeledError("on the max7219 display each 8x8 module is a panel", "remove panels.size")
        if self.clock_hz > _FASTEST_HZ:
            raise LifeledError(f"a MAX7219 takes at most {_FASTEST_HZ:,} Hz", "lower display.spi_hz")

    def encoder(self) -> Max7219Encoder:
        return Max7219Encoder(self)

    def open(self) -> Display:
        return Max7219Display(self, SPI_DEVICE)

    def black(self) -> bytes:
        return _transfers(bytes(SIDE * self.modules), 0)
