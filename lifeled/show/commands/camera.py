"""Commands for the open plane's camera."""

from lifeled.life.work import Work, begin
from lifeled.show.table import Table
from lifeled.world.make import open_plane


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
