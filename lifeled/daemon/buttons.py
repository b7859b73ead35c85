"""The table's buttons, and what they do: pressed, held, two together, and while the lesson is on the board.

A press acts at once, before anybody can know that it will be a hold. So a hold first takes back what its
press did: the fill, the glider or the pause. While it lasts, a bar on the LEDs shows how far it has come.
"""

import logging
import math
from typing import NamedTuple

from lifeled.daemon.daemon import Daemon
from lifeled.displays.kind import kind_of
from lifeled.errors import DeviceError
from lifeled.inputs import Buttons, GpioButtons
from lifeled.pi.computer import Computer, this_computer
from lifeled.settings.definitions import Settings
from lifeled.show.commands.handlers import Command
from lifeled.show.lesson import ROWS

log = logging.getLogger(__name__)

POLL_SECONDS = 0.02  # longer than a frame at 60 fps, so that buttons at rest add no waking to a running table
_STILL_POLL_SECONDS = 0.03  # while the table is paused or off, when these are nearly all of its wakings
_CLOSE_POLL_SECONDS = 0.008  # while a button's level is in doubt
DEBOUNCE_SECONDS = 0.0125
_TRUST_SECONDS = 0.5  # how long a button that was down from the start must be up before it counts
_STUCK_SECONDS = 120.0


class Hold(NamedTuple):
    command: str
    after: float
    every: float


# Of pause on a running table. It repeats for the sake of the countdown on the LEDs.
TOWARD_OFF = Hold("toward-off", 0.5, 0.05)
_HOLDS = {
    "fill": Hold("next-scene", 0.8, 2.5),
    "pause": Hold("step", 0.5, 0.5),
    "glider": Hold("next-brightness", 0.8, 1.2),
    "step": Hold("step", 0.5, 0.25),
    "back": Hold("back", 0.5, 0.25),
} | {name: Hold(name, 0.5, 0.25) for name in ("faster", "slower", "brighter", "dimmer")}
CHORD, _CHORD_HOLD = ("fill", "glider"), Hold("chord", 2.0, math.inf)
_OFF_SECONDS = 2.0


def uses_pins(computer: Computer, settings: Settings) -> bool:
    if settings.gpio == "off" or not settings.button_pins:
        return False
    return settings.gpio == "on" or computer.model is not None


def needs_buttons(settings: Settings) -> bool:
    return settings.gpio == "on" or kind_of(settings).gpio_buttons == "required"


def open_buttons(settings: Settings) -> Buttons | None:
    """Return the buttons, or None if they are switched off, or are optional and cannot be read."""
    computer = this_computer()
    try:
        return GpioButtons(computer, settings) if uses_pins(computer, settings) else None
    except DeviceError as error:
        if needs_buttons(settings):
            raise
        if kind_of(settings).gpio_buttons != "unlikely":
            log.info("Running without GPIO buttons: %s", error)
        return None


class Button:
    """A level counts once every reading for a while has agreed on it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._down: bool | None = None  # unknown while there are no readings
        self._since = self._differs_from = math.inf
        self._trusted = True
        self.cancel()

    @property
    def is_pressed(self) -> bool:
        return self._trusted and bool(self._down)

    @property
    def is_in_doubt(self) -> bool:
        """Whether the last reading may be the start of a press or a release."""
        return self._differs_from < math.inf

    def cancel(self) -> None:
        """Let the press that is under way do nothing more."""
        self.start_hold(None, math.inf)

    def start_hold(self, hold: Hold | None, now: float) -> None:
        """Set what the button does if it stays down."""
        self.hold, self.pressed_at, self._resumes = hold, now, False
        self._next_repeat = now + hold.after if hold else math.inf

    def read(self, level: bool | None, now: float, paused: bool) -> str | None:
        """Take a reading, or None if there is none, and return the command that it completes."""
        if level is None or self._down is None:
            self._settle(level, now)
            self._trusted = True
            self.cancel()
            if level:
                self._distrust("is down from the start")
            return None
        self._differs_from = math.inf if level == self._down else min(self._differs_from, now)
        if changed := now - self._differs_from >= DEBOUNCE_SECONDS:
            self._settle(level, now)
        lasted = now - self._since
        if not self._trusted:
            self._trusted = not self._down and lasted >= _TRUST_SECONDS
        elif changed:
            return self._press(now, paused) if level else self._release()
        elif self._down and lasted > _STUCK_SECONDS:
            self._distrust("seems stuck")
        elif self.hold and now >= self._next_repeat:
            self._next_repeat, self._resumes = now + self.hold.every, False
            return self.hold.command
        return None

    def _settle(self, level: bool | None, now: float) -> None:
        self._down, self._since, self._differs_from = level, now, math.inf

    def _press(self, now: float, paused: bool) -> str | None:
        self.start_hold(TOWARD_OFF if self._name == "pause" and not paused else _HOLDS.get(self._name), now)
        # Only its release tells a short press of this button from a hold.
        self._resumes = self._name == "pause" and paused
        return None if self._resumes else self._name

    def _release(self) -> str | None:
        resumes = self._resumes
        self.cancel()
        return "resume" if resumes else None

    def _distrust(self, symptom: str) -> None:
        self._trusted = False
        self.cancel()
        log.warning(
            "The %s button %s, so it is ignored until released. "
            "If nobody is holding it, check its wiring and buttons.polarity.",
            self._name,
            symptom,
        )


class ButtonPanel:
    """Reads one set of buttons, and has the daemon obey them."""

    def __init__(self, daemon: Daemon, source: Buttons) -> None:
        self._daemon, self._source = daemon, source
        self._buttons = {name: Button(name) for name in source.names}
        self._is_at_rest = self._was_in_lesson = False
        self._acting: Button | None = None  # the bar stays for as long as its hold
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
            if is_new := button.is_pressed and not was_pressed:
                table.events.append({"event": "button", "button": label})
            if name or is_new:
                daemon.play_until(now)
            if (is_new and daemon.catch_press()) or table.is_dark:
                button.cancel()
            elif name:
                self._acting = button
                for command in self._commands_for(button, name, now):
                    daemon.press(command)
                if label == "fill":
                    self._touches = table.touches
        if self._acting and not self._acting.hold:
            daemon.play_until(now)
            self._acting = table.gauge = None
        self._is_at_rest = are_up and seconds == POLL_SECONDS
        return seconds

    def _commands_for(self, button: Button, name: str, now: float) -> list[Command]:
        table, game = self._daemon.table, self._daemon.table.game
        chord = [each for label, each in self._buttons.items() if label in CHORD and each.is_pressed]
        match name:
            case "fill" | "glider":
                self._edits = game.edits + 1
                if len(chord) == 1:  # the first of a chord has its usual effect, which may change this
                    self._was_in_lesson = table.lesson.on_board is not None
                else:
                    for each in chord:
                        each.cancel()
                    button.start_hold(_CHORD_HOLD if table.settings.lesson_chord else None, now)
                if table.lesson.on_board:  # they must not spoil the row
                    return [Command("lesson")] if name == "fill" else [Command("replay"), Command("pause")]
            case "pause" if not (game.world.population or game.run.is_chosen):
                return [Command("fill"), Command("pause")]  # between two fills it would stay black
            case "next-scene":
                takes_back = table.touches == self._touches
                return [] if self._was_in_lesson else [Command(name, {"takes_back": takes_back})]
            case "next-brightness" if game.edits == self._edits:
                return [Command("undo"), Command(name)]
            case TOWARD_OFF.command:
                left = button.pressed_at + _OFF_SECONDS - now
                table.gauge = max(0, left / (_OFF_SECONDS - TOWARD_OFF.after))
                return [] if left > 0 else [Command("off", {"resumes": True})]
            case _CHORD_HOLD.command:
                if len(chord) < len(CHORD) or (self._was_in_lesson and not table.lesson.question):
                    return []
                return [Command("lesson", {"row": "end" if self._was_in_lesson else ROWS[0]})]
        return [Command(name)]
