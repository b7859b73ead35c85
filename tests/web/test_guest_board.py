"""A guest's private board, without a server."""

import pytest

from lifeled import Board, LifeledError
from lifeled.patterns.packing import pack_pattern
from lifeled.web.guests.board import MAX_BACK, MAX_EDITS, PrivateBoard, as_file, as_pattern, blank_for
from tests.support.tables import VirtualTable

BLANK = Board(16, 16)
GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]


def do(board, command, times=1, **arguments):
    for _ in range(times):
        board.obey({"command": command, **arguments}, BLANK)
    return board.generation, board.now


def test_undo_and_redo_return_to_the_generations_that_were_left():
    board = PrivateBoard([(BLANK, BLANK)])
    for cell in GLIDER:
        _, glider = do(board, "draw", add=[cell], gesture="one stroke")
    flown = do(board, "step", 9)
    assert flown == (9, glider.step(9))
    assert do(board, "draw", add=[[9, 9]])[0] == 9
    spoiled = do(board, "step", 2)
    assert do(board, "undo") == flown
    assert do(board, "undo") == (0, BLANK)
    assert do(board, "redo", 2) == spoiled
    do(board, "undo")
    assert do(board, "fill")[1].population > 50
    with pytest.raises(LifeledError, match="cannot redo"):
        do(board, "redo")


def test_the_past_is_bounded():
    board = PrivateBoard([(BLANK, BLANK)])
    _, glider = do(board, "draw", add=GLIDER)
    do(board, "step", MAX_BACK + 7)
    assert do(board, "rewind", 2) == (MAX_BACK + 5, glider.step(MAX_BACK + 5))
    assert board.past[-1].steps == MAX_BACK - 2
    do(board, "fill", MAX_EDITS + 5)
    do(board, "undo", MAX_EDITS)
    assert not board.sight()["can_undo"]
    assert not board.sight()["can_rewind"]


@pytest.mark.parametrize("size", ["8x8", "32x8", "64x64"])
@pytest.mark.parametrize("edges", ["wrap", "dead", "infinite"])
def test_a_full_board_fits_the_table(size, edges):
    table = VirtualTable(size=size, edges=edges)
    blank = blank_for(table.status)
    full = blank.with_bits(2 ** (blank.width * blank.height) - 1)
    table.do("load", pattern=pack_pattern(as_pattern(full, unwraps=True)))
    assert table.status["population"] == full.population


def test_a_glider_comes_off_a_torus_whole_wherever_it_is():
    board = Board.from_cells(9, 8, GLIDER)
    for generation in range(0, 4 * 72, 4):
        assert as_pattern(board.step(generation), unwraps=True).cells == set(map(tuple, GLIDER))
    corners = Board.from_cells(9, 8, [(0, 0), (8, 7)], edges="dead")
    assert as_pattern(corners, unwraps=True).cells == corners.cells


def test_a_saved_board_opens_in_its_place_with_its_rule_edges_and_dying_cells():
    saved = Board.from_cells(16, 16, [(15, 3), (14, 3)], "Brian's Brain", "dead").step()
    board = PrivateBoard([(BLANK, BLANK)])
    assert do(board, "open", text=as_file(saved)) == (0, saved)
    for text, words in (
        ("x = 17, y = 17\n17o16$o!", "your board is 16x16"),
        ("99999o!", "cells"),
        ("Dear Ada", ""),
    ):
        with pytest.raises(LifeledError, match=words or None):
            do(board, "open", text=text)
    assert board.now == saved
