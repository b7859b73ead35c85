"""Changes to the user's folder of patterns: keep, rename, delete, restore, and the recent drawings."""

import contextlib
import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lifeled.errors import LifeledError, guess_or, printable, quoted
from lifeled.files import cannot_write, write_atomically
from lifeled.library.folders import (
    classics_by_key,
    find_file,
    free_names,
    name_of_file,
    own_files,
    recent_files,
    stem_for,
    taken_keys,
    unknown_name,
)
from lifeled.library.pattern_files import read_file
from lifeled.life.rule import name_key
from lifeled.patterns.pattern import Pattern, one_line
from lifeled.patterns.write import to_rle

MAX_RECENT = 20
_UNFINISHED = ".drawing.rle"
# A deleted file is hidden in its own folder. Moving it to another could follow a link that somebody has
# put there, and the daemon may be root.
_DELETED = re.compile(r"\.deleted-(\d{1,9})-(.+)", re.S)


def keep_pattern(folder: Path, pattern: Pattern) -> Path:
    """Save the pattern as a new RLE file, named after it, that every user can read."""
    data = to_rle(pattern).encode()
    with _changing(folder, "keep the pattern"):
        path = _claim_name(_make_folder(folder), stem_for(pattern.name))
        try:
            _open_to_all(path, 0o644)
            write_atomically(path, data)
        except BaseException:
            path.unlink()
            raise
    return path


def keep_named(folders: Sequence[Path], pattern: Pattern) -> Path:
    """Keep a pattern under exactly its name, or refuse a name that is in use."""
    if name_key(pattern.name) in taken_keys(folders):
        raise LifeledError(f"there is already a pattern named {quoted(pattern.name)}", "choose another name")
    return keep_pattern(folders[0], pattern)


def rename_pattern(folders: Sequence[Path], old: str, new: str) -> Path:
    """Write the pattern anew, since its name is inside it too. Return the new path."""
    path = _own_file(folders, old)
    pattern = read_file(path)
    hidden = _hide(path, "rename the pattern")
    try:
        renamed = keep_named(folders, replace(pattern, name=new))
    except BaseException:
        with contextlib.suppress(OSError):  # it can still be restored
            hidden.rename(path)
        raise
    # A file from elsewhere may hold more than has been read from it, so it stays, as a deleted one does.
    with contextlib.suppress(OSError):
        if hidden.read_bytes() == to_rle(pattern).encode():
            hidden.unlink()
    return renamed


def delete_pattern(folders: Sequence[Path], name: str) -> Path:
    """Hide the pattern's file, and return the path that it had."""
    path = _own_file(folders, name)
    _hide(path, "delete the pattern")
    return path


def restore_pattern(folders: Sequence[Path], name: str) -> Path:
    """Bring back the pattern of this name that was deleted last. It never replaces another file."""
    for _, hidden, file_name in _deleted_in(folders):
        stem = name_of_file(file_name)
        if name == file_name or name_key(name) == name_key(stem):
            with _changing(hidden.parent, "restore the pattern"):
                return hidden.replace(_claim_name(hidden.parent, stem, file_name.removeprefix(stem)))
    names = list(deleted_files(folders))
    latest = f"the last deleted: {printable(', '.join(names[:5]))}" if names else "none has been deleted"
    raise LifeledError(f"no deleted pattern is named {quoted(name)}", guess_or(latest, name, names))


def deleted_files(folders: Sequence[Path]) -> dict[str, Path]:
    """Return the files that can be restored by their names, the last deleted first."""
    files: dict[str, Path] = {}
    for _, hidden, name in _deleted_in(folders):
        files.setdefault(one_line(name_of_file(name)), hidden)
    return files


def write_drawing(folder: Path, pattern: Pattern) -> None:
    """Write the drawing on the table. That is done after each stroke, so that a kill cannot lose it."""
    # Under a name that nobody can guess, so that no link in the folder is followed.
    new = _make_folder(folder) / f".lifeled-{os.urandom(6).hex()}.tmp"
    write_atomically(new, to_rle(pattern).encode())
    _open_to_all(new, 0o644)
    new.replace(folder / _UNFINISHED)


def list_drawing(folder: Path) -> None:
    """Make the drawing that was last written the newest of the list, if it is not there yet."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        data, older = (folder / _UNFINISHED).read_bytes(), recent_files(folder)
        (folder / _UNFINISHED).replace(folder / f".recent-{max(older, default=0) + 1}.rle")
        others = [path for path in older.values() if path.read_bytes() != data][: MAX_RECENT - 1]
        for path in set(older.values()).difference(others):
            path.unlink()


def _own_file(folders: Sequence[Path], name: str) -> Path:
    if name_key(name) in classics_by_key():
        raise LifeledError(f"{quoted(name)} is one of the classics, which stay", "choose one of your own")
    if found := find_file(name, folders):
        return found[1]
    raise unknown_name(f"you have no pattern named {quoted(name)}", name, own_files(folders))


def _hide(path: Path, purpose: str) -> Path:
    number = 1 + max((number for number, *_ in _deleted_in([path.parent])), default=0)
    with _changing(path.parent, purpose):
        return path.rename(path.with_name(f".deleted-{number}-{path.name}"))


def _deleted_in(folders: Sequence[Path]) -> list[tuple[int, Path, str]]:
    """Return the number, the path and the former name of each deleted file, the last deleted first."""
    paths = (folder / name for folder in folders for name in glob.glob(".deleted-*", root_dir=folder))
    found = ((int(match[1]), path, match[2]) for path in paths if (match := _DELETED.fullmatch(path.name)))
    return sorted(found, reverse=True)


@contextlib.contextmanager
def _changing(folder: Path, purpose: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = cannot_write(folder, error, "choose another folder with --pattern-folder").fix
        cause = f"cannot {purpose} in {printable(str(folder))}: {error.strerror}"
        raise LifeledError(cause, fix, "tell whoever looks after the table") from None


def _claim_name(folder: Path, stem: str, suffix: str = ".rle") -> Path:
    """Create an empty file whose name is new to the library, even if another process is doing the same."""
    names = free_names(stem, taken_keys([folder]))
    while True:
        with contextlib.suppress(FileExistsError):
            (path := folder / (next(names) + suffix)).touch(exist_ok=False)
            return path


def _make_folder(folder: Path) -> Path:
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        _open_to_all(folder, 0o755)
    return folder


def _open_to_all(path: Path, mode: int) -> None:
    # The web page may run as another user than the daemon. FAT has no modes to set.
    with contextlib.suppress(PermissionError):
        path.chmod(path.stat().st_mode | mode)
