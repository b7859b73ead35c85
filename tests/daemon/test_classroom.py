import re
import string

import pytest

from lifeled.life.geometry import Box
from lifeled.world.base import CameraState
from lifeled.world.overview import MAX_SIDE, Overview
from tests.show.test_lesson import ANSWERS
from tests.support.tables import VirtualTable


def overview_of(table):
    return table.queries.sight()["overview"]


def codes_of(overview):
    """Return the code of each square that has one, by its corner in cells from that of the LEDs' window."""
    text = re.sub(r"\d+", lambda stretch: "." * int(stretch[0]), overview["cells"])
    (width, height), (left, top, *_) = overview["size"], overview["window"]
    assert len(text) == width * height
    codes = map(("." + string.ascii_letters).index, text)
    scale = overview["scale"]
    return {
        ((at % width - left) * scale, (at // width - top) * scale): code
        for at, code in enumerate(codes)
        if code
    }


def live_cells(overview):
    assert overview["scale"] == 1
    return {cell for cell, code in codes_of(overview).items() if code % 18 >= 9}


def test_the_overview_has_every_cell_until_gliders_have_gone_too_far():
    table = VirtualTable(pattern="gosper-glider-gun", edges="infinite")
    for _ in range(20):
        table.do("step", count=31)
        camera, overview = table.status["camera"], overview_of(table)
        cells = {(x - camera["left"], y - camera["top"]) for x, y in table.game.world.cells()}
        assert (live_cells(overview), overview["unseen"]) == (cells, 0)
        assert overview["window"][2:] == [16 * camera["zoom"]] * 2
    table.do("step", count=400)
    overview = overview_of(table)
    assert len(live_cells(overview)) == table.status["population"] - overview["unseen"] >= 36
    assert (overview["unseen"] > 0, max(overview["size"]) <= MAX_SIDE) == (True, True)


@pytest.mark.parametrize("size", ["16x16", "64x32"])
def test_the_spacefiller_stays_whole_by_shrinking_and_zooming_in_shows_its_cells(size):
    table, scales = VirtualTable(size=size, pattern="spacefiller", edges="infinite"), []
    for _ in range(10):
        table.do("step", count=40)
        overview = overview_of(table)
        assert (overview["unseen"], max(overview["size"]) <= MAX_SIDE) == (0, True)
        scales.append(overview["scale"])
    assert scales == [1] * 4 + [2] * 4 + [4] * 2
    camera, cells, shades = table.status["camera"], table.game.world.cells(), codes_of(overview)
    assert shades.keys() == {(x - x % 4 - camera["left"], y - y % 4 - camera["top"]) for x, y in cells}
    assert shades[-80 - camera["left"], 0 - camera["top"]] == 4  # stripes fill half of a square

    table.do("zoom", value=1)
    overview = overview_of(table)
    assert table.cells < live_cells(overview)
    assert overview["unseen"] == len(cells) - len(live_cells(overview))


def test_a_pattern_that_swells_and_shrinks_at_the_limit_keeps_one_scale():
    overview, camera = Overview(16, 16), CameraState(0, 0, 16, following=True)
    scales = [overview.choose(Box(0, 0, width, 9), camera)[1] for width in (188, 192, 188, 192, 100)]
    assert scales == [1, 2, 2, 2, 1]


def test_an_oscillator_does_not_shake_the_overview():
    table, boxes = VirtualTable(), []
    table.do("lesson", row=10)
    for _ in range(50):
        table.do("step")
        boxes.append(str((overview_of(table)["size"], overview_of(table)["window"])))
    assert len(set(boxes[17:])) == 1


@pytest.mark.parametrize(
    "flags",
    [
        {"size": "64x32"},
        {"size": "33x21", "edges": "dead"},
        {"size": "32x8"},
        {"size": "24x24", "edges": "infinite"},
    ],
)
def test_on_a_large_matrix_the_lesson_is_shown_close_up_with_every_cell(flags):
    table = VirtualTable(**flags)
    for row, (_, generations, _) in ANSWERS.items():
        table.do("lesson", row=row)
        for _ in range(generations + 2):
            overview = overview_of(table)
            assert (max(overview["size"]), live_cells(overview)) == (19, table.game.world.cells())
            table.do("step")
    table.do("draw", add=[[0, 0]])
    assert not (overview := overview_of(table)) or (0, 0) in live_cells(overview)


def test_the_picture_goes_where_a_fixed_camera_looks():
    table = VirtualTable(pattern="glider", edges="infinite")
    table.do("pan", dx=3)
    assert (live_cells(overview_of(table)), overview_of(table)["window"]) == (table.cells, [2, 2, 16, 16])
    table.do("zoom", value=4)
    assert overview_of(table)["size"] == [66, 66]
    for name, arguments in (("pan", {"dx": 4000}), ("zoom", {"value": 2**40}), ("pan", {"dy": -4000})):
        table.do(name, **arguments)
    assert overview_of(table)["unseen"] == 5
    table.do("follow")
    assert len(live_cells(overview_of(table))) == 5
    table.do("fill")
    table.do("edges", value="wrap")
    assert overview_of(table) is None


def test_zooming_back_or_drawing_to_the_edge_leaves_the_overview_as_it_was():
    table = VirtualTable()
    table.do("lesson", row=8)
    for _ in range(48):
        table.do("step")
        before = overview_of(table)
    for way in ["out"] * 5 + ["in"] * 5:
        table.do("zoom", value=way)
        after = overview_of(table)
    assert after == before
    table.do("draw", add=[[0, 0], [15, 15]])
    assert [overview_of(table)[key] for key in ("size", "window")] == [before["size"], before["window"]]


def test_the_overview_never_shows_less_than_a_large_matrix():
    table = VirtualTable(size="200x8", edges="infinite")
    assert live_cells(overview_of(table)) == table.cells


def test_during_a_notice_the_marks_are_those_of_its_letters():
    table = VirtualTable(pattern="glider", edges="infinite", size="32x16")
    table.do("say", text="I")
    sight = table.run(0.1).queries.sight()
    letter = VirtualTable(pattern="o!", size="32x16", paused=True)
    letter.do("clear")
    letter.do("draw", add=[list(cell) for cell in table.cells])
    assert sight["overview"] is None
    assert sight["neighbors"][2:-2] == letter.queries.sight()["neighbors"][2:-2]
