"""The library's patterns in turn, passing over those that would not behave on this board."""

from lifeled.life.work import Work
from lifeled.patterns.behaves import behaves_on_board
from lifeled.patterns.pattern import Pattern
from lifeled.settings.definitions import Settings
from lifeled.show.library import Library


class PatternPicker:
    def __init__(self, library: Library) -> None:
        self._library, self._next = library, 0
        self.edits = 0  # how many of the game's edits came from here, and so do not call off a search

    def find_next(self, settings: Settings) -> Work[Pattern | None]:
        entries = list(self._library.entries())
        for passed in range(len(entries)):
            index = (self._next + passed) % len(entries)
            entry = entries[index]
            if (yield from behaves_on_board(entry, *settings.size, settings.fixed_rule, settings.edges)):
                self._next = index + 1
                return entry.pattern
            yield 0
        return None
