"""Where the action is: the cells that the camera should show, as against spaceships that are leaving.

A small square of the plane is traffic if all its cells were alive 4 generations ago, displaced as a glider
or a half-speed spaceship would displace them. The rest is the main mass, so a gun outweighs its stream.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lifeled.life.engines.base import AROUND, Box, Engine

LAP = 4  # generations
# How far the common spaceships go in a lap.
_GLIDERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_TRIES = ((0, 0), *_GLIDERS, (2, 0), (-2, 0), (0, 2), (0, -2))
_STILL = 0
_SQUARE_BITS = 3
_ESCORT_REACH = 12
_FRINGE = 0.1  # the share of cells on each side that may be out of sight
_ROW = 1 << 32


@dataclass(frozen=True)
class Action:
    """`whole` holds all of it, and `core` all but a fringe. Spaceships go `heading` in a lap."""

    whole: Box
    core: Box
    heading: tuple[int, int] = (0, 0)
    has_rivals: bool = False  # only spaceships are left, and some go other ways


class CellArrays:
    """One generation's cells as arrays, in the order of a key that turns a displacement into an addition."""

    def __init__(self, engine: Engine) -> None:
        cells = engine.cells()
        points = np.fromiter(chain.from_iterable(cells), np.int64, 2 * len(cells)).reshape(-1, 2)
        keys = _keys(points)
        order = np.argsort(keys)
        self.points, self.keys = points[order], keys[order]
        self.square_keys = np.sort(_keys(points >> _SQUARE_BITS))


def _keys(points: NDArray[np.int64]) -> NDArray[np.int64]:
    return points[:, 0] + points[:, 1] * _ROW


def find_action(before: CellArrays, now: CellArrays, seen: Box) -> Action | None:
    """Return the action, or None if there is none to be told. The snapshots are a lap apart.

    Among spaceships alone it is a large fleet, and of those the nearest to the box `seen`.
    """
    if not len(now.points) or not len(before.points):
        return None
    squares, points = _Squares(before, now), now.points
    tries = squares.likeliest_tries()
    mass = tries == _STILL
    if mass.any():
        # Half-speed ships right beside the mass are pulling it, as they do a puffer.
        low, high = points[mass].min(axis=0) - _ESCORT_REACH, points[mass].max(axis=0) + _ESCORT_REACH
        escort = (tries > len(_GLIDERS)) & ((points >= low) & (points <= high)).all(axis=1)
        return Action(*_boxes(points[mass | escort]))
    fleets = {_TRIES[index]: points[squares.fleet(index)] for index in set(tries.tolist())}
    largest = max(map(len, fleets.values()))
    if not largest:
        return None
    center = np.array([seen.left + seen.width // 2, seen.top + seen.height // 2], np.float64)
    _, heading = min(
        (np.abs(fleet - center).max(axis=1).min(), heading)
        for heading, fleet in fleets.items()
        if 2 * len(fleet) > largest
    )
    whole, _ = _boxes(fleets[heading])
    return Action(whole, whole, heading, has_rivals=largest < len(points))


class _Squares:
    """The squares that have live cells, and which of the tries would explain each."""

    def __init__(self, before: CellArrays, now: CellArrays) -> None:
        self._keys, self._of_cell, counts = np.unique(
            _keys(now.points >> _SQUARE_BITS), return_inverse=True, return_counts=True
        )
        origins = now.keys - _keys(np.array(_TRIES, np.int64))[:, None]
        found = before.keys.take(np.searchsorted(before.keys, origins), mode="clip") == origins
        tries, cells = np.nonzero(~found)
        self._fits = np.ones((len(_TRIES), len(self._keys)), np.bool_)
        self._fits[tries, self._of_cell[cells]] = False
        self._cells_found = found.sum(axis=1)
        first, last = (np.searchsorted(before.square_keys, self._keys, side) for side in ("left", "right"))
        self._unchanged = self._fits[_STILL] & (counts == last - first) & (counts > 1)

    def likeliest_tries(self) -> NDArray[np.intp]:
        """Return a try for each cell: `_STILL` unless it is traffic.

        A ship's corner alone in a square can fit several, and the one that fits most of the pattern wins. But
        a square that is just as it was is still, since a row of blinkers fits a fleet's motion too.
        """
        votes = self._fits * self._cells_found[:, None]
        votes[_STILL] = 0
        best: NDArray[np.intp] = np.where(self._unchanged, _STILL, votes.argmax(axis=0))
        return best[self._of_cell]

    def fleet(self, index: int) -> NDArray[np.bool_]:
        """Return which cells go the way of one try, with all their neighbors: not another ship's corner."""
        fits = self._fits[index]
        if not fits.all():
            around = self._keys + _keys(np.array(AROUND, np.int64))[:, None]
            fits = fits & ~np.isin(around, self._keys[~fits]).any(axis=0)
        members: NDArray[np.bool_] = fits[self._of_cell]
        return members


def _boxes(points: NDArray[np.int64]) -> tuple[Box, Box]:
    ordered = np.sort(points, axis=0)
    boxes = []
    for trim in (0, int(len(points) * _FRINGE)):
        (left, top), (right, bottom) = ordered[trim].tolist(), ordered[-1 - trim].tolist()
        boxes.append(Box(left, top, right - left + 1, bottom - top + 1))
    return boxes[0], boxes[1]
