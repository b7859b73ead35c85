"""`lifeled fate`: how a pattern ends."""

import json
import shutil
import sys
from pathlib import Path

import click

from lifeled.cli.chart import draw_populations
from lifeled.cli.progress import progress
from lifeled.cli.subject import Subject, load_subject, subject_options
from lifeled.errors import LifeledError, printable
from lifeled.files import write_output
from lifeled.life.fate.search import DEFAULT_LIMIT, Fate, find_fate
from lifeled.life.work import finish
from lifeled.settings import values
from lifeled.settings.spec import read_value

MAX_LIMIT = 10_000_000


@click.command()
@subject_options
@click.option(
    "--limit",
    metavar="N",
    help=f"Look at up to N generations. Default: {DEFAULT_LIMIT:,}, or fewer if the pattern keeps growing.",
)
@click.option("--chart", is_flag=True, help="Draw the population over time.")
@click.option(
    "--csv", "csv_file", metavar="FILE", help="Write the population over time; - is standard output."
)
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
def command(
    pattern: str, limit: str | None, chart: bool, csv_file: str | None, as_json: bool, **flags: str | None
) -> None:
    """Compute how a pattern ends, and what it leaves.

    PATTERN is a name from lifeled patterns, a file, a fill code, an apgcode, RLE, or - for standard input.
    """
    if as_json and csv_file == "-":
        raise LifeledError("--json and --csv - both want standard output", "give --csv a file")
    generations = None if limit is None else read_value(values.whole(1, MAX_LIMIT), limit, "--limit")
    subject = load_subject(pattern, flags)
    work = find_fate(subject.cells, subject.rule, subject.surface, generations, subject.engine, subject.dying)
    with progress("Looking for an ending", generations or DEFAULT_LIMIT) as report:
        fate = finish(work, report)
    # Standard output holds data alone when a program is to read it.
    aside = as_json or csv_file == "-"
    if as_json:
        click.echo(json.dumps(fate.as_json()))
    else:
        click.echo(f"{_heading(subject)}\n{fate.summary()}", err=aside)
        if not fate.ending and fate.stopped_by != "memory":
            click.echo("Use --limit N to look further.", err=aside)
    if chart:
        columns = min(100, shutil.get_terminal_size().columns)
        encoding = getattr(sys.stdout, "encoding", "ascii")
        click.echo("\n" + draw_populations(fate.populations, columns, encoding), err=aside)
    if csv_file is not None:
        _write_csv(fate, csv_file)


def _heading(subject: Subject) -> str:
    surface = subject.surface
    edges = "wrapped" if surface.edges == "wrap" else "dead"
    where = (
        "the open plane"
        if surface.is_open
        else f"a {surface.width}x{surface.height} board with {edges} edges"
    )
    return f"{printable(subject.pattern.name) or 'The pattern'}, in {subject.rule}, on {where}:"


def _write_csv(fate: Fate, name: str) -> None:
    table = bytearray(b"generation,population\n")
    for row in enumerate(fate.populations):
        table += b"%d,%d\n" % row
    if name == "-":
        click.echo(table, nl=False)
    else:
        write_output(Path(name), bytes(table))
