"""Every command's name, arguments and help, for clients. `show.commands` has what each one does."""

from typing import NamedTuple

from lifeled.errors import LifeledError, guess_or, quoted


class Verb(NamedTuple):
    """The first `required` of the arguments must be given."""

    help: str
    arguments: tuple[str, ...] = ()
    required: int = 0


def _with_value(help: str) -> Verb:
    return Verb(help, ("value",), required=1)


VERBS = {
    "pause": Verb("Stop the generations."),
    "resume": Verb("Go on."),
    "toggle": Verb("Pause if running, else resume."),
    "off": Verb("Go dark and stand still, until on or a press of any button."),
    "on": Verb("Light up again, and go on from where the table was."),
    "say": Verb("Show a notice, and then go on exactly as before.", ("text", "seconds"), required=1),
    "usual": Verb("Go back to the usual show, with the table's own rule, edges and clock."),
    "fill": Verb("Start a random fill, or the one that has CODE.", ("code",)),
    "glider": Verb("Spawn a glider."),
    "step": Verb("Pause, and go on by one generation, or by COUNT.", ("count",)),
    "back": Verb("Pause, and go back by one generation or edit, or by COUNT.", ("count",)),
    "rewind": Verb("Like back, but stop at this run's start.", ("count",)),
    "undo": Verb("Go back to just before the last edit, fill or pattern."),
    "redo": Verb("Take back the last undo."),
    "clear": Verb("Empty the board, and go back to the table's own rule and edges."),
    "next": Verb("Show the library's next pattern that behaves on this board."),
    "replay": Verb("Start this run again."),
    "keep": Verb("Add this run's start, or the board after a glider, to your patterns.", ("name", "pattern")),
    "rename": Verb("Give one of your patterns another name.", ("old", "new"), required=2),
    "delete": Verb("Take one of your patterns out of the library.", ("name",), required=1),
    "restore": Verb("Take back the delete of a pattern.", ("name",), required=1),
    "load": Verb("Put a pattern on the table.", ("pattern", "edges"), required=1),
    "draw": Verb("Set and erase cells.", ("add", "erase", "gesture")),
    "lesson": Verb("Ask how a row of 4 to 10 cells ends. ROW may also be next or end.", ("row",)),
    "guess": _with_value("Guess the lesson's answer: dies, still-life or oscillator."),
    "set": Verb("Change a setting by its key, such as fills.symmetry.", ("key", "value"), required=2),
    "get": Verb("Show a setting, or all, and where each value comes from.", ("key",)),
    "unset": Verb("Go back to a setting's flag, its line in the file, or its default.", ("key",), required=1),
    "speed": _with_value("Set the generations a second, or change them, as with +2 or -2."),
    "faster": Verb("Speed up by a notch."),
    "slower": Verb("Slow down by a notch."),
    "brightness": _with_value("Set the brightness in percent, or change it, as with +10 or -10."),
    "brighter": Verb("Brighten by a notch."),
    "dimmer": Verb("Dim by a notch."),
    "colors": _with_value("Set the color scheme."),
    "palette": _with_value("Set the palette."),
    "rule": _with_value("Set the rule of this board and of new fills."),
    "edges": _with_value("Set the edges: wrap, dead or infinite."),
    "pan": Verb("Fix the camera, and move it right and down by LEDs.", ("dx", "dy")),
    "zoom": _with_value("Fix the camera, and zoom in, out, or to a power of two."),
    "follow": Verb("Let the camera follow the action, or with off, fix it.", ("value",)),
}


def read_verb(name: object) -> str:
    """Return the name of a verb, or refuse anything else."""
    if not isinstance(name, str) or name not in VERBS:
        advice = guess_or("lifeled ctl --help lists them", str(name), VERBS)
        raise LifeledError(f"there is no command {quoted(name)}", advice)
    return name
