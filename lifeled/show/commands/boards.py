"""Commands that put something on the board, or take something from it."""

from collections.abc import Collection
from dataclasses import replace

from lifeled.errors import LifeledError
from lifeled.life.board import Cell
from lifeled.life.fills.fill import Fill
from lifeled.life.work import Work
from lifeled.patterns.pattern import Pattern
from lifeled.show.runs import PATTERN_HOLD, Moment, Run, run_of
from lifeled.show.table import Table
from lifeled.world.make import empty_world

MAX_DRAWN_CELLS = 1024


def fill(table: Table, code: Fill | None = None) -> None:
    lineup = table.schedule.lineup
    table.schedule.begin(run_of(lineup.settings_for_choice, code, chosen=True) if code else lineup.fill())


def load(table: Table, pattern: Pattern, edges: str | None = None) -> None:
    settings = table.schedule.lineup.settings_for_choice
    table.schedule.begin(run_of(settings, pattern, chosen=True, edges=edges))


def replay(table: Table) -> None:
    table.schedule.begin(table.game.run)


def next_pattern(table: Table, instead_of_fill: bool = False, by_button: bool = False) -> Work[None]:
    """Show the library's next pattern. A held fill button takes back the fill that its press began."""
    return _show_next(table, table.game.edits - table.picker.edits, instead_of_fill, by_button)


def _show_next(table: Table, other_edits: int, instead_of_fill: bool, by_button: bool) -> Work[None]:
    game, picker, lineup = table.game, table.picker, table.schedule.lineup
    pattern = yield from picker.find_next(lineup.settings_for_choice)
    if pattern is None:
        rule = lineup.settings_for_choice.rule
        raise LifeledError(f"no pattern of the library behaves on this board in {rule}; load one by name.")
    if game.edits - picker.edits != other_edits or table.gliders.is_aiming:
        raise LifeledError("a later command took over before the next pattern was found.")
    run = run_of(lineup.settings_for_choice, pattern, chosen=True)
    run = replace(run, by_button=by_button, hold=PATTERN_HOLD if by_button else 0)
    if instead_of_fill and game.run.fill and not game.run.chosen:
        table.schedule.reserve.give_back(game.run.fill)
        game.undo()
    table.schedule.begin(run)
    picker.edits = game.edits - other_edits


def glider(table: Table) -> Work[None]:
    aiming = table.gliders.press()
    table.schedule.held_for = 0  # a glider should fly
    return aiming


def clear(table: Table, by_button: bool = False) -> None:
    empty = empty_world(table.schedule.lineup.settings_for_choice)
    table.game.alter(Moment(empty, 0, Run(empty, chosen=True, by_button=by_button)), "cut")


def draw(
    table: Table, add: Collection[Cell] = (), erase: Collection[Cell] = (), gesture: str | None = None
) -> None:
    game, (width, height) = table.game, table.settings.size
    for x, y in (*add, *erase):
        if not (0 <= x < width and 0 <= y < height):
            raise LifeledError(
                f"the cell ({x}, {y}) is off the {width}x{height} matrix; (0, 0) is the top left."
            )
    if game.view.zoom > 1:
        raise LifeledError("zoomed out, an LED is many cells; zoom to 1 to draw.")
    game.draw(add, erase, gesture)


def read_cells(value: object) -> list[Cell]:
    advice = f"use a list of at most {MAX_DRAWN_CELLS:,} cells, each [x, y]"
    if not isinstance(value, list) or len(value) > MAX_DRAWN_CELLS:
        raise ValueError(advice)
    if not all(isinstance(cell, list) and list(map(type, cell)) == [int, int] for cell in value):
        raise ValueError(advice)
    return [(x, y) for x, y in value]
