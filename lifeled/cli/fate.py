"""`lifeled fate`: how a pattern ends."""

import json
import shutil
import sys
from pathlib import Path

import click

from lifeled.cli.chart import draw_populations
from lifeled.cli.progress import progress
from lifeled.cli.subject import Subject, load_subject
from lifeled.errors import LifeledError, printable
from lifeled.files import write_output
from lifeled.life.fate.search import DEFAULT_LIMIT, Fate, find_fate
from lifeled.settings import values
from lifeled.settings.definitions import SPECS
from lifeled.settings.spec import read_value

MAX_LIMIT = 10_000_000


@click.command()
@click.argument("pattern")
@click.option("--size", metavar="WxH", help="A board of this size. Default: the file's, else the open plane.")
@click.option("--edges", metavar="wrap|dead|infinite", help="What lies beyond the board. Default: wrap.")
@click.option("--rule", metavar="RULE", help="A rule or its name. Default: the pattern's, else B3/S23.")
@click.option(
    "--engine", metavar="NAME", help="The algorithm. Default: bitboard, or quicklife on the open plane."
)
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
    pattern: str,
    size: str | None,
    edges: str | None,
    rule: str | None,
    engine: str | None,
    limit: str | None,
    chart: bool,
    csv_file: str | None,
    as_json: bool,
) -> None:
    """Compute how a pattern ends, and what it leaves.

    PATTERN is a name from lifeled patterns, a file, an apgcode, some RLE, or - for standard input.
    """
    if as_json and csv_file == "-":
        raise LifeledError("--json and --csv - both want standard output; give --csv a file.")
    engine = None if engine is None else read_value(SPECS["engine"].read, engine, "--engine")
    generations = None if limit is None else read_value(values.whole(1, MAX_LIMIT), limit, "--limit")
    subject = load_subject(pattern, size, edges, rule)
    fate = _compute(subject, generations, engine)
    # Standard output holds data alone when a program is to read it.
    aside = as_json or csv_file == "-"
    if as_json:
        click.echo(json.dumps(fate.as_json()))
    else:
        click.echo(f"{_heading(subject)}\n{fate.summary()}", err=aside)
        if not fate.ending and fate.stopped_by != "memory":
            click.echo("Use --limit N to look further.", err=aside)
    if chart:
        columns, encoding = (
            min(100, shutil.get_terminal_size().columns),
            getattr(sys.stdout, "encoding", "ascii"),
        )
        click.echo("\n" + draw_populations(fate.populations, columns, encoding), err=aside)
    if csv_file is not None:
        _write_csv(fate, csv_file)


def _compute(subject: Subject, limit: int | None, engine: str | None) -> Fate:
    work = find_fate(subject.cells, subject.rule, subject.surface, limit, engine, subject.dying)
    total, done = limit or DEFAULT_LIMIT, 0
    with progress("Looking for an ending", total) as report:
        while True:
            try:
                done += next(work)
            except StopIteration as finished:
                fate: Fate = finished.value
                return fate
            report(min(done, total))


def _heading(subject: Subject) -> str:
    surface = subject.surface
    where = {
        "infinite": "the open plane",
        "wrap": f"a {surface.width}x{surface.height} board with wrapped edges",
        "dead": f"a {surface.width}x{surface.height} board with dead edges",
    }[surface.edges]
    return f"{printable(subject.pattern.name) or 'The pattern'}, in {subject.rule}, on {where}:"


def _write_csv(fate: Fate, name: str) -> None:
    table = bytearray(b"generation,population\n")
    for row in enumerate(fate.populations):
        table += b"%d,%d\n" % row
    if name == "-":
        click.echo(table, nl=False)
    else:
        write_output(Path(name), bytes(table))
