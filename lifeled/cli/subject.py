"""`PATTERN --size --edges --rule --engine`, as the commands that compute without a matrix read them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import click

from lifeled.errors import LifeledError
from lifeled.library.resolve import resolve_pattern
from lifeled.life.arrays import to_array
from lifeled.life.board import MAX_SIDE, NO_DYING, Dying
from lifeled.life.engines.tiles import Tiles
from lifeled.life.fills.fill import parse_fill_code
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.rule import LIFE, Rule
from lifeled.patterns.pattern import Grid, Pattern, pattern_of
from lifeled.patterns.place import place
from lifeled.places import pattern_folders
from lifeled.settings.definitions import SPECS
from lifeled.settings.spec import flag_of, read_value
from lifeled.system.config import load_settings

_FLAGS = (
    ("--size", "WxH", "A board of this size. Default: the file's, else the open plane."),
    ("--edges", "wrap|dead|infinite", "What lies beyond the board. Default: wrap."),
    ("--rule", "RULE", "A rule or its name. Default: the pattern's, else B3/S23."),
    ("--engine", "NAME", "The algorithm. Default: one that suits the work."),
)


@dataclass(frozen=True)
class Subject:
    """A pattern, and its `cells` as they lie on the `surface`."""

    pattern: Pattern
    cells: Tiles
    rule: Rule
    surface: Surface
    engine: str | None
    dying: Dying


def subject_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the argument and the flags that `load_subject` takes."""
    for flag, metavar, text in reversed(_FLAGS):
        command = click.option(flag, metavar=metavar, help=text)(command)
    return click.argument("pattern")(command)


def load_subject(pattern_text: str, flags: dict[str, str | None]) -> Subject:
    """Return what the flags describe. A file's rule and board apply unless a flag says otherwise.

    Of the settings file only the pattern folder counts: an answer does not depend on whose table is asked.
    """
    given = {
        name: read_value(SPECS[name].read, text, flag_of(name))
        for name, text in flags.items()
        if text is not None
    }
    pattern = _pattern_or_fill(pattern_text)
    surface = _surface(given.get("size"), given.get("edges"), pattern.grid)
    chosen, engine = given.get("rule") or pattern.rule or LIFE, given.get("engine")
    if not surface.is_open:
        cells, dying = place(pattern, surface.width, surface.height)
        return Subject(pattern, cells, chosen, surface, engine, dying)
    if chosen.states > 2 and "edges" not in given:
        raise LifeledError(
            f"the open plane cannot run {chosen}, a Generations rule", "add a board, such as --size 64x64"
        )
    return Subject(pattern, pattern.tiles, chosen, surface, engine, NO_DYING)


def _pattern_or_fill(text: str) -> Pattern:
    folders = pattern_folders(load_settings().pattern_folder)
    try:
        return resolve_pattern(text, folders)
    except LifeledError as no_pattern:
        try:
            fill = parse_fill_code(text)
        except LifeledError as no_fill:
            raise no_fill if re.fullmatch(r"(?=.*\d)\w{4}-\w{4}-\w{3,5}", text) else no_pattern from None
    size = fill.recipe.width, fill.recipe.height
    return pattern_of(Tiles.of_array(to_array(fill.bits, *size)), None, f"Fill {fill.code}", (*size, "wrap"))


def _surface(size: tuple[int, int] | None, edges: str | None, grid: Grid | None) -> Surface:
    if edges == OPEN_PLANE.edges or not (size or edges or grid):
        return OPEN_PLANE
    if size is None:
        if grid is None:
            raise LifeledError(f"--edges {edges} needs a board", "add a size, such as --size 16x16")
        if max(grid.width, grid.height) > MAX_SIDE:
            raise LifeledError(
                f"the pattern's own board is {grid.width}x{grid.height}, over {MAX_SIDE} a side",
                "use a smaller --size, or --edges infinite",
            )
        size = grid.width, grid.height
    return Surface(edges or (grid.edges if grid else "wrap"), *size)
