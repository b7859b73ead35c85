"""`lifeled evolve`: a pattern some generations on."""

import json
import logging
import os
import re
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import click

from lifeled.cli.progress import progress
from lifeled.cli.subject import load_subject, subject_options
from lifeled.errors import LifeledError, printable, quoted
from lifeled.files import read_start, write_output
from lifeled.life.engines.base import Engine
from lifeled.life.jump import jump
from lifeled.patterns.pattern import MAX_CELLS, MAX_EXTENT, Pattern, pattern_of
from lifeled.patterns.write import check_output, check_replaceable, to_rle, write_pattern

log = logging.getLogger(__name__)

MAX_GENERATIONS = 10**100


@click.command()
@subject_options
@click.option("-n", "--generations", required=True, metavar="N", help="How far to go: 500, 1e9 or 2^30.")
@click.option("-o", "--output", metavar="FILE", help="Write the pattern to a .rle or .cells file.")
@click.option("--force", is_flag=True, help="Replace FILE even if it holds no pattern.")
@click.option("--json", "as_json", is_flag=True, help="Print the generation, population and bounds as JSON.")
def command(
    pattern: str, generations: str, output: str | None, force: bool, as_json: bool, **flags: str | None
) -> None:
    """Print a pattern N generations on, as RLE.

    PATTERN is a name from lifeled patterns, a file, a fill code, an apgcode, RLE, or - for standard input.
    """
    goal = read_generations(generations)
    path = None if output is None or output == "-" else _writable(output)
    summary_only = as_json and path is not None and path.suffix.lower() == ".json"
    if path and not summary_only:
        check_output(path, force)
    elif path and not force and not _holds_a_summary(path):
        check_replaceable(path)
    subject = load_subject(pattern, flags)
    with progress("Evolving", goal) as report:
        world = jump(
            subject.cells, subject.rule, subject.surface, goal, subject.engine, report, subject.dying
        )
    if path and summary_only:
        write_output(path, f"{_summary(world)}\n".encode())
        return
    if path:
        write_pattern(path, _as_pattern(world, subject.pattern), force=True)  # checked before the work
    if as_json:
        click.echo(_summary(world))
    elif not path:
        click.echo(to_rle(_as_pattern(world, subject.pattern)), nl=False)


def read_generations(text: str) -> int:
    """Return the exact value of 1000000, 1,000,000, 1e6 or 10^6."""
    spelled, count = text.strip().lower(), -1
    if re.fullmatch(r"\d{1,3}([,_ ]\d{3}){1,33}", spelled):
        spelled = re.sub(r"\D", "", spelled)
    if power := re.fullmatch(r"(\d{1,9})(?:\^|\*\*)(\d{1,3})", spelled):
        count = int(power[1]) ** int(power[2])
    # Three decimals and no exponent, as in 1.000, may well mean a thousand.
    elif re.fullmatch(r"\d{1,101}(\.0|(\.\d{1,100})?e\+?\d{1,3})?", spelled):
        numerator, denominator = Decimal(spelled).as_integer_ratio()
        count = numerator if denominator == 1 else -1
    if not 0 <= count <= MAX_GENERATIONS:
        raise LifeledError(
            f"--generations is {quoted(text)}",
            "use a whole number from 0 to 10^100, such as 500, 1e9 or 2^30",
        )
    return count


def _writable(name: str) -> Path:
    """Return the output's path. A folder, or a file in a missing one, is refused before the work starts."""
    path = Path(name)
    if os.path.isdir(path):
        raise LifeledError(f"--output {quoted(name)} is a folder", "name a file, such as later.rle")
    if not os.path.isdir(path.parent):
        raise LifeledError(f"cannot write {printable(name)}: its folder does not exist", "create it first")
    return path


def _holds_a_summary(path: Path) -> bool:
    return path.is_file() and read_start(path, 13, str(path)) == b'{"generation":'


def _summary(world: Engine) -> str:
    box = world.bounds()
    bounds = box._asdict() if box else None
    return json.dumps({"generation": world.generation, "population": world.population, "bounds": bounds})


def _as_pattern(world: Engine, start: Pattern) -> Pattern:
    if world.population > MAX_CELLS:
        raise LifeledError(
            f"generation {world.generation:,} has {world.population:,} cells, and a pattern file holds "
            f"{MAX_CELLS:,} at most",
            "use --json without -o for its population and bounds",
        )
    if (box := world.bounds()) and (extent := max(box.width, box.height)) > MAX_EXTENT:
        log.warning(
            "%s",
            f"generation {world.generation:,} is {extent:,} cells across, and lifeled reads back "
            f"{MAX_EXTENT:,} at most; to go further, evolve the starting pattern again.",
        )
    surface = world.surface
    board = surface.width, surface.height, surface.edges
    comments = [comment for comment in start.comments if not re.fullmatch(r"Generation \d+", comment)]
    comments = [*comments, f"Generation {world.generation}"] if world.generation else [*start.comments]
    later = pattern_of(world.tiles(), world.rule, start.name, board, comments, world.dying())
    return replace(later, author=start.author)
