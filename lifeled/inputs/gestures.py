"""From the raw levels of buttons to commands: debouncing, presses, holds and repeats."""

import logging
import math
from typing import NamedTuple

log = logging.getLogger(__name__)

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
