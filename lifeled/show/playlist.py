"""Scenes, patterns and fills that are shown in turn."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lifeled.errors import LifeledError, quoted
from lifeled.patterns.pattern import Pattern
from lifeled.settings.customization import Scene


class Slot(NamedTuple):
    """With no pattern, the slot is for random fills. With no seconds, it lasts the usual time."""

    pattern: Pattern | None = None
    seconds: float | None = None
    scene: Scene | None = None
    is_optional: bool = False  # passed over while its scene does not go with the table's settings


def read_playlist(entries: Sequence[str], find: Callable[[str], Sequence[Slot]]) -> list[Slot]:
    """Return the slots for each "NAME" or "NAME:SECONDS". `find` raises for what cannot be shown."""
    slots = []
    for entry in entries:
        timed = re.fullmatch(r"(.+?)\s*:\s*(\d{1,7}(?:\.\d+)?)\s*s?", entry)
        name, shown_for = (timed[1], float(timed[2])) if timed else (entry, None)
        try:
            if shown_for is not None and shown_for < 1:
                raise LifeledError("show it for 1 second or more.")
            found = [Slot()] if name.lower() == "fill" else find(name)
        except LifeledError as error:
            raise LifeledError(f"the playlist's {quoted(entry)}: {error}") from None
        slots += [slot._replace(seconds=shown_for or slot.seconds) for slot in found]
    return slots


class Playlist:
    def __init__(self, slots: Sequence[Slot], turn: int = 0) -> None:
        self._slots = slots
        self.turn = turn if turn < len(slots) else 0
        self._shown_for = 0.0

    @property
    def slot(self) -> Slot | None:
        return self._slots[self.turn] if self._slots else None

    def next_slot(self, suits: Callable[[Slot], bool]) -> Slot | None:
        return self._slots[self._next_turn(suits)] if self._slots else None

    def is_over(self, usual_seconds: float) -> bool:
        return self.slot is not None and self._shown_for >= (self.slot.seconds or usual_seconds) - 1e-6

    def play(self, seconds: float) -> None:
        self._shown_for += seconds

    def move_on(self, suits: Callable[[Slot], bool]) -> None:
        self.turn, self._shown_for = self._next_turn(suits), 0.0

    def _next_turn(self, suits: Callable[[Slot], bool]) -> int:
        slots = self._slots
        later = (turn % len(slots) for turn in range(self.turn + 1, self.turn + len(slots)))
        return next((turn for turn in later if not slots[turn].is_optional or suits(slots[turn])), self.turn)
