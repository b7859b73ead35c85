"""The three Python names."""

import inspect

import pytest

from lifeled import Board, LifeledError, read_pattern

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


@pytest.mark.parametrize(
    ("function", "names", "required"),
    [
        (Board.from_cells, ["width", "height", "cells", "rule", "edges"], 3),
        (Board.step, ["self", "generations"], 1),
        (read_pattern, ["path"], 1),
    ],
)
def test_a_released_call_still_fits(function, names, required):
    parameters = list(inspect.signature(function).parameters.values())
    released = [(each.name, each.kind) for each in parameters[: len(names)]]
    assert released == [(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    assert all(each.default is not each.empty for each in parameters[required:])


def test_a_board_has_its_members_and_defaults():
    board = Board.from_cells(16, 12, GLIDER)
    later = board.step(3).step()
    assert isinstance(later, Board)
    assert (type(later.cells), type(later.population)) == (frozenset, int)
    assert (later.cells, later.population) == ({(x + 1, y + 1) for x, y in GLIDER}, 5)
    assert (later.width, later.height, later.edges, str(later.rule)) == (16, 12, "wrap", "B3/S23")
    assert board.cells == GLIDER


def test_a_board_follows_its_rule_and_edges():
    assert Board.from_cells(8, 8, GLIDER, edges="wrap").step(32).cells == GLIDER
    assert Board.from_cells(8, 8, GLIDER, edges="dead").step(32).cells == {(6, 6), (7, 6), (6, 7), (7, 7)}
    assert Board.from_cells(8, 8, {(3, 3), (4, 3)}, rule="B2/S").step().cells == {
        (3, 2),
        (4, 2),
        (3, 4),
        (4, 4),
    }


def test_a_pattern_has_its_cells_and_rule(tmp_path):
    (tmp_path / "ruled.rle").write_text("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n")
    (tmp_path / "plain.cells").write_text(".....\n...O.\n....O\n..OOO\n")
    ruled, plain = read_pattern(str(tmp_path / "ruled.rle")), read_pattern(tmp_path / "plain.cells")
    assert (ruled.cells, str(ruled.rule)) == (GLIDER, "B36/S23")
    assert (plain.cells, plain.rule) == (GLIDER, None)
    assert str(Board.from_cells(8, 8, ruled.cells, ruled.rule).rule) == "B36/S23"
    assert str(Board.from_cells(8, 8, plain.cells, plain.rule).rule) == "B3/S23"


def test_bad_input_raises_lifeled_error(tmp_path):
    with pytest.raises(LifeledError):
        read_pattern(tmp_path / "missing.rle")
    with pytest.raises(LifeledError):
        Board.from_cells(8, 8, GLIDER, rule="no such rule")
