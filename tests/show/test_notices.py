"""A notice shows, and then the table goes on exactly where it was."""

import itertools
import random

import pytest

from lifeled import LifeledError
from tests.support.daemons import daemon
from tests.support.system import lifeled
from tests.support.tables import VirtualTable

PROGRAMS = {
    "fills": {"size": "8x8", "audition": True},
    "pattern": {"pattern": "r-pentomino", "edges": "infinite"},
    "tour": {"playlist": "tour:4"},
    "playlist": {"playlist": "pulsar:3,fill:5"},
    "scene": {"scene": "brain"},
    "text": {"text": "HELLO WORLD"},
    "clock": {"clock_hours": 24},
    "revival": {"when_settled": "glider", "size": "12x12"},
    "paused": {"paused": True},
}


def boards_behind(flags, chance):
    """Return each board of 25 seconds of the show, with notices in between if there is a `chance`."""
    boards, table = [], VirtualTable(fps=4, **flags)
    table.seen = lambda table, now: boards.append(
        (table.game.number, table.game.generation, table.game.view.rows())
    )
    for _ in range(100):
        if chance and chance.random() < 0.05:
            before = table.status["rows"]
            table.do("say", text=chance.choice(["Hi", "Tea is ready"]), seconds=chance.choice([1, 2.5, 4]))
            assert table.status["rows"] != before
            while table.status["playing"].startswith("Notice"):
                table.run(0.25)
            assert table.status["rows"] == before
        table.run(0.25)
    return [board for board, _ in itertools.groupby(boards)]


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_cells_are_those_of_a_run_with_no_notices(name):
    assert boards_behind(PROGRAMS[name], random.Random(name)) == boards_behind(PROGRAMS[name], None)


def test_the_words_light_the_leds_in_full_over_a_paused_drawing_and_its_colors_come_back():
    table = VirtualTable(fps=10, paused=True)
    table.do("draw", add=[[0, 0]])
    before = table.run(1).light
    assert table.do("say", text="Hi", seconds=2) == {"shown": True}
    lit = table.run(1).light.any(axis=2)
    assert {(x, y) for y, x in zip(*lit.nonzero(), strict=True)} == table.cells
    assert (table.status["playing"], table.light.max() > before.max()) == ('Notice: "Hi"', True)
    assert (table.run(2).light == before).all()


def test_a_few_notices_queue():
    table = VirtualTable(fps=1)
    for words in "ABCDE":
        table.do("say", text=words, seconds=2)
    with pytest.raises(LifeledError, match="5 notices are waiting"):
        table.do("say", text="F")
    assert [table.run(2).status["playing"][-2] for _ in range(4)] == list("BCDE")


def test_a_table_that_is_off_stays_dark_and_says_so():
    table = VirtualTable(fps=4)
    table.do("off")
    answer = table.do("say", text="Hi")
    assert (answer["shown"], "is off" in answer["remark"], table.run(1).light.any()) == (False, True, False)
    table.do("on")
    assert table.status["playing"] == "A random fill"


def test_no_notice_is_claimed_that_nobody_can_see():
    table = VirtualTable(fps=1)
    table.do("say", text="Hi")
    table.do("off")
    assert table.status["playing"] == "A random fill, switched off"
    assert not VirtualTable(brightness=0).do("say", text="Hi")["shown"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " "}, "the notice is empty"),
        ({"text": "\u5927"}, "has no .\u5927.*--font"),
        ({"text": "x" * 201}, "at most 200"),
        ({"text": "Hi", "seconds": 0}, "from 1 to 3,600"),
    ],
)
def test_a_bad_notice_is_refused_with_its_fix(arguments, message):
    table = VirtualTable()
    with pytest.raises(LifeledError, match=message):
        table.do("say", **arguments)
    assert table.status["playing"] == "A random fill"


def test_ctl_sends_a_notice():
    with daemon("--audition", "off") as table:
        assert (
            lifeled("ctl", "--socket", table.path, "say", "Tea", "is ready", "--seconds", 600).returncode == 0
        )
        assert table.status()["playing"] == 'Notice: "Tea is ready"'
