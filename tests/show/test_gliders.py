import statistics

import pytest

from lifeled import Board, LifeledError
from lifeled.life.work import finish
from tests.support.gliders import press, presses_on_busy_boards, whole_flight
from tests.support.slow_clock import ChargingClock
from tests.support.tables import VirtualTable, cells_of, trace


def test_an_aimed_glider_flies_and_leaves_the_board_livelier_than_a_random_one():
    lives, flights, _ = zip(*presses_on_busy_boards(15), strict=True)
    unaimed = [life for life, _, _ in presses_on_busy_boards(15, gliders="random")]
    assert statistics.median(lives) >= 300 > 2 * statistics.median(unaimed)
    assert statistics.median(flights) >= 12
    assert min(flights) >= 8


@pytest.mark.parametrize("gliders", ["aimed", "random"])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_cells_are_cleared_only_on_a_crowded_board_and_the_glider_flies(edges, gliders):
    for seed, pattern in enumerate([None, None, "pulsar", "block"]):
        flags = {"pattern": pattern} if pattern else {}
        table = VirtualTable(size="24x24", seed=seed, edges=edges, gliders=gliders, **flags)
        before = table.cells
        ship, cleared = press(table)
        assert table.cells == before - cleared | ship
        assert 0 < len(cleared) < len(before) / 2 if pattern is None else not cleared
        assert whole_flight(table.game.world.board, ship) >= 8


def test_a_glider_starts_in_one_piece_and_not_across_an_edge():
    table = VirtualTable(size="12x8")
    for _ in range(12):
        table.do("clear")
        xs, ys = zip(*press(table)[0], strict=True)
        assert (max(xs) - min(xs), max(ys) - min(ys)) == (2, 2)


def test_the_board_is_held_and_dimmed_around_the_glider():
    table = VirtualTable(["1:glider"], pattern="block", colors="plain", color="white", brightness=100)
    block, full = table.cells, table.run(1).light.max()
    (x, y), *_ = block
    assert table.run(0.05).light[y, x].max() < full
    generation, glider = table.game.generation, table.cells - block
    light = table.run(0.4).light
    assert [light[y, x].max() for x, y in glider] == [full] * 5
    assert 0 < light[y, x].max() < full / 4
    assert table.game.generation == generation
    assert table.run(0.8).light[y, x].max() == full
    assert table.game.generation > generation


def test_the_spotlight_ends_on_a_paused_table_too():
    table = VirtualTable(["0.1:pause", "1:glider"], pattern="block")
    (x, y), *_ = table.cells
    paused = table.run(0.9).light[y, x].max()
    assert table.run(0.5).light[y, x].max() < paused == table.run(1).light[y, x].max()


def test_one_press_after_another_does_not_freeze_the_board():
    presses = [f"{0.1 + 0.4 * count:.1f}:glider" for count in range(7)]
    assert VirtualTable(presses, fps=20, gliders="random").run(3).game.generation > 15


def test_a_slow_computer_takes_the_best_so_far():
    with ChargingClock(slice=0.001) as clock:
        table = VirtualTable(["1:glider"], pattern="pulsar", size="32x32", clock=clock)
        assert table.run(1.1).table.gliders.is_aiming
        assert table.game.edits == 1
        assert table.run(0.15).game.edits == 2
        assert table.output.late_frames == 0


def test_the_answer_to_a_command_waits_for_the_glider_and_commands_keep_their_order():
    table = VirtualTable(pattern="block", size="32x32")
    answer = table.ask("glider")
    assert not answer.done()
    table.ask("glider")
    table.ask("undo")
    assert table.run(0.05).status["population"] == 9
    assert answer.done()


@pytest.mark.parametrize(("first", "arguments"), [("step", {"count": 1000}), ("next", {})])
def test_a_press_calls_off_an_earlier_long_command(first, arguments):
    table = VirtualTable()
    answer = table.ask(first, **arguments)
    table.do("glider")
    assert "a later command took over" in str(answer.exception(0))


def test_a_glider_comes_even_if_its_caller_has_left():
    table = VirtualTable(pattern="block")
    table.ask("glider").cancel()
    assert table.run(0.1).status["population"] == 9


def test_a_glider_is_aimed_afresh_if_the_board_changes_meanwhile():
    table = VirtualTable(pattern="block")
    work = table.table.gliders.press()
    table.game.draw([(x, y) for x in range(16) for y in range(16)], ())
    finish(work)
    assert table.game.world.board.step(8).population == 5


def test_a_simulation_with_gliders_repeats():
    flags = "--seconds 3 --fps 8 --press 1:glider --press 2:glider"
    first = trace(flags)
    assert first == trace(flags)
    assert cells_of(first[-1]["rows"]) != cells_of(trace("--seconds 3 --fps 8")[-1]["rows"])


@pytest.mark.parametrize("zoom", [1, 4, 64])
def test_on_the_open_plane_the_glider_starts_in_view_at_its_true_size(zoom):
    table = VirtualTable(pattern="block", edges="infinite")
    table.do("zoom", value=zoom)
    block = table.game.world.cells()
    table.do("glider")
    view, glider = table.game.view, table.game.world.cells() - block
    left, top = (min(axis) for axis in zip(*glider, strict=True))
    assert Board.from_cells(9, 9, {(x - left, y - top) for x, y in glider}).step(36).population == 5
    leds = {((x - view.left) // zoom, (y - view.top) // zoom) for x, y in glider}
    assert leds <= table.cells & table.table.gliders.spotlight


def test_a_refusal_reaches_the_caller():
    table = VirtualTable(pattern="block", edges="infinite")
    table.do("zoom", value=2**60)
    table.do("pan", dx=100)
    with pytest.raises(LifeledError, match="zoom in or pan back"):
        table.do("glider")
    assert table.status["population"] == 4


@pytest.mark.parametrize("rule", ["highlife", "seeds", "/2/3", "345/2/4", "day & night"])
def test_another_rule_gets_its_own_ship(rule):
    table = VirtualTable(rule=rule, size="24x24")
    table.do("clear")
    table.do("glider")
    board = table.game.world.board
    later = next(later for later in map(board.step, range(1, 17)) if shape_of(later) == shape_of(board))
    assert later != board


def test_the_status_says_when_the_rule_has_no_ship():
    table = VirtualTable(rule="maze")
    table.do("glider")
    assert "no spaceship is known under B3/S12345" in table.status["notice"]
    table.do("fill")
    assert table.status["notice"] is None
    table = VirtualTable(rule="Cooties", size="8x8")
    table.do("glider")
    assert "the spaceship of 23/2/8 needs a larger board" in table.status["notice"]


def shape_of(board):
    """Return the least of all its shifts on the torus."""
    cells = board.cells
    return min((sorted(((x - i) % 24, (y - j) % 24) for x, y in cells) for i, j in cells), default=None)
