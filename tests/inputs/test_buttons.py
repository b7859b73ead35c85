import pytest

from lifeled import Board
from tests.support.tables import VirtualTable, cells_of, trace


def at(ticks, time):
    return next(tick for tick in ticks if tick["t"] >= time)


@pytest.mark.parametrize("start", [1 + step / 1000 for step in range(1, 21, 3)])
def test_fill_acts_on_the_press_and_shows_within_50_ms(start):
    ticks = trace(f"--pattern block --press {start}:fill:0.5 --seconds 2")
    changed = next(tick for tick in ticks if tick["leds"] != ticks[0]["leds"])
    assert start < changed["t"] <= start + 0.05
    assert (changed["run"], changed["generation"], ticks[-1]["run"]) == (2, 0, 2)


@pytest.mark.parametrize("start", [0.5 + step / 1000 for step in range(0, 17, 2)])
def test_a_10_ms_pulse_does_nothing(start):
    assert VirtualTable([f"{start}:fill:0.01"]).run(1).status["run"] == 1


@pytest.mark.parametrize("start", [0.5 + step / 1000 for step in range(0, 21, 2)])
def test_a_40_ms_tap_between_slow_frames_is_not_missed(start):
    assert VirtualTable([f"{start}:fill:0.04"], fps=1).run(1).status["run"] == 2


@pytest.mark.parametrize("start", [0.5 + step / 1000 for step in range(0, 17, 2)])
def test_a_press_that_bounces_at_both_ends_acts_once(start):
    pulses = [(0, 0.002), (0.004, 0.002), (0.008, 0.1), (0.11, 0.003), (0.116, 0.004)]
    table = VirtualTable([f"{start + after}:fill:{held}" for after, held in pulses])
    assert table.run(1).status["run"] == 2


def test_a_button_held_from_the_start_is_ignored_until_released(caplog):
    table = VirtualTable(["0:fill:3", "4:fill"])
    assert table.run(3.9).status["run"] == 1
    assert "The fill button is down from the start" in caplog.text
    assert "buttons.polarity" in caplog.text
    assert table.run(1).status["run"] == 2


def test_a_button_wired_inverted_does_nothing_when_tapped(caplog):
    table = VirtualTable(["0:glider:1", "1.2:glider:1", "2.4:glider:9"], pattern="block")
    assert table.run(5).status["population"] == 4
    assert caplog.text.count("glider button") == 1


def test_a_button_that_sticks_stops_repeating(caplog):
    table = VirtualTable(["1:step:999"], fps=5)
    generation = table.run(125).status["generation"]
    assert generation > 400
    assert table.run(5).status["generation"] == generation
    assert "seems stuck" in caplog.text


def test_pause_acts_on_the_press_and_resumes_on_release():
    ticks = trace("--press 1:pause:1 --press 3:pause:0.3 --seconds 4.5")
    assert [at(ticks, time)["paused"] for time in (0.99, 1.05, 2.5, 3.29, 3.35)] == [
        False,
        *[True] * 3,
        False,
    ]
    assert at(ticks, 1.05)["generation"] == at(ticks, 3.29)["generation"] == 8
    assert ticks[-1]["generation"] == 17


def test_holding_pause_steps_slowly_and_stays_paused():
    ticks = trace("--press 1:pause --press 2:pause:2.2 --seconds 6")
    assert [at(ticks, time)["generation"] for time in (2.4, 2.7, 3.2, 6)] == [8, 9, 10, 12]
    assert all(tick["paused"] for tick in ticks if tick["t"] > 1.05)


def test_fill_and_glider_work_while_paused():
    ticks = trace("--pattern block --press 0.1:pause --press 1:glider --press 2:fill --seconds 3")
    assert len(cells_of(at(ticks, 1.1)["rows"])) == 9
    assert (ticks[-1]["run"], ticks[-1]["paused"], ticks[-1]["generation"]) == (2, True, 0)


def test_gliders_go_everywhere_in_every_direction():
    headings, places = set(), set()
    for seed in range(24):
        table = VirtualTable(pattern="block", edges="dead", size="24x24", seed=seed)
        block = table.cells
        table.do("glider")
        glider = table.cells - block
        later = Board.from_cells(24, 24, table.cells, edges="dead").step(4).cells
        (heading,) = [
            (dx, dy)
            for dx in (-1, 1)
            for dy in (-1, 1)
            if later == block | {(x + dx, y + dy) for x, y in glider}
        ]
        headings.add(heading)
        places.add(min(glider))
    assert len(headings) == 4
    assert len(places) > 18


@pytest.mark.parametrize("size", ["1x60", "2x2", "3x3", "1x1"])
def test_a_glider_is_declined_where_it_has_no_room(size, caplog):
    VirtualTable(["0.1:glider"], size=size).run(0.5)
    assert f"No glider: a {size} board is too small" in caplog.text


@pytest.mark.parametrize(
    ("size", "rule"), [("5x5", "life"), ("5x60", "life"), ("16x16", "B0/S"), ("8x8", "seeds")]
)
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_a_glider_is_placed_on_odd_boards(size, rule, edges):
    table = VirtualTable(size=size, rule=rule, edges=edges)
    before = table.cells
    table.do("glider")
    assert table.cells != before
    assert len(table.cells) >= (4 if rule == "seeds" else 5)


def test_further_buttons():
    table = VirtualTable(["0.1:faster", "0.3:dimmer", "0.5:step", "0.7:clear"]).run(0.65)
    assert [table.status[key] for key in ("speed", "brightness", "paused")] == [12, 30, True]
    assert not table.run(0.5).cells
    table = VirtualTable(["0.1:slower:9", "0.1:brighter:9"]).run(9)
    assert (table.status["speed"], table.status["brightness"]) == (0.1, 100)


def test_only_patterns_that_behave_on_the_board_come_up():
    table, names = VirtualTable(size="8x8", edges="dead"), []
    while len(names) == len(set(names)):
        table.do("next")
        names.append(table.status["pattern"].lower())
    assert {"block", "blinker"} <= set(names)
    assert not {"glider", "pulsar", "r-pentomino"} & set(names)
