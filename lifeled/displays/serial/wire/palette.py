"""Fit a frame into a palette.

Colors are rounded down on a ladder of ever coarser grids. On one rung an LED's color depends on nothing but
the color asked for, so a still life cannot shimmer because of what moves beside it. No channel is ever
raised, so the power budget holds, and the strongest never reaches zero, so what is lit stays lit.
"""

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.serial.wire.messages import PALETTE_COLORS

# Each rung: the significant bits kept of the strongest channel, and the steps up to that for the others.
# The first changes nothing. The last leaves at most 8 levels of 15 mixtures, and black: always few enough.
_LADDER = ((8, 512), (8, 32), (6, 20), (5, 14), (5, 10), (4, 8), (4, 6), (4, 4), (3, 4), (3, 3), (2, 3),
           (2, 2), (2, 1), (1, 1))  # fmt: skip
_BIT_LENGTHS = np.array([level.bit_length() for level in range(256)], np.int32)
PATIENCE = 150  # changed frames that a finer rung must fit in a row before it is taken


def _rounded(colors: NDArray[np.uint8], rung: int) -> NDArray[np.uint8]:
    bits, steps = _LADDER[rung]
    levels = colors.astype(np.int32)
    peak = levels.max(axis=1, keepdims=True)
    dropped = np.maximum(_BIT_LENGTHS[peak] - bits, 0)
    # Even steps of the square root, as the eye sees: even steps of light would strip a pastel of its white.
    step = np.sqrt(levels * steps**2 // np.maximum(peak, 1)).astype(np.int32)
    # This rounding up undoes the rounding down at most, so no channel ends above where it began.
    rounded: NDArray[np.uint8] = (-(-(step**2) * (peak >> dropped << dropped) // steps**2)).astype(np.uint8)
    return rounded


def _distinct(colors: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """Return the different rows of four bytes, and which of them each row is."""
    packed, which = np.unique(colors.view(np.uint32).ravel(), return_inverse=True)
    return packed.view(np.uint8).reshape(-1, 4), which


class PaletteReducer:
    def __init__(self, channels: int) -> None:
        self._channels = channels
        self._rung = 0
        self._finer_fits = 0
        self._leds = b""
        self._reduced = (b"", b"")

    def reduce(self, leds: bytes) -> tuple[bytes, bytes]:
        """Return a palette and an index for each LED. A repeated frame gets the same answer."""
        if leds != self._leds:
            padded = np.zeros((len(leds) // self._channels, 4), np.uint8)
            padded[:, : self._channels] = np.frombuffer(leds, np.uint8).reshape(-1, self._channels)
            colors, color_of_led = _distinct(padded)
            palette, entry_of_color = self._fit(colors)
            indexes = entry_of_color[color_of_led].astype(np.uint8)
            self._leds, self._reduced = leds, (palette[:, : self._channels].tobytes(), indexes.tobytes())
        return self._reduced

    def _fit(self, colors: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
        if self._rung and len(_distinct(_rounded(colors, self._rung - 1))[0]) <= PALETTE_COLORS:
            self._finer_fits += 1
        else:
            self._finer_fits = 0
        if self._finer_fits >= PATIENCE:
            self._rung, self._finer_fits = self._rung - 1, 0
        while len((fitted := _distinct(_rounded(colors, self._rung)))[0]) > PALETTE_COLORS:
            self._rung, self._finer_fits = self._rung + 1, 0
        return fitted
