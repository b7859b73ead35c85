"""The encoder for HUB75 panels. A frame is the chain's pixels row by row, three bytes each."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.base import Frame
from lifeled.displays.encoder import LevelEncoder, to_channels
from lifeled.displays.hub75.panels import FULL_LEVEL, chain_of, panel_of
from lifeled.displays.layout import Shape
from lifeled.displays.strip import StripKind
from lifeled.render.picture import Light
from lifeled.settings.definitions import Settings

_BYTES = np.arange(256)


def _brightest_within(curve: NDArray[np.float64], levels: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Return for each level the highest byte that gives no more, which keeps a frame within its budget."""
    return (np.searchsorted(curve, levels + 1e-6) - 1).astype(np.uint8)


# PioMatter's curve: gamma 2.2, but never less than the byte itself. A frame's bytes are on this curve.
LEVEL_OF_BYTE = np.maximum(_BYTES, np.rint(FULL_LEVEL * (_BYTES / 255) ** 2.2))
BYTE_OF_LEVEL = _brightest_within(LEVEL_OF_BYTE, np.arange(FULL_LEVEL + 1.0))

# hzeller's library takes a byte for CIE 1931 lightness.
_LIGHTNESS = _BYTES * (100 / 255)
_CIE_LEVELS = FULL_LEVEL * np.where(_LIGHTNESS <= 8, _LIGHTNESS / 902.3, ((_LIGHTNESS + 16) / 116) ** 3)
TO_CIE = _brightest_within(_CIE_LEVELS, LEVEL_OF_BYTE).tobytes()


class Hub75Encoder(LevelEncoder):
    full_level = FULL_LEVEL

    def __init__(self, settings: Settings, kind: StripKind) -> None:
        self._chain, self._order = chain_of(settings), settings.color_order
        self._cell_of_led = kind.cell_of_led
        # A row's left end is shifted in first, and so ends up in the panel farthest from the cable.
        panels = np.arange(settings.led_count).reshape(-1, self._chain.rows, panel_of(settings).width)
        self._led_at = np.concatenate(panels[::-1], axis=1)
        super().__init__(settings, kind)

    def shape_of(self, settings: Settings) -> Shape:
        return Shape(settings, self._cell_of_led(settings)[self._led_at], self._order)

    def allowance(self, max_milliamps: int) -> float:
        return (max_milliamps - self._chain.idle_milliamps) / self._chain.milliamps_per_level

    def pack(self, levels: Light) -> bytes:
        levels += 0.5
        return BYTE_OF_LEVEL.take(levels.astype(np.uint16), mode="clip").tobytes()

    def milliamps(self, leds: bytes) -> int:
        total = float(self.unpack(leds).sum(dtype=np.float64))
        return self._chain.idle_milliamps + math.ceil(total * self._chain.milliamps_per_level - 1e-6)

    def unpack(self, leds: bytes) -> Light:
        return LEVEL_OF_BYTE.take(np.frombuffer(leds, np.uint8)).astype(np.float32)

    def probe(self, rgb: NDArray[np.uint8]) -> Frame:
        """Return a frame for colors that are given panel by panel and row by row, dimmed to the budget."""
        levels = to_channels(rgb, self._order)[self._led_at] * np.float32(FULL_LEVEL / 255)
        if self.max_milliamps is not None and (total := float(levels.sum())):
            levels = np.floor(levels * np.float32(min(1, 0.999 * self.allowance(self.max_milliamps) / total)))
        return Frame(self.pack(levels), self.milliamps, self.black().light)
