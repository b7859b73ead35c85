"""The step, the frame and start-up beside the release: the two take turns in one run, on CPU time."""

import compileall
import contextlib
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.bench.report import conclude, figure, heading
from tests.support.daemons import daemon
from tests.support.receiver import AdalightReceiver
from tests.support.system import LIFELED, ROOT, running

RELEASE = "3951bed"
SIZES = ("16x16", "64x32", "128x64")
ROUNDS, STARTS = 31, 21
NOISE = 1.03  # the same code on both sides differs by about this much
CONFIG = '[matrix]\nsize = "16x16"\n\n[life]\nrule = "B3/S23"\n'

# Runs in either tree, with that tree's own test table. It answers each line with the CPU time of one.
TIMER = """
import sys, time
from tests.support.tables import VirtualTable

SPEEDS = {"step": 8, "fade": 4, "stepping": 60}
for line in sys.stdin:
    what, size = line.split()
    table = VirtualTable(seed=5, size=size, speed=SPEEDS[what], fade=100, fps=60, when_settled="keep")
    game = getattr(table, "game", None) or table.timeline
    type(game.lookahead).work = lambda self: False  # work for spare time is no part of a frame
    table.run(0.5)
    start = time.process_time()
    if what == "step":
        for _ in range(60):
            game.step()
    else:
        table.run(1)
    seconds = time.process_time() - start
    assert game.generation >= SPEEDS[what] and game.world.population > 10, "the board is not busy"
    print(seconds / 60, flush=True)
"""


def unpack_release(folder):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def compare(label, ours, theirs, rounds, most=NOISE):
    """Show the median of the ratios of neighboring turns, which a busy spell slows alike."""
    pairs = []
    for number in range(rounds):
        order = 1 if number % 2 else -1
        pairs.append([measure() for measure in (ours, theirs)[::order]][::order])
    ratio = statistics.median(now / then for now, then in pairs)
    now, then = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    target = "no slower" if most == NOISE else f"at most {most}x"
    figure(label, f"{now:.3g} ms against {then:.3g} ms, {ratio:.2f}x", target, ratio <= most)


def ask_timer(timer, question):
    print(question, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def steps_and_frames(trees):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None}
    with contextlib.ExitStack() as stack:
        timers = [
            stack.enter_context(running(program=[sys.executable, "-c", TIMER], cwd=tree, **pipes))
            for tree in trees
        ]
        for what, label in (
            ("step", "a step, with its history"),
            ("fade", "a fade frame (one in 15 also steps)"),
            ("stepping", "a stepping frame"),
        ):
            for size in SIZES:
                sides = (partial(ask_timer, timer, f"{what} {size}") for timer in timers)
                most = 0.5 if (what, size) == ("stepping", "128x64") else NOISE
                compare(f"{size}, {label}", *sides, ROUNDS, most)


def first_frame(tree, *flags):
    link = ("--display", "serial", "--baud", 1_000_000, "--seed", 1, "--port")
    with AdalightReceiver() as receiver, running("run", *flags, *link, receiver.port, cwd=tree) as process:
        while not any(map(any, receiver.frames)):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.001)
        return time.clock_gettime(~process.pid << 3 | 2)  # Linux's number for that process's CPU clock


def command_seconds(*command, **options):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pause(tree, table):
    return command_seconds(*LIFELED, "ctl", "--socket", table.path, "pause", cwd=tree)


def starts(trees, folder):
    config = folder / "table.toml"
    config.write_text(CONFIG)
    for label, flags in (("no config file", ()), ("a config file", ("--config", config))):
        sides = (partial(first_frame, tree, *flags) for tree in trees)
        compare(f"run to its first lit frame, {label}", *sides, STARTS)
    with (
        daemon(path=folder / "ours", cwd=trees[0]) as ours,
        daemon(path=folder / "theirs", cwd=trees[1]) as theirs,
    ):
        compare("ctl pause", partial(pause, trees[0], ours), partial(pause, trees[1], theirs), STARTS)


@contextlib.contextmanager
def empty_home():
    with tempfile.TemporaryDirectory() as name:
        for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"):
            os.environ[variable] = name
        yield Path(name)


def main():
    heading(f"CPU time of this tree against the release, {RELEASE}")
    with empty_home() as folder:
        trees = ROOT, unpack_release(folder / "release")
        for tree in trees:
            compileall.compile_dir(tree / "lifeled", quiet=1)  # as an installation does
            where = [sys.executable, "-c", "import lifeled; print(lifeled.__file__)"]
            assert subprocess.check_output(where, cwd=tree, text=True).startswith(str(tree))
        steps_and_frames(trees)
        starts(trees, folder)
    conclude()


if __name__ == "__main__":
    main()
