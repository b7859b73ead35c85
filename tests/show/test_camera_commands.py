import pytest

from tests.support.tables import VirtualTable


@pytest.mark.parametrize("size", ["16x16", "7x5"])
@pytest.mark.parametrize("ways", [("out", "in"), ("in", "out")])
def test_five_zooms_and_five_back_return_to_the_same_view(size, ways):
    table = VirtualTable(size=size, pattern="glider", edges="infinite")
    table.do("zoom", value=1 if ways[0] == "out" else 32)
    table.do("pan", dx=3, dy=-1)
    before = table.status["camera"]
    for way in ways:
        for _ in range(5):
            table.do("zoom", value=way)
            table.do("step")
    assert table.status["camera"] == before


@pytest.mark.parametrize(("pattern", "cells"), [("glider", 5), ("row-7", 7), ("2o!", 2)])
def test_follow_finds_the_pattern_while_paused(pattern, cells):
    table = VirtualTable(pattern=pattern, edges="infinite")
    table.do("pause")
    table.do("zoom", value=8)
    table.do("pan", dx=100)
    assert not table.cells
    table.do("follow")
    assert (len(table.cells), table.status["generation"]) == (cells, 0)


def test_follow_prefers_a_gun_to_its_gliders():
    table = VirtualTable(size="48x48", pattern="gosper-glider-gun", edges="infinite")
    table.do("pan", dx=-100)
    table.do("step", count=600)
    table.do("follow")
    assert (table.status["camera"]["zoom"], len(table.cells) >= 36) == (1, True)
