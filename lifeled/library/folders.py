"""What the library holds: the classics of library.toml, then the files in the user's folders.

Recent drawings and deleted patterns are hidden, numbered files in those same folders. Moving a file to
another folder could follow a link that somebody has put there, and the daemon may be root.
"""

import contextlib
import glob
import itertools
import logging
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from lifeled.errors import LifeledError, guess_or, printable, quoted
from lifeled.files import cannot_write, write_atomically
from lifeled.life.rule import name_key, name_words
from lifeled.patterns.pattern import OWN_KIND, RECENT_KIND, Entry, Pattern, one_line
from lifeled.patterns.read import parse_pattern, read_file
from lifeled.patterns.write import to_rle

log = logging.getLogger(__name__)

MAX_RECENT = 20
_LONGEST_STEM = 50
_RESERVED = ("", "fill")  # "fill" is a playlist's word for a random fill
_UNFINISHED = ".drawing.rle"
_RECENT = re.compile(r"\.recent-(\d{1,18})(\.rle)")
_DELETED = re.compile(r"\.deleted-(\d{1,9})-(.+)", re.S)
_SUFFIX = re.compile(
    r"(\.(rle|cells|txt|lif|life|mcl?|json|csv|png|gif|p[bgp]m|bmp|jpe?g|tiff?|webp))?(\.gz)?$", re.I
)

Version: TypeAlias = tuple[str, Path, int, int, int]  # a name, its file, and numbers that change with it


@cache
def classics() -> tuple[Entry, ...]:
    entries = []
    for name, facts in tomllib.loads(Path(__file__).with_name("library.toml").read_text("utf-8")).items():
        pattern = parse_pattern(f"x = 0, y = 0, rule = Life\n{facts.pop('rle')}", name)
        author, comments = facts.pop("discoverer", ""), (facts["description"],)
        pattern = replace(pattern, name=facts["title"], author=author, comments=comments)
        entries.append(Entry(name, pattern=pattern, aliases=tuple(facts.pop("aliases", ())), **facts))
    return tuple(entries)


@cache
def classics_by_key() -> dict[str, Entry]:
    """Return the classics under the `name_key` of each of their names, titles and aliases."""
    return {name_key(name): each for each in classics() for name in (each.name, each.title, *each.aliases)}


class Library:
    """The first of the `folders` takes the patterns that are kept, and the drawings."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = list(dict.fromkeys(folders))
        self._read: dict[Version, Entry | None] = {}

    def entries(self) -> list[Entry]:
        """Return the classics, then the user's patterns. Only files that have changed are read again."""
        known, versions = self._read, versions_of(self.files())
        self._read = {each: known[each] if each in known else entry_or_none(each) for each in versions}
        return [*classics(), *filter(None, self._read.values())]

    def files(self) -> dict[str, Path]:
        """Return the user's files by name, without reading them.

        A file's name loses its extension, unless a classic or an earlier file already has that name.
        """
        files: dict[str, Path] = {}
        taken = {*_RESERVED, *classics_by_key()}
        for path in itertools.chain.from_iterable(map(_files_in, self._folders)):
            name = name_of_file(path.name)
            if name_key(name) in taken:
                name = next(_free_names(one_line(path.name), taken))
            taken.add(name_key(name))
            files[name] = path
        drawings = [path for folder in self._folders for _, path, _ in _hidden_in([folder], _RECENT)]
        return files | dict(zip(_free_names(RECENT_KIND, taken), drawings, strict=False))

    def deleted(self) -> dict[str, Path]:
        """Return the files that can be restored by their names, the last deleted first."""
        files: dict[str, Path] = {}
        for _, hidden, name in _hidden_in(self._folders, _DELETED):
            files.setdefault(name_of_file(name), hidden)
        return files

    def find(self, name: str) -> Entry | None:
        """Return the entry that goes by `name`, whatever its case, spaces and hyphens."""
        if entry := classics_by_key().get(name_key(name)):
            return entry
        found = self._find_file(name)
        return _own_entry(*found) if found else None

    def keep(self, pattern: Pattern, is_named: bool = False) -> Path:
        """Save a new RLE file that every user can read. Unless it `is_named`, a name in use gets a number."""
        if is_named and name_key(pattern.name) in self._taken_keys():
            cause = f"there is already a pattern named {quoted(pattern.name)}"
            raise LifeledError(cause, "choose another name")
        data, folder = to_rle(pattern).encode(), self._folders[0]
        with _changing(folder, "keep the pattern"):
            path = self._claim_name(_make_folder(folder), stem_for(pattern.name), ".rle")
            try:
                _open_to_all(path, 0o644)
                write_atomically(path, data)
            except BaseException:
                path.unlink()
                raise
        return path

    def rename(self, old: str, new: str) -> Path:
        """Write the pattern anew, since its name is inside it too. Return the new path."""
        path = self._own_file(old)
        pattern = read_file(path)
        hidden = _hide(path, "rename the pattern")
        try:
            renamed = self.keep(replace(pattern, name=new), is_named=True)
        except BaseException:
            with contextlib.suppress(OSError):  # it can still be restored
                hidden.rename(path)
            raise
        # A file from elsewhere may hold more than has been read from it, so it stays, as a deleted one does.
        with contextlib.suppress(OSError):
            if hidden.read_bytes() == to_rle(pattern).encode():
                hidden.unlink()
        return renamed

    def delete(self, name: str) -> Path:
        """Hide the pattern's file, and return the path that it had."""
        path = self._own_file(name)
        _hide(path, "delete the pattern")
        return path

    def restore(self, name: str) -> Path:
        """Bring back the pattern of this name that was deleted last. It never replaces another file."""
        for _, hidden, file_name in _hidden_in(self._folders, _DELETED):
            stem = _SUFFIX.sub("", file_name, count=1)
            if name == file_name or name_key(name) == name_key(stem):
                with _changing(hidden.parent, "restore the pattern"):
                    return hidden.replace(self._claim_name(hidden.parent, stem, file_name.removeprefix(stem)))
        names = list(self.deleted())
        latest = f"the last deleted: {printable(', '.join(names[:5]))}" if names else "none has been deleted"
        raise LifeledError(f"no deleted pattern is named {quoted(name)}", guess_or(latest, name, names))

    def write_drawing(self, pattern: Pattern) -> None:
        """Write the drawing on the table. That is done after each stroke, so that a kill cannot lose it."""
        # Under a name that nobody can guess, so that no link in the folder is followed.
        new = _make_folder(self._folders[0]) / f".lifeled-{os.urandom(6).hex()}.tmp"
        write_atomically(new, to_rle(pattern).encode())
        _open_to_all(new, 0o644)
        new.replace(new.with_name(_UNFINISHED))

    def list_drawing(self) -> None:
        """Make the drawing that was last written the newest of the list, if it is not there yet."""
        folder = self._folders[0]
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            data = (folder / _UNFINISHED).read_bytes()
            older = [path for _, path, _ in _hidden_in([folder], _RECENT)]
            (folder / _UNFINISHED).replace(folder / f".recent-{_next_number(folder, _RECENT)}.rle")
            others = [path for path in older if path.read_bytes() != data][: MAX_RECENT - 1]
            for path in set(older).difference(others):
                path.unlink()

    def _find_file(self, name: str) -> tuple[str, Path] | None:
        """Return the library's own spelling of the name of one of the user's patterns, and its file."""
        key, files = name_key(name), self.files().items()
        matches = [(own, path) for own, path in files if name_key(own) == key]
        matches += [(own, path) for own, path in files if path.name == name]
        # A file may be named without the marks of the name inside it.
        unmarked = ((own, path) for own, path in files if name_key(own) == re.sub(r"\W", "", key))
        named_inside = (found for found in unmarked if name_key(read_file(found[1]).name) == key)
        return next(itertools.chain(matches, named_inside), None)

    def _own_file(self, name: str) -> Path:
        if name_key(name) in classics_by_key():
            raise LifeledError(f"{quoted(name)} is one of the classics, which stay", "choose one of your own")
        if found := self._find_file(name):
            return found[1]
        raise unknown_name(f"you have no pattern named {quoted(name)}", name, self.files())

    def _taken_keys(self) -> set[str]:
        """Return the key of every name that a new pattern may not have."""
        return {*_RESERVED, *classics_by_key(), *map(name_key, self.files())}

    def _claim_name(self, folder: Path, stem: str, suffix: str) -> Path:
        """Create an empty file whose name is new to the library, even if another process does the same."""
        names = _free_names(stem, self._taken_keys())
        while True:
            with contextlib.suppress(FileExistsError):
                (path := folder / (next(names) + suffix)).touch(exist_ok=False)
                return path


def versions_of(files: dict[str, Path]) -> Iterator[Version]:
    for name, path in files.items():
        with contextlib.suppress(OSError):  # it has just gone
            facts = path.stat()
            yield name, path, facts.st_ino, facts.st_mtime_ns, facts.st_size


def entry_or_none(version: Version) -> Entry | None:
    """A file that cannot be read is skipped, and logged until its owner deletes it."""
    try:
        return _own_entry(*version[:2])
    except LifeledError as error:
        if not _DELETED.fullmatch(version[1].name):
            log.warning("Skipped %s", error)
        return None


def _own_entry(name: str, path: Path) -> Entry:
    pattern = read_file(path)
    if _RECENT.fullmatch(path.name):
        title = f"Recent drawing {name.partition('-')[2]}".strip()
        return Entry(name, title, RECENT_KIND, "", replace(pattern, name=title))
    pattern = replace(pattern, name=pattern.name or name)
    # Files that were kept under one name differ by a number, and so must their titles.
    number = re.fullmatch(rf"{re.escape(stem_for(pattern.name))}-(\d+)", name)
    title = f"{pattern.name} {number[1]}" if number else pattern.name
    kind = "deleted" if _DELETED.fullmatch(path.name) else OWN_KIND
    return Entry(name, title, kind, "".join(pattern.comments[:1]), pattern)


def unknown_name(cause: str, name: str, known: Iterable[str]) -> LifeledError:
    """Return the error for a name that is none of those `known`."""
    if guess := guess_or("", name.lower(), known):
        return LifeledError(cause, guess)
    return LifeledError(cause, "see lifeled patterns for the names", "look for it in the Library")


def name_of_file(file_name: str) -> str:
    return _SUFFIX.sub("", one_line(file_name), count=1)


def stem_for(name: str) -> str:
    """Return a safe name for the file of a pattern, by which the pattern's own name finds it too."""
    return "-".join(name_words(name))[:_LONGEST_STEM].rstrip("-") or "kept"


def _free_names(stem: str, taken: set[str]) -> Iterator[str]:
    """Return "stem", "stem-2" and so on without end, but for those whose key is taken."""
    names = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return (name for name in names if name_key(name) not in taken)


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


def _hide(path: Path, purpose: str) -> Path:
    with _changing(path.parent, purpose):
        return path.rename(path.with_name(f".deleted-{_next_number(path.parent, _DELETED)}-{path.name}"))


def _hidden_in(folders: Iterable[Path], form: re.Pattern[str]) -> list[tuple[int, Path, str]]:
    """Return the number, the path and the rest of the name of each such file, the newest first."""
    paths = (folder / name for folder in folders for name in glob.glob(".*", root_dir=folder))
    found = ((int(match[1]), path, match[2]) for path in paths if (match := form.fullmatch(path.name)))
    return sorted((each for each in found if os.path.isfile(each[1])), reverse=True)


def _next_number(folder: Path, form: re.Pattern[str]) -> int:
    return 1 + max((number for number, *_ in _hidden_in([folder], form)), default=0)


@contextlib.contextmanager
def _changing(folder: Path, purpose: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = cannot_write(folder, error, "choose another folder with --pattern-folder").fix
        cause = f"cannot {purpose} in {printable(str(folder))}: {error.strerror}"
        raise LifeledError(cause, fix, "tell whoever looks after the table") from None


def _make_folder(folder: Path) -> Path:
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        _open_to_all(folder, 0o755)
    return folder


def _open_to_all(path: Path, mode: int) -> None:
    # The web page may run as another user than the daemon. FAT has no modes to set.
    with contextlib.suppress(PermissionError):
        path.chmod(path.stat().st_mode | mode)
