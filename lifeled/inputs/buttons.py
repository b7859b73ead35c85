"""What the daemon needs from buttons, and the buttons that a script presses in a simulation."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from lifeled.errors import LifeledError, one_of, quoted
from lifeled.settings.definitions import BUTTON_NAMES

DEFAULT_HOLD = 0.1
_SECONDS = r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*s?\s*"


class Buttons(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """The command of each button, such as "fill"."""

    def read(self, now: float) -> Sequence[bool] | None:
        """Return whether each button is down, bounce and all, or None while that is unknown."""

    def close(self) -> None: ...


class Press(NamedTuple):
    time: float
    button: str
    held: float


def read_press(text: str) -> Press:
    match = re.fullmatch(rf"{_SECONDS}:\s*([a-z]+)\s*(?::{_SECONDS})?", text.lower())
    if not match or match[2] not in BUTTON_NAMES:
        fix = f"use TIME:BUTTON[:HELD_SECONDS], such as 2.5:glider, with the button {one_of(BUTTON_NAMES)}"
        raise LifeledError(f"--press is {quoted(text)}", fix)
    return Press(float(match[1]), match[2], float(match[3] or DEFAULT_HOLD))


class ScriptedButtons:
    def __init__(self, presses: Sequence[Press]) -> None:
        self.names = tuple(dict.fromkeys(press.button for press in presses))
        self._waiting = sorted(presses, reverse=True)
        self._down_until = dict.fromkeys(self.names, -1.0)

    def read(self, now: float) -> Sequence[bool]:
        while self._waiting and self._waiting[-1].time <= now:
            time, button, held = self._waiting.pop()
            self._down_until[button] = max(self._down_until[button], time + held)
        return [now < until for until in self._down_until.values()]

    def close(self) -> None:
        self._waiting.clear()
