"""Every command and its arguments, once. Buttons, keys, lifeled ctl and the web page all speak these."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lifeled.errors import LifeledError, guess_or, one_of, quoted
from lifeled.life.board import MAX_SIDE, Cell
from lifeled.patterns.packing import unpack_pattern
from lifeled.settings import values
from lifeled.settings.definitions import SPECS

MAX_STEPS = 1000
MAX_DRAWN_CELLS = 1024


class Command(NamedTuple):
    name: str
    arguments: Mapping[str, Any] = {}


class Verb(NamedTuple):
    """The first `required` of the arguments must be given."""

    help: str
    arguments: Mapping[str, values.Reader] = {}
    required: int = 0


def _cells(value: object) -> list[Cell]:
    advice = f"use a list of at most {MAX_DRAWN_CELLS:,} cells, each [x, y]"
    if not isinstance(value, list) or len(value) > MAX_DRAWN_CELLS:
        raise ValueError(advice)
    if not all(isinstance(cell, list) and list(map(type, cell)) == [int, int] for cell in value):
        raise ValueError(advice)
    return [(x, y) for x, y in value]


def _zoom(value: object) -> int | str:
    word = str(value).strip().lower()
    if word in ("in", "out"):
        return word
    if not (word.isdecimal() and len(word) < 20):
        raise ValueError("use in, out, or cells to an LED: 1, 2, 4, 8 and so on")
    return int(word)


def _setting(name: str, help: str) -> Verb:
    return Verb(help, {"value": SPECS[name].read}, required=1)


_count = values.whole(1, MAX_STEPS)
_distance = values.whole(-16 * MAX_SIDE, 16 * MAX_SIDE)

VERBS = {
    "pause": Verb("Stop the generations."),
    "resume": Verb("Go on."),
    "toggle": Verb("Pause if running, else resume."),
    "fill": Verb("Start a random fill, or the one that has CODE.", {"code": SPECS["soup"].read}),
    "glider": Verb("Spawn a glider."),
    "step": Verb("Pause, and go on by one generation, or by COUNT.", {"count": _count}),
    "back": Verb("Pause, and go back by one generation or edit, or by COUNT.", {"count": _count}),
    "undo": Verb("Go back to just before the last edit, fill or pattern."),
    "clear": Verb("Empty the board."),
    "next": Verb("Show the library's next pattern that behaves on this board."),
    "replay": Verb("Start this run again."),
    "keep": Verb("Add this run's start to your pattern folder."),
    "load": Verb(
        "Put a pattern on the table.", {"pattern": unpack_pattern, "edges": SPECS["edges"].read}, required=1
    ),
    "draw": Verb("Set and erase cells.", {"add": _cells, "erase": _cells}),
    "speed": _setting("speed", "Set the generations a second."),
    "faster": Verb("Speed up by a notch."),
    "slower": Verb("Slow down by a notch."),
    "brightness": _setting("brightness", "Set the brightness in percent."),
    "brighter": Verb("Brighten by a notch."),
    "dimmer": Verb("Dim by a notch."),
    "colors": _setting("colors", "Set the color scheme."),
    "palette": _setting("palette", "Set the palette."),
    "rule": _setting("rule", "Set the rule of this board and of new fills."),
    "edges": _setting("edges", "Set the edges: wrap, dead or infinite."),
    "pan": Verb("Fix the camera, and move it right and down by LEDs.", {"dx": _distance, "dy": _distance}),
    "zoom": Verb("Fix the camera, and zoom in, out, or to a power of two.", {"value": _zoom}, required=1),
    "follow": Verb("Let the camera follow the action, or with off, fix it.", {"value": values.switch}),
}


def read_command(request: Mapping[str, object]) -> Command:
    """Return the checked command for a request such as {"command": "speed", "value": 4}."""
    name = request.get("command")
    if not isinstance(name, str) or name not in VERBS:
        advice = guess_or("lifeled ctl --help lists them.", str(name), VERBS)
        raise LifeledError(f"there is no command {quoted(name)}; {advice}")
    verb, arguments = VERBS[name], {}
    for key, value in request.items():
        if key == "command":
            continue
        if key not in verb.arguments:
            takes = one_of(verb.arguments) if verb.arguments else "nothing"
            raise LifeledError(f"{name} does not take {quoted(key)}; it takes {takes}.")
        try:
            arguments[key] = verb.arguments[key](value)
        except ValueError as advice:
            raise LifeledError(f"the {key} for {name} is {quoted(value)}; {advice}.") from None
    for key in list(verb.arguments)[: verb.required]:
        if key not in arguments:
            raise LifeledError(f'{name} needs a "{key}".')
    return Command(name, arguments)
