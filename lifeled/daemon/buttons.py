"""What the table's buttons do: alone, two together, and while the lesson is on the board."""

from lifeled.daemon.daemon import Daemon
from lifeled.inputs.buttons import Buttons
from lifeled.inputs.gestures import Button
from lifeled.show.commands.handlers import Command
from lifeled.show.lesson import ROWS
from lifeled.show.table import Table

CHORD = ("fill", "glider")
CHORD_SECONDS = 2.0
POLL_SECONDS = 0.02  # longer than a frame at 60 fps, so that buttons at rest add no waking to a running table
_STILL_POLL_SECONDS = 0.03  # while the table is paused or off, when these are nearly all of its wakings
_CLOSE_POLL_SECONDS = 0.008  # while a button's level is in doubt


def commands_for(table: Table, name: str) -> list[Command]:
    """Return what a press or a hold asks for. In the lesson, fill and glider must not spoil the row."""
    if table.lesson.on_board and name in ("fill", "glider", "next-instead"):
        in_lesson = {"fill": [Command("lesson")], "glider": [Command("replay"), Command("pause")]}
        return in_lesson.get(name, [])
    return [Command("next", {"instead_of_fill": True}) if name == "next-instead" else Command(name)]


class Chord:
    """Fill and glider held together, which starts the lesson or ends it."""

    def __init__(self, table: Table, buttons: dict[str, Button]) -> None:
        self._table = table
        self._buttons = [buttons[name] for name in CHORD if name in buttons]
        self._was_in_lesson = False
        self._due: float | None = None
        self._is_spent = False

    def read(self, now: float) -> list[Command]:
        """Call this after each reading of the buttons."""
        down = sum(button.is_pressed for button in self._buttons)
        if not down:
            # The first of the two presses has its usual effect, so what matters is what came before it.
            self._was_in_lesson, self._is_spent = self._table.lesson.on_board is not None, False
        if down < len(CHORD):
            self._due = None
            return []
        for button in self._buttons:
            button.cancel()
        self._due = self._due or now + CHORD_SECONDS
        if self._is_spent or now < self._due:
            return []
        self._is_spent = True
        if not self._was_in_lesson:
            return [Command("lesson", {"row": ROWS[0]})]
        return [Command("lesson", {"row": "end"})] if self._table.lesson.question else []


class ButtonPanel:
    """Reads one set of buttons, and has the daemon obey them."""

    def __init__(self, daemon: Daemon, source: Buttons) -> None:
        self._daemon, self._source = daemon, source
        self._buttons = {name: Button(name) for name in source.names}
        self._chord = Chord(daemon.table, self._buttons)
        self._is_at_rest = False

    def poll(self, now: float) -> float:
        """Return the seconds until they must be read again."""
        daemon, levels, seconds = self._daemon, self._source.read(now), POLL_SECONDS
        are_up = levels is not None and not any(levels)
        if are_up and self._is_at_rest:
            return seconds if daemon.table.is_playing else _STILL_POLL_SECONDS
        for index, (label, button) in enumerate(self._buttons.items()):
            was_pressed = button.is_pressed
            name = button.read(None if levels is None else levels[index], now, daemon.table.paused)
            if button.is_pressed and not was_pressed:
                daemon.table.events.append({"event": "button", "button": label})
            if button.is_in_doubt:
                seconds = _CLOSE_POLL_SECONDS
            if daemon.is_dark and button.is_pressed:
                button.cancel()
                daemon.play_until(now)
                daemon.wake()
            elif name:
                daemon.play_until(now)
                for command in commands_for(daemon.table, name):
                    daemon.press(command)
        for command in self._chord.read(now):
            daemon.press(command)
        self._is_at_rest = are_up and seconds == POLL_SECONDS
        return seconds
