"""Commands that move through time."""

from lifeled.errors import LifeledError
from lifeled.life.work import Work, begin
from lifeled.show.table import Table


def resume(table: Table) -> None:
    table.paused, table.schedule.held_for = False, 0


def toggle(table: Table) -> None:
    if table.paused:
        resume(table)
    else:
        table.pause()


def switch_off(table: Table) -> None:
    table.is_on = False


def switch_on(table: Table, was_dark: bool = False) -> None:
    """Light the table. If it has a clock, the time is shown first."""
    if (was_dark or not table.is_on) and not table.paused:
        table.schedule.tell_time()
    table.is_on = True


def step(table: Table, count: int = 1) -> Work[None] | None:
    table.pause()
    work = _steps(table, count, table.game.edits)
    return begin(work) if count == 1 else work


def _steps(table: Table, count: int, edits: int) -> Work[None]:
    game, taken = table.game, 0
    while game.edits == edits and table.paused and not table.gliders.is_aiming:
        if game.world.prepare_step():
            yield 0
            continue
        game.step()
        if (taken := taken + 1) == count:
            return
        yield 1
    raise LifeledError(f"a later command took over after {taken:,} of the {count:,} steps.")


def back(table: Table, count: int = 1) -> None:
    table.game.back(count)
    table.pause()


def rewind(table: Table, count: int = 1) -> None:
    table.game.back(count, leaves_run=False)
    table.pause()


def undo(table: Table) -> None:
    if not table.schedule.replaced.bring_back():
        table.game.undo()


def redo(table: Table) -> None:
    table.game.redo()
