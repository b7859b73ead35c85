"""The three holds, their keys, and the traps that three buttons must not have."""

import numpy as np
import pytest

from lifeled.daemon.console import commands_in
from tests.support.gliders import after_mashing
from tests.support.tables import VirtualTable

SCENES = ["families", "spirals", "kaleidoscope", "tide", "brain", "embers", "star-wars", "maze", "time"]
SCENES += ["tapestry", "bloom", "classics"]
BLOCK = {(1, 1), (1, 2), (2, 1), (2, 2)}


def program(table):
    settings = table.settings
    return settings.scene or ",".join(settings.playlist) or settings.text or "life"


def round_of(steps, **flags):
    """Return what plays after each step of one long hold of fill."""
    table = VirtualTable([f"0.1:fill:{2.6 * steps}"], fps=2, lookahead=100, **flags)
    return [program(table.run(2.52 if step else 1.2)) for step in range(steps)]


def bar(table):
    """Return how many LEDs of the bottom row are white."""
    row = table.light[-1]
    return int(((row.min(axis=1) == row.max(axis=1)) & row.any(axis=1)).sum())


def drawn(presses):
    table = VirtualTable(presses, fps=4)
    table.do("clear")
    table.do("draw", add=list(map(list, BLOCK)))
    return table


def test_holding_fill_goes_through_the_scenes_to_the_tour_and_plain_life():
    assert round_of(15) == [*SCENES, "tour", "life", "families"]


def test_the_round_passes_over_what_does_not_suit_the_matrix():
    assert round_of(7, size="8x8") == [
        "families",
        "kaleidoscope",
        "embers",
        "tapestry",
        "classics",
        "tour",
        "life",
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('[life]\nscene = "tapestry"', "classics tour life families kaleidoscope embers tapestry"),
        ('[patterns]\nplaylist = ["tour"]', "life families kaleidoscope embers tapestry classics tour"),
        (
            '[life]\ntext = "HI"\n[scenes.own]',
            "families kaleidoscope embers tapestry classics own tour life HI",
        ),
    ],
)
def test_the_round_reaches_everything_whatever_the_config_names(lines, expected, tmp_path):
    (config := tmp_path / "config.toml").write_text(lines)
    assert round_of(len(expected.split()), config=config, size="8x8") == expected.split()


@pytest.mark.parametrize(("held", "expected"), [(4, "kaleidoscope"), (1, "life")])
def test_the_scene_and_the_brightness_stay_through_a_restart(held, expected, tmp_path):
    flags = {"size": "8x8", "fps": 2, "state_dir": str(tmp_path), "playlist": "tour" if held == 1 else None}
    VirtualTable([f"0.1:fill:{held}", "5:glider:1"], **flags).run(7).save()
    table = VirtualTable(**flags | {"fps": 0.2, "lookahead": 100}).run(400)
    assert (program(table), table.status["brightness"]) == (expected, 20)


@pytest.mark.parametrize("held", [1, 9])
def test_one_undo_takes_back_a_whole_hold_of_fill(held):
    table = drawn([f"1:fill:{held}"])
    table.do("palette", value="ember")
    assert table.run(15).status["scene"]
    table.do("undo")
    assert (table.cells, program(table), table.status["palette"]) == (BLOCK, "life", "ember")
    table.do("undo")
    assert not table.cells


def test_a_hold_does_not_take_back_what_somebody_else_did_meanwhile():
    table = drawn(["1:fill:1"]).run(1.4)
    table.do("set", key="life.pattern", value="glider")
    table.run(2).do("undo")
    assert table.status["pattern"] == "Glider"


@pytest.mark.parametrize(
    ("own", "levels"), [(40, [20, 10, 80, 40]), (55, [40, 20, 10, 80, 55]), (0, [80, 40])]
)
def test_holding_glider_goes_round_the_brightnesses_and_leaves_the_board(own, levels):
    table = VirtualTable(["0.1:glider:9"], pattern="pulsar", brightness=own, max_milliamps=400, fps=10)
    for level in levels:
        assert table.run(1.21).status["brightness"] == level
        assert table.light.any()
        assert table.status["milliamps"] <= 400
    assert table.cells == table.game.run.start.board.step(table.status["generation"]).cells


@pytest.mark.parametrize("button", ["fill", "pause", "glider"])
def test_holding_pause_switches_off_and_any_button_brings_the_board_back(button):
    table = VirtualTable(["1:pause:5", f"9:{button}"], fps=10)
    before = table.run(2.9).status
    assert table.light.any()
    assert not table.run(0.3).light.any()
    assert not table.run(5.7).light.any()
    assert table.status["rows"] == before["rows"]
    assert table.run(1).light.any()
    assert (table.status["run"], table.game.gliders, table.status["paused"]) == (1, 0, False)
    assert table.status["generation"] > before["generation"]


@pytest.mark.parametrize(("button", "bars"), [("fill", [2, 3]), ("glider", [8, 16]), ("pause", [13, 0])])
def test_a_bar_answers_each_hold_until_it_is_let_go(button, bars):
    table = VirtualTable([f"0.1:{button}:3.8", "4.2:glider"], pattern="block", colors="plain", fps=20)
    assert bar(table.run(0.5)) == 0
    assert [bar(table.run(0.5)), bar(table.run(2.7))] == bars
    assert bar(table.run(1)) == 0


@pytest.mark.parametrize("button", ["fill", "glider", "pause"])
def test_no_hold_makes_the_light_swing_more_than_twice_a_second(button):
    totals = []
    flags = {"size": "8x8", "fps": 20, "speed": 0.1, "flash_guard": False}
    VirtualTable([f"1:{button}:8"], seen=lambda table, now: totals.append(table.light.sum()), **flags).run(10)
    changes = np.diff(totals)
    rises = changes[abs(changes) > 0.1 * max(totals)] > 0
    assert len(rises)
    assert (rises[1:] != rises[:-1]).sum() <= 2 * 8


def test_the_terminal_has_a_key_for_each_hold():
    table = VirtualTable(fps=2)
    for command in commands_in(b"vvdx"):
        table.daemon.press(command)
    assert [table.status[key] for key in ("scene", "brightness", "on")] == ["spirals", 20, False]


def test_fill_and_glider_together_are_just_two_presses():
    table = VirtualTable(["1:fill:6", "1.1:glider:6"], fps=2).run(8)
    assert [table.status[key] for key in ("lesson", "paused", "scene", "brightness")] == [
        None,
        False,
        None,
        40,
    ]


@pytest.mark.parametrize("by_button", [True, False])
def test_only_a_buttons_pause_goes_dark_after_half_an_hour(by_button):
    table = VirtualTable(["1:pause"] * by_button + ["1810:fill"], fps=0.5).run(2)
    if not by_button:
        table.do("pause")
    cells = table.cells
    assert table.run(1795).light.any()
    assert table.run(10).light.any() != by_button
    assert table.run(10).light.any()
    assert (table.cells == cells) == by_button


def test_neither_pausing_nor_switching_off_ends_the_night():
    seen = []
    flags = {"night": "11:00-13:00", "fps": 10, "seen": lambda table, now: seen.append(table.light.max())}
    table = VirtualTable(["1:pause:3"], **flags).run(5)
    assert not table.status["on"]
    assert max(seen) == seen[0]
    for name in ("pause", "toggle", "off", "faster"):
        table = VirtualTable(**flags)
        table.do(name)
        assert table.run(1).status["night"] == (name != "faster")


def test_pausing_between_two_fills_is_not_black():
    table = VirtualTable(["0.2:pause"], rule="B/S", fps=20).run(2)
    assert table.status["paused"]
    assert table.light.any()


@pytest.mark.parametrize("button", ["fill", "pause", "glider"])
def test_a_press_dismisses_a_notice_and_does_nothing_else(button):
    table = VirtualTable([f"1:{button}:3"], pattern="block", fps=4)
    before = table.status
    table.do("say", text="HI", seconds=60)
    keys = ("playing", "rows", "brightness", "run")
    assert [table.run(1).status[key] for key in keys] != [before[key] for key in keys]
    table.run(4)
    assert [table.status[key] for key in keys] == [before[key] for key in keys]


@pytest.mark.parametrize("seed", range(10))
def test_after_any_mashing_the_table_is_lively_paused_or_off_and_a_press_lights_it(seed):
    state, is_lit = after_mashing(seed)
    assert state in ("lively", "paused", "off")
    assert is_lit
