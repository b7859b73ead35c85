"""Commands that change settings.

Most settings need nothing here: whatever uses one reads it from the store. A few also act at once on the
board that is showing, and can be refused because of it.
"""

import logging
from functools import partial
from typing import Any

from lifeled.errors import LifeledError
from lifeled.settings.spec import as_written, name_of_key
from lifeled.settings.store import Layer, Store
from lifeled.show.commands.camera import follow
from lifeled.show.plan import BOARD_SETTINGS, start_of
from lifeled.show.runs import moment_under, run_of
from lifeled.show.slots import SLOT_SETTINGS, check_playable, slots_of
from lifeled.show.table import Table
from lifeled.world.make import empty_world

log = logging.getLogger(__name__)

_NOTCHES = {
    "speed": (0.1, 0.25, 0.5, 1, 2, 4, 6, 8, 12, 16, 24, 32, 60, 120, 250, 500, 1000),
    "brightness": (1, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100),
}


def get(table: Table, key: str | None = None) -> dict[str, Any]:
    store = table.store
    names = store.specs if key is None else [name_of_key(key, store.specs)]
    described = {
        store.specs[name].key: {
            "value": as_written(store.value(name)),
            "source": store.settings.source_of(name),
            "live": store.specs[name].live,
        }
        for name in names
    }
    return {"settings": described}


def set_by_key(table: Table, key: str, value: object) -> dict[str, Any]:
    set_by_name(table, name_of_key(key, table.store.specs), value)
    return get(table, key)


def set_by_name(table: Table, name: str, value: object) -> None:
    _change(table, name, table.store.live_with(name, value))


def unset(table: Table, key: str) -> dict[str, Any]:
    name = name_of_key(key, table.store.specs)
    if name in table.store.live:
        _change(table, name, table.store.live_without(name))
    return get(table, key)


def notch(table: Table, name: str, up: bool) -> None:
    value = table.speed if name == "speed" else table.store.value(name)
    beyond = [notch for notch in _NOTCHES[name] if (notch > value if up else notch < value)]
    set_by_name(table, name, (min if up else max)(beyond, default=value))


def _change(table: Table, name: str, live: Layer) -> None:
    if name in BOARD_SETTINGS:
        _change_board(table, name, live)
    elif name in ("pattern", "soup"):
        _change_start(table, live)
    elif name in ("text", "clock"):
        _change_lettering(table, name, live)
    elif name in SLOT_SETTINGS:
        slots = slots_of(table.store.preview(live), table.library, asked=live.keys() & {name})
        if name in live:
            table.store.date_scene(table.store.given())
        table.store.replace_live(live)
        table.schedule.start_playlist(slots)
    else:
        table.store.replace_live(live)
        if name == "speed":
            table.lesson.speed = table.settings.speed
        if name == "hold":
            table.schedule.shorten_hold()
        if name == "camera" and table.game.world.camera:
            follow(table, table.settings.camera == "follow")


def _change_board(table: Table, name: str, live: Layer) -> None:
    """Carry the board over to a new rule, edges or engine, as one edit that undo takes back."""
    store, game = table.store, table.game
    before, after = store.live, store.preview(live, store.scene)
    empty_world(after)
    empty_world(store.preview(live))  # it must still run once the scene is over
    rule = after.rule if name == "rule" else game.world.rule
    edges = after.edges if name == "edges" else game.world.edges

    if (rule, edges, getattr(after, name)) != (game.world.rule, game.world.edges, store.value(name)):
        moment = moment_under(after, game.moment(), rule, edges)
        undo, redo = partial(_put_back, store, name, before), partial(_put_back, store, name, live)
        game.alter(moment._replace(on_undo=undo, on_redo=redo), "edit")
    store.replace_live(live)


def _put_back(store: Store, name: str, earlier: Layer) -> None:
    """Give one setting the live value that it had, unless no board could then run."""
    values = {other: value for other, value in store.live.items() if other != name}
    values |= {name: earlier[name]} if name in earlier else {}
    # Its place among the others tells whether it was asked for after a scene.
    live = {other: values[other] for other in (*earlier, *values) if other in values}
    try:
        empty_world(store.preview(live))
    except LifeledError as error:
        log.warning("%s stays as it is: %s", store.specs[name].key, error)
    else:
        store.replace_live(live)


def _change_start(table: Table, live: Layer) -> None:
    store, after = table.store, table.store.preview(live)
    in_force = store.preview(live, store.scene) if after.scene else after
    start = start_of(in_force, table.library)
    run = run_of(in_force, start, chosen=True) if start else None
    store.replace_live(live)
    if run:
        table.schedule.begin(run)


def _change_lettering(table: Table, name: str, live: Layer) -> None:
    """Show new text or the time at once, and go on from text or a time that is no longer wanted."""
    store, schedule, lineup = table.store, table.schedule, table.schedule.lineup
    check_playable(store.preview(live))
    store.replace_live(live)
    if store.value(name):
        (lineup.ask_for_text if name == "text" else lineup.ask_for_clock)()
    elif table.game.run.chosen or not table.game.run.name.startswith(f"{name} "):
        return
    schedule.start_show()
