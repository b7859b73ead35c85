"""Gliders for the quiet parts of a large fill."""

import statistics

import pytest

from lifeled import read_pattern
from tests.support.gliders import Referee, busy_share, is_gliders
from tests.support.slow_clock import ChargingClock
from tests.support.tables import VirtualTable

THIN = {"size": "48x24", "density": 12, "fps": 8, "lookahead": 100}  # it has quiet parts from the start


@pytest.mark.parametrize("flags", [{}, {"edges": "dead"}, {"size": "160x8"}, {"rule": "highlife"}])
def test_only_whole_gliders_are_added_and_the_status_counts_them(flags):
    referee = Referee()
    table = VirtualTable(seen=referee, **THIN | flags).run(15)
    assert table.status["tended"] == len(referee.added) >= 3
    assert not referee.removed
    assert all(is_gliders(added) and added.population == 5 for added in referee.added)
    assert table.status["ending"] is None


def test_it_keeps_a_board_busy_that_would_have_gone_quiet():
    def share(tend):
        table = VirtualTable(size="64x32", fps=1, lookahead=100, linger=600, start_at=3000, tend=tend).run(60)
        return statistics.median(busy_share(table.run(5).game.world.board) for _ in range(7))

    assert share(False) < 0.15 < 0.4 < share(True)


@pytest.mark.parametrize(
    "flags",
    [
        {"size": "16x16"},
        {"size": "32x32"},
        {"tend": False},
        {"pattern": "r-pentomino"},
        {"symmetry": "mirror"},
        {"when_settled": "keep"},
        {"rule": "day & night", "density": 40},
    ],
)
def test_other_boards_follow_the_rule_alone(flags):
    referee = Referee()
    table = VirtualTable(seen=referee, **THIN | flags).run(10)
    assert (table.status["tended"], referee.added, referee.removed) == (0, [], [])


@pytest.mark.parametrize("how", ["code", "replay", "draw"])
def test_a_fill_that_somebody_takes_over_is_left_alone_even_after_a_restart(how, tmp_path):
    flags = THIN | {"state_dir": str(tmp_path)}
    table = VirtualTable(**flags)
    start, code = table.cells, table.status["soup"]
    assert table.run(5).status["tended"]
    name, arguments = {"code": ("fill", {"code": code}), "draw": ("draw", {"add": [[0, 0]]})}.get(
        how, (how, {})
    )
    table.do(name, **arguments)
    assert (table.cells == start) == (how != "draw")
    board, generation = table.game.world.board, table.status["generation"]
    table.run(5).save()
    table = VirtualTable(**flags).run(5)
    assert table.status["tended"] == 0
    assert table.game.world.board == board.step(table.status["generation"] - generation)


def test_keep_gives_the_board_from_which_the_present_follows(tmp_path):
    flags = THIN | {"state_dir": str(tmp_path), "pattern_folder": str(tmp_path)}
    table = VirtualTable(**flags).run(5.4)
    table.save()
    cells, tended, table = table.cells, table.status["tended"], VirtualTable(**flags)
    assert table.status["tended"] == tended > 0
    kept = table.do("keep")
    assert "with-gliders" in kept["kept"]
    assert read_pattern(kept["path"])
    board = VirtualTable(pattern=kept["path"], **THIN).game.world.board
    assert cells in [board.step(count).cells for count in range(12)]


def test_undo_passes_over_tending_and_back_goes_through_it():
    boards = {}
    table = VirtualTable(seen=lambda table, now: boards.update({table.game.generation: table.cells}), **THIN)
    assert table.run(5).status["tended"] >= 2
    while table.status["generation"]:
        table.do("back")
        assert table.cells == boards[table.status["generation"]]
    assert table.status["tended"] == 0
    table.do("resume")
    before = table.run(2).cells
    table.do("glider")
    assert table.run(5).status["tended"] >= 3
    table.do("undo")
    assert table.cells == before


def test_a_fill_that_interrupts_text_or_a_pattern_is_left_to_end():
    for flags in ({"text": "HI"}, {"scene": "classics"}):
        table = VirtualTable(**THIN | flags)
        table.do("fill")
        assert table.run(5).status["soup"]
        assert table.status["tended"] == 0


def test_a_computer_with_no_time_to_spare_tends_nothing_and_plays_on():
    with ChargingClock(frame=0.125) as clock:
        table = VirtualTable(clock=clock, **THIN).run(10)
    assert (table.status["tended"], table.status["generation"] > 70) == (0, True)
