"""The saved state's file: read at the start, replaced atomically, and set aside if it cannot be used."""

import contextlib
import fcntl
import itertools
import logging
import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from lifeled.daemon.daemon import Daemon
from lifeled.daemon.loop import LoopHook
from lifeled.errors import LifeledError, printable
from lifeled.files import write_atomically
from lifeled.show.opening import Opening
from lifeled.show.saved_state import MAX_STATE_BYTES, State, decode_state, encode_state
from lifeled.show.table import Table

log = logging.getLogger(__name__)

AFTER_CHANGE_SECONDS = 1.0  # long enough to gather a burst of changes into one write
ROUTINE_SECONDS = 600.0


class StateFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "state.json"
        self._shown = printable(str(self._path))
        self._may_write = True
        self._failing = False

    @contextlib.contextmanager
    def claimed(self) -> Iterator["StateFile"]:
        """Keep a second daemon out of the folder."""
        with contextlib.ExitStack() as stack:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                folder = os.open(self._path.parent, os.O_RDONLY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise LifeledError(
                    f"another lifeled is saving to {self._shown}", "stop it, or choose another --state-dir"
                ) from None
            except OSError:
                pass  # the first save reports it
            yield self

    def restore(self, opening: Opening) -> None:
        with contextlib.suppress(OSError):
            for half_written in self._path.parent.glob(".lifeled-*.tmp"):
                half_written.unlink()
        if not os.path.lexists(self._path):
            return
        try:
            if not self._path.is_file() or self._path.stat().st_size > MAX_STATE_BYTES:
                raise LifeledError("is not a state file")
            opening.restore(decode_state(self._path.read_bytes(), opening.store.given()))
        except OSError as error:
            self._set_aside(f"cannot be read ({error.strerror})")
        except LifeledError as error:
            self._set_aside(str(error).removesuffix("."))

    def _set_aside(self, reason: str) -> None:
        names = (self._path.with_name(f"state.set-aside-{number}.json") for number in itertools.count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        try:
            self._path.rename(aside)
            outcome = f"It is set aside as {aside.name}."
        except OSError as error:
            self._may_write = False
            outcome = f"It cannot be set aside ({error.strerror}), so nothing will be saved; move it away."
        log.warning("The board was not restored: %s %s. %s", self._shown, reason, outcome)

    def save(self, state: State) -> bool:
        """Return whether it was saved. A failure is reported once, until a save has worked again."""
        if not self._may_write:
            return False
        try:
            write_atomically(self._path, encode_state(state), make_folder=True)
        except OSError as error:
            if not self._failing:
                log.warning(
                    "Cannot save %s: %s. The table runs on; free the disk or choose another --state-dir.",
                    self._shown,
                    error.strerror,
                )
            self._failing = True
            return False
        self._failing = False
        return True


class Saver(LoopHook):
    """Saves soon after a user's change, on a stop, and otherwise seldom, to spare the card."""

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
