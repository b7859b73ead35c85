"""The library's patterns in turn, passing over those that would not behave on this board."""

from collections.abc import Sequence

from lifeled.library.folders import Entry
from lifeled.life.fate.endings import Work
from lifeled.life.rule import Rule
from lifeled.patterns.behaves import behaves_on_board
from lifeled.patterns.pattern import Pattern


class Showcase:
    def __init__(self, entries: Sequence[Entry], size: tuple[int, int]) -> None:
        self._entries, self._size = list(entries), size
        self._next = 0

    def add(self, entry: Entry) -> None:
        self._entries.append(entry)

    def find_next(self, rule: Rule | None, edges: str) -> Work[Pattern | None]:
        """With no `rule`, each pattern runs under its own."""
        for passed in range(len(self._entries)):
            index = (self._next + passed) % len(self._entries)
            if (yield from behaves_on_board(self._entries[index], *self._size, rule, edges)):
                self._next = index + 1
                return self._entries[index].pattern
            yield 0
        return None
