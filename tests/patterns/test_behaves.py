import itertools

import pytest

from lifeled import Board
from lifeled.library.folders import Library, classics
from lifeled.life.rule import LIFE, parse_rule
from lifeled.life.work import finish
from lifeled.patterns.behaves import behaves_on_board
from tests.library.test_classics import generations
from tests.patterns.placing import placed


@pytest.mark.parametrize(
    ("name", "board", "expected"),
    [
        ("glider", (16, 16, LIFE, "wrap"), True),
        ("glider", (16, 16, LIFE, "dead"), False),
        ("glider", (3, 3, LIFE, "wrap"), False),
        ("glider", (16, 16, parse_rule("HighLife"), "wrap"), True),
        ("glider", (16, 16, parse_rule("Seeds"), "wrap"), False),
        ("glider", (16, 16, parse_rule("Seeds"), "infinite"), False),
        ("glider", (16, 16, parse_rule("B03/S23"), "wrap"), False),
        ("block", (2, 2, LIFE, "dead"), True),
        ("block", (2, 2, LIFE, "wrap"), False),
        ("pulsar", (15, 15, None, "dead"), True),
        ("pulsar", (14, 14, None, "dead"), False),
        ("pentadecathlon", (18, 11, LIFE, "wrap"), True),
        ("pentadecathlon", (16, 16, LIFE, "wrap"), False),
        ("diehard", (64, 64, LIFE, "dead"), True),
        ("r-pentomino", (64, 64, LIFE, "wrap"), False),
        ("gun", (16, 16, LIFE, "wrap"), False),
        ("gun", (64, 64, LIFE, "wrap"), False),
        ("gun", (16, 16, LIFE, "infinite"), True),
    ],
)
def test_behaves_on_board(name, board, expected):
    assert finish(behaves_on_board(Library([]).find(name).pattern, *board)) is expected


@pytest.mark.parametrize(("width", "height", "edges"), [(16, 16, "wrap"), (32, 8, "wrap"), (20, 16, "dead")])
def test_what_behaves_keeps_the_planes_population_for_long(width, height, edges):
    behaving = [
        entry for entry in classics() if finish(behaves_on_board(entry.pattern, width, height, LIFE, edges))
    ]
    assert len(behaving) > 15
    for entry in behaving:
        board = Board.from_cells(width, height, placed(entry.pattern, width, height), LIFE, edges)
        for cells in itertools.islice(generations(entry), 200):
            assert board.population == len(cells), entry.name
            board = board.step()
