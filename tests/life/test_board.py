import pickle
import random

import pytest

from lifeled import Board, LifeledError
from tests.support.judges import golly_step, naive_step

SIZES = [(1, 1), (1, 7), (9, 1), (2, 2), (2, 5), (3, 3), (5, 4), (8, 8), (16, 8), (7, 13), (33, 5), (31, 30)]


def random_case(seed, first_birth):
    chance = random.Random(seed)
    width, height = SIZES[seed % len(SIZES)]
    birth = "".join(str(count) for count in range(first_birth, 9) if chance.random() < 0.4)
    survival = "".join(str(count) for count in range(9) if chance.random() < 0.4)
    rule = "B3/S23" if chance.random() < 0.3 else f"B{birth}/S{survival}"
    density = chance.uniform(0.1, 0.9)
    cells = {(x, y) for x in range(width) for y in range(height) if chance.random() < density}
    return cells, width, height, rule


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_agrees_with_a_naive_stepper(edges):
    for seed in range(144):
        cells, width, height, rule = random_case(seed, first_birth=0)
        board = Board.from_cells(width, height, cells, rule=rule, edges=edges)
        for _ in range(3):
            board, cells = board.step(), naive_step(cells, width, height, rule, edges)
            assert board.cells == cells, (seed, rule)
            assert board.population == len(cells)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_agrees_with_golly(edges):
    for seed in range(72):
        cells, width, height, rule = random_case(seed, first_birth=1)
        board = Board.from_cells(width, height, cells, rule=rule, edges=edges)
        assert board.step(9).cells == golly_step(cells, width, height, rule, edges, 9), (seed, rule)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_the_largest_board_agrees_with_golly(edges):
    chance = random.Random(1)
    cells = {(x, y) for x in range(256) for y in range(256) if chance.random() < 0.4}
    board = Board.from_cells(256, 256, cells, edges=edges)
    assert board.step(20).cells == golly_step(cells, 256, 256, edges=edges, generations=20)


@pytest.mark.parametrize(
    ("size", "rule", "edges", "cells", "generations", "expected"),
    [
        ((8, 8), "Life", "dead", {(7, 2), (7, 3), (7, 4)}, 2, set()),
        ((8, 8), "Life", "dead", {(0, 2), (0, 3), (0, 4)}, 1, {(0, 3), (1, 3)}),
        ((8, 8), "Life", "wrap", {(7, 2), (7, 3), (7, 4)}, 1, {(6, 3), (7, 3), (0, 3)}),
        ((16, 8), "Life", "wrap", {(2, 7), (3, 7), (4, 7)}, 1, {(3, 6), (3, 7), (3, 0)}),
        ((8, 8), "Life", "dead", {(0, 0), (1, 0), (0, 1), (1, 1)}, 1, {(0, 0), (1, 0), (0, 1), (1, 1)}),
        ((8, 8), "B2/S", "wrap", {(3, 3), (4, 3)}, 1, {(3, 2), (4, 2), (3, 4), (4, 4)}),
        ((8, 8), "B0/S", "wrap", set(), 1, {(x, y) for x in range(8) for y in range(8)}),
        ((8, 8), "B0/S", "wrap", set(), 2, set()),
    ],
)
def test_edges_and_rules(size, rule, edges, cells, generations, expected):
    assert Board.from_cells(*size, cells, rule=rule, edges=edges).step(generations).cells == expected


def test_a_board_is_a_value():
    blinker = Board.from_cells(5, 5, {(1, 2), (2, 2), (3, 2)})
    assert blinker.step(2) == blinker == blinker.step(0) == pickle.loads(pickle.dumps(blinker))
    assert len({blinker, blinker.step(), blinker.step(2)}) == 2
    assert blinker != Board.from_cells(5, 5, blinker.cells, edges="dead")


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: Board.from_cells(0, 8, []), "1 to 256"),
        (lambda: Board.from_cells(8, 257, []), "1 to 256"),
        (lambda: Board.from_cells(8.5, 8, []), "whole number"),
        (lambda: Board.from_cells(8, 8, [(8, 0)]), r"\(8, 0\) is off"),
        (lambda: Board.from_cells(8, 8, [(0, -1)]), r"\(0, -1\) is off"),
        (lambda: Board.from_cells(8, 8, [], edges="mirror"), '"wrap" or "dead"'),
        (lambda: Board.from_cells(8, 8, []).step(-1), "0 or more"),
    ],
)
def test_bad_arguments_are_explained(build, words):
    with pytest.raises(LifeledError, match=words):
        build()
