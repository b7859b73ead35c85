"""Find the pattern that a user typed: a name, a file, an apgcode, some RLE, or - for standard input."""

import logging
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lifeled.errors import LifeledError, printable, quoted
from lifeled.library.folders import Library, classics, name_of_file, unknown_name
from lifeled.patterns.draft import APGCODE
from lifeled.patterns.pattern import MAX_BYTES, MAX_CELLS, Pattern
from lifeled.patterns.read import parse_pattern, read_file
from lifeled.places import pattern_folders

log = logging.getLogger(__name__)

_PATTERN_TEXT = re.compile(r"[\n\r$!=]|^[0-9bo.*\s]*+$", re.I)
# A shell takes $2 for a variable, and so makes boboo! of bo$2bo$3o!.
_JOINED_ROWS = re.compile(r"(?=.*(oo|bb))[0-9bo]++!")
_LONGEST_NAME = 255


def read_pattern(path: str | os.PathLike[str]) -> Pattern:
    """Return the pattern in a file, or if there is no such file, the one that has this name in the library.

    Raises LifeledError for a file that cannot be read, and for a rule or a surface that lifeled does not run.
    """
    if not isinstance(path, str) or os.path.isfile(path) or not re.fullmatch(r"[^/.\0]{1,255}", path):
        return read_file(path)
    library = Library(pattern_folders(None))
    if entry := library.find(path):
        return entry.pattern
    raise unknown_name(f"cannot read {printable(path)}: No such file or name", path, _names(library))


def resolve_pattern(text: str, folders: Sequence[Path], max_cells: int = MAX_CELLS) -> Pattern:
    """Return what `resolve_text` would, or the pattern in a file, or with "-" the one on standard input."""
    if text == "-":
        return _read_standard_input(max_cells)
    if re.match(r"https?://", text):
        raise LifeledError(f"{quoted(text)} is a web address", "download the file, and give its name")
    path = os.path.expanduser(text) if "\0" not in text else ""
    is_file = os.path.exists(path) and not os.path.isdir(path)
    is_path = text in (".", "..") or ("/" in text and not _PATTERN_TEXT.search(text))
    if is_path or (is_file and all(entry.name != text for entry in classics())):
        return read_file(path, max_cells)
    if _JOINED_ROWS.fullmatch(text):
        log.warning("%s has only one row; if the shell took its $ signs, use single quotes.", quoted(text))
    return resolve_text(text, folders, max_cells, "pattern or file")


def titled(pattern: Pattern, text: str) -> Pattern:
    """Return what `resolve_pattern` found for the text, with its file's name if it has none of its own."""
    if pattern.name or text == "-" or not os.path.isfile(os.path.expanduser(text)):
        return pattern
    return replace(pattern, name=name_of_file(os.path.basename(text)))


def resolve_text(
    text: str, folders: Sequence[Path], max_cells: int = MAX_CELLS, sought: str = "pattern"
) -> Pattern:
    """Return the pattern for a library name, an apgcode or a pattern's text. Never opens a named path."""
    name, library = text.strip(), Library(folders)
    is_text = bool(_PATTERN_TEXT.search(name) or re.fullmatch(APGCODE, name)) or len(name) > _LONGEST_NAME
    # Names are matched without their punctuation, which would make "3o!" the name of a file 3o.rle.
    may_be_name = len(name) <= _LONGEST_NAME and not re.search(r"[\n\r$/]|!$", name)
    if may_be_name and (entry := library.find(name)):
        return entry.pattern
    if is_text:
        return parse_pattern(text, "the pattern", max_cells)
    raise unknown_name(f"there is no {sought} {quoted(name)}", name, _names(library))


def _names(library: Library) -> list[str]:
    return [*(name for entry in classics() for name in (entry.name, *entry.aliases)), *library.files()]


def _read_standard_input(max_cells: int) -> Pattern:
    if sys.stdin is None:
        raise LifeledError("standard input is closed", "pipe a pattern in, or name a file")
    if sys.stdin.isatty():
        print("Paste the pattern, then press Ctrl-D on a new line.", file=sys.stderr)
    try:
        return parse_pattern(sys.stdin.buffer.read(MAX_BYTES + 1), "standard input", max_cells)
    except OSError as error:
        raise LifeledError(f"cannot read standard input: {error.strerror}", "name a file") from None
