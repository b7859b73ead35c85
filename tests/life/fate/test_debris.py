"""The proof from tiles finds the same endings as the proof that lists every cell."""

import random

import pytest

from lifeled.life.engines import create_engine
from lifeled.life.fate import open_endings, search
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.rule import LIFE
from lifeled.life.work import finish
from tests.life.engines.plane import moved, soup
from tests.life.fate.asking import cells_of, fate_of


@pytest.fixture(autouse=True)
def always_from_tiles(monkeypatch):
    monkeypatch.setattr(open_endings, "_FEW_CELLS", 0)


def ending_from_tiles(cells):
    engine = create_engine(None, cells, LIFE, OPEN_PLANE)
    return finish(search.fate_on_plane(engine, 20_000, None, names_objects=False)).ending


@pytest.mark.parametrize("seed", range(12))
def test_fills(seed):
    chance = random.Random(seed)
    cells = moved(soup(chance, 12, 12), chance.randint(-12, 32), chance.randint(-12, 32))
    cells |= cells_of(chance.choice(["pulsar", "blinker", "pentadecathlon", "beacon"]), 60, 25)
    assert ending_from_tiles(cells) == fate_of(cells).ending


@pytest.mark.parametrize("target", ["block", "blinker"])
@pytest.mark.parametrize("lane", range(-8, 9, 2))
def test_a_glider_that_hits_or_just_misses_distant_debris(target, lane):
    cells = cells_of("glider") | cells_of(target, 127 + lane, 127)
    assert ending_from_tiles(cells) == fate_of(cells).ending


def test_with_room_for_one_copy(monkeypatch):
    monkeypatch.setattr(search, "_KEPT_BYTES", 0)
    assert ending_from_tiles(cells_of("r-pentomino")).settles_at == 1103
