"""Read a pattern from a file or a stream, and write one to a file."""

import contextlib
import gzip
import os
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from lifeled.errors import LifeledError, printable
from lifeled.files import names_a_descriptor, write_output
from lifeled.patterns.pattern import MAX_BYTES, MAX_CELLS, Pattern
from lifeled.patterns.read import parse_pattern
from lifeled.patterns.write import to_plaintext, to_rle

_PIECE = 1 << 16
_PLAINTEXT_SUFFIXES = (".cells", ".txt")
_UNWRITTEN_SUFFIXES = (".lif", ".life", ".mc", ".mcl", ".png", ".gif", ".jpg", ".json", ".csv")


def read_file(path: str | os.PathLike[str], max_cells: int = MAX_CELLS) -> Pattern:
    name = os.fsdecode(path)
    try:
        with open(path, "rb") as file:
            return read_stream(file, name, max_cells)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise LifeledError(f"cannot read {printable(name)}: {cause}", "check the file's name") from None


def read_stream(stream: BinaryIO, origin: str, max_cells: int) -> Pattern:
    # In pieces, because one large read would set aside the whole limit for every small file.
    pieces = islice(iter(lambda: stream.read(_PIECE), b""), MAX_BYTES // _PIECE + 1)
    return parse_pattern(b"".join(pieces), origin, max_cells)


def check_output(path: Path, force: bool) -> None:
    """Refuse a name that promises another format, and unless by `force`, a file that would be a loss."""
    if (suffix := _suffix(path)) in _UNWRITTEN_SUFFIXES:
        cause = f"cannot write a pattern as {suffix} ({printable(str(path))})"
        raise LifeledError(cause, "end the name in .rle or .cells")
    if not force:
        check_replaceable(path)


def check_replaceable(path: Path) -> None:
    """Any photo reads as a pattern, and so may a page of notes, so reading is not enough."""
    if not os.path.isfile(path) or not path.stat().st_size or names_a_descriptor(path):
        return
    with contextlib.suppress(LifeledError):
        old = read_file(path)
        if not (old.is_picture or old.is_among_words or old.doubts):
            return
    cause = f"{printable(str(path))} is already there, and holds something other than a pattern"
    raise LifeledError(cause, "choose another name, or add --force to replace it", "choose another name")


def write_pattern(path: str | os.PathLike[str], pattern: Pattern, force: bool = False) -> None:
    """Write the format that the name asks for, gzipped if it ends in .gz."""
    check_output(path := Path(path), force)
    data = (to_plaintext if _suffix(path) in _PLAINTEXT_SUFFIXES else to_rle)(pattern).encode()
    write_output(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)


def _suffix(path: Path) -> str:
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]
