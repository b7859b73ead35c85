"""How the hues lie on a new board, before any is handed down. Each layout returns an angle for each cell."""

import cmath
import math
import random
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Places: TypeAlias = NDArray[np.complex128]  # x + iy
Angles: TypeAlias = NDArray[np.float64]


def founding_angles(places: Places, alive: NDArray[np.bool_], chance: random.Random) -> Angles:
    """Return one of several layouts, at any turn of the wheel. A symmetric board gets a symmetric one."""
    if not alive.any():
        alive = ~alive  # whatever is drawn next gets the hue of its place
    rows, columns = np.flatnonzero(alive.any(axis=1)), np.flatnonzero(alive.any(axis=0))
    box = alive[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    places = places - (places[rows[0], columns[0]] + places[rows[-1], columns[-1]]) / 2
    living = places[alive]
    is_symmetric = (box == box[::-1, ::-1]).all() or (box == box[:, ::-1]).all()
    layout = chance.choice((_rings, _diamonds, _petals) if is_symmetric else (_fan, _bands, _territories))
    return layout(places, living, chance) * chance.choice((-1, 1)) + chance.uniform(0, math.tau)


def _spread(measure: Angles, of_living: Angles, chance: random.Random) -> Angles:
    """Stretch a measure so that the living span most of the wheel, or a little more."""
    return measure * (chance.uniform(3.5, 7) / max(3.0, float(np.ptp(of_living))))


def _rings(places: Places, living: Places, chance: random.Random) -> Angles:
    return _spread(np.abs(places), np.abs(living), chance)


def _diamonds(places: Places, living: Places, chance: random.Random) -> Angles:
    return _spread(abs(places.real) + abs(places.imag), abs(living.real) + abs(living.imag), chance)


def _petals(places: Places, living: Places, chance: random.Random) -> Angles:
    petals: Angles = _rings(places, living, chance) / 2 + 1.3 * np.cos(4 * np.angle(places))
    return petals


def _fan(places: Places, living: Places, chance: random.Random) -> Angles:
    hub = (living[chance.randrange(len(living))] + living.mean()) / 2
    angles: Angles = np.angle(places - hub)
    return angles


def _bands(places: Places, living: Places, chance: random.Random) -> Angles:
    across = cmath.rect(1, chance.uniform(0, math.pi))
    return _spread((places * across).real, (living * across).real, chance)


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
