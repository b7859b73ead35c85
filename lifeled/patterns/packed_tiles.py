"""The open plane's cells for saved state and the socket: the steps from tile to tile, then their rows."""

import base64
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from lifeled.life.engines.tiles import SIDE, Tiles, batches
from lifeled.life.work import Work
from lifeled.patterns.pattern import MAX_CELLS, Pattern, pattern_of

_PLACE_BYTES = 16
_TILE_BYTES = _PLACE_BYTES + 4 * SIDE
_FARTHEST = 2**63 // SIDE
_WORDS_PER_SLICE = 1024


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
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(text, validate=True), (MAX_CELLS + 1) * _TILE_BYTES)
    count, spare = divmod(len(data), _TILE_BYTES)
    if spare or not unpacker.eof:
        raise ValueError
    xs, ys = places = np.frombuffer(data, "<i8", 2 * count).reshape(2, count).cumsum(axis=1)
    is_in_order = (ys[1:] > ys[:-1]) | (ys[1:] == ys[:-1]) & (xs[1:] > xs[:-1])
    if not is_in_order.all() or ((places < -_FARTHEST) | (places > _FARTHEST)).any():
        raise ValueError
    return Tiles.at(xs, ys, np.frombuffer(data[count * _PLACE_BYTES :], "<u4").reshape(count, SIDE))


def pattern_of_tiles(tiles: Tiles, about: Pattern) -> Work[Pattern]:
    """Return `about` with these cells, moved to the top left."""
    moved = pattern_of((yield from tiles.list_cells()))
    return replace(about, points=moved.points, states=moved.states)
