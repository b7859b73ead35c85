"""The daemon's log, written by a thread so that a reader who stalls cannot freeze the table."""

import contextlib
import logging
import os
import queue
import sys
import threading
from collections.abc import Iterator

_MAX_WAITING_LINES = 1000
_FLUSH_SECONDS = 1.0
_STDERR = 2


class _ThreadedLog(logging.Handler):
    """Lines that find the queue full are dropped, and counted."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str | None] = queue.Queue()
        self._dropped = 0
        self._thread = threading.Thread(target=self._write_lines, name="log", daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= _MAX_WAITING_LINES:
            self._dropped += 1
            return
        if self._dropped:
            self._lines.put(f"{self._dropped:,} lines of the log were dropped, since nobody was reading it.")
            self._dropped = 0
        self._lines.put(self.format(record))

    def finish(self) -> None:
        self._lines.put(None)
        self._thread.join(_FLUSH_SECONDS)

    def _write_lines(self) -> None:
        # Not through sys.stderr: Python could not exit while this thread held that stream's lock.
        encoding = getattr(sys.stderr, "encoding", None) or "utf-8"
        for line in iter(self._lines.get, None):
            data = f"{line}\n".encode(encoding, "backslashreplace")
            with contextlib.suppress(OSError):
                while data:
                    data = data[os.write(_STDERR, data) :]


@contextlib.contextmanager
def log_without_waiting() -> Iterator[None]:
    root, handler = logging.getLogger(), _ThreadedLog()
    earlier, root.handlers = root.handlers, [handler] if sys.stderr else [logging.NullHandler()]
    try:
        yield
    finally:
        root.handlers = earlier
        handler.finish()
