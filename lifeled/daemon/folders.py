"""The library as the running table uses it: read once, and written to without holding up a frame."""

import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

from lifeled.errors import LifeledError, printable, quoted
from lifeled.library.folders import ReadFiles, library, name_of_file
from lifeled.library.keeping import delete_pattern, keep_named, keep_pattern, rename_pattern, restore_pattern
from lifeled.library.resolve import resolve_pattern, resolve_text, titled
from lifeled.life.work import Result, Work
from lifeled.patterns.entry import Entry
from lifeled.patterns.packing import MAX_PACKED_CELLS
from lifeled.patterns.pattern import Pattern, one_line
from lifeled.places import pattern_folders
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

_WAIT_SECONDS = 0.001  # for the disk, in one slice of work


class PatternFolders:
    def __init__(self, settings: Settings) -> None:
        self._folders = [folder.absolute() for folder in pattern_folders(settings.pattern_folder)]
        self._config_file = settings.config_file
        self._entries: list[Entry] | None = None
        self._read: ReadFiles = {}
        self._given: dict[tuple[str, str], Pattern] = {}
        self._writer = ThreadPoolExecutor(1, "keep")  # a card can take seconds over one write

    def close(self) -> None:
        self._writer.shutdown()

    def entries(self) -> Sequence[Entry]:
        if self._entries is None:
            self._entries = library(self._folders, self._read)
        return self._entries

    def find(self, text: str, source: str) -> Pattern:
        if source == "live":
            return self._find_by_name(text)
        # Unsetting a live value comes back here, when the file may be gone and standard input is used up.
        if (text, source) not in self._given:
            self._given[text, source] = self._find_anywhere(text, source)
        return self._given[text, source]

    def _find_anywhere(self, text: str, source: str) -> Pattern:
        beside_config = self._config_file and self._config_file.parent / text
        if source == "file" and beside_config and os.path.isfile(beside_config):
            text = str(beside_config)
        return titled(resolve_pattern(text, self._folders), text)

    def _find_by_name(self, text: str) -> Pattern:
        """The daemon may be root, so its clients cannot make it open a path."""
        try:
            return resolve_text(text, self._folders, MAX_PACKED_CELLS)
        except LifeledError:
            if "\n" in text or not (os.path.dirname(text) or os.path.splitext(text)[1]):
                raise
            raise LifeledError(
                f"a running table does not open files such as {quoted(text)}; "
                "put it in your pattern folder and use its name, or use lifeled ctl load."
            ) from None

    def keep(self, pattern: Pattern, is_named: bool) -> Work[dict[str, str]]:
        folders = self._folders
        write = partial(keep_named, folders) if is_named else partial(keep_pattern, folders[0])
        path = yield from self._change(lambda: write(pattern))
        log.info("kept %s", printable(str(path)))
        return {"kept": path.stem, "path": str(path)}

    def rename(self, old: str, new: str) -> Work[dict[str, str]]:
        before, path = yield from self._change(lambda: rename_pattern(self._folders, old, new))
        log.info("renamed %s to %s", printable(str(before)), printable(path.name))
        return {"kept": path.stem, "path": str(path)}

    def delete(self, name: str) -> Work[dict[str, str]]:
        path = yield from self._change(lambda: delete_pattern(self._folders, name))
        log.info("deleted %s", printable(str(path)))
        return {"deleted": one_line(name_of_file(path.name))}

    def restore(self, name: str) -> Work[dict[str, str]]:
        path = yield from self._change(lambda: restore_pattern(self._folders, name))
        log.info("restored %s", printable(str(path)))
        return {"kept": one_line(name_of_file(path.name)), "path": str(path)}

    def _change(self, change: Callable[[], Result]) -> Work[Result]:
        """Change the folder in the thread, which touches only files. All else happens here, in the loop."""
        self.entries()
        changing = self._writer.submit(lambda: (change(), library(self._folders, self._read)))
        while not wait([changing], _WAIT_SECONDS).done:
            yield 0
        result, self._entries = changing.result()
        return result
