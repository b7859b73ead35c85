"""The library as the running table uses it: read once, and written to without holding up a frame.

A fill needs no reader of patterns, so `lifeled.library` is imported where it is used, and the first frame
does not wait for it.
"""

import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lifeled.errors import LifeledError, printable, quoted
from lifeled.life.work import Result, Work
from lifeled.patterns.packing import MAX_PACKED_CELLS
from lifeled.patterns.pattern import Entry, Pattern
from lifeled.places import pattern_folders
from lifeled.settings.definitions import Settings
from lifeled.world.base import World
from lifeled.world.make import as_pattern

if TYPE_CHECKING:
    from lifeled.library.folders import Library

log = logging.getLogger(__name__)

_WAIT_SECONDS = 0.001  # for the disk, in one slice of work
_STROKES_AT_ONCE = 100  # that are written without delay. Then it is one a second, to spare the card


class PatternFolders:
    def __init__(self, settings: Settings) -> None:
        self._folders = [folder.absolute() for folder in pattern_folders(settings.pattern_folder)]
        self._config_file = settings.config_file
        self._entries: list[Entry] | None = None
        self._given: dict[tuple[str, str], Pattern] = {}
        self._writer = ThreadPoolExecutor(1, "keep")  # a card can take seconds over one write
        self._stroke: Future[None] | None = None
        self._next_stroke_at = 0.0
        self.changes = 0  # so that a page knows when to list the library again

    @cached_property
    def _library(self) -> "Library":
        from lifeled.library.folders import Library

        return Library(self._folders)

    def load(self) -> None:
        """Read and import all that a later command could need, so that no frame waits for it."""
        self.entries()
        import_module("lifeled.library.resolve")
        self.list_drawing()  # one that a kill has left

    def close(self) -> None:
        if self._stroke:
            self.list_drawing()
        self._writer.shutdown()

    def entries(self) -> Sequence[Entry]:
        if self._entries is None:
            self._entries = self._library.entries()
        return self._entries

    def find(self, text: str, source: str) -> Pattern:
        from lifeled.library.resolve import resolve_pattern, resolve_text, titled

        # The daemon may be root, so its clients cannot make it open a path.
        if source in ("live", "timetable"):
            try:
                return resolve_text(text, self._folders, MAX_PACKED_CELLS)
            except LifeledError:
                if "\n" in text or not (os.path.dirname(text) or os.path.splitext(text)[1]):
                    raise
                cause = f"a running table does not open files such as {quoted(text)}"
                fix = "put it in your pattern folder and use its name, or use lifeled ctl load"
                raise LifeledError(cause, fix, "look for it in the Library") from None
        # Unsetting a live value comes back here, when the file may be gone and standard input is used up.
        if (text, source) not in self._given:
            beside = self._config_file and self._config_file.parent / text
            name = str(beside) if source == "file" and beside and os.path.isfile(beside) else text
            self._given[text, source] = titled(resolve_pattern(name, self._folders), name)
        return self._given[text, source]

    def keep(self, pattern: Pattern, is_named: bool) -> Work[dict[str, str]]:
        return self._change("kept", partial(self._library.keep, pattern, is_named))

    def rename(self, old: str, new: str) -> Work[dict[str, str]]:
        return self._change(f"renamed {old} to", partial(self._library.rename, old, new))

    def delete(self, name: str) -> Work[dict[str, str]]:
        deleted = yield from self._change("deleted", partial(self._library.delete, name))
        return {"deleted": deleted["kept"]}

    def restore(self, name: str) -> Work[dict[str, str]]:
        return self._change("restored", partial(self._library.restore, name))

    def write_drawing(self, drawing: World) -> None:
        def write() -> None:
            self._next_stroke_at = max(self._next_stroke_at, time.monotonic() - _STROKES_AT_ONCE) + 1
            time.sleep(max(0, self._next_stroke_at - time.monotonic()))
            self._library.write_drawing(as_pattern(drawing))

        if self._stroke:
            self._stroke.cancel()
        self._stroke = self._keep_drawing(write)

    def list_drawing(self) -> None:
        def add_to_list() -> None:
            self._library.list_drawing()
            self._entries, self.changes = self._library.entries(), self.changes + 1

        self._stroke = None
        self._keep_drawing(add_to_list)

    def _keep_drawing(self, job: Callable[[], None]) -> Future[None]:
        def report(done: Future[None]) -> None:
            if not done.cancelled() and (error := done.exception()):
                log.warning("The drawing is not kept among the recent ones: %s", printable(str(error)))

        (writing := self._writer.submit(job)).add_done_callback(report)
        return writing

    def in_background(self, job: Callable[[], Result]) -> Work[Result]:
        """Do the job in the thread, after the files that are waiting to be written."""
        doing = self._writer.submit(job)
        while not wait([doing], _WAIT_SECONDS).done:
            yield 0
        return doing.result()

    def _change(self, what: str, change: Callable[[], Path]) -> Work[dict[str, str]]:
        """Change the folder in the thread, which touches only files. All else happens here, in the loop."""
        from lifeled.library.folders import name_of_file

        self.entries()
        path, self._entries = yield from self.in_background(lambda: (change(), self._library.entries()))
        self.changes += 1
        log.info("%s", printable(f"{what} {path}", 600))
        return {"kept": name_of_file(path.name), "path": str(path)}
