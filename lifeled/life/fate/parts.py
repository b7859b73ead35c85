"""The proof that a pattern on the open plane has ended.

Cells three or more apart share no neighbor, so they cannot affect each other. If a pattern splits into parts
that each repeat when alone, and no two parts will ever come nearer than that, its whole future is known.
Groups that do not repeat alone, or that may meet, are joined and tried again as one.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.fate.endings import Work
from lifeled.life.fate.motion import Cells, Motion, Motions, box_around, clusters

Links: TypeAlias = list[tuple[int, int]]

# Distances are whole numbers, so the half between 2 and 3 absorbs any rounding.
_TOUCHING = 2.5


class Part(NamedTuple):
    cells: Cells
    motion: Motion


@dataclass(frozen=True)
class Split:
    """Parts that never meet again. Run backward, they stay apart for `apart_for` generations."""

    parts: list[Part]
    apart_for: float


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


def _corners(groups: list[Cells]) -> Work[NDArray[np.float64]]:
    """Return the least x and y and the greatest x and y of each group, measured from a cell of the first."""
    x, y = next(iter(groups[0])) if groups else (0, 0)
    corners = np.empty((len(groups), 4))
    for index, group in enumerate(groups):
        left, top, width, height = box_around(group)
        corners[index] = left - x, top - y, left + width - 1 - x, top + height - 1 - y
        if index % 50 == 0 or len(group) > 100:
            yield 1
    return corners


def _neighbors(groups: list[Cells], restless: int, reach: int) -> Work[tuple[Links, int]]:
    """Link the first `restless` groups to those within `reach`, which doubles until there are some."""
    corners = yield from _corners(groups)
    while True:
        links: Links = []
        for index in range(restless):
            gaps = np.maximum(corners[:, :2] - corners[index, 2:], corners[index, :2] - corners[:, 2:])
            near = np.flatnonzero(gaps.max(axis=1) <= reach).tolist()
            links += [(index, other) for other in near if other != index]
            yield 1
        if links:
            return links, reach
        reach *= 2


def _meetings(parts: list[Part]) -> Work[tuple[Links, float]]:
    """Return the pairs that may touch from now on, and how long ago any other pair last could have."""
    corners = yield from _corners([part.cells for part in parts])
    hulls = np.array([part.motion.hull for part in parts]).reshape(-1, 4)
    low, high = corners[:, :2] + hulls[:, :2], corners[:, :2] + hulls[:, 2:]
    velocity = np.array([part.motion.velocity for part in parts]).reshape(-1, 2)
    # Very far out, a float's own rounding needs room too.
    touching = _TOUCHING + np.abs(corners).max(initial=0) * 2.0**-48
    links: Links = []
    apart_for = np.inf
    for index in range(1, len(parts)):
        # On each axis the two hulls touch while speed x time lies between `near` and `far`.
        near, far = low[:index] - high[index] - touching, high[:index] - low[index] + touching
        speed = velocity[index] - velocity[:index]
        # A speed of zero gives infinities, which say "always" or "never" as they should.
        with np.errstate(divide="ignore", invalid="ignore"):
            near, far = near / speed, far / speed
        first, last = np.fmin(near, far).max(axis=1), np.fmax(near, far).min(axis=1)
        meet = first < last
        links += [(index, other) for other in np.flatnonzero(meet & (last >= 0)).tolist()]
        apart_for = min(apart_for, -last[meet].max(initial=-np.inf))
        yield 1
    return links, float(apart_for)


def _joined(groups: list[Cells], links: Links) -> Work[list[Cells]]:
    """Return the union of each set of linked groups."""
    others: dict[int, list[int]] = {}
    for count, (one, other) in enumerate(links):
        others.setdefault(one, []).append(other)
        others.setdefault(other, []).append(one)
        if count % 1000 == 0:
            yield 1
    joined = []
    while others:
        members, waiting = [], [next(iter(others))]
        while waiting:
            if (index := waiting.pop()) in others:
                members.append(groups[index])
                waiting += others.pop(index)
        joined.append(frozenset().union(*members))
        yield 1
    return joined
