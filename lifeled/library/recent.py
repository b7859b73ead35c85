"""The recent drawings, which are hidden files in the pattern folder.

The drawing on the table is written after each stroke, so that a kill cannot lose it. It joins the list when
something replaces it, when the table stops, or else at the next start.
"""

import contextlib
import os
from pathlib import Path

from lifeled.files import write_atomically
from lifeled.library.folders import recent_files
from lifeled.library.keeping import make_folder, open_to_all
from lifeled.patterns.pattern import Pattern
from lifeled.patterns.write import to_rle

MAX_RECENT = 20
_UNFINISHED = ".drawing.rle"


def write_drawing(folder: Path, pattern: Pattern) -> None:
    # Under a name that nobody can guess, so that no link in the folder is followed.
    new = make_folder(folder) / f".lifeled-{os.urandom(6).hex()}.tmp"
    write_atomically(new, to_rle(pattern).encode())
    open_to_all(new, 0o644)
    new.replace(folder / _UNFINISHED)


def list_drawing(folder: Path) -> None:
    """Make the drawing that was last written the newest of the list, if it is not there yet."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        data, older = (folder / _UNFINISHED).read_bytes(), recent_files(folder)
        (folder / _UNFINISHED).replace(folder / f".recent-{max(older, default=0) + 1}.rle")
        others = [path for path in older.values() if path.read_bytes() != data][: MAX_RECENT - 1]
        for path in set(older.values()).difference(others):
            path.unlink()
