"""Each driver bends a byte by a curve of its own. These tables undo that, so that gamma is applied once."""

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.hub75.chain import FULL_LEVEL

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
