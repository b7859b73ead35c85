"""The library as the running table uses it: read once, and written to without holding up a frame."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from lifeled.errors import LifeledError, printable, quoted
from lifeled.library.folders import keep_pattern, library
from lifeled.library.resolve import resolve_pattern, resolve_text
from lifeled.life.fate.endings import Work
from lifeled.patterns.entry import OWN_KIND, Entry
from lifeled.patterns.packing import MAX_PACKED_CELLS
from lifeled.patterns.pattern import Pattern
from lifeled.places import pattern_folders
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

_WAIT_SECONDS = 0.001  # for the disk, in one slice of work


class PatternFolders:
    def __init__(self, settings: Settings) -> None:
        self._folders, self._config_file = pattern_folders(settings.pattern_folder), settings.config_file
        self._entries: list[Entry] | None = None
        self._given: dict[tuple[str, str], Pattern] = {}
        self._writer = ThreadPoolExecutor(1, "keep")  # a card can take seconds over one write

    def close(self) -> None:
        self._writer.shutdown()

    def entries(self) -> Sequence[Entry]:
        if self._entries is None:
            self._entries = library(self._folders)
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
        return resolve_pattern(text, self._folders)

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

    def keep(self, pattern: Pattern) -> Work[dict[str, str]]:
        self.entries()  # read before the new file is there, or it would be listed twice
        # The thread only writes the file. All else happens here, in the loop.
        writing = self._writer.submit(keep_pattern, self._folders[0].absolute(), pattern)
        while not wait([writing], _WAIT_SECONDS).done:
            yield 0
        path = writing.result()
        self._entries = [*self.entries(), Entry(path.stem, pattern.name, OWN_KIND, "", pattern)]
        log.info("kept %s", printable(str(path)))
        return {"kept": path.stem, "path": str(path)}
