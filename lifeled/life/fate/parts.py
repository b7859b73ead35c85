"""The proof that a pattern on the open plane has ended.

Cells three or more apart share no neighbor, so they cannot affect each other. If a pattern splits into parts
that each repeat when alone, and no two parts will ever come nearer than that, its whole future is known.
Groups that do not repeat alone, or that may meet, are joined and tried again as one.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import Cell
from lifeled.life.engines.tiles import Tiles
from lifeled.life.fate.motion import Cells, Motion, Motions, box_around, clusters
from lifeled.life.work import Work

Links: TypeAlias = list[tuple[int, int]]

# Distances are whole numbers, so the half between 2 and 3 absorbs any rounding.
_TOUCHING = 2.5

Floats: TypeAlias = NDArray[np.float64]


class Part(NamedTuple):
    cells: Cells
    motion: Motion


@dataclass(frozen=True)
class Split:
    """Parts that never meet again. Run backward, they stay apart for `apart_for` generations.

    `debris` has the one or two phases of whatever is in no part.
    """

    parts: list[Part]
    apart_for: float
    debris: tuple[Tiles, ...] = ()


def split_for_good(cells: Cells, motions: Motions) -> Work[Split | None]:
    """Split `cells` into parts that repeat and never meet, or return None if no such split is found."""
    parts: list[Part] = []
    untried = yield from clusters(cells, 2)
    reach = 2
    while True:
        restless = []
        for group in untried:
            if motion := (yield from motions.of(group)):
                parts.append(Part(group, motion))
            else:
                restless.append(group)
        groups = restless + [part.cells for part in parts]
        if not restless:
            links, apart_for = yield from _meetings(parts)
            if not links:
                return Split(parts, apart_for)
        elif len(groups) == 1:
            return None
        else:
            links, reach = yield from _neighbors(groups, len(restless), 2 * reach)
        linked = {index for link in links for index in link}
        parts = [part for index, part in enumerate(parts, len(restless)) if index not in linked]
        untried = [group for index, group in enumerate(restless) if index not in linked]
        untried += yield from _joined(groups, links)


def _corners(groups: list[Cells]) -> Work[tuple[Cell, Floats]]:
    """Return a cell of the first group, and from there the least x and y and the greatest x and y of each."""
    x, y = next(iter(groups[0])) if groups else (0, 0)
    corners = np.empty((len(groups), 4))
    for index, group in enumerate(groups):
        left, top, width, height = box_around(group)
        corners[index] = left - x, top - y, left + width - 1 - x, top + height - 1 - y
        if index % 50 == 0 or len(group) > 100:
            yield 1
    return (x, y), corners


def _neighbors(groups: list[Cells], restless: int, reach: int) -> Work[tuple[Links, int]]:
    """Link the first `restless` groups to those within `reach`, which doubles until there are some."""
    _, corners = yield from _corners(groups)
    while True:
        links: Links = []
        sweep = _Sweep(corners, range(len(groups)), reach)
        for index in range(restless):
            links += [(index, other) for other in sweep.near(corners[index]).tolist() if other != index]
            yield 1
        if links:
            return links, reach
        reach *= 2


@dataclass(frozen=True)
class Paths:
    """Each part's hull, as its least x and y and its greatest x and y from `origin`, and its velocity."""

    origin: Cell
    hulls: Floats
    velocities: Floats
    touching: float

    @staticmethod
    def of(parts: list[Part]) -> Work["Paths"]:
        origin, corners = yield from _corners([part.cells for part in parts])
        hulls, velocities = np.tile(corners[:, :2], 2), np.empty((len(parts), 2))
        for start in range(0, len(parts), 200):
            motions = [part.motion for part in parts[start : start + 200]]
            hulls[start : start + 200] += [motion.hull for motion in motions]
            velocities[start : start + 200] = [motion.velocity for motion in motions]
            yield 1
        # Very far out, a float's own rounding needs room too.
        return Paths(origin, hulls, velocities, _TOUCHING + float(np.abs(corners).max(initial=0)) * 2.0**-48)

    def touches(
        self, index: int, low: Floats, high: Floats, velocity: Floats
    ) -> tuple[NDArray[np.bool_], float]:
        """Return which boxes a part may touch from now on, and how long ago it last could have."""
        # On each axis the two touch while speed x time lies between `near` and `far`.
        near = low - self.hulls[index, 2:] - self.touching
        far = high - self.hulls[index, :2] + self.touching
        speed = self.velocities[index] - velocity
        # A speed of zero gives infinities, which say "always" or "never" as they should.
        with np.errstate(divide="ignore", invalid="ignore"):
            near, far = near / speed, far / speed
        first, last = np.fmin(near, far).max(axis=1), np.fmax(near, far).min(axis=1)
        meet = first < last
        return meet & (last >= 0), float(-last[meet].max(initial=-np.inf))

    def lanes(self, speed: Floats) -> Floats:
        """Return boxes that are near each other for all parts that ever touch at this relative speed."""
        if not speed.any():
            return self.hulls
        # Only the place across the direction of travel stays the same.
        across = np.array([-speed[1], speed[0]]) / np.abs(speed).sum()
        ends = self.hulls.reshape(-1, 2, 2) * across
        lanes = np.zeros_like(self.hulls)
        lanes[:, 0], lanes[:, 2] = ends.min(axis=1).sum(axis=1), ends.max(axis=1).sum(axis=1)
        return lanes


def _meetings(parts: list[Part]) -> Work[tuple[Links, float]]:
    """Return the pairs that may touch from now on, and how long ago any other pair last could have."""
    paths = yield from Paths.of(parts)
    fleets: dict[tuple[float, float], list[int]] = {}
    for index, part in enumerate(parts):
        fleets.setdefault(part.motion.velocity, []).append(index)
        if index % 500 == 0:
            yield 1
    links: Links = []
    apart_for = math.inf
    for few, many in combinations_with_replacement(sorted(fleets.values(), key=len), 2):
        velocity = paths.velocities[many[0]]
        lanes = paths.lanes(paths.velocities[few[0]] - velocity)
        sweep = _Sweep(lanes, many, paths.touching)
        for index in few:
            others = sweep.near(lanes[index])
            if len(others := others[others < index] if few is many else others):
                hulls = paths.hulls[others]
                will_touch, ago = paths.touches(index, hulls[:, :2], hulls[:, 2:], velocity)
                links += [(index, other) for other in others[will_touch].tolist()]
                apart_for = min(apart_for, ago)
            yield 1
    return links, apart_for


def _joined(groups: list[Cells], links: Links) -> Work[list[Cells]]:
    """Return the union of each set of linked groups."""
    joins, members = Joins(len(groups)), defaultdict(list)
    for count, link in enumerate(links):
        joins.join(link)
        if count % 500 == 0:
            yield 1
    for index in sorted({index for link in links for index in link}):
        members[joins.head(index)].append(groups[index])
    yield 1
    return [frozenset().union(*each) for each in members.values()]


class Joins:
    """Which labels have been joined."""

    def __init__(self, count: int) -> None:
        self._heads = list(range(count))

    def head(self, label: int) -> int:
        while self._heads[label] != label:
            self._heads[label] = self._heads[self._heads[label]]
            label = self._heads[label]
        return label

    def join(self, labels: Iterable[int]) -> None:
        first, *others = map(self.head, labels)
        for other in others:
            self._heads[other] = first


class _Sweep:
    """Finds which of many boxes lie near another. Sorted from left to right, few of them need a look."""

    def __init__(self, boxes: Floats, indexes: Sequence[int], reach: float) -> None:
        self._indexes = np.take(indexes, boxes[indexes, 0].argsort())
        self._edges = (boxes[self._indexes] + [-reach, -reach, reach, reach]).T.copy()
        self._rightmost = np.maximum.accumulate(self._edges[2])

    def near(self, box: Floats) -> NDArray[np.intp]:
        """Return the indexes of the boxes that are within reach of this one."""
        part = slice(self._rightmost.searchsorted(box[0]), self._edges[0].searchsorted(box[2], "right"))
        _, top, right, bottom = self._edges[:, part]
        found: NDArray[np.intp] = self._indexes[part][
            (right >= box[0]) & (top <= box[3]) & (bottom >= box[1])
        ]
        return found
