"""Reach a distant generation by the quickest exact way."""

from collections.abc import Iterable

from lifeled.life.board import NO_DYING, Cell, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, GridEngine
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Report

LONG_JUMP = 1000  # generations from which hashlife is the default on the open plane
_GENERATIONS_PER_REPORT = 8


def jump(
    cells: Iterable[Cell],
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
    report = report or (lambda generation: None)
    if engine is None and surface.is_open and generations >= LONG_JUMP:
        engine = "hashlife"
    world = create_engine(engine, cells, rule, surface, dying)
    if not surface.is_open and isinstance(world, GridEngine):
        _skip_cycles(world, generations, report)
    world.run(generations - world.generation, report)
    return world


def _skip_cycles(world: GridEngine, goal: int, report: Report) -> None:
    """Step toward `goal`, and as soon as the board repeats, skip all the whole cycles that are left.

    This is Brent's method, as in endings.py, but on the way: a board that never repeats is stepped only once.
    """
    marker, marked_at = world.bits, world.generation
    while world.generation < goal:
        world.step()
        bits, generation = world.bits, world.generation
        if bits == marker:
            world.generation = goal - (goal - generation) % (generation - marked_at)
            return
        if generation > 2 * marked_at:
            marker, marked_at = bits, generation
        if generation % _GENERATIONS_PER_REPORT == 0:
            report(generation)
