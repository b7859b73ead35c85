"""Write a pattern as RLE or plaintext, which Golly opens and which reads back as the same pattern."""

import contextlib
import gzip
import os
import re
from pathlib import Path

import numpy as np

from lifeled.errors import LifeledError, printable
from lifeled.files import names_a_descriptor, write_output
from lifeled.life.rule import LIFE
from lifeled.patterns.draft import LABELED
from lifeled.patterns.pattern import MAX_BYTES, MAX_LINES, Pattern, one_line
from lifeled.patterns.read import read_file
from lifeled.patterns.rle import state_letters

_LINE = re.compile(".{0,69}[^0-9p-y]")  # 70 characters at most, and whole runs
_AS_RLE = "write it as .rle"
_PLAINTEXT_SUFFIXES = (".cells", ".txt")
_UNWRITTEN_SUFFIXES = (".lif", ".life", ".mc", ".mcl", ".png", ".gif", ".jpg", ".json", ".csv")


def to_rle(pattern: Pattern) -> str:
    lines, grid = [], pattern.grid
    if grid and grid.offset:
        # Golly heeds this only on the first line, and puts the middle of a board at the origin.
        lines.append(f"#CXRLE Pos={grid.offset[0] - grid.width // 2},{grid.offset[1] - grid.height // 2}")
    tags = [("N", pattern.name), ("O", pattern.author), *(("C", comment) for comment in pattern.comments)]
    lines += [f"#{tag} {one_line(text)}" for tag, text in tags if text.strip()]
    rule = _rule_and_surface(pattern)
    lines.append(f"x = {pattern.width}, y = {pattern.height}" + (f", rule = {rule}" if rule else ""))
    return "\n".join([*lines, *_LINE.findall(f"{_runs(pattern)}!"), ""])


def _runs(pattern: Pattern) -> str:
    """Return the runs, which are put together as a table of characters, with zeros for those left out."""
    count = pattern.rule.states if pattern.rule else 2
    letters = np.array([*(map(state_letters, range(count)) if count > 2 else "bo"), "$"], "S2")
    (xs, ys), states = pattern.points.T, pattern.states
    down = np.diff(ys, prepend=ys.dtype.type(0))
    gaps = np.where(down, xs, np.diff(xs, prepend=xs.dtype.type(-1)) - 1)
    firsts = np.flatnonzero(down | gaps | (np.diff(states, prepend=np.uint8(0)) != 0))
    # Before each run of live cells come the $ signs and the dead cells that lead to it.
    counts = np.stack([down[firsts], gaps[firsts], np.diff(firsts, append=len(xs)).astype(xs.dtype)], axis=1)
    kinds = np.tile(np.array([count, 0, 0], np.uint16), (len(firsts), 1))
    kinds[:, 2] = states[firsts]
    counts, kinds = counts[counts > 0], kinds[counts > 0]
    places = len(str(counts.max(initial=0)))
    table = np.zeros((len(counts), places + 2), np.uint8)
    for place in range(places):
        table[:, places - 1 - place] = (counts // 10**place % 10 + ord("0")) * (counts >= max(2, 10**place))
    table[:, places:] = letters[kinds].view(np.uint8).reshape(-1, 2)
    return table.tobytes().replace(b"\0", b"").decode()


def _rule_and_surface(pattern: Pattern) -> str:
    if grid := pattern.grid:
        return f"{pattern.rule or LIFE}:{'T' if grid.edges == 'wrap' else 'P'}{grid.width},{grid.height}"
    return str(pattern.rule or "")


def to_plaintext(pattern: Pattern) -> str:
    """Return a picture of the pattern, or of its whole board. Golly skips the comment with the rule."""
    if pattern.population < len(pattern.points):
        raise LifeledError(f"plaintext cannot hold the dying cells of {pattern.rule}", _AS_RLE)
    grid = pattern.grid
    width, height, (left, top) = max(pattern.width, 1), max(pattern.height, 1), (0, 0)
    if grid and grid.offset:
        width, height, (left, top) = grid.width, grid.height, grid.offset
    labels = {"Author": pattern.author, "Rule": _rule_and_surface(pattern)}
    # Golly knows the format by the ! that starts it.
    lines = [f"!Name: {one_line(pattern.name)}".rstrip()]
    lines += [f"!{label}: {one_line(text)}" for label, text in labels.items() if text]
    lines += [f"!{'!' if LABELED.match(text) else ' '}{text}" for text in map(one_line, pattern.comments)]
    heading = "\n".join(lines) + "\n"
    if (width + 1) * height + len(heading.encode()) > MAX_BYTES or height + len(lines) >= MAX_LINES:
        raise LifeledError(f"a {width:,}x{height:,} pattern is too large for plaintext", _AS_RLE)
    picture = np.full((height, width + 1), ord("."), np.uint8)
    picture[:, -1] = ord("\n")
    picture[pattern.points[:, 1] + top, pattern.points[:, 0] + left] = ord("O")
    return heading + picture.tobytes().decode()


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
