"""When state is saved: soon after a user's change, on a stop, and otherwise seldom, to spare the card."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from lifeled.daemon.daemon import Table
from lifeled.daemon.loop import Attendant
from lifeled.show.saved_state import Snapshot

AFTER_CHANGE_SECONDS = 1.0  # long enough to gather a burst of changes into one write
ROUTINE_SECONDS = 600.0


class Saver(Attendant):
    def __init__(self, table: Table, asked: dict[str, object], save: Callable[[Snapshot], bool]) -> None:
        self._table, self._asked, self._save = table, asked, save
        self._writer = ThreadPoolExecutor(1, "save")  # a card can take seconds over one write
        self._writing: Future[bool] | None = None
        self._commands = table.commands
        self._saved: object = None
        self._due = math.inf

    def attend(self, ready: Sequence[int], now: float) -> None:
        table = self._table
        self._due = min(self._due, now + ROUTINE_SECONDS)
        if table.commands != self._commands:
            self._commands = table.commands
            self._due = min(self._due, now + AFTER_CHANGE_SECONDS)
        if now < self._due or (self._writing and not self._writing.done()):
            return
        self._due = math.inf
        if table.progress != self._saved or (self._writing and not self._writing.result()):
            self._saved = table.progress
            self._writing = self._writer.submit(self._save, self._snapshot())

    def close(self) -> None:
        self._writer.shutdown()
        self._save(self._snapshot())

    def _snapshot(self) -> Snapshot:
        player = self._table.player
        moment, laws = player.timeline.moment(), player.program.laws
        return Snapshot(self._table.settings.size, moment, player.look, laws, self._asked)
