"""Reach a distant generation by the quickest exact way."""

from lifeled.life.board import NO_DYING, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, GridEngine
from lifeled.life.engines.tiles import AnyCells
from lifeled.life.fate.endings import find_period
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Report, finish

LONG_JUMP = 1000  # generations from which hashlife is the default on the open plane
_GENERATIONS_PER_REPORT = 8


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
    if engine is None and surface.is_open and generations >= LONG_JUMP:
        engine = "hashlife"
    world = create_engine(engine, cells, rule, surface, dying)
    if isinstance(world, GridEngine) and not surface.is_open:
        search = find_period(world.bits, lambda _: world.next_bits(), _GENERATIONS_PER_REPORT, generations)
        if period := finish(search, report):  # skip all the whole cycles that are left
            world.generation = generations - (generations - world.generation) % period
    world.step(generations - world.generation, report)
    return world
