"""Convert between a bitboard's int and a numpy array of its cells."""

import numpy as np
from numpy.typing import NDArray


def to_array(bits: int, width: int, height: int) -> NDArray[np.uint8]:
    """Return 1 for live and 0 for dead, indexed [y, x]. Planes of dying cells are left out."""
    size = width * height
    packed = np.frombuffer(bits.to_bytes((max(size, bits.bit_length()) + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").reshape(height, width)


def to_bits(array: NDArray[np.uint8] | NDArray[np.bool_]) -> int:
    """Return the bitboard on which the array's nonzero cells are alive."""
    return int.from_bytes(np.packbits(array, axis=None, bitorder="little").tobytes(), "little")
