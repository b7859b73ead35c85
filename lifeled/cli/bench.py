"""`lifeled bench`: race the engines, and find the frame rate that this computer can hold.

Every time is CPU time, so other programs hardly disturb it.
"""

import contextlib
import logging
import platform
import time
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from lifeled.cli.options import DISPLAY_SETTINGS, setting_options
from lifeled.daemon.clocks import VirtualClock
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.output import DEFAULT_FPS, Output
from lifeled.displays.base import Display
from lifeled.displays.kind import FrameLimit, all_kinds, kind_of
from lifeled.library.resolve import resolve_pattern
from lifeled.life.board import Board, Cell
from lifeled.life.engines import ENGINES_FOR_EDGES, create_engine
from lifeled.life.engines.base import Outgrown
from lifeled.life.fills.fill import Fill, Recipe
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.rule import LIFE
from lifeled.pi.computer import Computer, this_computer
from lifeled.settings import values
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.spec import read_value
from lifeled.settings.store import Store
from lifeled.show.table import Table
from lifeled.system.config import load_settings

_USUAL_SIZES = ((8, 8), (16, 16), (32, 32), (64, 32), (64, 64))
_FRAME_TIMING = 0.1  # of --seconds, for each size
# The rest of the core is for looking ahead, auditions, buttons and the display's thread.
_SHARE_FOR_FRAMES = 0.5
_BUSY_GENERATIONS = 60  # a fill stays busy for about this long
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


@click.command()
@click.option(
    "--seconds", default="2", metavar="S", help="The most that an engine gets in a race. Default: 2."
)
@setting_options(["size", "edges", "engine", "speed", "colors", "fps", *DISPLAY_SETTINGS])
def command(seconds: str, config: Path | None, **flags: str | None) -> None:
    """Race the engines, and find the frame rate that this computer can hold.

    The last lines are about your own table, from the settings file and these flags. No LED is touched.
    """
    allowed = read_value(values.number(0.01, 3600, "s"), seconds, "--seconds")
    settings, computer = load_settings(config, flags), this_computer()
    logging.getLogger("lifeled").setLevel(logging.WARNING)  # the timed tables would announce every fill
    # First, so that settings that cannot run are refused before the races.
    own_fps = _computer_fps(settings, allowed * _FRAME_TIMING)
    machine = computer.model or f"{platform.system()} on {platform.machine()}"
    click.echo(f"{machine}, Python {platform.python_version()}, numpy {np.__version__}. Times are CPU time.")
    for race in _standard_races():
        _show_race(race, allowed)
    _show_usual_rates(computer, allowed * _FRAME_TIMING)
    click.echo(f"\n{verdict(settings, own_fps, kind_of(settings, computer).frame_limit())}")


def busy_board(width: int, height: int) -> Board:
    return Board(width, height, Fill(Recipe(width, height, 96), 1).bits)


def _standard_races() -> list[EngineRace]:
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
    again_until = time.process_time() + _SHORTEST_TIMING * allowed_seconds
    results = [_run_once(race, engine, allowed_seconds)]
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
            raise TimeoutError

    with contextlib.suppress(TimeoutError, Outgrown):
        if race.jump:
            world.step(race.generations, check_time)
        while world.generation < race.generations:
            # Reading the clock costs as much as a bitboard's generation, so not after each one.
            for _ in range(min(20, race.generations - world.generation)):
                world.step()
            check_time(world.generation)
    return Result(engine, world.generation, time.process_time() - started, world.population)


def _show_race(race: EngineRace, allowed: float) -> None:
    click.echo(f"\n{race.title} (up to {allowed:g} s each)")
    results = ranked([run_race(race, engine, allowed) for engine in race.engines])
    for result in results:
        click.echo(
            f"  {result.engine:<10}{_duration(result.seconds):>9}  {_outcome(race, result, results[0])}"
        )


def _outcome(race: EngineRace, result: Result, winner: Result) -> str:
    if result.generation < race.generations:
        return f"stopped at generation {result.generation:,}"
    place = "fastest" if result is winner else f"{_figure(result.seconds / winner.seconds)} times as long"
    return f"{place}; {result.population:,} cells"


def _computer_fps(settings: Settings, allowed_seconds: float) -> float:
    """Time the daemon's dearest usual frame: one that steps a busy board and starts a fade."""
    plain = {"pattern": None, "soup": None, "playlist": (), "start_at": 0, "audition": False}
    chosen = {name: getattr(settings, name) for name in SPECS} | dict(settings.others) | plain
    folders, spent, frames = PatternFolders(settings), 0.0, 0
    while spent < allowed_seconds:
        store = Store(SPECS, chosen | {"when_settled": "keep"}, {"seed": frames}, None, lambda _: None)
        table = Table(store, folders, VirtualClock(0).cost_of, lambda: None)
        output = Output(table, kind_of(settings).encoder(), Display())
        output.show(0)
        period = 1 / min(settings.speed, output.fps)
        while table.game.generation < _BUSY_GENERATIONS and spent < allowed_seconds:
            started = time.process_time()
            table.play(period, period)
            while table.is_step_due:
                table.step()
            output.catch_up(table.game.generation / settings.speed)
            output.show(table.game.generation / settings.speed)
            spent, frames = spent + time.process_time() - started, frames + 1
    return _SHARE_FOR_FRAMES * frames / spent


def _usual_links(size: tuple[int, int]) -> dict[str, Settings]:
    """Return each way to the LEDs whose limit is known, with its default settings."""
    return {
        title: Settings().changed(size=size, display=name, **changes)
        for name, kind in all_kinds().items()
        for title, changes in kind.usual_links.items()
    }


def _show_usual_rates(computer: Computer, allowed: float) -> None:
    click.echo(
        f"\nFrames a second: what {_SHARE_FOR_FRAMES:.0%} of one core can make, and each link can carry"
    )
    click.echo(_row("matrix", "computer", *_usual_links(_USUAL_SIZES[0])))
    for size in _USUAL_SIZES:
        made = _computer_fps(Settings(size=size), allowed)
        limits = (kind_of(link, computer).frame_limit() for link in _usual_links(size).values())
        carried = (limit.fps if limit else 0 for limit in limits)
        click.echo(_row(f"{size[0]}x{size[1]}", *(_figure(fps) if fps else "-" for fps in (made, *carried))))


def verdict(settings: Settings, made: float, link: FrameLimit | None) -> str:
    """Say what the user's own table can hold, what limits it, and what would help."""
    table = f"Your {settings.size[0]}x{settings.size[1]} matrix on the {settings.display} display"
    if link and not link.fps:
        return f"{table} {link.cause}; lifeled doctor says why."
    own_remedy = "lower --fps or --speed" + (", or leave out --engine" if settings.engine else "")
    most, limit, remedy = link if link and link.fps < made else (made, "this computer", own_remedy)
    wanted = settings.fps or DEFAULT_FPS
    advice = (
        f"That is enough for {wanted:g}." if most >= wanted else f"That is short of {wanted:g}; {remedy}."
    )
    return f"{table} can hold {_figure(most)} frames a second,\nlimited by {limit}. {advice}"


def _row(first: str, *others: str) -> str:
    return f"  {first:<8}" + "".join(f"{text:>10}" for text in others)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{_figure(seconds * 1000)} ms"
