"""How the loop shares out its time, on a clock that charges for work."""

import contextlib
import itertools
import json
import socket
import time

import pytest

from lifeled.daemon.server import SocketServer
from tests.support.slow_clock import ChargingClock, SlowedClock
from tests.support.tables import VirtualTable

FRAME = 1 / 60


class SlowTable(VirtualTable):
    """A table with a control socket. `times` has when each frame began."""

    def __init__(self, clock, stack, path, **flags):
        self.times, self._stack, self._path = [], stack, str(path)
        listener = stack.enter_context(socket.create_server(self._path, family=socket.AF_UNIX))

        def hooks(table):
            return [stack.enter_context(contextlib.closing(SocketServer(table.daemon, listener, clock)))]

        super().__init__(clock=clock, hooks=hooks, seen=lambda _, now: self.times.append(now), **flags)

    def send(self, name, times=1):
        """Send requests from a new client, and return its socket."""
        client = self._stack.enter_context(socket.socket(socket.AF_UNIX))
        client.connect(self._path)
        client.sendall(f'{{"command":"{name}"}}\n'.encode() * times)
        client.setblocking(False)
        return client

    @property
    def gaps(self):
        return [later - earlier for earlier, later in itertools.pairwise(self.times)]


@pytest.fixture
def slow_table(tmp_path):
    with contextlib.ExitStack() as stack:

        def make(prices, **flags):
            clock = stack.enter_context(ChargingClock(**prices))
            return SlowTable(clock, stack, tmp_path / "s", **{"when_settled": "keep"} | flags)

        yield make


def answers(client):
    with contextlib.suppress(BlockingIOError):
        return [json.loads(line) for line in client.recv(1 << 20).splitlines()]
    return []


def endless_work():
    while True:
        yield 1


def test_slow_steps_lower_the_speed_and_not_the_frame_rate(slow_table):
    table = slow_table({"step": 0.004, "frame": 0.002}, speed=600).run(1)
    assert max(table.gaps) == pytest.approx(FRAME, abs=1e-4)
    assert table.game.generation == pytest.approx(3 * 60, abs=3)


def test_a_step_longer_than_a_frame_is_still_taken_and_shown(slow_table):
    table = slow_table({"step": 0.05}, speed=60).run(1)
    assert table.game.generation == len(table.times) - 1 >= 19


def test_there_is_no_race_to_make_up_for_a_slow_spell(slow_table):
    table = slow_table({"step": 0.1}, speed=60).run(10)
    table.clock.prices["step"], before = 0, table.game.generation
    assert table.run(1).game.generation - before < 130


@pytest.mark.parametrize("seconds", [0.001, 0.003, 0.005])
def test_slices_fill_spare_time_and_delay_no_frame(slow_table, seconds):
    table = slow_table({"slice": seconds, "frame": 0.002})
    table.daemon.tasks.add(endless_work())
    table.run(1)
    assert max(table.gaps) == pytest.approx(FRAME, abs=1e-4)
    assert table.clock.counts["slice"] * seconds > 0.4


def test_spare_time_is_used_again_after_one_very_slow_slice(slow_table):
    table = slow_table({"slice": 0.001}, speed=60)

    def work():
        yield 1  # goes with the frame; the next slice is in spare time
        table.clock.spend(0.05)
        yield from endless_work()

    table.daemon.tasks.add(work())
    before = table.run(1).clock.counts["slice"]
    assert table.run(1).clock.counts["slice"] - before > 500


def test_long_commands_finish_with_no_time_to_spare(slow_table):
    table = slow_table({"frame": 2 * FRAME})
    answer = table.ask("step", count=20)
    table.run(1)
    assert answer.done()
    assert table.game.generation == 20


def test_endings_are_found_with_no_time_to_spare(slow_table):
    table = slow_table({"frame": 2 * FRAME}, pattern="blinker").run(1)
    assert table.game.lookahead.ending.period == 2


def seconds_to_ending(table):
    """Return how long the table takes to find that its glider comes back after 4 * 29 * 42 generations."""
    while not table.run(FRAME).game.lookahead.ending:
        assert table.clock.now() < 20
    assert table.game.lookahead.ending.period == 4872
    return table.clock.now()


@pytest.mark.parametrize(
    ("price", "flags", "soonest", "latest"),
    [(0.0001, {}, 0.05, 0.1), (0.0001, {"lookahead": 8000}, 2, 3)],
)
def test_endings_are_found_as_fast_as_the_computer_can_unless_limited(
    slow_table, price, flags, soonest, latest
):
    table = slow_table({"search": price}, size="29x42", pattern="glider", **flags)
    assert soonest < seconds_to_ending(table) < latest
    assert max(table.gaps) == pytest.approx(FRAME, abs=1e-4)


def test_a_search_with_no_end_gets_a_small_share_and_none_while_paused(slow_table):
    table = slow_table({"search": 0.002}, rule="seeds", size="32x32", fps=10).run(1)

    def share():
        before = table.clock.counts["search"]
        return (table.run(5).clock.counts["search"] - before) * 0.002 / 5

    assert share() == pytest.approx(0.01, abs=0.002)
    for verb in ("pause", "off"):
        table.do(verb)
        table.run(1.5)
        assert share() == 0
    table.do("on")
    table.do("draw", add=[[0, 0], [1, 0], [2, 0], [3, 0]])
    assert (share(), share()) == (pytest.approx(0.06, abs=0.002), 0)


@pytest.mark.parametrize("verb", ["pause", "off"])
def test_a_still_table_holds_no_auditions(slow_table, verb):
    table = slow_table({"slice": 0.02}, rule="amoeba", audition=True, fps=10).run(0.5)
    table.do(verb)
    before = table.run(1.5).clock.counts["slice"]
    assert table.run(2).clock.counts["slice"] == before > 0


def test_on_a_slow_computer_the_search_still_keeps_ahead_of_the_board(slow_table):
    table = slow_table({"search": 0.004}, size="29x42", pattern="glider", speed=500, fps=10)
    assert seconds_to_ending(table) < 4872 / 500


def test_a_simulation_finds_endings_soon_and_always_at_the_same_time():
    first, second = (seconds_to_ending(VirtualTable(size="29x42", pattern="glider")) for _ in range(2))
    assert 0.5 < first == second < 1


def test_clients_are_answered_with_no_time_to_spare(slow_table):
    table = slow_table({"frame": 2 * FRAME})
    client = table.send("pause")
    table.run(0.5)
    assert answers(client) == [{"result": {}}]
    assert table.table.paused


def test_a_flooding_client_gets_a_tenth_of_the_time_and_others_are_served(slow_table):
    table = slow_table({"request": 0.005})
    flood = table.send("about", times=1000)
    table.run(1)
    assert len(answers(flood)) == pytest.approx((0.5 + 1) * 0.1 / 0.005, abs=3)  # with its opening burst
    table.run(2)
    assert len(answers(flood)) == pytest.approx(2 * 0.1 / 0.005, abs=2)
    polite = table.send("about", times=3)
    table.run(0.25)
    assert len(answers(polite)) == 3
    assert table.status["late_frames"] == 0


def test_late_frames_are_counted_and_frames_on_time_are_not(slow_table):
    table = slow_table({"frame": 0.9 * FRAME}).run(1)
    assert table.status["late_frames"] == 0
    for stalls in (1, 2, 3):
        table.clock.spend(3 * FRAME)
        assert table.run(0.5).status["late_frames"] == stalls


def test_a_paused_table_has_no_late_frames(slow_table):
    table = slow_table({"frame": 3 * FRAME})
    table.do("pause")
    assert table.run(1).status["late_frames"] == 0


@pytest.mark.parametrize(("before", "after"), [(20, 60), (60, 20), (0.1, 60), (60, 0.5)])
def test_the_frame_rate_changes_at_once_and_the_speed_stays(slow_table, before, after):
    table = slow_table({"frame": 0.001}, fps=before, speed=8, pattern="glider").run(3.3)
    table.do("set", key="display.fps", value=after)
    changed_at = table.clock.now()
    table.times.clear()
    table.run(4.7)
    assert table.times[0] - changed_at <= 1 / after + 1e-4
    assert table.gaps[1:] == pytest.approx([1 / after] * len(table.gaps[1:]), abs=1e-4)
    generation, began = table.game.generation, table.times[-1]
    table.run(4)
    assert table.game.generation - generation == pytest.approx(8 * (table.times[-1] - began), abs=1)
    assert table.status["fps"] == pytest.approx(after, rel=0.02)
    assert table.status["late_frames"] == 0
    table.do("pause")
    lit = table.run(4).light.any(axis=2)
    assert {(x, y) for y, x in zip(*lit.nonzero(), strict=True)} == table.cells


def test_a_slowed_clock_charges_cpu_time_times_its_factor_and_waits_for_free():
    clock = SlowedClock(17)
    with pytest.MonkeyPatch.context() as patch:
        cpu = [time.thread_time()]
        patch.setattr(time, "thread_time", lambda: cpu[0])
        assert clock.cost_of(lambda: cpu.insert(0, cpu[0] + 0.01)) == pytest.approx(0.17)
        clock.wait(100, (), ())
        assert clock.now() == 100


def test_the_loop_sleeps_through_frames_that_change_nothing_and_wakes_for_a_command(slow_table, monkeypatch):
    monkeypatch.setattr(SlowTable, "needs_every_frame", False)
    table = slow_table({}, pattern="block", speed=2).run(3)
    assert len(table.times) < 30
    assert (table.status["fps"], table.status["late_frames"]) == (pytest.approx(60, abs=0.5), 0)
    table.run(0.1).send("off")
    sent_at, lit = table.clock.now(), []
    table.seen = lambda _, now: lit.append((now, table.light.any()))
    table.run(0.5)
    assert next(now for now, is_lit in lit if not is_lit) - sent_at < 1.1 * FRAME
    assert table.status["late_frames"] == 0


@pytest.mark.parametrize(("busy_for", "gap"), [(0.5, 1), (1.05, 1.05), (1.5, 1)])
def test_a_frame_waits_for_a_wire_that_is_about_to_be_free(slow_table, busy_for, gap):
    table = slow_table({}).run(0.5)
    table.output.display.busy_until = table.clock.now() + busy_for * FRAME
    table.times.clear()
    table.run(3.5 * FRAME)
    assert table.gaps == pytest.approx([gap * FRAME, (2 - gap) * FRAME], abs=1e-4)
    assert table.status["late_frames"] == 0
