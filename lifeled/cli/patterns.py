"""`lifeled patterns`: list the library, or look at some patterns."""

import io
import math
import shutil
import sys
import textwrap
from itertools import groupby
from pathlib import Path

import click
import numpy as np

from lifeled.cli.options import setting_options
from lifeled.errors import printable
from lifeled.library.folders import Library, classics
from lifeled.library.resolve import resolve_pattern
from lifeled.life.geometry import Surface
from lifeled.life.rule import LIFE, rule_name
from lifeled.life.work import finish
from lifeled.patterns.behaves import behaves_on_board
from lifeled.patterns.pattern import OWN_KIND, RECENT_KIND, Entry, Pattern
from lifeled.patterns.place import fits
from lifeled.places import pattern_folders
from lifeled.settings.definitions import Settings
from lifeled.system.config import load_settings
from lifeled.world.make import edges_for

_TALLEST_PREVIEW = 64
_MOST_COMMENTS = 12


@click.command()
@click.argument("names", nargs=-1, metavar="[PATTERN]...")
@click.option("--preview", is_flag=True, help="Draw and describe every pattern in the library.")
@setting_options(["size", "edges", "rule", "pattern_folder"])
def command(names: tuple[str, ...], preview: bool, config: Path | None, **flags: str | None) -> None:
    """List the library of patterns, or draw some.

    A PATTERN is a name from the list, a file, an apgcode, some RLE, or - for standard input.
    """
    settings = load_settings(config, flags)
    folders = pattern_folders(settings.pattern_folder)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    entries = [_entry_of(resolve_pattern(name, folders), name) for name in names]
    entries = entries or Library(folders).entries()
    if names or preview:
        for index, entry in enumerate(entries):
            click.echo("\n" * bool(index) + "\n".join(_portrait(entry, settings)))
    else:
        _list(entries, settings)
        click.echo(f"Draw one with lifeled patterns NAME. Add yours to {printable(str(folders[0]))}.")


def _entry_of(pattern: Pattern, typed: str) -> Entry:
    name = "" if pattern.name else printable(typed, 60)
    unlisted = Entry(name, pattern.name or name, OWN_KIND, "", pattern)
    return next((entry for entry in classics() if entry.pattern is pattern), unlisted)


def _behaves(pattern: Pattern, settings: Settings) -> bool:
    edges = edges_for(settings, pattern)
    return finish(behaves_on_board(pattern, *settings.size, settings.fixed_rule, edges))


def _board(settings: Settings, edges: str) -> str:
    width, height = settings.size
    kinds = {"wrap": "board with wrapped edges", "dead": "board with dead edges", "infinite": "window"}
    rule = f" under {settings.fixed_rule}" if settings.fixed_rule else ""
    return f"this {width}x{height} {kinds[edges]}{rule}"


def _list(entries: list[Entry], settings: Settings) -> None:
    column = min(30, max(len(entry.name) for entry in entries))
    listed = (entry for entry in entries if entry.kind != RECENT_KIND)
    for kind, group in groupby(listed, lambda entry: entry.kind):
        click.echo("Yours" if kind == OWN_KIND else f"{kind.capitalize()}s")
        for entry in group:
            size = f"{entry.pattern.width}x{entry.pattern.height}"
            remark = _facts(entry) or printable(entry.description or entry.title, 60)
            mark = "*" if _behaves(entry.pattern, settings) else " "
            click.echo(f"  {mark} {entry.name:<{column}} {size:>7}  {remark}")
    click.echo(f"\n* behaves on {_board(settings, settings.edges)} as it does on the open plane.")


def _facts(entry: Entry) -> str:
    if entry.kind == "row":  # how they end is the lesson
        return ""
    if entry.kind == "still life":
        return f"{entry.pattern.population} cells"
    facts = [
        f"period {entry.period}" if entry.period else "",
        entry.speed,
        f"lasts {entry.lifetime:,} generations" if entry.lifetime else "",
    ]
    return ", ".join(filter(None, facts))


def _portrait(entry: Entry, settings: Settings) -> list[str]:
    pattern, edges = entry.pattern, edges_for(settings, entry.pattern)
    columns = max(40, shutil.get_terminal_size().columns)
    count = pattern.population
    facts = [f"{pattern.width:,}x{pattern.height:,}", f"{count:,} {'cell' if count == 1 else 'cells'}"]
    if entry.kind != OWN_KIND:
        facts = [entry.kind, *facts, _facts(entry)]
    if pattern.rule and pattern.rule != LIFE:
        name = rule_name(pattern.rule)
        facts.append(f"rule {pattern.rule}" + f" ({name})" * (name != str(pattern.rule)))
    if grid := pattern.grid:
        facts.append(f"saved from a {grid.width}x{grid.height} board (edges: {grid.edges})")
    notes = [", ".join(dict.fromkeys(filter(None, facts))), *pattern.comments[:_MOST_COMMENTS]]
    if pattern.author:
        notes.append(f"{'Author:' if entry.kind == OWN_KIND else 'Found by'} {pattern.author}")
    if entry.aliases:
        notes.append(f"Also called {', '.join(entry.aliases)}")
    if _behaves(pattern, settings):
        notes.append(f"It behaves on {_board(settings, edges)} as it does on the open plane.")
    elif Surface(edges).is_open or fits(pattern, *settings.size):
        notes.append(f"It goes differently on {_board(settings, edges)} than on the open plane.")
    else:
        notes.append(f"It does not fit {_board(settings, edges)}; use --edges infinite.")
    title = entry.title if entry.name in ("", entry.title) else f"{entry.title} ({entry.name})"
    wrapped = [line for note in notes for line in textwrap.wrap(note, columns - 2, break_on_hyphens=False)]
    return [title, *(f"  {line}" for line in (*_drawing(pattern, (columns - 2) // 2), *wrapped))]


def _drawing(pattern: Pattern, widest: int) -> list[str]:
    """Return the pattern at two characters a cell, shrunk if it would not fit the terminal."""
    scale = max(1, math.ceil(pattern.width / widest), math.ceil(pattern.height / _TALLEST_PREVIEW))
    is_unicode = "utf" in sys.stdout.encoding.lower()
    symbols = ("\u00b7 ", "\u2591\u2591", "\u2588\u2588") if is_unicode else (". ", "+ ", "O ")
    squares = np.zeros((math.ceil(pattern.height / scale), math.ceil(pattern.width / scale)), np.uint8)
    for shade, which in enumerate((pattern.states > 1, pattern.states == 1), 1):
        xs, ys = pattern.points[which].T // scale
        squares[ys, xs] = shade
    rows = ["".join(symbols[shade] for shade in row).rstrip() for row in squares]
    return rows if scale == 1 else [*rows, f"Each square is {scale:,}x{scale:,} cells."]
