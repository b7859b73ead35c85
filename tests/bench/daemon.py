"""The real frame loop in real time: its cost, the delay of a press, and late frames."""

import contextlib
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

from lifeled.daemon.clocks import Clock
from lifeled.daemon.loop import Loop, LoopHook
from lifeled.displays.base import Recorder
from lifeled.inputs.buttons import Press, ScriptedButtons
from tests.bench.assembly import assemble
from tests.bench.report import conclude, figure, heading
from tests.support.daemons import daemon
from tests.support.receiver import AdalightReceiver
from tests.support.system import LIFELED, running

# Three idle buttons. Their cost is in waking the loop; the drivers' own reads are not part of it here.
WITH_BUTTONS = """
import lifeled.cli.run
from lifeled.inputs.buttons import Press, ScriptedButtons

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
    before, start = sum(process.cpu_times()[:2]), time.monotonic()
    time.sleep(seconds)
    return (sum(process.cpu_times()[:2]) - before) / (time.monotonic() - start)


def bare_cost():
    program = [sys.executable, "-c", BARE_LOOP]
    with AdalightReceiver() as receiver, running(receiver.port, program=program) as loop:
        time.sleep(2)
        share = share_of_core(psutil.Process(loop.pid), 30)
    figure("a loop that only writes one frame to the port at 60 fps", f"{share:.1%} of a core")


def cost(path, buttons):
    program = [sys.executable, "-c", WITH_BUTTONS] if buttons else LIFELED
    link = ("--display", "serial", "--baud", 1_000_000, "--port")
    with AdalightReceiver() as receiver, daemon(*link, receiver.port, path=path, program=program) as table:
        process = psutil.Process(table.process.pid)
        share = share_of_core(process, 120)
        label = f"16x16 serial at {table.status()['fps']:.0f} fps, first two minutes, auditions included"
        label += ", three buttons polled" * buttons
        figure(label, f"{share:.1%} of a core", "under 3%", share < 0.03)
        figure("  frames that reached the receiver", f"{len(receiver.frames) / 120:.0f} a second")
        megabytes = process.memory_info().rss / 1e6
        figure("  resident memory", f"{megabytes:.0f} MB", "under 50 MB", megabytes < 50)
        table.ask("pause")
        time.sleep(2)
        share = share_of_core(process, 30)
        if buttons:  # polling cannot stop, and costs what waking up costs on this computer
            figure("  paused", f"{share:.2%} of a core")
        else:
            figure("  paused", f"{share:.2%} of a core", "under 0.3%", share < 0.003)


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
    table = assemble(flags, Recorder(), clock.cost_of)
    watcher, times = Watcher(table.output, clock, seconds), [clock.now() + after for after in presses]
    Loop(table, clock, [ScriptedButtons([Press(at, "fill", 0.1) for at in times])], [watcher]).run()
    return table.output, watcher.frames, times


def press_delay():
    chance = random.Random(1)
    # So slow that only a press changes the picture. Each press also sets off an audition.
    _, frames, presses = play(52, [1 + step / 2 + chance.random() / 10 for step in range(100)], speed=0.1)
    changes = [at for (_, before), (at, leds) in itertools.pairwise(frames) if leds != before]
    delays = [1000 * (next(at for at in changes if at > press) - press) for press in presses]
    spread = f"median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
    figure("pin level to changed frame, 100 presses", spread, "50 ms", max(delays) <= 50)


def lateness():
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
        bare_cost()
        cost(Path(folder, "socket"), buttons=False)
        cost(Path(folder, "socket"), buttons=True)
        press_delay()
        lateness()
        babblers(Path(folder, "socket"))
    conclude()


if __name__ == "__main__":
    main()
