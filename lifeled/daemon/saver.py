"""When state is saved: soon after a user's change, on a stop, and otherwise seldom, to spare the card."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from lifeled.daemon.daemon import Daemon
from lifeled.daemon.loop import LoopHook
from lifeled.show.saved_state import State
from lifeled.show.table import Table

AFTER_CHANGE_SECONDS = 1.0  # long enough to gather a burst of changes into one write
ROUTINE_SECONDS = 600.0


class Saver(LoopHook):
    def __init__(
        self, daemon: Daemon, state_of: Callable[[Table], State], save: Callable[[State], bool]
    ) -> None:
        self._daemon, self._state_of, self._save = daemon, state_of, save
        self._writer = ThreadPoolExecutor(1, "save")  # a card can take seconds over one write
        self._writing: Future[bool] | None = None
        self._touches = daemon.table.touches
        self._saved: object = None
        self._due = math.inf

    def attend(self, ready: Sequence[int], now: float) -> None:
        daemon, table = self._daemon, self._daemon.table
        self._due = min(self._due, now + ROUTINE_SECONDS)
        if table.touches != self._touches:
            self._touches = table.touches
            self._due = min(self._due, now + AFTER_CHANGE_SECONDS)
        if now < self._due or (self._writing and not self._writing.done()):
            return
        self._due = math.inf
        if daemon.progress != self._saved or (self._writing and not self._writing.result()):
            self._saved = daemon.progress
            self._writing = self._writer.submit(self._save, self._state_of(table))

    def close(self) -> None:
        self._writer.shutdown()
        self._save(self._state_of(self._daemon.table))
