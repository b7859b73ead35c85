"""Hues that are handed down. A hue is a unit complex number, so a blend of parents is their sum."""

import cmath
import math
import random
import zlib

import numpy as np
from numpy.typing import NDArray

from lifeled.render.founders import founding_angles
from lifeled.render.view import View

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # successive turns by it never come near each other
_MUTATION = 0.06  # radians
_TOO_ALIKE = 0.5  # the length of the mean hue: 0 for an even spread, 1 for a single hue
_REPULSION = 0.45


class Lineage:
    def __init__(self, view: View) -> None:
        height, width = view.density.shape
        y, x = np.ogrid[:height, :width]
        self._offsets = (x - (width - 1) / 2) + 1j * (y - (height - 1) / 2)
        # Fixed, and the same at each distance from the center, so that symmetric boards stay symmetric.
        self._mutation = np.exp(1j * _MUTATION * np.sin(np.abs(self._offsets) * 37)).astype(np.complex64)
        cells = np.arange(width * height, dtype=np.intp).reshape(height, width)
        self._borders = {True: np.pad(cells, 1, "wrap"), False: np.pad(cells, 1, "edge")}
        self._turn, self._seed = 0.0, 0
        self._hues: NDArray[np.complex64] = np.ones((height, width), np.complex64)
        self.found_families(view)

    def found_families(self, view: View) -> None:
        """Lay hues over a new board. The chance comes from the boards so far, so a simulation repeats."""
        alive = view.alive
        self._seed = zlib.crc32(alive.tobytes(), self._seed + 1)
        angles = founding_angles(self._offsets, alive, random.Random(self._seed))
        self._hues = np.exp(1j * angles).astype(np.complex64)

    def shift(self, down_and_right: tuple[int, int]) -> None:
        self._hues = np.roll(self._hues, down_and_right, (0, 1))

    def inherit(self, born: NDArray[np.bool_], parents: NDArray[np.bool_], wraps: bool) -> None:
        """Give each newborn the blend of the live cells around it. `parents` has a border of one cell."""
        around = self._hues.take(self._borders[wraps]) * parents
        mean = complex(around[1:-1, 1:-1].sum()) / max(1, int(np.count_nonzero(parents[1:-1, 1:-1])))
        across = around[:, :-2] + around[:, 1:-1] + around[:, 2:]
        # The hue that the place last had decides when there are no parents, or when they cancel out.
        blend = _unit((across[:-2] + across[1:-1] + across[2:])[born] + self._hues[born] * np.float32(0.01))
        # Blending alone ends in one color, so newborns lean away from a hue that is taking over.
        if abs(mean) > _TOO_ALIKE:
            blend = _unit(blend - np.complex64(mean * _REPULSION * (abs(mean) - _TOO_ALIKE)))
        self._hues[born] = blend * self._mutation[born]

    def adopt(self, newcomers: NDArray[np.bool_], residents: NDArray[np.bool_]) -> None:
        """Give `newcomers` the hue that is farthest from those in use."""
        self._turn += _GOLDEN_ANGLE
        choices = [cmath.rect(1, self._turn + math.tau * step / 12) for step in range(12)]
        used = self._hues[residents][:2048]
        self._hues[newcomers] = min(choices, key=lambda hue: np.exp(4 * (used * hue.conjugate()).real).sum())

    def hues(self, steps: int) -> NDArray[np.intp]:
        """Return each cell's place on a wheel of `steps` colors, which is a power of two."""
        angles = np.arctan2(self._hues.imag, self._hues.real)
        places: NDArray[np.intp] = (angles * np.float32(steps / math.tau) + steps).astype(np.intp) & steps - 1
        return places


def _unit(hues: NDArray[np.complex64]) -> NDArray[np.complex64]:
    result: NDArray[np.complex64] = hues * (1 / np.maximum(np.abs(hues), np.float32(1e-9)))
    return result
