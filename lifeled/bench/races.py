"""The engines' races."""

import contextlib
import time
from dataclasses import dataclass

from lifeled.library.resolve import resolve_pattern
from lifeled.life.board import Board, Cell
from lifeled.life.engines import ENGINES_FOR_EDGES, create_engine
from lifeled.life.engines.base import Outgrown
from lifeled.life.fills.fill import Fill, Recipe
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.rule import LIFE

_SHORTEST_TIMING = 0.1  # of the time allowed: a quicker race is run again, and the best time counts


@dataclass(frozen=True)
class EngineRace:
    """A task for the engines. A `jump` wants only the last generation; other races compute each in turn."""

    title: str
    cells: frozenset[Cell]
    surface: Surface
    generations: int
    jump: bool = False

    @property
    def engines(self) -> tuple[str, ...]:
        return ENGINES_FOR_EDGES[self.surface.edges]


@dataclass(frozen=True)
class Result:
    """How far an engine got, in how long, and with how many cells alive."""

    engine: str
    generation: int
    seconds: float
    population: int


class _TimeUp(Exception):
    pass


def busy_board(width: int, height: int, seed: int = 1) -> Board:
    return Board(width, height, Fill(Recipe(width, height, 96), seed).bits)


def standard_races() -> list[EngineRace]:
    acorn, gun = (resolve_pattern(name, []).cells for name in ("acorn", "gosper-glider-gun"))
    return [
        EngineRace(
            "A busy 32x32 torus for 100 generations", busy_board(32, 32).cells, Surface("wrap", 32, 32), 100
        ),
        EngineRace("The acorn on the open plane, each of 5,000 generations", acorn, OPEN_PLANE, 5000),
        EngineRace("Gosper's gun, a jump of 1,000,000,000 generations", gun, OPEN_PLANE, 10**9, jump=True),
    ]


def run_race(race: EngineRace, engine: str, allowed_seconds: float) -> Result:
    """Run one engine until it finishes, runs out of time or reaches its memory limit."""
    results = [_run_once(race, engine, allowed_seconds)]
    again_until = time.process_time() + _SHORTEST_TIMING * allowed_seconds - results[0].seconds
    while time.process_time() < again_until:
        results.append(_run_once(race, engine, allowed_seconds))
    return ranked(results)[0]


def ranked(results: list[Result]) -> list[Result]:
    return sorted(results, key=lambda result: (-result.generation, result.seconds))


def _run_once(race: EngineRace, engine: str, allowed_seconds: float) -> Result:
    world = create_engine(engine, race.cells, LIFE, race.surface)
    started = time.process_time()

    def check_time(generation: int) -> None:
        if time.process_time() - started > allowed_seconds:
            raise _TimeUp

    with contextlib.suppress(_TimeUp, Outgrown):
        if race.jump:
            world.step(race.generations, check_time)
        while world.generation < race.generations:
            # Reading the clock costs as much as a bitboard's generation, so not after each one.
            for _ in range(min(20, race.generations - world.generation)):
                world.step()
            check_time(world.generation)
    return Result(engine, world.generation, time.process_time() - started, world.population)
