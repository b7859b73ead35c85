"""Cells as compressed text, for the control socket and saved state.

A pattern travels already parsed, so that the daemon runs no reader on a client's text. It is the steps from
each cell to the next. The open plane is the steps from tile to tile, and then the tiles' rows.
"""

import base64
import re
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from lifeled.errors import LifeledError
from lifeled.life.board import FIXED_EDGES
from lifeled.life.engines.tiles import SIDE, Tiles, batches
from lifeled.life.rule import LIFE, parse_rule
from lifeled.life.work import Work
from lifeled.patterns.pattern import (
    MAX_CELLS,
    MAX_COMMENTS,
    MAX_PIXELS,
    Grid,
    Pattern,
    at_top_left,
    one_line,
    pattern_of,
)

MAX_PACKED_CELLS = 500_000  # as many as the table's open plane holds
_QUICK_CELLS = 5000  # with a few comments, they are unpacked and placed between two frames
_PLACE_BYTES = 16
_TILE_BYTES = _PLACE_BYTES + 4 * SIDE
_FARTHEST = 2**63 // SIDE
_WORDS_PER_SLICE = 1024


def pack_pattern(pattern: Pattern) -> dict[str, Any]:
    if len(pattern.points) > MAX_PACKED_CELLS:
        cause = f"the pattern has {len(pattern.points):,} cells, and the table holds {MAX_PACKED_CELLS:,}"
        raise LifeledError(cause, "use lifeled evolve for one this large", "use a smaller pattern")
    steps = np.diff(pattern.points.T, prepend=0).astype("<i4")
    notes = "\n".join((pattern.author, *pattern.comments))
    grid = pattern.grid
    return {
        "name": pattern.name,
        "count": len(pattern.points),
        "cells": base64.b64encode(zlib.compress(steps.tobytes() + pattern.states.tobytes(), 3)).decode(),
        "notes": base64.b64encode(notes.encode()).decode(),
        "rule": pattern.rule and str(pattern.rule),
        "is_picture": pattern.is_picture,
        "grid": grid and [grid.width, grid.height, grid.edges, *(grid.offset or ())],
    }


def is_quick(packed: Any) -> bool:
    """Return whether `unpack_pattern` and placing take no longer than a frame allows."""
    match packed:
        case {"count": int(count), "notes": str(notes), "is_picture": is_picture}:
            return count + len(notes) <= _QUICK_CELLS and not is_picture
    return True  # to refuse


def unpack_pattern(packed: Any) -> Pattern:
    """Raise LifeledError for anything that `pack_pattern` did not make."""
    try:
        count, rule = packed["count"], None if packed["rule"] is None else parse_rule(packed["rule"])
        data = _unpacked(packed["cells"], 9 * min(max(count, 0), MAX_PACKED_CELLS))
        states = np.frombuffer(data[8 * count :], np.uint8).reshape(count)
        points = np.frombuffer(data, "<i4", 2 * count).reshape(2, count).cumsum(axis=1, dtype=np.int64).T
        if not states.all() or states.max(initial=0) >= (rule or LIFE).states:
            raise ValueError
        notes = base64.b64decode(packed["notes"]).decode().split("\n", MAX_COMMENTS)
        name, author, *comments = map(one_line, [packed["name"], *notes])
        grid = None if packed["grid"] is None else _grid(*packed["grid"])
        cells, _ = at_top_left(points, states)
        is_picture = bool(packed["is_picture"]) and cells.width * cells.height <= MAX_PIXELS
        return Pattern(cells.points, cells.states, rule, name, author, tuple(comments), grid, is_picture)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError, zlib.error):
        fix = "send it with lifeled ctl load, or from the web page"
        raise LifeledError("that is not a pattern as the table takes it", fix, "upload it again") from None


def unpack_board(answer: dict[str, Any]) -> Pattern:
    """Return the pattern in the table's answer to "board"."""
    pattern = unpack_pattern(answer["pattern"])
    cells = pattern_of(unpack_tiles(answer["tiles"])) if "tiles" in answer else pattern
    comments = [line for line in pattern.comments if not re.fullmatch(r"At generation \d+\.", line)]
    comments.append(f"At generation {answer['generation']}.")
    return replace(pattern, points=cells.points, states=cells.states, comments=tuple(comments))


def _grid(width: int, height: int, edges: str, *offset: int) -> Grid:
    if edges not in FIXED_EDGES:
        raise ValueError(edges)
    x, y = np.array(offset or (0, 0), np.int64).tolist()  # placing adds them to such an array
    return Grid(int(width), int(height), edges, (x, y) if offset else None)


def pack_tiles(tiles: Tiles) -> Work[str]:
    steps = np.diff(np.array(tiles.places(), "<i8"), prepend=np.int64(0)).astype("<i8")
    packer, pieces = zlib.compressobj(3), []
    for words in (steps.ravel(), tiles.rows.astype("<u4", copy=False).ravel()):
        for part in batches(len(words), _WORDS_PER_SLICE):
            pieces.append(packer.compress(words[part].tobytes()))
            yield 0
    return base64.b64encode(b"".join([*pieces, packer.flush()])).decode()


def unpack_tiles(text: Any) -> Tiles:
    """Raise ValueError or zlib.error for anything that `pack_tiles` did not make."""
    data = _unpacked(text, MAX_CELLS * _TILE_BYTES)
    count, spare = divmod(len(data), _TILE_BYTES)
    if spare:
        raise ValueError
    xs, ys = places = np.frombuffer(data, "<i8", 2 * count).reshape(2, count).cumsum(axis=1)
    is_in_order = (ys[1:] > ys[:-1]) | (ys[1:] == ys[:-1]) & (xs[1:] > xs[:-1])
    if not is_in_order.all() or ((places < -_FARTHEST) | (places > _FARTHEST)).any():
        raise ValueError
    return Tiles.at(xs, ys, np.frombuffer(data[count * _PLACE_BYTES :], "<u4").reshape(count, SIDE))


def _unpacked(text: Any, limit: int) -> bytes:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(text, validate=True), limit + 1)
    if not unpacker.eof:
        raise ValueError
    return data
