"""Endings on the open plane, where escaping spaceships mean that the whole may never repeat.

`parts` proves that only debris and spaceships are left. Running those parts backward beside a replay then
gives the exact generation at which that began.

A large pattern is nearly all debris, which is the same two generations later. That is shown by tiles. Only
the cells around whatever else there is, and along the paths of spaceships, are listed and split into parts.
"""

import math
from array import array
from collections import Counter
from collections.abc import Callable
from itertools import product

import numpy as np

from lifeled.life.board import Cell
from lifeled.life.engines.base import Engine
from lifeled.life.engines.tiles import SIDE, Keys, Rows, Tiles, batches, count_cells, distinct
from lifeled.life.fate.endings import Ending
from lifeled.life.fate.motion import Cells, Motions, advance, alone, moved
from lifeled.life.fate.parts import Fleet, Parts, Split, fleets_of, meetings, split_for_good
from lifeled.life.rule import Rule
from lifeled.life.work import Work, collect

_FEW_CELLS = 2000
_MOST_LISTED = 50_000


def split_beside_debris(engine: Engine, motions: Motions, lists_all: bool) -> Work[Split | None]:
    """Split the engine's cells into debris and parts that never meet, or return None.

    With `lists_all`, or if there are few cells, the debris is split into parts too.
    """
    if lists_all or engine.population <= _FEW_CELLS:
        return (yield from split_for_good((yield from engine.list_cells()), motions))
    later, phases = engine.copy(), [engine.tiles()]
    for _ in range(2):
        yield from later.step_in_slices()
        phases.append(later.tiles())
    now, then, again = (tiles.like(max(phases, key=lambda each: each.span)) for tiles in phases)
    died = yield from _without(now, again)
    born = yield from _without(again, now)
    wanted = now.nine(np.concatenate((died.keys, born.keys))).ravel()
    while (taken := (yield from _entangled(now, then, distinct(wanted)))) is not None:
        debris = (yield from _without(now, taken)), (yield from _without(then, taken))
        cells = yield from _cells_beside(engine, debris[0])
        if not (split := (yield from split_for_good(cells, motions))):
            break
        met, apart_for = yield from _tiles_met(split.parts, debris[0], next(iter(cells), (0, 0)))
        if not len(met):
            blinks = debris[0].population != debris[1].population or len((yield from _without(*debris)))
            return Split(split.parts, min(split.apart_for, apart_for), debris if blinks else debris[:1])
        wanted = np.concatenate((wanted, met))
    return None


def _entangled(now: Tiles, then: Tiles, keys: Keys) -> Work[Tiles | None]:
    """Return both generations' cells in some tiles, with all that they might act on. None if too many."""

    def either(keys: Keys) -> Rows:
        return now.rows_at(keys) | then.rows_at(keys)

    def near_newest(keys: Keys) -> Rows:
        lines = newest.with_borders(keys, 2)
        shifted = [lines[y : y + SIDE] >> np.uint64(x) for x, y in product(range(5), repeat=2)]
        near: Rows = np.bitwise_or.reduce(shifted).T.astype(np.uint32)
        return near & either(keys) & ~taken.rows_at(keys)

    taken = now.emptied()
    newest = yield from _tiles_of(now, keys, either)
    while newest.population:
        if taken.population + newest.population > _MOST_LISTED:
            return None
        taken = taken.edited(now.emptied(), newest)
        newest = yield from _tiles_of(now, distinct(now.nine(newest.keys).ravel()), near_newest)
    return taken


def _cells_beside(engine: Engine, debris: Tiles) -> Work[Cells]:
    rest = (yield from _without(engine.tiles(), debris)) if debris.population else engine
    return (yield from rest.list_cells())


def _without(tiles: Tiles, others: Tiles) -> Work[Tiles]:
    tiles, others = tiles.like(others), others.like(tiles)
    return _tiles_of(tiles, tiles.keys, lambda keys: tiles.rows_at(keys) & ~others.rows_at(keys))


def _tiles_of(like: Tiles, keys: Keys, rows_at: Callable[[Keys], Rows]) -> Work[Tiles]:
    rows, counts = np.empty((len(keys), SIDE), np.uint32), np.empty(len(keys), np.int32)
    for part in batches(len(keys)):
        rows[part] = rows_at(keys[part])
        counts[part] = count_cells(rows[part])
        yield 0
    return (yield from like.emptied().replace(keys, rows, counts))


def _tiles_met(parts: Parts, debris: Tiles, origin: Cell) -> Work[tuple[Keys, float]]:
    """Return the tiles that a part may touch from now on, and how long ago any others last could have.

    A part that stays put with period 1 or 2 was already seen to keep clear of them.
    """
    lively = {cells: motion for cells, motion in parts.items() if motion.moves or motion.period > 2}
    xs, ys = (axis * SIDE - start for axis, start in zip(debris.places(), origin, strict=True))
    # In its other phase, a tile's debris may reach one cell beyond it.
    hulls = np.stack((xs - 1, ys - 1, xs + SIDE, ys + SIDE), axis=1).astype(np.float64)
    tiles = [Fleet(debris.keys[part].tolist(), hulls[part]) for part in batches(len(debris), 1024)]
    fleets = yield from fleets_of(lively, origin)
    links, apart_for = yield from meetings(product(fleets, tiles))
    return np.array([key for _, key in links], debris.keys.dtype), apart_for


def exact_ending(split: Split, populations: "array[int]", copies: list[tuple[int, Engine]]) -> Work[Ending]:
    """Return the ending: the first generation from which the pattern is always just these parts."""
    now = len(populations) - 1
    settles_at = yield from _population_settles_at(split, populations)
    copied_at, actual = next(copy for copy in reversed(copies) if copy[0] <= settles_at)
    yield from advance(actual, settles_at - copied_at)
    fleets = yield from _rewound(split.parts, actual.rule, now - settles_at)
    for generation in range(settles_at, now):
        phase = (generation - now) % len(split.debris)
        unexplained = yield from _cells_beside(actual, split.debris[phase])
        for fleet in fleets:
            unexplained -= yield from fleet.list_cells()
        # The populations are equal, so if the parts explain every cell then they are the pattern.
        if unexplained:
            settles_at = generation + 1
        elif now - generation < split.apart_for:
            break
        for engine in (actual, *fleets):
            yield from engine.step_in_slices()
    period = math.lcm(len(split.debris), *(motion.period for motion in split.parts.values()))
    return Ending(settles_at, period, populations[settles_at])


def _population_settles_at(split: Split, populations: "array[int]") -> Work[int]:
    """Return the first generation from which the population is always that of the parts."""
    cycles = Counter(motion.populations for motion in split.parts.values())
    cycles[tuple(tiles.population for tiles in split.debris)] += 1
    unexplained = np.array(populations)
    for cycle, count in cycles.items():
        for phase, population in enumerate(cycle):
            # The last generation is in phase 0.
            unexplained[(len(populations) - 1 + phase) % len(cycle) :: len(cycle)] -= count * population
        yield 1
    return int(unexplained.nonzero()[0].max(initial=-1)) + 1


def _rewound(parts: Parts, rule: Rule, generations: int) -> Work[list[Engine]]:
    """Return one engine for each velocity, holding its parts as they would have been so long ago."""
    by_velocity: dict[tuple[float, float], list[Cell]] = {}
    for cells, motion in parts.items():
        laps, phase = divmod(-generations, motion.period)
        if phase:
            engine = alone(cells, rule)
            yield from advance(engine, phase)
            cells = engine.cells()
        by_velocity.setdefault(motion.velocity, []).extend(moved(cells, laps * motion.dx, laps * motion.dy))
        yield 1
    return (yield from collect(alone(members, rule) for members in by_velocity.values()))
