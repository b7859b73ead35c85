import random

import pytest

from lifeled import Board
from lifeled.life.fate.endings import Ending, find_ending
from lifeled.life.work import finish
from lifeled.patterns.read import parse_pattern

GLIDER = "bo$2bo$3o!"


def board_of(side, *placed):
    cells = {(x + left, y + top) for rle, left, top in placed for x, y in parse_pattern(rle, "test").cells}
    return Board.from_cells(side, side, cells)


def ending_of(board, limit=10**5):
    return finish(find_ending(board, limit))


def test_known_endings():
    assert ending_of(board_of(16, ("3o$bo!", 0, 0))) == Ending(9, 2, 12)
    assert ending_of(board_of(8, ("4$o5b2o$4b3o!", 0, 0))).period == 48
    assert ending_of(board_of(8, ("2o$2b3o5$3o$2o!", 0, 0))).period == 132
    assert ending_of(board_of(32, (GLIDER, 0, 0), ("2bo4bo$2ob4ob2o$2bo4bo!", 16, 4))) == Ending(0, 1920, 17)


def test_a_steady_population_is_not_an_ending():
    assert ending_of(board_of(32, (GLIDER, 0, 0), ("2o$2o!", 20, 20))) == Ending(70, 1, 0)


def test_no_ending_is_claimed_beyond_the_limit():
    assert ending_of(board_of(32, (GLIDER, 0, 0)), limit=100) is None


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_remembering_every_board(seed):
    chance = random.Random(seed)
    width, height = chance.randint(1, 9), chance.randint(1, 9)
    rule, edges = chance.choice(["life", "highlife", "B03/S23", "maze"]), chance.choice(["wrap", "dead"])
    board = start = Board(width, height, chance.getrandbits(width * height), rule, edges)
    seen = {}
    while board not in seen:
        seen[board], board = len(seen), board.step()
    assert ending_of(start, 10**6) == Ending(seen[board], len(seen) - seen[board], board.population)
