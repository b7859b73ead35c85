import logging

import pytest

from tests.support.gliders import Referee, is_gliders
from tests.support.tables import VirtualTable


def revived(**flags):
    return VirtualTable(**{"when_settled": "glider", "fps": 8} | flags)


def test_one_world_goes_on_and_only_gliders_depart_from_the_rule():
    referee = Referee()
    table = revived(seen=referee).run(360)
    assert table.status["run"] == 1
    assert {added.population for added in referee.added} == {5, 10}
    assert all(map(is_gliders, referee.added))
    assert not referee.removed
    assert referee.settled_frames / referee.frames < 0.07


@pytest.mark.parametrize(
    ("pattern", "speed"), [("block", 8), ("pulsar", 500), ("glider", 8), ("beehive", 0.1)]
)
def test_the_gliders_come_when_the_board_has_lingered(pattern, speed):
    table = revived(pattern=pattern, speed=speed, size="20x20", linger=10)
    assert table.run(9.7).game.edits == 1
    assert (table.run(0.5).game.edits, table.status["run"]) == (2, 1)


@pytest.mark.parametrize("size", ["8x8", "4x4"])
def test_a_fill_follows_when_no_glider_can_help(size):
    table = revived(pattern="block", size=size)
    assert (table.run(3.5).status["run"], table.game.edits) == (2, 2)


def test_a_revival_waits_for_hands_off_and_for_a_pause_to_end():
    table = revived(pattern="glider", size="20x20")
    table.do("pause")
    assert table.run(40).game.edits == 1
    table.do("resume")
    assert table.run(29).game.edits == 1
    assert (table.run(12).game.edits, table.status["run"]) == (2, 1)


def test_undo_takes_a_revival_back_and_another_policy_calls_it_off():
    table = revived(pattern="block")
    block = table.cells
    assert table.run(4).cells != block
    table.do("undo")
    assert table.run(1).cells == block
    table.do("set", key="life.when_settled", value="keep")
    assert table.run(60).cells == block


def test_a_playlists_pattern_is_left_alone():
    assert revived(playlist="block:20,fill").run(15).game.edits == 1


@pytest.mark.parametrize("edges", ["dead", "infinite"])
def test_other_edges_are_revived_too(edges, caplog):
    caplog.set_level(logging.INFO, "lifeled")
    table = revived(pattern="beehive", edges=edges, size="24x24").run(16)
    assert "revived by" in caplog.text
    assert table.status["run"] == 1
    assert not table.game.is_settled
