"""Patterns and fills that are shown in turn."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lifeled.errors import LifeledError, quoted
from lifeled.patterns.pattern import Pattern


class Slot(NamedTuple):
    """With no pattern, the slot is for random fills. With no seconds, it lasts the usual time."""

    pattern: Pattern | None
    seconds: float | None


def read_playlist(entries: Sequence[str], find: Callable[[str], Pattern]) -> list[Slot]:
    """Return a slot for each "NAME" or "NAME:SECONDS". `find` raises for a pattern that cannot be shown."""
    slots = []
    for entry in entries:
        timed = re.fullmatch(r"(.+?)\s*:\s*(\d{1,7}(?:\.\d+)?)\s*s?", entry)
        name, shown_for = (timed[1], float(timed[2])) if timed else (entry, None)
        try:
            if shown_for is not None and shown_for < 1:
                raise LifeledError("show it for 1 second or more.")
            slots.append(Slot(None if name.lower() == "fill" else find(name), shown_for))
        except LifeledError as error:
            raise LifeledError(f"the playlist's {quoted(entry)}: {error}") from None
    return slots


class Playlist:
    def __init__(self, slots: Sequence[Slot]) -> None:
        self._slots, self._index = slots, 0
        self._shown_for = 0.0

    @property
    def slot(self) -> Slot | None:
        return self._slots[self._index] if self._slots else None

    def is_over(self, usual_seconds: float) -> bool:
        return self.slot is not None and self._shown_for >= (self.slot.seconds or usual_seconds) - 1e-6

    def play(self, seconds: float) -> None:
        self._shown_for += seconds

    def move_on(self) -> None:
        self._index, self._shown_for = (self._index + 1) % len(self._slots), 0.0
