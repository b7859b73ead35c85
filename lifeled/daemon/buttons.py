"""What the table's buttons do: pressed, held, two together, and while the lesson is on the board.

A press acts at once, before anybody can know that it will be a hold. So a hold first takes back what its
press did: the fill, the glider or the pause. While it lasts, a bar on the LEDs shows how far it has come.
"""

from lifeled.daemon.daemon import Daemon
from lifeled.inputs.buttons import Buttons
from lifeled.inputs.gestures import TOWARD_OFF, Button
from lifeled.show.commands.handlers import Command
from lifeled.show.commands.rounds import brightness_gauge, scene_gauge
from lifeled.show.lesson import ROWS
from lifeled.show.table import Table

CHORD = ("fill", "glider")
CHORD_SECONDS = OFF_SECONDS = 2.0
POLL_SECONDS = 0.02  # longer than a frame at 60 fps, so that buttons at rest add no waking to a running table
_STILL_POLL_SECONDS = 0.03  # while the table is paused or off, when these are nearly all of its wakings
_CLOSE_POLL_SECONDS = 0.008  # while a button's level is in doubt


def commands_for(table: Table, name: str) -> list[Command]:
    """Return what a press asks for. In the lesson, fill and glider must not spoil the row."""
    if table.lesson.on_board and name in CHORD:
        return [Command("lesson")] if name == "fill" else [Command("replay"), Command("pause")]
    if name == "pause" and not (table.game.world.population or table.game.run.is_chosen):
        return [Command("fill"), Command("pause")]  # between two fills it would stay black
    return [Command(name)]


class Chord:
    """Fill and glider held together. Neither's own hold counts then, and it may start or end the lesson."""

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
        if self._is_spent or now < self._due or not self._table.settings.lesson_chord:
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
        self._gauged: Button | None = None  # whose hold the bar shows
        # The table's counts as fill and glider left them. If they differ, somebody else has done more.
        self._touches = self._edits = -1

    def poll(self, now: float) -> float:
        """Return the seconds until they must be read again."""
        daemon, levels, seconds = self._daemon, self._source.read(now), POLL_SECONDS
        table, are_up = daemon.table, levels is not None and not any(levels)
        if are_up and self._is_at_rest:
            return seconds if table.is_playing else _STILL_POLL_SECONDS
        for index, (label, button) in enumerate(self._buttons.items()):
            was_pressed = button.is_pressed
            name = button.read(None if levels is None else levels[index], now, table.paused)
            if button.is_in_doubt:
                seconds = _CLOSE_POLL_SECONDS
            is_new = button.is_pressed and not was_pressed
            if name or is_new:
                daemon.play_until(now)
            if is_new:
                table.events.append({"event": "button", "button": label})
            if table.is_dark or (is_new and table.dismiss()):
                button.cancel()
                if is_new and table.is_dark:
                    daemon.wake()
            elif name:
                self._obey(button, name, now)
        for command in self._chord.read(now):
            daemon.press(command)
        if self._gauged and not self._gauged.hold:
            self._gauged = table.gauge = None
        self._is_at_rest = are_up and seconds == POLL_SECONDS
        return seconds

    def _obey(self, button: Button, name: str, now: float) -> None:
        table, press = self._daemon.table, self._daemon.press
        if name == "next-scene":
            press(Command(name, {"takes_back": table.touches == self._touches}))
            self._gauged, table.gauge = button, scene_gauge(table)
        elif name == "next-brightness":
            if table.game.edits == self._edits:
                press(Command("undo"))
            press(Command(name))
            self._gauged, table.gauge = button, brightness_gauge(table)
        elif name == TOWARD_OFF.command:
            left = button.pressed_at + OFF_SECONDS - now
            self._gauged, table.gauge = button, max(0, left / (OFF_SECONDS - TOWARD_OFF.after))
            if left <= 0:
                press(Command("off", {"resumes": True}))
        else:
            if name == "fill" and table.lesson.on_board:
                button.cancel()
            if name == "glider":
                self._edits = table.game.edits + 1
            for command in commands_for(table, name):
                press(command)
        if name in ("fill", "next-scene"):
            self._touches = table.touches
