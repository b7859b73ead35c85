import pytest

from lifeled import Board, LifeledError
from lifeled.show.history import MAX_POINTS
from tests.support.tables import VirtualTable

ROW = [[x, 8] for x in range(6, 10)]


def board_of(table):
    return [table.status[key] for key in ("rows", "generation", "rule", "table_rule", "soup")]


def test_a_gesture_is_one_entry_however_many_pieces_it_has():
    table = VirtualTable()
    table.do("clear")
    table.do("draw", add=[[0, 0]], gesture="first")
    for x in range(600):  # more than the history has room for
        table.do("draw", add=[[x % 16, 5]], gesture="second")
    table.do("undo")
    assert table.cells == {(0, 0)}
    table.do("redo")
    assert len(table.cells) == 17


def test_redo_retraces_every_undo_until_the_next_edit():
    table, boards = VirtualTable(), []
    for name, arguments in (("glider", {}), ("rule", {"value": "maze"}), ("fill", {}), ("clear", {})):
        table.do("step", count=19)
        boards.append(board_of(table))
        table.do(name, **arguments)
    table.do("step")
    last = board_of(table)
    for name, expected in (("undo", boards[::-1]), ("redo", [*boards[1:], last])):
        for board in expected:
            table.do(name)
            assert board_of(table) == board
        with pytest.raises(LifeledError, match=f"no change to {name}"):
            table.do(name)
    table.do("undo")
    table.do("glider")
    with pytest.raises(LifeledError, match="no change to redo"):
        table.do("redo")


def test_redo_brings_back_a_drawing_that_back_has_crossed_though_the_table_has_run_on():
    table = VirtualTable(pattern="glider")
    table.do("draw", add=[[0, 0]])
    drawn = board_of(table)
    table.do("back")
    table.do("resume")
    ran_on = board_of(table.run(5))
    table.do("redo")
    assert board_of(table) == drawn
    table.do("undo")
    assert board_of(table) == ran_on


@pytest.mark.parametrize(
    ("name", "arguments"), [("draw", {"add": ROW}), ("fill", {}), ("replay", {}), ("clear", {})]
)
def test_rewind_stops_at_the_runs_start(name, arguments):
    table = VirtualTable().run(1)
    table.do(name, **arguments)
    start = board_of(table)
    table.do("step", count=40)
    table.do("rewind", count=1000)
    with pytest.raises(LifeledError, match="start of the run"):
        table.do("rewind")
    assert board_of(table) == start


def test_rewind_crosses_a_glider_that_was_spawned_into_the_run():
    table = VirtualTable()
    start = board_of(table)
    table.run(1).do("glider")
    table.run(1).do("rewind", count=1000)
    assert board_of(table) == start


def test_a_drawing_on_a_cleared_board_starts_at_generation_0():
    table = VirtualTable()
    table.do("clear")
    assert table.run(5).status["generation"] == 40
    table.do("pause")
    for cell in ROW:
        table.do("draw", add=[cell])
    assert table.run(1).status["ending"]["settles_at"] == 2


def test_the_record_is_of_this_run_alone():
    table = VirtualTable().run(3)
    table.do("clear")
    table.do("draw", add=ROW)
    table.do("step", count=3)
    table.do("fill")
    table.run(3).do("undo")
    record = table.game.record
    assert (record.first, record.points, record.peak, record.peak_at) == (0, [4, 6, 6, 6], 6, 1)
    table.do("rewind", count=3)
    assert (table.game.record.points, table.game.record.peak) == ([4], 4)


def test_a_long_record_is_bounded_and_keeps_its_peak():
    table = VirtualTable(size="32x32")
    board, counts = Board.from_cells(32, 32, table.cells), []
    table.do("glider")
    table.do("undo")
    for _ in range(991):
        counts.append(board.population)
        board = board.step()
    table.do("step", count=1000)
    table.do("back", count=10)
    record = table.game.record
    assert record.points == [max(counts[at : at + 4]) for at in range(0, 991, 4)]
    assert (record.peak, len(record.points) <= MAX_POINTS) == (max(counts), True)
