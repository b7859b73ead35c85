"""A guest's private board, without a server."""

import pytest

from lifeled import Board, LifeledError
from lifeled.web.guests.board import MAX_BACK, MAX_EDITS, PrivateBoard

BLANK = Board(16, 16)
GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]


def do(board, command, times=1, **arguments):
    for _ in range(times):
        board.obey({"command": command, **arguments}, BLANK)
    return board.generation, board.now


def test_undo_and_redo_return_to_the_generations_that_were_left():
    board = PrivateBoard(BLANK)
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
    board = PrivateBoard(BLANK)
    _, glider = do(board, "draw", add=GLIDER)
    do(board, "step", MAX_BACK + 7)
    assert do(board, "rewind", 2) == (MAX_BACK + 5, glider.step(MAX_BACK + 5))
    assert board.past[-1].steps == MAX_BACK - 2
    do(board, "fill", MAX_EDITS + 5)
    do(board, "undo", MAX_EDITS)
    assert not board.sight()["can_undo"]
    assert not board.sight()["can_rewind"]
