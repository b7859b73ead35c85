"""For each verb, the function that carries it out and the readers of its arguments."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from lifeled.client.verbs import VERBS, read_verb
from lifeled.errors import LifeledError, one_of, quoted
from lifeled.lettering.font import read_words
from lifeled.life.board import MAX_SIDE
from lifeled.life.work import Work
from lifeled.patterns.packing import is_quick
from lifeled.settings import values
from lifeled.settings.definitions import SPECS
from lifeled.settings.spec import read_value
from lifeled.show.commands import boards, playback, tuning
from lifeled.show.runs import Origin
from lifeled.show.table import Table

MAX_STEPS = 1000

# A command that may take long returns work, to be done in the loop's spare time.
Outcome: TypeAlias = Work[Any] | dict[str, Any] | None


class Command(NamedTuple):
    name: str
    arguments: Mapping[str, Any] = {}
    origin: Origin = Origin.COMMAND


class Handler(NamedTuple):
    carry_out: Callable[..., Outcome]
    readers: Mapping[str, values.Reader] = {}
    is_touch: bool = True  # whether it wakes the table and holds off the next refill
    takes_origin: bool = False  # whether it matters that a button asked


def _as_typed(value: object) -> object:
    """A packed pattern is read later. So is a setting's value, since the store knows what "+10" adds to."""
    return value


_count = values.whole(1, MAX_STEPS)
_distance = values.whole(-16 * MAX_SIDE, 16 * MAX_SIDE)

# What an error calls an argument, where its key would not do.
_ARGUMENT_WORDS = {
    ("rename", "old"): "the old name",
    ("rename", "new"): "the new name",
    ("draw", "add"): "the list to draw",
    ("draw", "erase"): "the list to erase",
    ("pan", "dx"): "the distance across",
    ("pan", "dy"): "the distance down",
    ("guess", "value"): "the guess",
    ("zoom", "value"): "the zoom",
}

HANDLERS = {
    "pause": Handler(Table.pause, takes_origin=True),
    "resume": Handler(playback.resume),
    "toggle": Handler(playback.toggle, takes_origin=True),
    "off": Handler(playback.switch_off),
    "on": Handler(playback.switch_on),
    "step": Handler(playback.step, {"count": _count}, takes_origin=True),
    "back": Handler(playback.back, {"count": _count}, takes_origin=True),
    "rewind": Handler(partial(playback.back, leaves_run=False), {"count": _count}, takes_origin=True),
    "undo": Handler(playback.undo),
    "redo": Handler(lambda table: table.game.redo()),
    "say": Handler(Table.say, {"text": read_words, "seconds": values.number(1, 3600)}, is_touch=False),
    "usual": Handler(tuning.usual),
    "fill": Handler(boards.fill, {"code": SPECS["soup"].read}),
    "glider": Handler(boards.glider),
    "clear": Handler(boards.clear, takes_origin=True),
    "next": Handler(boards.next_pattern, takes_origin=True),
    "replay": Handler(boards.replay),
    "keep": Handler(boards.keep, {"name": boards.read_name, "pattern": _as_typed}),
    "rename": Handler(
        lambda table, old, new: table.library.rename(old, new), {"old": values.text, "new": boards.read_name}
    ),
    "delete": Handler(lambda table, name: table.library.delete(name), {"name": values.text}),
    "restore": Handler(lambda table, name: table.library.restore(name), {"name": values.text}),
    "load": Handler(boards.load, {"pattern": _as_typed, "edges": SPECS["edges"].read}),
    "draw": Handler(
        boards.draw, {"add": boards.read_cells, "erase": boards.read_cells, "gesture": values.text}
    ),
    "lesson": Handler(boards.lesson, {"row": boards.read_row}, takes_origin=True),
    "guess": Handler(boards.guess, {"value": boards.read_guess}),
    "set": Handler(tuning.set_by_key, {"key": values.text, "value": _as_typed}),
    "get": Handler(tuning.get, {"key": values.text}, is_touch=False),
    "unset": Handler(tuning.unset, {"key": values.text}),
    "faster": Handler(partial(tuning.notch, name="speed", up=True)),
    "slower": Handler(partial(tuning.notch, name="speed", up=False)),
    "brighter": Handler(partial(tuning.notch, name="brightness", up=True)),
    "dimmer": Handler(partial(tuning.notch, name="brightness", up=False)),
    "pan": Handler(playback.pan, {"dx": _distance, "dy": _distance}),
    "zoom": Handler(playback.zoom, {"value": playback.read_zoom}),
    "follow": Handler(playback.follow, {"value": values.switch}),
} | {
    name: Handler(partial(tuning.set_by_name, name=name), {"value": _as_typed})
    for name in ("speed", "brightness", "colors", "palette", "rule", "edges")
}
# A held button and a key can ask for these too.
_ALL_HANDLERS = HANDLERS | {
    "next-scene": Handler(tuning.next_scene),
    "next-brightness": Handler(tuning.next_brightness),
    "next-look": Handler(tuning.next_look),
}


def read_command(request: Mapping[str, object]) -> Command:
    """Return the checked command for a request such as {"command": "speed", "value": 4}."""
    name = read_verb(request.get("command"))
    verb, readers, arguments = VERBS[name], HANDLERS[name].readers, {}
    for key, value in request.items():
        if key == "command":
            continue
        if key not in verb.arguments:
            takes = one_of(verb.arguments) if verb.arguments else "nothing"
            raise LifeledError(f"{name} does not take {quoted(key)}", f"it takes {takes}")
        arguments[key] = read_value(readers[key], value, _ARGUMENT_WORDS.get((name, key), f"the {key}"))
    for key in verb.arguments[: verb.required]:
        if key not in arguments:
            raise LifeledError(f'{name} needs a "{key}"')
    return Command(name, arguments)


def may_take_long(command: Command) -> bool:
    """Whether a table with much work waiting should refuse the command."""
    if command.name == "step":
        return bool(command.arguments.get("count", 1) > 1)
    if command.name == "load":
        return not is_quick(command.arguments["pattern"])
    return command.name in ("next", "keep", "rename", "delete", "restore")


def carry_out(table: Table, command: Command) -> Outcome:
    """Carry out a command, or raise LifeledError and change nothing."""
    handler = _ALL_HANDLERS[command.name]
    if handler.is_touch:
        table.gliders.launch_now()  # so that commands take effect in the order in which they came
    lesson = table.lesson
    question, on_board, number = lesson.question, lesson.on_board, table.game.number
    origin = {"origin": command.origin} if handler.takes_origin else {}
    outcome = handler.carry_out(table, **command.arguments, **origin)
    if question and table.game.number != number and not table.game.run.is_chosen:
        table.paused_by = None  # the show has taken over from the lesson, whose pause it was
    if lesson.hides_answer and lesson.on_board is not on_board:
        table.pause(Origin.SHOW)  # a question that has come back waits for the vote
    if handler.is_touch:
        table.touch(wakes=table.is_playing or command.name not in ("pause", "toggle", "off"))
    return outcome
