"""The cells of a fill, drawn from its seed.

Users keep fill codes, so nothing here may change what a seed gives. The cells come from SHAKE-128, which is
the same on every platform, and not from a random number generator.
"""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray


def draw_cells(
    seeds: Iterable[int], width: int, height: int, threshold: int, symmetry: str
) -> NDArray[np.bool_]:
    """Return one fill for each seed, indexed [fill, y * width + x]."""
    size = width * height
    noise = b"".join(hashlib.shake_128(seed.to_bytes(4, "big")).digest(size) for seed in seeds)
    alive = np.frombuffer(noise, np.uint8).reshape(-1, size) < threshold
    if symmetry == "none":
        return alive
    return alive.take(_sources(width, height, symmetry), axis=1)


@lru_cache(maxsize=4)
def _sources(width: int, height: int, symmetry: str) -> NDArray[np.intp]:
    """Return, for each cell, the first cell that the symmetry ties it to."""
    index = np.arange(width * height, dtype=np.intp).reshape(height, width)
    if symmetry == "rotate":
        images = [np.rot90(index, turns) for turns in (range(4) if width == height else (0, 2))]
    else:
        images = [index, index[:, ::-1]]
        if symmetry in ("cross", "kaleidoscope"):
            images += [image[::-1] for image in images]
        if symmetry == "kaleidoscope" and width == height:
            images += [image.T for image in images]
    first: NDArray[np.intp] = np.min(images, axis=0).reshape(-1)
    return first
