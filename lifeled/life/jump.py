"""Reach a distant generation by the quickest exact way.

On a board that is to skip whole cycles. On the open plane, hashlife is far ahead of quicklife once squares
recur, and about half as fast while they do not, and only running a pattern shows which it is. So the two take
turns. They count their work and read no clock, so a pattern always goes the same way.
"""

import contextlib
import math

from lifeled.life.board import NO_DYING, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, GridEngine, Outgrown
from lifeled.life.engines.hashlife import Hashlife
from lifeled.life.engines.quicklife import Quicklife
from lifeled.life.engines.tiles import AnyCells
from lifeled.life.fate.endings import find_period
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Report, finish

_GENERATIONS_PER_REPORT = 8
_FIRST_TURN, _LATER_TURN = 60, 2400  # quicklife's generations. The first shows which tiles sleep
_PACE, _PACE_PER_TILE = 22, 0.38  # a generation of its jump, in the units of hashlife's effort
_STAKE = 0.15  # the share of the remaining work that hashlife may lose while it learns
_FIRST_LOOK = 40  # hashlife's effort for each tile, even one that sleeps
_MOST_HANDED_BACK = 5_000_000  # cells


def jump(
    cells: AnyCells,
    rule: Rule,
    surface: Surface,
    generations: int,
    engine: str | None = None,
    report: Report | None = None,
    dying: Dying = NO_DYING,
) -> Engine:
    """Return an engine that holds `cells` that many generations later, or raise Outgrown.

    `report` is called often with the generation reached.
    """
    world = create_engine(engine, cells, rule, surface, dying)
    if isinstance(world, Quicklife) and engine is None:
        return _take_turns(world, generations, report)
    if isinstance(world, GridEngine) and not surface.is_open:
        search = find_period(world.bits, lambda _: world.next_bits(), _GENERATIONS_PER_REPORT, generations)
        if period := finish(search, report):
            world.generation = generations - (generations - world.generation) % period
    world.step(generations - world.generation, report)
    return world


def _take_turns(quick: Quicklife, goal: int, report: Report | None) -> Engine:
    turn = _FIRST_TURN
    while True:
        population, pace = quick.population, math.inf
        with contextlib.suppress(Outgrown):
            quick.step(min(turn, goal - quick.generation), report)
            pace = _PACE + _PACE_PER_TILE * quick.awake_in_jump
        if quick.generation == goal:
            return quick
        # Nothing recurs in a random fill that is still burning down.
        is_burning = turn == _FIRST_TURN and 2 * quick.population < population and pace < math.inf
        turn, tiles = max(_LATER_TURN, 4 * quick.generation), quick.tiles()
        if is_burning or _FIRST_LOOK * len(tiles) > _STAKE * pace * (goal - quick.generation):
            continue
        hashed = Hashlife(tiles, quick.rule, quick.surface)
        hashed.generation = quick.generation
        _leap_while_ahead(hashed, goal, pace, len(tiles), report)
        if hashed.generation == goal:
            return hashed
        quick = Quicklife(hashed.tiles(), quick.rule, quick.surface)
        quick.generation = hashed.generation


def _leap_while_ahead(hashed: Hashlife, goal: int, pace: float, tiles: int, report: Report | None) -> None:
    """Leap until quicklife, which had this `pace` on so many `tiles`, would clearly do better."""
    loss = 0.0
    while (start := hashed.generation) < goal:
        effort = hashed.effort
        try:
            hashed.leap(goal - start, report)
        except Outgrown:
            if pace == math.inf or hashed.population > _MOST_HANDED_BACK:
                raise
            return
        span = hashed.generation - start
        lost = hashed.effort - effort - pace * span
        loss += lost
        if lost > 0 and loss > _STAKE * pace * (goal - start) and hashed.population <= _MOST_HANDED_BACK:
            # If the pattern has grown, quicklife would have slowed too.
            grown = max(0, len(hashed.tiles()) - tiles)
            if lost > _PACE_PER_TILE * grown * span / 2:
                return
            loss, pace, tiles = 0, pace + _PACE_PER_TILE * grown, tiles + grown
