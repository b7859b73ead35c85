"""How soon commands start, beside a Python that only imports their libraries, and how soon endings come."""

import compileall
import os
import statistics
import sys
import time
from functools import partial

from lifeled import Board, read_pattern
from lifeled.life.fate.endings import find_ending
from lifeled.life.work import finish
from lifeled.places import user_config, user_socket
from tests.bench.release import CONFIG, STARTS, command_seconds, compare, empty_home, first_frame
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.support.daemons import daemon
from tests.support.system import LIFELED, ROOT, wait_for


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
                compare(words, ours, importing("click"), STARTS, 1.6)
        for label, flags in (("a new fill", ()), ("a saved board", ("--state-dir", folder / "state"))):
            ours = partial(first_frame, ROOT, *flags)
            compare(f"run to its first lit frame, {label}", ours, importing("numpy, click"), STARTS, 1.5)
        ending_of_a_glider(folder)
    conclude()


if __name__ == "__main__":
    main()
