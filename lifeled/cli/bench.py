"""`lifeled bench`: race the engines, and find the frame rate that this computer can hold."""

import logging
import platform
from pathlib import Path

import click
import numpy as np

from lifeled.bench.frame_rate import SHARE_FOR_FRAMES, computer_fps, usual_links
from lifeled.bench.races import EngineRace, Result, ranked, run_race, standard_races
from lifeled.cli.options import DISPLAY_SETTINGS, setting_options
from lifeled.daemon.output import DEFAULT_FPS
from lifeled.displays.kind import FrameLimit, kind_of
from lifeled.pi.computer import Computer, this_computer
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import read_value
from lifeled.system.config import load_settings

_USUAL_SIZES = ((8, 8), (16, 16), (32, 32), (64, 32), (64, 64))
_FRAME_TIMING = 0.1  # of --seconds, for each size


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
    own_fps = computer_fps(settings, allowed * _FRAME_TIMING)
    machine = computer.model or f"{platform.system()} on {platform.machine()}"
    click.echo(f"{machine}, Python {platform.python_version()}, numpy {np.__version__}. Times are CPU time.")
    for race in standard_races():
        _show_race(race, allowed)
    _show_usual_rates(computer, allowed * _FRAME_TIMING)
    click.echo(f"\n{verdict(settings, own_fps, kind_of(settings, computer).frame_limit())}")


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


def _show_usual_rates(computer: Computer, allowed: float) -> None:
    click.echo(
        f"\nFrames a second: what {SHARE_FOR_FRAMES:.0%} of one core can make, and each link can carry"
    )
    click.echo(_row("matrix", "computer", *usual_links(_USUAL_SIZES[0])))
    for size in _USUAL_SIZES:
        made = computer_fps(Settings(size=size), allowed)
        limits = (kind_of(link, computer).frame_limit() for link in usual_links(size).values())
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
