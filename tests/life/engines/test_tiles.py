"""Tiles answer as a set of cells would."""

import random

import numpy as np
import pytest

from lifeled.life.arrays import to_array
from lifeled.life.board import Board
from lifeled.life.engines.tiles import Tiles
from lifeled.life.geometry import Box
from tests.life.engines.plane import box_of, moved, soup

NEAR_AND_FAR = pytest.mark.parametrize("start", [0, -(2**34), 2**35 + 7, -(2**70)])


def scattered(chance, start):
    """Return a few patches that lie across the borders of tiles."""
    corners = [(start + chance.randint(-90, 90), chance.randint(-90, 90) - start) for _ in range(4)]
    return {cell for corner in corners for cell in moved(soup(chance, 40, 40, chance.random()), *corner)}


@NEAR_AND_FAR
def test_cells_come_back(start):
    cells = scattered(random.Random(start), start)
    tiles = Tiles.of_cells(cells)
    assert (tiles.cells(), tiles.population, tiles.bounds()) == (cells, len(cells), box_of(cells))


@NEAR_AND_FAR
def test_an_edit_removes_and_then_adds_and_leaves_the_old_tiles_alone(start):
    chance = random.Random(start)
    cells, removed, added = scattered(chance, 0), scattered(chance, 0), scattered(chance, start)
    tiles = Tiles.of_cells(cells)
    edited = tiles.edited(Tiles.of_cells(removed), Tiles.of_cells(added))
    assert (edited.cells(), edited.population) == (cells - removed | added, len(cells - removed | added))
    assert tiles.cells() == cells
    assert not len(tiles.edited(tiles, tiles.emptied()))


@NEAR_AND_FAR
@pytest.mark.parametrize("fringe", [1, 37, 400])
def test_a_box_may_leave_out_a_fringe(start, fringe):
    cells = scattered(random.Random(start), start)
    xs, ys = (sorted(axis)[fringe:-fringe] for axis in zip(*cells, strict=True))
    assert Tiles.of_cells(cells).bounds(fringe) == box_of(list(zip(xs, ys, strict=True)))


@pytest.mark.parametrize(("width", "height"), [(1, 1), (32, 64), (70, 33)])
def test_an_array_of_any_size(width, height):
    cells = soup(random.Random(1), width, height)
    bits = Board.from_cells(width, height, cells).bits
    array = to_array(bits, width, height)
    tiles = Tiles.of_array(array, -45, 2**70 + 3)
    assert tiles.cells() == moved(cells, -45, 2**70 + 3)
    assert (tiles.array(Box(-45, 2**70 + 3, width, height)) == array).all()


@pytest.mark.parametrize(("start", "kind"), [(0, np.int32), (2**35 + 7, np.int64), (-(2**70), object)])
def test_points_in_any_order_come_back(monkeypatch, start, kind):
    monkeypatch.setattr("lifeled.life.engines.tiles._POINTS_AT_ONCE", 500)
    cells = scattered(random.Random(start), start)
    tiles = Tiles.of_points(*np.array(list(cells), kind).T)
    assert (set(zip(*tiles.points(), strict=True)), tiles.population) == (cells, len(cells))


def test_no_cells():
    tiles = Tiles.of_cells(())
    assert (tiles.cells(), tiles.population, tiles.bounds()) == (set(), 0, None)
    assert not len(Tiles.of_points(*tiles.points()))
