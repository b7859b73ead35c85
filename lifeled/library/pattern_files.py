"""Read a pattern from a file or a stream, and write one to a file."""

import gzip
import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from lifeled.errors import LifeledError, printable
from lifeled.files import write_output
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


def writer_for(path: str | os.PathLike[str]) -> Callable[[Pattern], str]:
    """Return `to_plaintext` for .cells and .txt, else `to_rle`. Another format's extension is refused."""
    suffix = os.path.splitext(Path(path).name.lower().removesuffix(".gz"))[1]
    if suffix in _UNWRITTEN_SUFFIXES:
        shown = printable(str(path))
        raise LifeledError(f"cannot write a pattern as {suffix} ({shown})", "end the name in .rle or .cells")
    return to_plaintext if suffix in _PLAINTEXT_SUFFIXES else to_rle


def write_pattern(path: str | os.PathLike[str], pattern: Pattern) -> None:
    """Write the format that the name asks for, gzipped if it ends in .gz."""
    data = writer_for(path)(pattern).encode()
    is_gzipped = Path(path).name.lower().endswith(".gz")
    write_output(Path(path), gzip.compress(data, mtime=0) if is_gzipped else data)
