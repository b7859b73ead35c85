"""The daemon's log, which neither waits for a reader who has stalled nor spoils the terminal's picture."""

import atexit
import contextlib
import io
import logging
import os
import queue
import sys
import threading
from collections import deque
from collections.abc import Iterator
from typing import Any, TextIO

_MAX_WAITING_LINES = 1000
_FLUSH_SECONDS = 1.0
_WARNINGS_KEPT = 10


class _ThreadedWriter(io.RawIOBase):
    """Lines that find the queue full are dropped, and counted."""

    def __init__(self, descriptor: int) -> None:
        self.name = self._descriptor = descriptor
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._dropped = 0
        self._thread = threading.Thread(target=self._write_lines, name="log", daemon=True)
        self._thread.start()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, data: Any) -> int:
        # Once dropping has begun it lasts until the reader has caught up, so the count stands in the gap.
        waiting = self._lines.qsize()
        if waiting >= _MAX_WAITING_LINES or (waiting and self._dropped):
            self._dropped += 1
        else:
            self._lines.put(bytes(data))
        return len(data)

    def finish(self) -> None:
        self._lines.put(None)
        self._thread.join(_FLUSH_SECONDS)

    def _write_lines(self) -> None:
        line: bytes | None = b""
        while line is not None:
            self._write_whole((line := self._lines.get()) or b"")
            if self._dropped and self._lines.empty():
                count, self._dropped = self._dropped, 0
                self._write_whole(f"{count:,} lines were dropped, since nobody was reading them.\n".encode())

    def _write_whole(self, data: bytes) -> None:
        # Not through the original stream: Python could not exit while this thread held its lock.
        with contextlib.suppress(OSError):
            while data:
                data = data[os.write(self._descriptor, data) :]


def _threaded(stream: TextIO) -> TextIO:
    writer = _ThreadedWriter(stream.fileno())
    text = io.TextIOWrapper(writer, stream.encoding, "backslashreplace", line_buffering=True)
    atexit.register(writer.finish)
    atexit.register(text.flush)
    return text


def write_without_waiting() -> None:
    """Replace both streams for the rest of the process, so that even its last error cannot wait.

    Call this before the log is set up. At the exit, each stream gets a second to be written out.
    """
    sys.stdout = sys.stdout and _threaded(sys.stdout)
    sys.stderr = sys.stderr and _threaded(sys.stderr)


class HeldLog(logging.Handler):
    """Takes the log while the picture has the screen, and passes on the last warnings afterward."""

    def __init__(self) -> None:
        super().__init__()
        self.last_line = ""
        self._warnings: deque[logging.LogRecord] = deque(maxlen=_WARNINGS_KEPT)

    def emit(self, record: logging.LogRecord) -> None:
        self.last_line = record.getMessage()
        if record.levelno >= logging.WARNING:
            self._warnings.append(record)

    @contextlib.contextmanager
    def holding(self, exclusively: bool) -> Iterator[None]:
        logger = logging.getLogger("lifeled")
        logger.addHandler(self)
        logger.propagate = not exclusively
        try:
            yield
        finally:
            logger.removeHandler(self)
            logger.propagate = True
            for record in self._warnings if exclusively else ():
                logger.handle(record)
