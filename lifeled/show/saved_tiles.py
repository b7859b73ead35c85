"""The open plane's cells in saved state: the steps from tile to tile, then the rows of each, compressed."""

import base64
import zlib

import numpy as np

from lifeled.life.engines.tiles import SIDE, Tiles
from lifeled.patterns.limits import MAX_CELLS

_PLACE_BYTES = 16
_TILE_BYTES = _PLACE_BYTES + 4 * SIDE
_FARTHEST = 2**63 // SIDE


def encode_tiles(tiles: Tiles) -> str:
    steps = np.diff(np.array(tiles.places(), "<i8"), prepend=np.int64(0)).astype("<i8")
    return base64.b64encode(zlib.compress(steps.tobytes() + tiles.rows.astype("<u4").tobytes(), 3)).decode()


def decode_tiles(text: str) -> Tiles:
    """Raise ValueError or zlib.error for anything that `encode_tiles` did not make."""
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
