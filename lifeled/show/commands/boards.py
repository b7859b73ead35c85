"""Commands about boards: filling, loading, drawing and keeping them, and the lesson's rows."""

from collections.abc import Callable, Collection

from lifeled.errors import LifeledError, one_of
from lifeled.life.board import Cell
from lifeled.life.fills.fill import Fill
from lifeled.life.rule import name_key, rule_name
from lifeled.life.work import Work
from lifeled.patterns.behaves import behaves_on_board
from lifeled.patterns.packing import is_quick, unpack_pattern
from lifeled.patterns.pattern import RECENT_KIND, Pattern
from lifeled.show.lesson import CHOICES, ROWS, run_of_row
from lifeled.show.runs import Drawing, Moment, Origin, Run, run_of
from lifeled.show.table import Table
from lifeled.show.terms import is_tended
from lifeled.world.make import as_pattern, empty_world

MAX_DRAWN_CELLS = 1024
MAX_NAME_LENGTH = 40
_Remark = dict[str, str] | None


def fill(table: Table, code: Fill | None = None) -> None:
    if code:
        table.show.begin_choice(code, Origin.COMMAND)
    else:
        table.show.fill()


def load(table: Table, pattern: object, edges: str | None = None) -> Work[_Remark] | _Remark:
    """`pattern` is packed. A large one is unpacked in the background, while the table plays on."""
    settings, turn = table.show.settings_for_choice, table.game.run.turn

    def prepare() -> tuple[Pattern, Run]:
        unpacked = unpack_pattern(pattern)
        return unpacked, run_of(settings, unpacked, Origin.COMMAND, turn, edges)

    def later() -> Work[_Remark]:
        return _begin(table, *(yield from table.library.in_background(prepare)))

    return _begin(table, *prepare()) if is_quick(pattern) else later()


def _begin(table: Table, pattern: Pattern, run: Run) -> _Remark:
    table.show.begin(run._replace(turn=table.game.run.turn))
    if pattern.rule in (None, rule := table.game.world.rule):
        return None
    own, fixed = rule_name(pattern.rule or rule), rule_name(rule)
    return {"remark": f"The pattern is for {own}, but runs under {fixed}, to which this table is set."}


def replay(table: Table) -> None:
    run = table.game.run
    is_left_alone = table.game.tended or is_tended(run, table.settings)
    table.show.begin(run._replace(is_replay=True) if is_left_alone else run)


def next_pattern(table: Table, origin: Origin) -> Work[None]:
    """Show the library's next pattern, passing over those that would not behave on this board."""
    return _show_next(table, table.game.edits - table.edits_by_next, origin)


def _show_next(table: Table, other_edits: int, origin: Origin) -> Work[None]:
    game, settings = table.game, table.show.settings_for_choice
    entries = [entry for entry in table.library.entries() if entry.kind != RECENT_KIND]
    for passed in range(len(entries)):
        index = (table.next_entry + passed) % len(entries)
        pattern = entries[index].pattern
        if (yield from behaves_on_board(pattern, *settings.size, settings.fixed_rule, settings.edges)):
            break
        yield 0
    else:
        cause = f"no pattern of the library behaves on this board in {settings.rule}"
        raise LifeledError(cause, "load one by name")
    table.next_entry = index + 1
    if game.edits - table.edits_by_next != other_edits or table.gliders.is_aiming:
        raise LifeledError("a later command took over before the next pattern was found")
    table.show.begin_choice(entries[index].pattern, origin)
    table.edits_by_next = game.edits - other_edits


def glider(table: Table) -> Work[None]:
    aiming = table.gliders.press()
    table.show.held_for = 0  # a glider should fly
    return aiming


def clear(table: Table, origin: Origin = Origin.COMMAND) -> None:
    empty = empty_world(table.show.settings_for_choice)
    table.game.alter(Moment(empty, 0, Run(empty, Drawing(), origin, table.game.run.turn)), "cut")


def draw(
    table: Table, add: Collection[Cell] = (), erase: Collection[Cell] = (), gesture: str | None = None
) -> None:
    game, (width, height) = table.game, table.settings.size
    for x, y in (*add, *erase):
        if not (0 <= x < width and 0 <= y < height):
            raise LifeledError(
                f"the cell ({x}, {y}) is off the {width}x{height} matrix", "(0, 0) is the top left"
            )
    if game.view.zoom > 1:
        raise LifeledError("zoomed out, an LED is many cells", "zoom to 1 to draw")
    # A drawing that was made on a still board and has been played since is finished. This is another.
    table.list_drawing(even_if_in_play=table.drawn_still_at not in (None, game.generation))
    game.draw(add, erase, gesture)
    if game.world.population:
        table.library.write_drawing(game.run.start)
    table.drawn = game.run
    table.drawn_still_at = game.generation if table.paused or not game.generation else None


def read_cells(value: object) -> list[Cell]:
    advice = f"use a list of at most {MAX_DRAWN_CELLS:,} cells, each [x, y]"
    if not isinstance(value, list) or len(value) > MAX_DRAWN_CELLS:
        raise ValueError(advice)
    if not all(isinstance(cell, list) and list(map(type, cell)) == [int, int] for cell in value):
        raise ValueError(advice)
    return [(x, y) for x, y in value]


def lesson(table: Table, origin: Origin, row: int | str = "next") -> None:
    """Put a row on the table, paused. After the last row, or at "end", the table goes back to its fills."""
    question = table.lesson.question
    if row == "next":
        row = question.row + 1 if question else ROWS[0]
    if isinstance(row, int) and row in ROWS:
        table.show.begin(run_of_row(table.settings, row, origin, table.game.run.turn))
        table.lesson.ask(table.settings, row, table.lesson.speed if question else None)
        table.pause(Origin.SHOW)
    elif question:
        fill(table)
    else:
        raise LifeledError("there is no lesson to end")


def guess(table: Table, value: str) -> None:
    question = table.lesson.question
    if not question:
        raise LifeledError("there is no question to guess at", "start the lesson first")
    if question.is_answered:
        raise LifeledError("the answer is already out", "choose the row again to guess afresh")
    question.guess = value


def read_row(value: object) -> int | str:
    word = str(value).strip().lower()
    if word not in ("next", "end", *map(str, ROWS)):
        raise ValueError(f"use a row of {ROWS[0]} to {ROWS[-1]} cells, next or end")
    return int(word) if word.isdecimal() else word


def read_guess(value: object) -> str:
    word = " ".join(str(value).lower().replace("-", " ").replace("_", " ").split())
    if word not in CHOICES:
        raise ValueError(f"use {one_of([choice.replace(' ', '-') for choice in CHOICES])}")
    return word


def keep(table: Table, name: str | None = None, pattern: object = None) -> Work[dict[str, str]]:
    if pattern is not None:  # a packed one that is not on the table, such as a guest's board
        if name:
            raise LifeledError("keep takes a name or a pattern", "give one of them")
        return _keep(table, lambda: unpack_pattern(pattern), is_named=False)
    run, made = table.game.run, table.game.spawned or table.game.run.start
    if not made.population:
        raise LifeledError("this run started with no cells, so there is nothing to keep")
    title = run.title if made is run.start else f"{run.title} with gliders"
    return _keep(table, lambda: run.credited(as_pattern(made, name or title)), bool(name))


def _keep(table: Table, make: Callable[[], Pattern], is_named: bool) -> Work[dict[str, str]]:
    return (yield from table.library.keep((yield from table.library.in_background(make)), is_named))


def read_name(value: object) -> str:
    """Return a name that somebody has chosen for a pattern."""
    name = " ".join(value.split()) if isinstance(value, str) else ""
    if not name_key(name) or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise ValueError(f"use up to {MAX_NAME_LENGTH} characters, with at least one letter or digit")
    return name
