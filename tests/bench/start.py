"""How soon commands start, beside a Python that only imports their libraries, and how soon endings come."""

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

from lifeled import Board, read_pattern
from lifeled.life.fate.endings import find_ending
from lifeled.life.work import finish
from lifeled.places import user_config, user_socket
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.support.daemons import daemon
from tests.support.receiver import AdalightReceiver
from tests.support.system import LIFELED, ROOT, running, wait_for

STARTS = 21
CONFIG = '[matrix]\nsize = "16x16"\n\n[life]\nrule = "B3/S23"\n'


def compare(label, ours, theirs, most):
    """Show the median of the ratios of neighboring turns, which a busy spell slows alike."""
    pairs = []
    for number in range(STARTS):
        order = 1 if number % 2 else -1
        pairs.append([measure() for measure in (ours, theirs)[::order]][::order])
    ratio = statistics.median(now / then for now, then in pairs)
    now, then = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    figure(label, f"{now:.3g} ms against {then:.3g} ms, {ratio:.2f}x", f"at most {most}x", ratio <= most)


def first_frame(*flags):
    link = ("--display", "serial", "--baud", 1_000_000, "--seed", 1, "--port")
    with AdalightReceiver() as receiver, running("run", *flags, *link, receiver.port) as process:
        while not any(map(any, receiver.frames)):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.001)
        return time.clock_gettime(~process.pid << 3 | 2)  # Linux's number for that process's CPU clock


def command_seconds(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@contextlib.contextmanager
def empty_home():
    with tempfile.TemporaryDirectory() as name:
        for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"):
            os.environ[variable] = name
        yield Path(name)


def importing(modules):
    return partial(command_seconds, sys.executable, "-c", f"import {modules}")


def ending_of_a_glider(folder):
    """On a 29x42 torus it comes back after 4,872 generations, which is ten minutes of play."""
    with daemon(
        "--size", "29x42", "--pattern", "glider", "--audition", "off", path=folder / "torus"
    ) as table:
        waits = []
        for _ in range(5):
            start = time.monotonic()
            table.ask("replay")
            assert wait_for(lambda: table.ask("status")["ending"])["period"] == 4872
            waits.append(time.monotonic() - start)
    board = Board.from_cells(29, 42, read_pattern("glider").cells)
    wait, alone = statistics.median(waits), cpu_seconds(lambda: finish(find_ending(board, 10**6)))
    result = f"{wait * 1000:.0f} ms by the clock, against {alone * 1000:.0f} ms for the search alone"
    figure("a glider's ending on a 29x42 torus", result, "at most 3x", wait <= 3 * alone)


def main():
    heading("CPU time against that of importing click, and for a first frame numpy too")
    compileall.compile_dir(ROOT / "lifeled", quiet=1)  # as an installation does
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as lifeled does: idle threads would add to the peer's time
    with empty_home() as folder:
        user_config().parent.mkdir()
        user_config().write_text(CONFIG)
        with daemon("--state-dir", folder / "state", path=user_socket()):
            for words in ("ctl pause", "--help"):
                ours = partial(command_seconds, *LIFELED, *words.split())
                compare(words, ours, importing("click"), 1.6)
        for label, flags in (("a new fill", ()), ("a saved board", ("--state-dir", folder / "state"))):
            ours = partial(first_frame, *flags)
            compare(f"run to its first lit frame, {label}", ours, importing("numpy, click"), 1.5)
        ending_of_a_glider(folder)
    conclude()


if __name__ == "__main__":
    main()
