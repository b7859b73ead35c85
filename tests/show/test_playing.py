import itertools
import logging

import pytest

from lifeled import Board, LifeledError, read_pattern
from lifeled.displays.base import Display
from lifeled.life.fate.endings import find_ending
from lifeled.life.fills.fill import parse_fill_code
from lifeled.life.work import finish
from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.read import parse_pattern
from lifeled.show.history import MAX_MOMENTS, STRIDE
from lifeled.show.reserve import FillQueue
from tests.support.tables import VirtualTable, cells_of, trace


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "lifeled")
    return caplog


@pytest.mark.parametrize("fps", [0.5, 15, 60, 144])
def test_the_generation_rate_does_not_depend_on_the_frame_rate(fps):
    ticks = trace(f"--pattern glider --speed 2 --seconds 10 --fps {fps}")
    assert (len(ticks), ticks[-1]["t"], ticks[-1]["generation"]) == (10 * fps + 1, 10, 20)


@pytest.mark.parametrize("engine", ["bitboard", "naive", "stafford"])
def test_the_table_shows_true_generations(engine):
    flags = "--size 12x7 --edges dead --rule highlife --speed 100 --seconds 0.5 --when-settled keep"
    ticks = trace(f"{flags} --engine {engine}")
    start = Board.from_cells(12, 7, cells_of(ticks[0]["rows"]), "highlife", "dead")
    assert all(cells_of(tick["rows"]) == start.step(tick["generation"]).cells for tick in ticks)
    assert ticks[-1]["generation"] == 50


def test_a_run_lingers_for_three_seconds_unless_empty_and_is_never_cut_short(log):
    ticks = trace("--seconds 200 --fps 8")
    runs = [list(run) for _, run in itertools.groupby(ticks, lambda tick: tick["run"])][:-1]
    assert len(runs) > 5
    endings = [finish(find_ending(Board.from_cells(16, 16, cells_of(run[0]["rows"])), 10**5)) for run in runs]
    assert all(
        abs(run[-1]["generation"] - ending.settles_at - (24 if ending.population else 0)) <= 1
        for run, ending in zip(runs, endings, strict=True)
    )
    lines = [line for line in log.messages if line.startswith("settled")]
    assert lines[: len(runs)] == [
        f"settled after {end.settles_at} generations, period {end.period}" for end in endings
    ]
    assert len(log.messages) <= 2 * len(runs) + 2


@pytest.mark.parametrize(
    ("size", "rle", "line"),
    [
        ("16x16", "3o$bo!", "settled after 9 generations, period 2"),
        ("16x16", "glider", "settled after 0 generations, period 64"),
        ("8x8", "2o$2b3o5$3o$2o!", "period 132"),
        ("32x32", "bo$2bo$3o2$18bo4bo$16b2ob4ob2o$18bo4bo!", "settled after 0 generations, period 1920"),
    ],
)
def test_long_cycles_are_known_without_waiting_for_them(size, rle, line, log):
    table = VirtualTable(size=size, pattern=rle, when_settled="refill", fps=8).run(7)
    assert line in log.text
    assert table.status["run"] == 2


def test_looking_ahead_keeps_to_its_budget():
    table = VirtualTable(
        size="32x32", pattern="bo$2bo$3o2$18bo4bo$16b2ob4ob2o$18bo4bo!", lookahead=100, fps=8
    )
    assert table.run(20).status["ending"] is None
    assert table.run(20).status["ending"]["period"] == 1920


def test_a_refill_fades_in():
    ticks = trace(
        "--pattern block --when-settled refill --seconds 5 --speed 0.1 --color red --brightness 100"
    )
    levels = [sum(bytes.fromhex(tick["leds"])) for tick in ticks if tick["run"] == 2]
    assert levels == sorted(levels)
    assert levels[5] < levels[-1] / 4
    assert levels[50] == levels[-1]


def test_what_somebody_chose_is_kept_and_a_fill_can_be():
    code = VirtualTable().status["soup"]
    for flags in ({"pattern": "block"}, {"soup": code}, {"when_settled": "keep"}):
        status = VirtualTable(fps=1, **flags).run(700).status
        assert (status["run"], status["generation"]) == (1, 5600)


def test_a_drawing_is_kept():
    table = VirtualTable(fps=1)
    table.do("draw", add=[[0, 0]])
    assert table.run(700).status["run"] == 1


def test_nothing_is_replaced_for_30_seconds_after_a_press():
    table = VirtualTable(["1:glider"], pattern="block", when_settled="refill", fps=8)
    assert table.run(30.9).status["run"] == 1
    assert table.run(0.5).status["run"] == 2


def test_an_edit_starts_the_look_ahead_afresh():
    table = VirtualTable(pattern="block").run(1)
    assert table.status["ending"] == {"settles_at": 0, "period": 1, "population": 4}
    table.do("draw", add=[[0, 0]])
    assert table.status["ending"] is None
    assert table.run(1).status["ending"] == {"settles_at": 9, "period": 1, "population": 4}


def test_paused_means_no_generations_and_no_refill():
    table = VirtualTable(["0.5:pause"], pattern="block", when_settled="refill", fps=2).run(100)
    assert (table.status["run"], table.status["generation"]) == (1, 4)


def test_a_timer_refills_only_when_no_ending_is_found(log):
    table = VirtualTable(rule="seeds", size="24x24", refill_after=20, fps=2)
    assert table.run(19).status["run"] == 1
    assert table.run(2).status["run"] == 2
    assert "no ending found in 20 seconds" in log.text
    assert (
        VirtualTable(pattern="diehard", size="64x64", when_settled="refill", refill_after=5)
        .run(9)
        .status["run"]
        == 1
    )


def test_the_fill_button_answers_at_once_when_the_reserve_is_used_up():
    table = VirtualTable(audition=True, fps=2).run(40)
    lives = []
    for _ in range(12):
        table.do("fill")
        lives.append(finish(find_ending(Board.from_cells(16, 16, table.cells), 10**5)).settles_at)
    assert table.status["run"] == 13
    assert min(lives[:3]) > 600 > sorted(lives[3:])[4]


@pytest.mark.parametrize(("seconds", "fills"), [(0.0002, 4096), (0.004, 1536), (0.02, 256), (1, 4)])
def test_the_effort_adapts_to_the_computer(seconds, fills):
    assert FillQueue(VirtualTable(audition=True, size="16x16").settings, lambda _: seconds).effort == fills


def test_a_code_replays_its_fill():
    table = VirtualTable(size="20x9", density=20, symmetry="mirror", seed=5)
    code = table.status["soup"]
    assert (parse_fill_code(code).recipe.symmetry, len(table.cells) < 55) == ("mirror", True)
    assert VirtualTable(size="20x9", soup=code).cells == table.cells
    with pytest.raises(LifeledError, match="replay it with --size 20x9"):
        VirtualTable(soup=code)


def test_ten_steps_forward_and_ten_back():
    table = VirtualTable(seed=2).run(1.5)
    before = table.status
    for name in ["step"] * 10 + ["back"] * 10:
        table.do(name)
        table.run(0.1)
    assert [table.status[key] for key in ("rows", "generation", "ending")] == [
        before["rows"],
        12,
        before["ending"],
    ]
    table.do("resume")
    assert table.run(4).status["run"] == 1


def test_back_retraces_generations_and_edits():
    table = VirtualTable(seed=2)
    past = []
    for name in [*["step"] * 20, "glider", "glider", *["step"] * 17, "fill", "step", "clear"]:
        past.append((table.status["rows"], table.status["generation"], table.status["soup"]))
        table.do(name)
    for moment in reversed(past):
        table.do("back")
        assert (table.status["rows"], table.status["generation"], table.status["soup"]) == moment
    with pytest.raises(LifeledError, match="as far back"):
        table.do("back")


@pytest.mark.parametrize(("name", "arguments"), [("undo", {}), ("back", {"count": 17})])
def test_a_drawing_comes_back_from_under_an_accidental_fill(name, arguments):
    table = VirtualTable()
    table.do("clear")
    table.do("draw", add=[[1, 1], [1, 2], [2, 1], [2, 2]])
    table.do("fill")
    assert table.run(2).status["generation"] == 16
    table.do(name, **arguments)
    assert table.cells == {(1, 1), (1, 2), (2, 1), (2, 2)}
    table.do("resume")
    assert table.run(60).status["population"] == 4


def test_the_history_is_bounded():
    table = VirtualTable(pattern="glider", speed=1000, fps=1).run(20)
    for _ in range(9):
        table.do("back", count=1000)
    assert table.status["generation"] == 20_000 - STRIDE * (MAX_MOMENTS - 1)


def test_a_playlist_shows_each_entry_for_its_time():
    table = VirtualTable(playlist="blinker:5,fill,glider:2", playlist_seconds=8, fps=4)
    shown = [table.run(1).status["pattern"] for _ in range(16)]
    assert shown == [*["Blinker"] * 4, *[None] * 8, *["Glider"] * 2, *["Blinker"] * 2]


def test_a_playlist_waits_for_what_somebody_drew():
    table = VirtualTable(playlist="blinker,glider", playlist_seconds=2, fps=1)
    table.do("draw", add=[[0, 0]])
    assert table.run(100).status["run"] == 1
    table.do("fill")
    assert table.run(31).status["pattern"] == "Glider"


@pytest.mark.parametrize(
    ("entry", "cause"), [("gosper-glider-gun", "36x9"), ("blinkr:4", "blinker"), ("fill:0", "1 sec")]
)
def test_a_bad_playlist_is_refused_at_the_start(entry, cause):
    with pytest.raises(LifeledError, match=f"playlist.*{cause}"):
        VirtualTable(playlist=f"fill,{entry}")


def test_a_files_rule_applies_unless_one_is_given():
    rle = "x = 2, y = 1, rule = B2/S\n2o!"
    table = VirtualTable(pattern=rle)
    assert table.status["rule"] == "B2/S"
    table.do("fill")
    assert table.status["rule"] == "B3/S23"
    assert VirtualTable(pattern=rle, rule="highlife").status["rule"] == "B36/S23"


def test_rule_and_edges_change_under_the_same_cells():
    table = VirtualTable()
    cells = table.cells
    for name, value in (("rule", "maze"), ("edges", "infinite"), ("edges", "dead")):
        table.do(name, value=value)
        assert table.cells == cells
    table.do("fill")
    assert (table.status["rule"], table.status["edges"]) == ("B3/S12345", "dead")


def test_a_refused_command_changes_nothing():
    table = VirtualTable(rule="B0/S")
    before = table.status
    refused = [("edges", {"value": "infinite"}), ("pan", {"dx": 1}), ("draw", {"add": [[0, 0], [16, 0]]})]
    refused += [
        ("speed", {}),
        ("speed", {"value": "fast"}),
        ("pause", {"value": 1}),
        ("undo", {}),
        ("pase", {}),
    ]
    for name, arguments in refused:
        with pytest.raises(LifeledError):
            table.do(name, **arguments)
        assert table.status == before


def test_start_at_puts_that_generation_on_the_table(log):
    start = VirtualTable(pattern="glider").cells
    table = VirtualTable(pattern="glider", start_at=10**15 + 4)
    assert (table.status["generation"], table.cells) == (10**15 + 4, {(x + 1, y + 1) for x, y in start})
    table.run(1)
    assert f"settled by generation {10**15 + 4}, period 64" in log.text


def brightest(table):
    return table.light.max()


def test_night_dims_at_once_and_follows_the_wall_clock():
    (day,), (night,) = (
        trace(f"--seconds 0 --night 22:00-07:00 --time-of-day {time}") for time in ("21:59", "23:30")
    )
    assert max(bytes.fromhex(night["leds"])) == 4 < max(bytes.fromhex(day["leds"]))
    table = VirtualTable(pattern="glider", night="13:00-19:00").run(1)
    for hours, dim in ((6, True), (6, False), (-6, True)):
        generation = table.status["generation"]
        table.clock.began += 3600 * hours
        assert (brightest(table.run(1)) == 4) == table.status["night"] == dim
        assert table.status["generation"] == generation + 8


def test_in_the_dark_a_press_only_wakes_the_table():
    table = VirtualTable(
        ["1:fill:2", "4:fill"], pattern="block", night="11:00-13:00", night_brightness=0, night_wake=5
    )
    assert brightest(table.run(0.9)) == 0
    assert (brightest(table.run(3)) > 30, table.status["run"]) == (True, 1)
    assert table.run(1).status["run"] == 2
    assert brightest(table.run(5)) == 0


def test_time_spent_paused_is_not_played_on_resuming():
    class Sleeper(VirtualTable):
        needs_every_frame = False  # so that the paused loop skips frames, as it does on a table

    table = Sleeper(["0.1:pause", "3.1:pause"], pattern="glider", speed=20)
    paused_at = table.run(3).status["generation"]
    assert table.run(0.25).status["paused"] is False
    assert table.status["generation"] == paused_at


def test_every_run_is_seen_from_generation_0():
    ticks = trace("--fps 1 --seconds 90 --press 0.3:fill")
    firsts = [next(run)["generation"] for _, run in itertools.groupby(ticks, lambda tick: tick["run"])]
    assert len(firsts) > 3
    assert not any(firsts)


def test_a_playlist_passes_over_a_pattern_that_no_longer_fits(caplog):
    table = VirtualTable(edges="infinite", playlist="glider:2,gosper-glider-gun:9", fps=1)
    table.do("edges", value="wrap")
    assert table.run(32).status["soup"]
    assert "36x9" in caplog.text


def test_changing_the_edges_does_not_pass_a_patterns_rule_on_to_fills():
    table = VirtualTable(pattern="x = 2, y = 1, rule = B2/S\n2o!")
    table.do("edges", value="dead")
    assert table.status["rule"] == "B2/S"
    table.do("rule", value="maze")
    table.do("fill")
    table.do("rule", value="seeds")
    table.do("undo")
    table.do("fill")
    assert (table.status["rule"], table.status["edges"]) == ("B3/S12345", "dead")
    table = VirtualTable(pattern="x = 2, y = 1, rule = B2/S\n2o!")
    table.do("edges", value="dead")
    table.do("fill")
    assert table.status["rule"] == "B3/S23"


@pytest.mark.parametrize("way_back", ["undo", "back"])
def test_going_back_gives_fills_their_own_rule_and_never_a_patterns(way_back):
    seeds = pack_pattern(parse_pattern("x = 2, y = 1, rule = B2/S\n2o!", "seeds"))
    for name, arguments in (
        ("load", {"pattern": seeds}),
        ("rule", {"value": "maze"}),
        ("rule", {"value": "seeds"}),
        ("edges", {"value": "dead"}),
    ):
        table = VirtualTable()
        table.do("load", pattern=seeds, edges="infinite")
        table.do(name, **arguments)
        table.do(way_back)
        assert (table.status["rule"], table.status["edges"]) == ("B2/S", "infinite")
        table.do("fill")
        assert (table.status["rule"], table.status["edges"]) == ("B3/S23", "wrap")


def test_gliders_on_an_empty_board_are_kept_and_an_empty_board_is_not():
    table = VirtualTable(size="32x32")
    table.do("clear")
    with pytest.raises(LifeledError, match="nothing to keep"):
        table.do("keep")
    table.do("glider")
    table.do("glider")
    assert len(read_pattern(table.do("keep")["path"]).cells) == 10


def test_a_wire_that_takes_seconds_for_a_frame_loses_no_generations(monkeypatch):
    monkeypatch.setattr(Display, "max_fps", 0.2)
    assert VirtualTable(pattern="glider").run(20).status["generation"] == 160
