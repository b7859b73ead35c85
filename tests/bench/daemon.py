"""The real frame loop in real time: its cost, the delay of a press, and late frames.

Name some of its parts, such as event_readers, to run only those.
"""

import contextlib
import gc
import itertools
import multiprocessing
import random
import socket
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from lifeled import connect
from lifeled.daemon.clocks import Clock
from lifeled.daemon.loop import Loop, LoopHook
from lifeled.displays.base import Display
from lifeled.inputs import Press, ScriptedButtons
from lifeled.life.rule import NAMED
from tests.bench.assembly import assemble
from tests.bench.report import conclude, figure, heading
from tests.support.daemons import daemon
from tests.support.receiver import AdalightReceiver
from tests.support.slow_clock import SlowedClock
from tests.support.system import LIFELED, running
from tests.support.tables import VirtualTable

# Three idle buttons. Their cost is in waking the loop; the drivers' own reads are not part of it here.
WITH_BUTTONS = """
import lifeled.cli.run
from lifeled.inputs import Press, ScriptedButtons

never = [Press(1e99, name, 0.1) for name in ("fill", "pause", "glider")]
lifeled.cli.run.open_buttons = lambda settings: ScriptedButtons(never)
lifeled.cli.main()
"""

# What waking and writing cost on this computer, with no Life and no light.
BARE_LOOP = r"""
import serial, sys, time

port, due = serial.Serial(sys.argv[1], 1_000_000), time.monotonic()
while True:
    due += 1 / 60
    time.sleep(max(0, due - time.monotonic()))
    port.write(b"Ada\x00\xff\xaa" + bytes(768))
"""


def share_of_core(process, seconds):
    clock = ~process.pid << 3 | 2  # Linux's number for that process's CPU clock
    before, start = time.clock_gettime(clock), time.monotonic()
    time.sleep(seconds)
    return (time.clock_gettime(clock) - before) / (time.monotonic() - start)


def bare_cost():
    program = [sys.executable, "-c", BARE_LOOP]
    with AdalightReceiver() as receiver, running(receiver.port, program=program) as loop:
        time.sleep(2)
        share = share_of_core(loop, 30)
    figure("a loop that only writes one frame to the port at 60 fps", f"{share:.1%} of a core")
    return share


def cost(path, buttons, bare):
    program = [sys.executable, "-c", WITH_BUTTONS] if buttons else LIFELED
    link = ("--display", "serial", "--baud", 1_000_000, "--port")
    with AdalightReceiver() as receiver, daemon(*link, receiver.port, path=path, program=program) as table:
        process = psutil.Process(table.process.pid)
        first, second = share_of_core(process, 60), share_of_core(process, 60)
        share = (first + second) / 2
        label = f"16x16 serial at {table.status()['fps']:.0f} fps, first two minutes, auditions included"
        label += ", three buttons polled" * buttons
        figure(label, f"{share:.1%} of a core, {share / bare:.1f}x", "at most 2x", share <= 2 * bare)
        figure("  in the second minute, with its fills in reserve", f"{second:.1%}, {second / bare:.1f}x")
        figure("  frames that reached the receiver", f"{len(receiver.frames) / 120:.0f} a second")
        megabytes = process.memory_info().rss / 1e6
        figure("  resident memory", f"{megabytes:.0f} MB", "under 50 MB", megabytes < 50)
        table.ask("pause")
        time.sleep(2)
        share = share_of_core(process, 30)
        most = 0.01 if buttons else 0.003  # polling cannot stop, and costs what waking up costs
        figure("  paused", f"{share:.2%} of a core", f"under {most:.1%}", share < most)


def running_cost(path):
    bare = bare_cost()
    for buttons in (False, True):
        cost(path, buttons, bare)


def idle_rules(path):
    """Two seconds after it stops, a table should have done all that it needs to."""
    with (
        AdalightReceiver() as receiver,
        daemon("--display", "serial", "--port", receiver.port, path=path) as table,
    ):
        for stop, start in (("pause", "resume"), ("off", "on")):
            shares = []
            for rule in NAMED:
                table.ask("rule", value=rule.name)
                table.ask("fill")
                table.ask(stop)
                time.sleep(2)
                shares.append((share_of_core(table.process, 1), rule.name))
                table.ask(start)
            share, name = max(shares)
            figure(
                f"after {stop}, the dearest of {len(NAMED)} rules",
                f"{share:.2%} ({name})",
                "under 1%",
                share < 0.01,
            )


def slow_panel(_):
    """The driver's own thread is left out, since a Pi has other cores for it."""
    clock, frames = SlowedClock(0), []
    flags = {"display": "hub75", "size": "128x64", "audition": True, "max_milliamps": 4000}
    table = VirtualTable(clock=clock, seen=lambda _, now: frames.append(now), **flags)
    gc.freeze()  # as lifeled run does
    clock.slow_down(17)
    late = table.run(600).output.late_frames / len(frames)
    result = f"{len(frames) / 600:.1f} fps, {late:.2%} late, {table.game.tended} gliders in the last run"
    figure("128x64 HUB75 for ten minutes, on a clock slowed 17 times", result, "under 1% late", late < 0.01)


def read_events(path, counts):
    streams = [connect(path).events() for _ in range(50)]
    while True:
        for stream in streams[:25]:
            next(stream)
        counts.value += 1


def event_readers(path):
    with daemon("--audition", "off", path=path) as table:
        counts, process = multiprocessing.Value("i"), psutil.Process(table.process.pid)
        readers = multiprocessing.Process(target=read_events, args=(path, counts))
        readers.start()
        time.sleep(2)
        late, memory = table.status()["late_frames"], []
        for _ in range(1500):
            table.ask("replay")
            memory.append(process.memory_info().rss / 1e6)
            time.sleep(0.02)
        late = table.status()["late_frames"] - late
        readers.kill()
    grown = memory[-1] - memory[750]
    result = f"{counts.value:,} events, {late} frames late, {grown:.1f} MB more in the second half"
    figure("50 event readers, half of them stalled", result, "none late", not late and counts.value >= 1500)


class Watcher(LoopHook):
    def __init__(self, output, clock, seconds):
        self.output, self.clock, self.end = output, clock, clock.now() + seconds
        self.frames = []

    def saw_frame(self, now):
        self.frames.append((self.clock.now(), self.output.frame.leds))
        self.clock.stopped = now > self.end


def play(seconds, presses, **flags):
    """Run the loop on the real clock, with the fill button pressed at those times from now."""
    clock = Clock()
    table = assemble(flags, Display(), clock.cost_of)
    watcher, times = Watcher(table.output, clock, seconds), [clock.now() + after for after in presses]
    Loop(table, clock, [ScriptedButtons([Press(at, "fill", 0.1) for at in times])], [watcher]).run()
    return table.output, watcher.frames, times


def press_delay(_):
    chance = random.Random(1)
    # So slow that only a press changes the picture. Each press also sets off an audition.
    _, frames, presses = play(52, [1 + step / 2 + chance.random() / 10 for step in range(100)], speed=0.1)
    changes = [at for (_, before), (at, leds) in itertools.pairwise(frames) if leds != before]
    delays = [1000 * (next(at for at in changes if at > press) - press) for press in presses]
    spread = f"median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
    figure("pin level to changed frame, 100 presses", spread, "50 ms", max(delays) <= 50)


def lateness(_):
    for size, audition in (("16x16", False), ("16x16", True), ("64x64", True)):
        output, frames, _ = play(30, [1 + step for step in range(29)], size=size, audition=audition)
        gap = max(later[0] - earlier[0] for earlier, later in itertools.pairwise(frames))
        label = f"{size}, a fill each second, auditions {'on' if audition else 'off'}"
        result = f"{output.late_frames} of {len(frames):,} frames late, longest gap {gap * 1000:.1f} ms"
        figure(label, result, "none late" if audition else "", not (audition and output.late_frames))


def babble(path, noise):
    while True:
        with socket.socket(socket.AF_UNIX) as connection, contextlib.suppress(OSError):
            connection.connect(str(path))
            connection.settimeout(0.5)
            while True:
                connection.sendall(noise)
                connection.recv(1 << 20)


def babblers(path):
    noises = [b'{"command":"status"}\n' * 50, b'{"command":"glider"}\n' * 50, b"[" * 2_000_000]
    with daemon(path=path) as table, socket.socket(socket.AF_UNIX) as stalled:
        stalled.connect(str(path))
        stalled.sendall(b'{"command":"watch"}\n')
        late = table.status()["late_frames"]
        for noise in noises:
            babbler = multiprocessing.Process(target=babble, args=(path, noise))
            babbler.start()
            time.sleep(10)
            babbler.kill()
        late = table.status()["late_frames"] - late
        figure(
            "a stalled client, and floods of queries, commands and junk",
            f"{late} frames late in 30 s",
            "none",
            not late,
        )


def main():
    heading("The daemon in real time")
    with tempfile.TemporaryDirectory() as folder:
        for part in (running_cost, idle_rules, press_delay, lateness, babblers, event_readers, slow_panel):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(folder, "socket"))
    conclude()


if __name__ == "__main__":
    main()
