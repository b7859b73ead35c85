"""Commands that change settings, and the rounds of them that a held button or a key goes through.

Most settings need nothing here: whatever uses one reads it from the store. The rest act at once. Some choose
the program, two load a board, and a few change the board that is showing, and can be refused because of it.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from lifeled.errors import LifeledError
from lifeled.settings.palettes import SCHEMES
from lifeled.settings.scenes import TOUR, tour_stops
from lifeled.settings.spec import as_written, name_of_key
from lifeled.settings.store import PROGRAM_SETTINGS, START_SETTINGS, Layer, Playing, Store, without
from lifeled.show.commands.playback import follow, undo
from lifeled.show.program import Program, check_playable, check_timetable, read_program
from lifeled.show.runs import ClockFace, Loaded, moment_under, start_of
from lifeled.show.table import Table
from lifeled.show.terms import hold_for
from lifeled.world.make import empty_world

log = logging.getLogger(__name__)

_UNUSUAL = ("clock", "rule", "edges", "engine")
_LEVELS = (80, 40, 20, 10)  # of a held button; each gives about a fifth of the light of the one before
_NOTCHES = {
    "speed": (0.1, 0.25, 0.5, 1, 2, 4, 6, 8, 12, 16, 24, 32, 60, 120, 250, 500, 1000),
    "brightness": (1, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100),
}


def get(table: Table, key: str | None = None) -> dict[str, Any]:
    specs, described = table.store.specs, {}
    for name in specs if key is None else [name_of_key(key, specs)]:
        value, source = _value_and_source(table, name)
        described[specs[name].key] = {"value": as_written(value), "source": source, "live": specs[name].live}
    return {"settings": described}


def _value_and_source(table: Table, name: str) -> tuple[Any, str]:
    """`life.pattern` and `life.soup` have a value only while the board that they asked for is in play."""
    value, source, run = table.store.value(name), table.settings.source_of(name), table.game.run
    if name not in START_SETTINGS:
        return value, source
    pattern = run.subject.setting if isinstance(run.subject, Loaded) else None
    playing = pattern if name == "pattern" else run.code if run.is_chosen else None
    return playing, "default" if playing is None else source if playing == as_written(value) else "live"


def set_by_key(table: Table, key: str, value: object) -> dict[str, Any]:
    set_by_name(table, name_of_key(key, table.store.specs), value)
    return get(table, key)


def set_by_name(table: Table, name: str, value: object) -> None:
    store = table.store
    if name in START_SETTINGS:
        asked = dict.fromkeys(START_SETTINGS) | {name: store.read_typed(name, value)}
        _load_start(table, {**store.live, **asked})
    elif name not in PROGRAM_SETTINGS:
        _change(table, name, store.live_with(name, value))
    elif clean := store.read_typed(name, value):
        choose(table, read_chosen_program(table, {name: clean}))
    elif store.playing.named.get(name):
        table.show.start(_program_without(table, name))


def unset(table: Table, key: str) -> dict[str, Any]:
    name = name_of_key(key, table.store.specs)
    if name in table.store.live:
        _change(table, name, table.store.live_without(name))
    elif _value_and_source(table, name)[1] == "live":
        if name in PROGRAM_SETTINGS:
            table.show.start(table.usual)
        elif not _load_start(table, table.store.live):
            table.show.go_on()
    return get(table, key)


def notch(table: Table, name: str, up: bool) -> None:
    value = table.speed if name == "speed" else table.store.value(name)
    beyond = [notch for notch in _NOTCHES[name] if (notch > value if up else notch < value)]
    set_by_name(table, name, (min if up else max)(beyond, default=value))


def next_scene(table: Table, takes_back: bool = False) -> None:
    """Play the round's next program. A hold `takes_back` its last step, so that one undo reverses it all."""
    usual, playing = (
        {name: value for name, value in program.named.items() if value}
        for program in (table.usual, table.game.run.turn.program)
    )
    scenes = {**dict(tour_stops(table.settings.size)), **table.settings.customization.own_scenes}
    stops: list[Layer] = [*({"scene": name} for name in scenes), {"playlist": (TOUR,)}, {}]
    if usual not in stops:  # the file's own playlist or text is never lost
        stops.insert(0, usual)
    if takes_back:
        undo(table)
    after = stops.index(playing) + 1 if playing in stops else 0
    for named in stops[after:] + stops[:after]:
        with suppress(LifeledError):  # it does not go with the table's settings
            choose(table, table.usual if named == usual else read_chosen_program(table, named))
            table.gauge = (stops.index(named) + 1) / len(stops)
            return


def next_brightness(table: Table) -> None:
    """It goes down first, since whoever reaches for it is more often dazzled than in the dark."""
    own = table.store.preview(without(table.store.live, "brightness")).brightness
    levels = sorted({*_LEVELS, own} - {0})
    level = max([level for level in levels if level < table.settings.brightness] or levels)
    set_by_name(table, "brightness", level)
    table.gauge = (levels.index(level) + 1) / len(levels)


def next_look(table: Table, name: str) -> None:
    """Go on to the next of the "colors", or the next "palette"."""
    choices: Sequence[str] = SCHEMES if name == "colors" else list(table.settings.customization.palettes)
    set_by_name(table, name, choices[(choices.index(table.store.value(name)) + 1) % len(choices)])


def choose(table: Table, program: Program, *also_reset: str) -> None:
    """Play a program now. That resets the settings that it controls, even those that had been changed."""
    store, before = table.store, table.store.live
    reset = before.keys() & {*program.controlled(table.settings), *also_reset}
    store.change(without(before, *reset))
    table.show.start(program)
    table.game.history.tie(partial(_put_back, store, reset, before), partial(_put_back, store, reset, {}))
    table.paused_by = None


def take_over(table: Table, named: Layer) -> None:
    """Play the program of a timetable's entry. What people had chosen is set aside until `hand_back`."""
    before, program = table.game.run.turn.program, read_chosen_program(table, named, "timetable")
    reset = table.store.live.keys() & program.controlled(table.settings)
    chosen = {"scene": None, **before.named} if before.source == "live" else before.set_aside
    choose(table, program._replace(set_aside={**chosen, **{name: table.store.live[name] for name in reset}}))
    table.show.touch()


def hand_back(table: Table) -> None:
    aside = table.game.run.turn.program.set_aside
    named = {name: aside[name] for name in PROGRAM_SETTINGS if name in aside}
    _put_back(table.store, aside.keys() - named - table.store.live.keys(), aside)
    try:
        table.show.start(read_chosen_program(table, named) if named else table.usual, is_asked=False)
    except LifeledError:  # the settings have changed since it was chosen
        table.show.start(table.usual, is_asked=False)


def usual(table: Table) -> None:
    """Go back to what the table plays when nobody has asked for anything."""
    if not is_usual(table):
        choose(table, table.usual, *_UNUSUAL)
    table.switch(on=True)


def is_usual(table: Table) -> bool:
    run = table.game.run
    is_own_show = run.turn.program is table.usual and not run.is_chosen and not (run.code and table.borrowed)
    return is_own_show and table.is_playing and table.store.live.keys().isdisjoint(_UNUSUAL)


def read_chosen_program(table: Table, named: Layer, source: str = "live") -> Program:
    """Return the program, or raise LifeledError if it could not be shown once its settings were reset."""
    store, playing = table.store, Playing(named, source)
    program = read_program(store.preview(store.live, playing), playing, table.library, is_strict=False)
    live = without(store.live, *program.controlled(table.settings))
    return read_program(store.preview(live, playing), playing, table.library)


def _program_without(table: Table, name: str) -> Program:
    """Return what plays once a scene, a playlist or text has been ended: the usual program, less that one."""
    usual = table.usual
    if not usual.named.get(name):
        return usual
    named = {**usual.named, name: table.store.specs[name].default}
    return usual._replace(named=named, source="live") if name == "text" else read_chosen_program(table, named)


def _load_start(table: Table, live: Layer) -> bool:
    """Show the pattern or the fill that the settings would ask for, or return False if there is none."""
    settings = table.store.preview(live, table.show.playing_for_choice)
    if run := start_of(settings, table.library, table.game.run.turn):
        table.show.begin(run)
    return run is not None


def _change(table: Table, name: str, live: Layer) -> None:
    store, show = table.store, table.show
    if name in ("rule", "edges", "engine"):
        _change_board(table, name, live)
        return
    if name == "clock":
        check_playable(store.preview(live))
    if name == "timetable":
        check_timetable(store.preview(live), table.library)
    store.change(live)
    if name in store.timed:
        store.set_timed({})
    if name == "clock" and store.settings.clock:
        show.go_on(tells_time=True)
        table.paused_by = None
    elif name == "clock" and isinstance(table.game.run.subject, ClockFace):
        show.go_on()
    elif name == "speed":
        table.lesson.speed = store.settings.speed
    elif name == "hold":
        show.held_for = min(show.held_for, hold_for(table.game.run, store.settings))
    elif name == "camera" and table.game.world.camera:
        follow(table, store.settings.camera == "follow")


def _change_board(table: Table, name: str, live: Layer) -> None:
    """Carry the board over to a new rule, edges or engine, as one edit that undo takes back."""
    store, game = table.store, table.game
    before, after = store.live, store.preview(live)
    empty_world(after)
    empty_world(store.preview(live, store.playing._replace(scene=None)))  # it must still run after the scene
    rule = after.rule if name == "rule" else game.world.rule
    # A run that has only borrowed the open plane gives it back for a rule that cannot run there.
    needs_board = game.world.is_open and (rule.states > 2 or 0 in rule.birth)
    edges = after.edges if name == "edges" or needs_board else game.world.edges
    if (rule, edges, getattr(after, name)) != (game.world.rule, game.world.edges, store.value(name)):
        game.alter(moment_under(after, game.moment(), rule, edges), "edit")
        game.history.tie(partial(_put_back, store, {name}, before), partial(_put_back, store, {name}, live))
    store.change(live)


def _put_back(store: Store, names: set[str], earlier: Layer) -> None:
    """Give some settings the live values that they had, unless no board could then run."""
    live = without(store.live, *names) | {name: earlier[name] for name in names & earlier.keys()}
    try:
        empty_world(store.preview(live, store.playing._replace(scene=None)))
        store.change(live)
    except LifeledError as error:
        log.warning("%s stays as it is: %s", ", ".join(store.specs[name].key for name in names), error)
