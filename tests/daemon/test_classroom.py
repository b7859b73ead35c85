import re
import string

from lifeled.daemon.classroom import classroom_sight
from lifeled.world.overview import MAX_SIDE
from tests.support.tables import VirtualTable


def overview_of(table):
    return classroom_sight(table.table)["overview"]


def live_cells(overview):
    """Return the live cells, counted from the corner of the LEDs' window."""
    text = re.sub(r"\d+", lambda stretch: "." * int(stretch[0]), overview["cells"])
    (width, height), (left, top, *_) = overview["size"], overview["window"]
    assert len(text) == width * height
    codes = map(("." + string.ascii_letters).index, text)
    return {(at % width - left, at // width - top) for at, code in enumerate(codes) if code % 18 >= 9}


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


def test_an_oscillator_does_not_shake_the_overview():
    table, boxes = VirtualTable(), []
    table.do("lesson", row=10)
    for _ in range(50):
        table.do("step")
        boxes.append(str((overview_of(table)["size"], overview_of(table)["window"])))
    assert len(set(boxes[17:])) == 1


def test_the_pattern_stays_in_sight_wherever_the_leds_look():
    table = VirtualTable(pattern="glider", edges="infinite")
    for name, arguments in (("pan", {"dx": 4000}), ("zoom", {"value": 2**40}), ("pan", {"dy": -4000})):
        table.do(name, **arguments)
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
