"""How a pattern ends, on a board or on the open plane, in words and as JSON."""

import math
from array import array
from collections import Counter, deque
from collections.abc import Collection, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lifeled.life.arrays import to_states
from lifeled.life.board import NO_DYING, Board, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, GridEngine, Outgrown
from lifeled.life.engines.tiles import AnyCells
from lifeled.life.fate.census import Species, describe, take_census
from lifeled.life.fate.endings import Ending, find_ending
from lifeled.life.fate.motion import Motion, Motions
from lifeled.life.fate.objects import objects_on_board, objects_on_plane
from lifeled.life.fate.open_endings import exact_ending, split_beside_debris
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Work

DEFAULT_LIMIT = 100_000
# With no limit given, a search of the open plane stops at twice the starting population plus this.
DEFAULT_GROWTH = 10_000
# How long a pattern must have run, growing steadily for the second half, to be given up as a gun or puffer.
_STEADY_GROWTH_AFTER = 4000
_SHORTEST_WINDOW = 32
_KEPT_COPIES, _KEPT_BYTES = 8, 12_000_000
_LONGEST_PERIOD = 16


class Move(NamedTuple):
    """A spaceship goes `dx` cells right and `dy` down in `every` generations."""

    dx: int
    dy: int
    every: int


class Fate(NamedTuple):
    """`populations` starts at generation 0. With no `ending`, `stopped_by` says why the search stopped."""

    rule: Rule
    surface: Surface
    populations: Sequence[int]
    ending: Ending | None = None
    census: Sequence[tuple[Species, int]] = ()
    move: Move | None = None
    stopped_by: str | None = None
    growth: tuple[int, int] | None = None  # so many cells in so many generations

    @property
    def kind(self) -> str:
        if self.ending is None:
            return "unknown"
        if self.move:
            return "spaceship"
        if self.surface.is_open and any(each.kind == "spaceship" for each, _ in self.census):
            return "scatters"
        if self.ending.period > 1:
            return "oscillator"
        return "still life" if self.ending.population else "dies"

    def as_json(self) -> dict[str, Any]:
        ending, surface, peak = self.ending, self.surface, max(self.populations)
        gave_up = {"generation": len(self.populations) - 1, "reason": self.stopped_by}
        return {
            "fate": self.kind,
            "settles_at": ending.settles_at if ending else None,
            "period": ending.period if ending else None,
            "population": ending.population if ending else self.populations[-1],
            "moves": self.move._asdict() if self.move else None,
            "census": [
                {
                    "count": count,
                    "name": each.name,
                    "kind": each.kind,
                    "period": each.period,
                    "cells": each.cells,
                    "apgcode": each.code,
                }
                for each, count in self.census
            ],
            "peak": {"population": peak, "generation": self.populations.index(peak)},
            "gave_up": None if ending else gave_up,
            "rule": str(self.rule),
            "edges": surface.edges,
            "size": None if surface.is_open else [surface.width, surface.height],
            "summary": self.summary(),
        }

    def summary(self) -> str:
        """Return the answer in a sentence or two."""
        if self.ending is None:
            return self._no_ending()
        at, period, kind = self.ending.settles_at, self.ending.period, self.kind
        if kind == "dies":
            return f"Dies at generation {at:,}." if at else "Has no live cells."
        cells = _some(self.ending.population, "cell")
        what = {
            "still life": "a still life",
            "oscillator": f"an oscillator of period {period:,}",
            "spaceship": "a spaceship",
            "scatters": "spaceships that fly apart",
        }[kind]
        if kind == "scatters" and any(each.kind != "spaceship" for each, _ in self.census):
            what = "debris and escaping spaceships"
        text = f"Becomes {what} at generation {at:,}, with {cells}" if at else f"Is {what}, with {cells}"
        if any(each.kind != "other" for each, _ in self.census):
            text += f": {describe(self.census)}"
        if self.move:
            every = _some(self.move.every, "generation").removeprefix("1 ")
            text += f". It moves {_direction(self.move)} every {every}"
            if self.surface.edges == "wrap":
                text += f", and the board repeats every {period:,}"
        return text + "."

    def _no_ending(self) -> str:
        cells, (gain, every) = _some(self.populations[-1], "cell"), self.growth or (0, 0)
        reason = {
            "population": f"It had grown to {cells}.",
            "memory": f"At {cells} it reached the engine's memory limit.",
            "growth": f"It gains {_some(gain, 'cell')} every {_some(every, 'generation')}, "
            "as a gun or a puffer does.",
            "time": "The search ran out of time.",
            "limit": f"It had {cells} then.",
        }["growth" if self.growth else self.stopped_by or "limit"]
        return f"No ending found within {_some(len(self.populations) - 1, 'generation')}. {reason}"


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _direction(move: Move) -> str:
    across, down = "right" if move.dx > 0 else "left", "down" if move.dy > 0 else "up"
    if abs(move.dx) == abs(move.dy):
        return f"{_some(abs(move.dx), 'cell')} diagonally {down} and {across}"
    legs = ((move.dx, across), (move.dy, down))
    return " and ".join(f"{_some(abs(cells), 'cell')} {way}" for cells, way in legs if cells)


def find_fate(
    cells: AnyCells,
    rule: Rule,
    surface: Surface,
    limit: int | None = None,
    engine: str | None = None,
    dying: Dying = NO_DYING,
    names_objects: bool = True,
) -> Work[Fate]:
    """Find how `cells` end, looking at no more than `limit` generations.

    With no `limit`, a search of the open plane also stops early when the pattern keeps growing.
    """
    world = create_engine(engine, cells, rule, surface, dying)
    yield 1
    if not surface.is_open and isinstance(world, GridEngine):
        return (yield from _fate_on_board(world, limit or DEFAULT_LIMIT))
    max_population = None if limit else 2 * world.population + DEFAULT_GROWTH
    return (yield from fate_on_plane(world, limit or DEFAULT_LIMIT, max_population, names_objects))


def fate_on_plane(engine: Engine, limit: int, max_population: int | None, names_objects: bool) -> Work[Fate]:
    """Step `engine` until its ending is proved, or `limit` generations have passed.

    With a `max_population` the search is impatient: it also stops there, and at steady growth.
    """
    populations = array("q", [engine.population])
    try:
        return (yield from _search_plane(engine, populations, limit, max_population, names_objects))
    except Outgrown:
        return Fate(engine.rule, engine.surface, populations, stopped_by="memory")


def _search_plane(
    engine: Engine, populations: "array[int]", limit: int, max_population: int | None, names_objects: bool
) -> Work[Fate]:
    """The population is cheap to watch. Once it repeats, a proof is tried."""
    rule, start = engine.rule, engine.copy()
    fate = Fate(rule, engine.surface, populations)
    copies: deque[tuple[int, Engine]] = deque(maxlen=_KEPT_COPIES)
    now, growth, next_try = 0, None, 0
    while now < limit:
        for _ in range(min(limit - now, max(16, now // 16))):
            yield from engine.step_in_slices()
            populations.append(engine.population)
            if max_population and populations[-1] > max_population:
                return fate._replace(stopped_by="population")
        now = len(populations) - 1
        period = _change_period(populations, max(_SHORTEST_WINDOW, now // 8))
        repeats = period > 0 and populations[-1] == populations[-1 - period]
        if populations[-1] == 0 or (repeats and now >= next_try):
            # A shape can turn or flip several times, or drift for long, before it repeats.
            motions = Motions(rule, max(64, 8 * period, now // 32))
            if split := (yield from split_beside_debris(engine, motions, names_objects)):
                ending = yield from exact_ending(split, populations, [(0, start), *copies])
                del populations[ending.settles_at + ending.period + 1 :]
                parts = Counter(split.parts.values() if names_objects else ())
                objects = yield from objects_on_plane(parts, rule)
                census = yield from take_census(objects, rule)
                return fate._replace(ending=ending, census=census, move=_common_move(parts))
            # The dearer a failed proof was, the longer the next one waits.
            next_try = min(limit, 2 * now, now + motions.generations_run // 8)
        growth = _steady_growth(populations) if period else None
        if growth and max_population and now >= _STEADY_GROWTH_AFTER:
            return fate._replace(stopped_by="growth", growth=growth)
        yield 1
        copies.append((now, engine.copy()))
        while len(copies) > 1 and len(copies) * engine.memory_at_rest > _KEPT_BYTES:
            # Thinned from the middle, they still reach both far back and to the present.
            del copies[(len(copies) - 1) // 2]
    return fate._replace(stopped_by="limit", growth=growth)


def _change_period(populations: "array[int]", window: int) -> int:
    """Return the least period with which the last `window` changes of population repeat, or 0."""
    # A change's low byte is enough for a hint, and lets bytes.find do the search.
    changes = np.diff(np.frombuffer(populations, np.int64).astype(np.uint8))[::-1].tobytes()
    return max(0, changes.find(changes[:window], 1))


def _steady_growth(populations: "array[int]") -> tuple[int, int] | None:
    period = _change_period(populations, len(populations) // 2)
    gain = populations[-1] - populations[-1 - period]
    return (gain, period) if gain > 0 and 8 * period <= len(populations) else None


def _fate_on_board(engine: GridEngine, limit: int) -> Work[Fate]:
    rule, surface, start = engine.rule, engine.surface, engine.board
    populations, live = array("q", [start.population]), (1 << start.width * start.height) - 1

    def step_and_count(_: int) -> int:
        bits = engine.next_bits()
        populations.append((bits & live).bit_count())
        return bits

    if not (ending := (yield from find_ending(start, limit, step_and_count))):
        return Fate(rule, surface, populations, stopped_by="limit")
    objects, left_over = yield from objects_on_board(engine.board, ending.period, surface)
    census = yield from take_census(objects, rule)
    if left_over:
        census.append((Species("other", ending.period, len(left_over)), 1))
    move = None if left_over else _common_move(objects)
    if rule.states > 2:
        move = yield from _drift(engine.board, ending.period)
    return Fate(rule, surface, populations[: ending.settles_at + ending.period + 1], ending, census, move)


def _common_move(objects: Collection[Motion]) -> Move | None:
    """Return how the objects move, if they all go the same way at the same speed."""
    if len({each.velocity for each in objects}) != 1 or not any(each.moves for each in objects):
        return None
    first, every = next(iter(objects)), math.lcm(*(each.period for each in objects))
    laps = every // first.period
    return Move(first.dx * laps, first.dy * laps, every)


def _drift(board: Board, period: int) -> Work[Move | None]:
    """Return how far right and down a board in its final cycle moves, and in how many generations.

    This is for the rules that the open plane does not run, whose objects cannot be watched alone.
    """
    if board.edges != "wrap" or not board.population:
        return None
    shape = board.width, board.height, board.rule
    start, later = to_states(board.bits, *shape), board
    y, x = np.argwhere(start == 1)[0].tolist()
    for every in range(1, min(period - 1, _LONGEST_PERIOD) + 1):
        later = later.step()
        yield 1
        if later.population != board.population:
            continue
        states, reach = to_states(later.bits, *shape), range(-every, every + 1)
        for dx, dy in sorted(product(reach, reach), key=lambda by: by[0] ** 2 + by[1] ** 2):
            if states[(y + dy) % board.height, (x + dx) % board.width] == 1:
                if np.array_equal(np.roll(start, (dy, dx), (0, 1)), states):
                    return Move(dx, dy, every)
                yield 0
    return None
