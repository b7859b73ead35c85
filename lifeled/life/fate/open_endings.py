"""Endings on the open plane, where escaping spaceships mean that the whole may never repeat.

The population is cheap to watch. Once it repeats, `parts` tries to prove that only debris and spaceships are
left. Running those parts backward beside a replay then gives the exact generation at which that began.
"""

import math
from array import array
from collections import Counter, deque
from dataclasses import dataclass, field

import numpy as np

from lifeled.life.board import Cell
from lifeled.life.engines.base import Engine, Outgrown
from lifeled.life.fate.debris import keys_beyond, split_beside_debris
from lifeled.life.fate.endings import Ending
from lifeled.life.fate.motion import Motions, advance, alone, moved
from lifeled.life.fate.parts import Part, Split
from lifeled.life.rule import Rule
from lifeled.life.work import Work, collect

# How long a pattern must have run, growing steadily for the second half, to be given up as a gun or puffer.
STEADY_GROWTH_AFTER = 4000
_SHORTEST_WINDOW = 32
_KEPT_COPIES, _KEPT_BYTES = 8, 12_000_000


@dataclass
class Search:
    """A search's result. With no `ending`, `stopped_by` is "limit", "growth", "population" or "memory"."""

    populations: "array[int]"
    ending: Ending | None = None
    parts: list[Part] = field(default_factory=list)
    stopped_by: str | None = None
    growth: tuple[int, int] | None = None  # so many cells in so many generations


def search_open_plane(
    engine: Engine, limit: int, max_population: int | None, lists_parts: bool = True
) -> Work[Search]:
    """Step `engine` until its ending is proved or `limit` generations have passed.

    With a `max_population` the search is impatient: it also stops there, and at steady growth.
    Without `lists_parts`, a large pattern's debris stays in tiles, and is in none of the result's parts.
    """
    populations = array("q", [engine.population])
    start, rule = engine.copy(), engine.rule
    copies: deque[tuple[int, Engine]] = deque(maxlen=_KEPT_COPIES)
    now, growth, next_try = 0, None, 0
    while now < limit:
        target = min(limit, now + max(16, now // 16))
        while now < target:
            try:
                yield from engine.step_in_slices()
            except Outgrown:
                return Search(populations, stopped_by="memory")
            populations.append(engine.population)
            now += 1
            if max_population is not None and populations[-1] > max_population:
                return Search(populations, stopped_by="population")
        period = _change_period(populations, max(_SHORTEST_WINDOW, now // 8))
        repeats = period > 0 and populations[-1] == populations[-1 - period]
        if populations[-1] == 0 or (repeats and now >= next_try):
            # A shape can turn or flip several times, or drift for long, before it repeats.
            motions = Motions(rule, max(64, 8 * period, now // 32))
            try:
                if split := (yield from split_beside_debris(engine, motions, lists_parts)):
                    ending = yield from _exact_ending(split, rule, populations, [(0, start), *copies])
                    return Search(populations, ending, split.parts)
            except Outgrown:
                return Search(populations, stopped_by="memory")
            # The dearer a failed proof was, the longer the next one waits.
            next_try = min(limit, 2 * now, now + motions.generations_run // 8)
        growth = _steady_growth(populations) if period else None
        if growth and max_population is not None and now >= STEADY_GROWTH_AFTER:
            return Search(populations, stopped_by="growth", growth=growth)
        yield 1
        copies.append((now, engine.copy()))
        while len(copies) > 1 and len(copies) * engine.memory_at_rest > _KEPT_BYTES:
            # Thinned from the middle, they still reach both far back and to the present.
            del copies[(len(copies) - 1) // 2]
    return Search(populations, stopped_by="limit", growth=growth)


def _change_period(populations: "array[int]", window: int) -> int:
    """Return the least period with which the last `window` changes of population repeat, or 0."""
    # A change's low byte is enough for a hint, and lets bytes.find do the search.
    changes = np.diff(np.frombuffer(populations, np.int64).astype(np.uint8))[::-1].tobytes()
    return max(0, changes.find(changes[:window], 1))


def _steady_growth(populations: "array[int]") -> tuple[int, int] | None:
    period = _change_period(populations, len(populations) // 2)
    gain = populations[-1] - populations[-1 - period]
    return (gain, period) if gain > 0 and 8 * period <= len(populations) else None


def _exact_ending(
    split: Split, rule: Rule, populations: "array[int]", copies: list[tuple[int, Engine]]
) -> Work[Ending]:
    """Return the ending: the first generation from which the pattern is always just these parts."""
    now = len(populations) - 1
    settles_at = yield from _population_settles_at(split, populations)
    copied_at, actual = next(copy for copy in reversed(copies) if copy[0] <= settles_at)
    yield from advance(actual, settles_at - copied_at)
    fleets = yield from _fleets(split.parts, rule, settles_at - now)
    for generation in range(settles_at, now):
        unexplained = yield from _cells_beside_debris(actual, split, generation - now)
        for fleet in fleets:
            yield 1
            unexplained -= yield from fleet.list_cells()
        # The populations are equal, so if the parts explain every cell then they are the pattern.
        if unexplained:
            settles_at = generation + 1
        elif now - generation < split.apart_for:
            break
        for engine in (actual, *fleets):
            yield from engine.step_in_slices()
    period = math.lcm(len(split.debris) or 1, *(part.motion.period for part in split.parts))
    return Ending(settles_at, period, populations[settles_at])


def _cells_beside_debris(engine: Engine, split: Split, offset: int) -> Work[set[Cell]]:
    """Return the engine's cells, less the debris as it is `offset` generations after the split."""
    if not split.debris:
        return set((yield from engine.list_cells()))
    tiles, debris = engine.tiles(), split.debris[offset % len(split.debris)]
    tiles, debris, cells = tiles.like(debris), debris.like(tiles), set[Cell]()
    keys = yield from keys_beyond(tiles, debris)
    for x, y in zip(*(axis.tolist() for axis in tiles.places(keys)), strict=True):
        cells |= set(tiles.cells_in(x, y)).difference(debris.cells_in(x, y))
        yield 1
    return cells


def _population_settles_at(split: Split, populations: "array[int]") -> Work[int]:
    """Return the first generation from which the population is always that of the parts."""
    cycles = Counter(part.motion.populations for part in split.parts)
    cycles[tuple(tiles.population for tiles in split.debris) or (0,)] += 1
    unexplained = np.array(populations)
    for cycle, count in cycles.items():
        for phase, population in enumerate(cycle):
            # The last generation is in phase 0.
            unexplained[(len(populations) - 1 + phase) % len(cycle) :: len(cycle)] -= count * population
        yield 1
    return int(unexplained.nonzero()[0].max(initial=-1)) + 1


def _fleets(parts: list[Part], rule: Rule, offset: int) -> Work[list[Engine]]:
    """Return one engine for each velocity, holding its parts as they would be `offset` generations on."""
    by_velocity: dict[tuple[float, float], list[Cell]] = {}
    for cells, motion in parts:
        laps, phase = divmod(offset, motion.period)
        if phase:
            engine = alone(cells, rule)
            yield from advance(engine, phase)
            cells = engine.cells()
        by_velocity.setdefault(motion.velocity, []).extend(moved(cells, laps * motion.dx, laps * motion.dy))
        yield 1
    return (yield from collect(alone(members, rule) for members in by_velocity.values()))
