"""The proof that a pattern on the open plane has ended.

Cells three or more apart share no neighbor, so they cannot affect each other. If a pattern splits into parts
that each repeat when alone, and no two parts will ever come nearer than that, its whole future is known.
Groups that do not repeat alone, or that may meet, are joined and tried again as one.
"""

import math
from array import array
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import Cell
from lifeled.life.engines.tiles import Tiles
from lifeled.life.fate.motion import Cells, Joins, Motion, Motions, clusters
from lifeled.life.geometry import Box
from lifeled.life.work import Work, collect

Floats: TypeAlias = NDArray[np.float64]
Parts: TypeAlias = dict[Cells, Motion]

# Distances are whole numbers, so the half between 2 and 3 absorbs any rounding.
_TOUCHING = 2.5


class Split(NamedTuple):
    """Parts that never meet again. Run backward, they stay apart for `apart_for` generations.

    `debris` has the one or two phases of whatever is in no part.
    """

    parts: Parts
    apart_for: float
    debris: tuple[Tiles, ...] = (Tiles.of_cells(()),)


class Fleet(NamedTuple):
    """Things that share a velocity. Each has a row of `hulls`: its least x and y, and its greatest."""

    members: list[Any]
    hulls: Floats
    velocity: tuple[float, float] = (0, 0)


def split_for_good(cells: Cells, motions: Motions) -> Work[Split | None]:
    """Split `cells` into parts that repeat and never meet, or return None if no such split is found."""
    groups = yield from clusters(cells, 2)
    origin, reach = next(iter(cells), (0, 0)), 2
    while True:
        parts: Parts = {}
        for group in groups:
            parts[group] = yield from motions.of(group)
        fleets = yield from fleets_of(parts, origin)
        restless = {group: motion for group, motion in parts.items() if not motion.period}
        if not restless:
            links, apart_for = yield from meetings(combinations_with_replacement(fleets, 2))
            if not links:
                return Split(parts, apart_for)
        elif len(groups) == 1:
            return None
        else:
            reach *= 2
            stopped = [Fleet(fleet.members, fleet.hulls) for fleet in fleets]
            seekers = yield from fleets_of(restless, origin)
            links, _ = yield from meetings(product(seekers, stopped), reach)
        joins: Joins[Cells] = Joins()
        yield from collect(map(joins.join, links), 500)
        joined = yield from joins.gather(zip(groups, groups, strict=True))
        groups = yield from collect((frozenset().union(*each) for each in joined.values()), 50)


def fleets_of(parts: Parts, origin: Cell) -> Work[list[Fleet]]:
    """Return the fleets, the smallest first. Their hulls count from `origin`, where floats are exact."""
    found: dict[tuple[float, float], tuple[list[Cells], array[float]]] = {}
    for count, (cells, motion) in enumerate(parts.items()):
        members, hulls = found.setdefault(motion.velocity, ([], array("d")))
        box = Box.around(cells)
        left, top, right, bottom = motion.hull
        x, y = box.left - origin[0], box.top - origin[1]
        members.append(cells)
        hulls.extend((x + left, y + top, x + right, y + bottom))
        if count % 50 == 0 or len(cells) > 100:
            yield 1
    fleets = [Fleet(members, np.reshape(hulls, (-1, 4)), speed) for speed, (members, hulls) in found.items()]
    return sorted(fleets, key=lambda fleet: len(fleet.members))


def meetings(
    pairs: Iterable[tuple[Fleet, Fleet]], reach: float = _TOUCHING
) -> Work[tuple[list[tuple[Any, Any]], float]]:
    """Return the members that may come within reach from now on, and how long ago any others last could."""
    links, apart_for = [], math.inf
    for few, many in pairs:
        speed = np.subtract(few.velocity, many.velocity)
        # Very far out, a float's own rounding needs room too.
        room = reach + max(np.abs(few.hulls).max(), np.abs(many.hulls).max()) * 2.0**-48
        in_lane = _near(_lanes(few.hulls, speed), _lanes(many.hulls, speed), room)
        for member, hull, others in zip(few.members, few.hulls, in_lane, strict=True):
            if len(others) and few.velocity != many.velocity:
                last = _last_touch(hull, many.hulls[others], speed, room)
                apart_for = min(apart_for, -last.max())
                others = others[last >= 0]
            met = (many.members[index] for index in others.tolist())
            links += [(member, other) for other in met if other is not member]
            yield 1
    return links, apart_for


def _last_touch(hull: Floats, others: Floats, speed: Floats, reach: float) -> Floats:
    """Return the last time at which a moving box is within reach of each other box, or minus infinity."""
    # On each axis the two touch while speed x time lies between `near` and `far`.
    near, far = others[:, :2] - hull[2:] - reach, others[:, 2:] - hull[:2] + reach
    # A speed of zero gives infinities, which say "always" or "never" as they should.
    with np.errstate(divide="ignore", invalid="ignore"):
        near, far = near / speed, far / speed
    first, last = np.fmin(near, far).max(axis=1), np.fmax(near, far).min(axis=1)
    return np.where(first < last, last, -np.inf)


def _lanes(hulls: Floats, speed: Floats) -> Floats:
    """Return boxes that are near each other for all hulls that ever touch at this relative speed."""
    if not speed.any():
        return hulls
    # Only the place across the direction of travel stays the same.
    across = np.array([-speed[1], speed[0]]) / np.abs(speed).sum()
    ends = hulls.reshape(-1, 2, 2) * across
    lanes = np.zeros_like(hulls)
    lanes[:, 0], lanes[:, 2] = ends.min(axis=1).sum(axis=1), ends.max(axis=1).sum(axis=1)
    return lanes


def _near(boxes: Floats, others: Floats, reach: float) -> Iterator[NDArray[np.intp]]:
    """Yield the indexes of the others within reach of each box. Sorted from the left, few need a look."""
    order = others[:, 0].argsort()
    lefts, tops, rights, bottoms = (others[order] + [-reach, -reach, reach, reach]).T.copy()
    rightmost = np.maximum.accumulate(rights)
    for left, top, right, bottom in map(np.ndarray.tolist, boxes):
        part = slice(rightmost.searchsorted(left), lefts.searchsorted(right, "right"))
        yield order[part][(rights[part] >= left) & (tops[part] <= bottom) & (bottoms[part] >= top)]
