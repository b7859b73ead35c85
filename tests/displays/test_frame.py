"""A screen or a picture shows how bright the LEDs are."""

from itertools import pairwise

import pytest

from lifeled.cli.simulate import photo_of
from lifeled.render.picture import to_screen
from tests.support.tables import VirtualTable

VIEWS = {"screen": lambda daemon: to_screen(daemon.output.frame.as_seen()), "picture": photo_of}


def brightest(view, percents, paused):
    table = VirtualTable(pattern="block", color="red", fade=0)
    table.do("pause" if paused else "resume")
    for percent in percents:
        table.do("brightness", value=percent)
        yield int(VIEWS[view](table.run(0.1).daemon).max())


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("paused", [False, True])
def test_brighter_leds_look_brighter(view, paused):
    assert all(more >= less + 10 for less, more in pairwise(brightest(view, (25, 40, 60, 80, 100), paused)))
    dim = list(brightest(view, (1, 5, 10, 15, 20, 25), paused))
    assert all(more >= less - 2 for less, more in pairwise(dim))
    assert dim[0] > 50


def test_a_paused_table_can_be_brighter_than_an_earlier_board_allowed():
    table = VirtualTable(pattern="16o$" * 16 + "!", color="red", fade=0, max_milliamps=500)
    table.do("pause")
    assert table.run(0.1).status["limiting"]
    table.do("clear")
    table.do("draw", add=[[1, 1]])
    table.run(2).do("brightness", value=100)
    assert not table.run(0.1).status["limiting"]
