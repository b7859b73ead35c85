"""The encoder for HUB75 panels. A frame is the chain's pixels row by row, three bytes each."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.frame import Frame
from lifeled.displays.hub75.chain import FULL_LEVEL, chain_of, panel_of
from lifeled.displays.hub75.curves import BYTE_OF_LEVEL, LEVEL_OF_BYTE
from lifeled.displays.levels import LevelEncoder
from lifeled.displays.shape import Shape
from lifeled.displays.strip.encoder import to_channels
from lifeled.displays.strip.kind import StripKind
from lifeled.render.picture import Light
from lifeled.settings.definitions import Settings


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
