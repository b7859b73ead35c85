"""Scale a picture's cells down to a board."""

import math

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.int64]  # a row of x and y for each cell


def scaled_down(points: Points, width: int, height: int) -> Points:
    """Return the cells of the same shape within `width` x `height`. They start at the top left."""
    size = points.max(axis=0) + 1
    scale = max(size[0] / width, size[1] / height)
    # A pattern that was drawn with several pixels a cell gets its own cells back.
    common = math.gcd(*size.tolist())
    for side in range(min(common, math.isqrt(len(points))), math.ceil(scale) - 1, -1):
        if common % side == 0 and len(blocks := _counted(points // side)[0]) * side * side == len(points):
            return blocks
    # So does one with grid lines between its cells, if all cells are drawn alike.
    if (pitch := _pitch(points)) >= max(scale, 3):
        cells, counts = _counted(points // pitch)
        if counts.min() == counts.max() >= pitch * pitch / 3:
            return cells
    new_size = np.maximum(1, np.rint(size / scale).astype(np.int64))
    cells, counts = _counted(points * new_size // size)
    # A cell stands for a whole number of pixels, which is not the same for all.
    areas = (-(-(cells + 1) * size // new_size) + (-cells * size // new_size)).prod(axis=1, dtype=np.float64)
    shares = counts / areas
    # Measured against the fullest cell, so that thin lines do not vanish.
    kept: Points = cells[shares >= 0.4 * shares.max()]
    moved: Points = kept - kept.min(axis=0)
    return moved


def _pitch(points: Points) -> int:
    """Return the spacing at which bands of columns and of rows start, or 0 if there is one of each."""
    used = (np.unique(points[:, axis]) for axis in (0, 1))
    return math.gcd(*(start for lines in used for start in lines[1:][np.diff(lines) > 1].tolist()))


def _counted(points: Points) -> tuple[Points, NDArray[np.intp]]:
    """Return each different point, and how often it occurs."""
    across = points[:, 0].max() + 1
    keys, counts = np.unique(points[:, 1] * across + points[:, 0], return_counts=True)
    return np.stack([keys % across, keys // across], axis=1), counts
