"""Commands that move through time, or move the open plane's camera."""

from lifeled.errors import LifeledError
from lifeled.life.rule import rule_name
from lifeled.life.work import Work, begin
from lifeled.show.runs import Origin
from lifeled.show.table import Table
from lifeled.world.make import open_plane


def resume(table: Table) -> None:
    table.paused_by, table.show.held_for = None, 0


def toggle(table: Table, origin: Origin) -> None:
    if table.paused:
        resume(table)
    else:
        table.pause(origin)


def switch_off(table: Table, resumes: bool = False) -> None:
    """A button that was held for this has paused the table on the way, so it `resumes`."""
    if resumes:
        resume(table)
    table.switch(on=False)


def switch_on(table: Table, was_dark: bool = False) -> None:
    """Light the table. If it has a clock, the time is shown first."""
    if was_dark and table.store.live.get("brightness") == 0:
        table.store.change(table.store.live_without("brightness"))
    is_waking = was_dark or not table.is_on
    if is_waking and table.settings.clock and not (table.paused or table.game.run.is_chosen):
        table.show.go_on(tells_time=True)
    table.switch(on=True)


def step(table: Table, origin: Origin, count: int = 1) -> Work[None] | None:
    table.pause(origin)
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
    raise LifeledError(f"a later command took over after {taken:,} of the {count:,} steps")


def back(table: Table, origin: Origin, count: int = 1, leaves_run: bool = True) -> None:
    table.game.back(count, leaves_run)
    table.pause(origin)


def undo(table: Table) -> dict[str, str] | None:
    """The answer says what was taken back besides the board, which nobody could see otherwise."""
    before, program = table.settings, table.game.run.turn.program
    table.show.undo()
    table.show.follow_run()
    if table.game.run.turn.program is not program:
        return {"undone": "the choice of what plays"}
    if before.rule != table.settings.rule and before.source_of("rule") == "live":
        return {"undone": f"the rule {rule_name(before.rule)}"}
    return {"undone": f"the {before.edges} edges"} if before.edges != table.settings.edges else None


def pan(table: Table, dx: int = 0, dy: int = 0) -> None:
    open_plane(table.game.world).pan(dx, dy)
    table.game.camera_moved()


def zoom(table: Table, value: int | str) -> None:
    plane = open_plane(table.game.world)
    relative = {"in": max(1, plane.camera.zoom // 2), "out": plane.camera.zoom * 2}
    plane.zoom_to(relative[value] if isinstance(value, str) else value)
    table.game.camera_moved()


def follow(table: Table, value: bool = True) -> Work[None] | None:
    plane = open_plane(table.game.world)
    was_following = plane.camera.following
    plane.follow(value)
    table.game.camera_moved()
    # A paused table has no generations to follow.
    return begin(_go_to_action(table)) if value and not was_following else None


def _go_to_action(table: Table) -> Work[None]:
    yield from open_plane(table.game.world).find_action()
    table.game.camera_moved()


def read_zoom(value: object) -> int | str:
    word = str(value).strip().lower()
    if word in ("in", "out"):
        return word
    if not (word.isdecimal() and len(word) < 20):
        raise ValueError("use in, out, or cells to an LED: 1, 2, 4, 8 and so on")
    return int(word)
