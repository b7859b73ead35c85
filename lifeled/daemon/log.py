"""The daemon's log, which never waits for a reader who has stalled."""

import atexit
import contextlib
import io
import os
import queue
import sys
import threading
from typing import Any, TextIO

_MAX_WAITING_LINES = 1000
_FLUSH_SECONDS = 1.0


class _ThreadedWriter(io.FileIO):
    """Lines that find the queue full are dropped, and counted."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._dropped = 0
        self._thread = threading.Thread(target=self._write_lines, name="log", daemon=True)
        self._thread.start()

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
                data = data[os.write(self.fileno(), data) :]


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
