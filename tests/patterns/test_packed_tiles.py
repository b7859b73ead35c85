import base64
import random
import zlib

import numpy as np
import pytest

from lifeled.life.engines.tiles import Tiles
from lifeled.life.work import finish
from lifeled.patterns.packing import pack_tiles, unpack_tiles
from tests.life.engines.plane import GLIDER, moved, soup


def packed(xs, ys, rows):
    data = np.array([*xs, *ys], "<i8").tobytes() + np.array(rows, "<u4").tobytes()
    return base64.b64encode(zlib.compress(data)).decode()


@pytest.mark.parametrize(
    "cells",
    [
        set(),
        moved(soup(random.Random(1), 300, 200, 0.1), -150, -33),
        moved(GLIDER, 2**62 - 9, -(2**62)) | moved(GLIDER, -(2**62), 2**62 - 9),
    ],
    ids=["none", "many", "far"],
)
def test_cells_come_back(cells):
    assert unpack_tiles(finish(pack_tiles(Tiles.of_cells(cells)))).cells() == cells


def test_the_stored_format():
    """The steps in x, the steps in y, and then 32 rows for each tile, whose lowest bit is on the left."""
    text = packed([-1, 3], [0, 1], [1, *[0] * 31, *[0] * 31, 2**31 + 2])
    assert unpack_tiles(text).cells() == {(-32, 0), (65, 63), (95, 63)}


@pytest.mark.parametrize(
    "text",
    [
        packed([0, 0], [0, 0], [1] * 64),
        packed([0, 0], [0, -1], [1] * 64),
        packed([2**62], [0], [1] * 32),
        packed([0], [0], [1] * 31),
        packed([0], [0], [1] * 32)[:-4],
        "not base64!",
    ],
    ids=["twice", "out of order", "too far", "a row short", "cut off", "text"],
)
def test_damage_is_refused(text):
    with pytest.raises((ValueError, zlib.error)):
        unpack_tiles(text)
