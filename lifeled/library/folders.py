"""The user's folders of patterns: list them after the classics, find one by name, and keep a new one."""

import contextlib
import itertools
import logging
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lifeled.errors import LifeledError, printable
from lifeled.files import cause_and_fix, write_atomically
from lifeled.library.classics import classics, classics_by_key
from lifeled.library.pattern_files import read_pattern
from lifeled.life.rule import name_key
from lifeled.patterns.entry import OWN_KIND, Entry
from lifeled.patterns.pattern import Pattern, one_line
from lifeled.patterns.write import to_rle

log = logging.getLogger(__name__)

_SUFFIX = re.compile(r"(\.(rle|cells|txt|lif|life|mc))?(\.gz)?$", re.I)


def own_files(folders: Iterable[Path]) -> dict[str, Path]:
    """Return the user's files by name, without reading them.

    A file's name loses its extension, unless a classic or an earlier file already has that name.
    """
    files: dict[str, Path] = {}
    taken = {"", "fill", *classics_by_key()}  # "fill" is a playlist's word for a random fill
    for path in itertools.chain.from_iterable(map(_files_in, folders)):
        whole = one_line(path.name)
        numbered = (f"{whole}-{number}" for number in itertools.count(2))
        choices = itertools.chain((_SUFFIX.sub("", whole, count=1), whole), numbered)
        name = next(choice for choice in choices if name_key(choice) not in taken)
        taken.add(name_key(name))
        files[name] = path
    return files


def _files_in(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        log.warning("Skipped the pattern folder %s: %s.", printable(str(folder)), error.strerror)
        return []
    # Only regular files: opening a pipe would wait forever.
    return [path for path in paths if path.name[0] != "." and path.name[-1] != "~" and os.path.isfile(path)]


def _own_entry(name: str, path: Path) -> Entry:
    pattern = read_pattern(path)
    pattern = replace(pattern, name=pattern.name or name)
    return Entry(name, pattern.name, OWN_KIND, "".join(pattern.comments[:1]), pattern, pattern.author)


def library(folders: Iterable[Path] = ()) -> list[Entry]:
    """Return the classics, then the user's patterns. A file that cannot be read is logged and skipped."""
    entries = list(classics())
    for name, path in own_files(folders).items():
        try:
            entries.append(_own_entry(name, path))
        except LifeledError as error:
            log.warning("Skipped %s", error)
    return entries


def find_entry(name: str, folders: Iterable[Path]) -> Entry | None:
    """Return the entry that goes by `name`, whatever its case, spaces and hyphens. Reads one file at most."""
    key = name_key(name)
    if entry := classics_by_key().get(key):
        return entry
    files = own_files(folders)
    matches = [own for own in files if name_key(own) == key]
    matches += [own for own, path in files.items() if path.name == name]
    return _own_entry(matches[0], files[matches[0]]) if matches else None


def keep_pattern(folder: Path, pattern: Pattern) -> Path:
    """Save the pattern as a new RLE file, named after it, that every user can read."""
    stem = "-".join(re.findall(r"[^\W_]+", pattern.name.lower()))[:50].rstrip("-") or "kept"
    data = to_rle(pattern).encode()
    try:
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            _open_to_all(folder, 0o755)
        path = _claim_name(folder, stem)
        try:
            _open_to_all(path, 0o644)
            write_atomically(path, data)
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        advice = cause_and_fix(error, "choose another folder with --pattern-folder")
        raise LifeledError(f"cannot keep the pattern in {printable(str(folder))}: {advice}.") from None
    return path


def _claim_name(folder: Path, stem: str) -> Path:
    """Create an empty file whose name is new to the library, even if another process is doing the same."""
    taken = {"fill", *classics_by_key(), *map(name_key, own_files([folder]))}
    number = 0
    while True:
        number += 1
        name = stem if number == 1 else f"{stem}-{number}"
        if name_key(name) not in taken:
            with contextlib.suppress(FileExistsError):
                (folder / f"{name}.rle").touch(exist_ok=False)
                return folder / f"{name}.rle"


def _open_to_all(path: Path, mode: int) -> None:
    # The web page may run as another user than the daemon. FAT has no modes to set.
    with contextlib.suppress(PermissionError):
        path.chmod(path.stat().st_mode | mode)
