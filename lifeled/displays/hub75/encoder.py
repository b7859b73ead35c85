"""The encoder for HUB75 panels. A frame is the chain's pixels row by row, three bytes each.

Each driver bends a byte by a curve of its own. The tables here undo that, so that gamma is applied once.
"""

import numpy as np

from lifeled.displays.base import Bytes, Frame, LevelFormat, Levels, Light
from lifeled.displays.encoder import LevelEncoder
from lifeled.displays.hub75.panels import FULL_LEVEL, chain_of, panel_of
from lifeled.displays.kind import StripKind
from lifeled.settings.definitions import Settings

_BYTES = np.arange(256)


def _brightest_within(curve: Levels, levels: Levels) -> Bytes:
    """Return for each level the highest byte that gives no more, which keeps a frame within its budget."""
    return (np.searchsorted(curve, levels + 1e-6) - 1).astype(np.uint8)


# PioMatter's curve: gamma 2.2, but never less than the byte itself. A frame's bytes are on this curve.
LEVEL_OF_BYTE = np.maximum(_BYTES, np.rint(FULL_LEVEL * (_BYTES / 255) ** 2.2))
# With an entry for each half of a level, the table does the rounding too.
_BYTE_OF_HALF_LEVEL = _brightest_within(LEVEL_OF_BYTE, np.ceil(np.arange(2 * FULL_LEVEL) / 2))

# hzeller's library takes a byte for CIE 1931 lightness.
_LIGHTNESS = _BYTES * (100 / 255)
_CIE_LEVELS = FULL_LEVEL * np.where(_LIGHTNESS <= 8, _LIGHTNESS / 902.3, ((_LIGHTNESS + 16) / 116) ** 3)
TO_CIE = _brightest_within(_CIE_LEVELS, LEVEL_OF_BYTE).tobytes()


class PanelFormat(LevelFormat):
    full_level = FULL_LEVEL

    def pack(self, shares: Light, white: float) -> bytes:
        return _BYTE_OF_HALF_LEVEL.take((shares * (2 * white)).astype(np.int16), mode="clip").tobytes()

    def unpack(self, leds: Bytes) -> Levels:
        return LEVEL_OF_BYTE.take(leds)


class Hub75Encoder(LevelEncoder):
    def __init__(self, settings: Settings, kind: StripKind) -> None:
        chain, width = chain_of(settings), panel_of(settings).width
        panels = np.arange(settings.led_count).reshape(chain.parallel, -1, chain.rows, width)
        # A row's left end is shifted in first, and so ends up in the panel farthest from the cable.
        self._led_at = led_at = panels[:, ::-1].swapaxes(1, 2).reshape(-1)
        super().__init__(
            settings, kind, PanelFormat(), lambda now: kind.cell_of_led(now)[led_at], settings.color_order
        )

    def probe(self, rgb: Bytes) -> Frame:
        """Return a frame for colors that are given panel by panel and row by row."""
        return super().probe(rgb[self._led_at])
