"""Hues that are handed down. A hue stands for a unit complex number, so parents blend by their sum."""

import cmath
import math
import random
import zlib
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.render.view import View

Places: TypeAlias = NDArray[np.complex128]  # x + iy
Angles: TypeAlias = NDArray[np.floating]

WHEEL_STEPS = 256
_HUES = np.exp(np.arange(0.5, WHEEL_STEPS) * (1j * math.tau / WHEEL_STEPS)).astype(np.complex64)  # mid-step
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # successive turns by it never come near each other
_MUTATION = 0.06  # radians
_TOO_ALIKE = 0.5  # the length of the mean hue: 0 for an even spread, 1 for a single hue
_REPULSION = 0.45
_MIDDLE = 4  # of the nine cells in a block


class Lineage:
    """`places` has each cell's step on the wheel of colors. Cells are numbered y * width + x."""

    def __init__(self, view: View) -> None:
        height, width = view.density.shape
        y, x = np.ogrid[:height, :width]
        self._offsets = (x - (width - 1) / 2) + 1j * (y - (height - 1) / 2)
        # Fixed, and the same at each distance from the center, so that symmetric boards stay symmetric.
        self._mutation = (_MUTATION * np.sin(np.abs(self._offsets) * 37)).astype(np.float32)
        cells = np.arange(width * height, dtype=np.intp).reshape(height, width)
        self._corners = cells + 2 * y  # the neighbor above and to the left of each cell, in a bordered grid
        self._block = np.array([[down * (width + 2) + right] for down in range(3) for right in range(3)])
        self._borders = {True: np.pad(cells, 1, "wrap"), False: np.pad(cells, 1, "edge")}
        self._turn, self._seed = 0.0, 0
        self.found_families(view)

    def found_families(self, view: View) -> None:
        """Lay hues over a new board. The chance comes from the boards so far, so a simulation repeats."""
        alive = view.alive
        self._seed = zlib.crc32(alive.tobytes(), self._seed + 1)
        self.places = _on_wheel(_founding_angles(self._offsets, alive, random.Random(self._seed))).ravel()

    def shift(self, down_and_right: tuple[int, int]) -> None:
        self.places = np.roll(self.places.reshape(self._offsets.shape), down_and_right, (0, 1)).ravel()

    def inherit(
        self, born: NDArray[np.intp], residents: NDArray[np.intp], parents: NDArray[np.bool_], wraps: bool
    ) -> None:
        """Give each newborn the blend of the live cells around it. `parents` has a border of one cell."""
        hues, around = _HUES.take(self.places), self._corners.take(born) + self._block
        shares = parents.take(around, mode="clip").astype(np.complex64)
        # The hue that the place last had decides when there are no parents, or when they cancel out.
        shares[_MIDDLE] = 0.01
        shares *= hues.take(self._borders[wraps].take(around, mode="clip"), mode="clip")
        blend = np.add.reduce(shares)
        mean = complex(np.add.reduce(hues.take(residents))) / max(1, len(residents))
        # Blending alone ends in one color, so newborns lean away from a hue that is taking over.
        if abs(mean) > _TOO_ALIKE:
            blend -= np.abs(blend) * (mean * _REPULSION * (abs(mean) - _TOO_ALIKE))
        self.places[born] = _on_wheel(np.arctan2(blend.imag, blend.real) + self._mutation.take(born))

    def adopt(self, newcomers: NDArray[np.intp], residents: NDArray[np.intp]) -> None:
        """Give `newcomers` the hue that is farthest from those in use."""
        self._turn += _GOLDEN_ANGLE
        choices = _on_wheel(self._turn + np.arange(12) * (math.tau / 12))
        used = _HUES.take(self.places.take(residents[:2048]))
        self.places[newcomers] = min(choices, key=lambda place: np.exp(4 * (used / _HUES[place]).real).sum())


def _on_wheel(angles: Angles) -> NDArray[np.intp]:
    places: NDArray[np.intp] = np.floor(angles * (WHEEL_STEPS / math.tau)).astype(np.intp) & WHEEL_STEPS - 1
    return places


def _founding_angles(places: Places, alive: NDArray[np.bool_], chance: random.Random) -> Angles:
    """Return each cell's first hue, in one of several layouts. A symmetric board gets a symmetric one."""
    if not alive.any():
        alive = ~alive  # whatever is drawn next gets the hue of its place
    rows, columns = np.flatnonzero(alive.any(axis=1)), np.flatnonzero(alive.any(axis=0))
    box = alive[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    places = places - (places[rows[0], columns[0]] + places[rows[-1], columns[-1]]) / 2
    living = places[alive]

    def spread(measure: Angles) -> Angles:
        """Stretch a measure so that the living span most of the wheel, or a little more."""
        return measure * (chance.uniform(3.5, 7) / max(3.0, float(np.ptp(measure[alive]))))

    is_symmetric = (box == box[::-1, ::-1]).all() or (box == box[:, ::-1]).all()
    match chance.choice(("rings", "diamonds", "petals") if is_symmetric else ("fan", "bands", "territories")):
        case "rings":
            angles = spread(abs(places))
        case "diamonds":
            angles = spread(abs(places.real) + abs(places.imag))
        case "petals":
            angles = spread(abs(places)) / 2 + 1.3 * np.cos(4 * np.angle(places))
        case "fan":
            hub = (living[chance.randrange(len(living))] + living.mean()) / 2
            angles = np.angle(places - hub)
        case "bands":
            angles = spread((places * cmath.rect(1, chance.uniform(0, math.pi))).real)
        case _:
            angles = _territories(places, living, chance)
    return angles * chance.choice((-1, 1)) + chance.uniform(0, math.tau)


def _territories(places: Places, living: Places, chance: random.Random) -> Angles:
    """A few families, each in shades of one hue, around founders who keep their distance."""
    founders = [living[chance.randrange(len(living))]]
    for _ in range(chance.randint(2, 4)):
        rivals = [living[chance.randrange(len(living))] for _ in range(4)]
        founders.append(max(rivals, key=lambda rival: min(abs(rival - other) for other in founders)))
    distances = np.array([np.abs(places - founder) for founder in founders])
    shades = distances.min(axis=0) * (1.5 / max(3.0, float(np.abs(living).max())))
    angles: Angles = distances.argmin(axis=0) * (math.tau / len(founders)) + shades
    return angles
