"""Progress of long work, on standard error: a bar on a terminal, and a line now and then anywhere else."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator

from lifeled.life.work import Report

QUIET_SECONDS = 1.0  # work that is over by then shows nothing
_BAR_GAP, _LONGEST_LINE_GAP = 0.1, 60.0  # seconds
_BAR = 20
_ERASE_LINE = "\r\x1b[K"


@contextlib.contextmanager
def progress(label: str, total: int, clock: Callable[[], float] = time.monotonic) -> Iterator[Report]:
    """Yield `report(done)`, which is cheap enough to call for every small piece of the work.

    It shows no time left, because a search or a jump may end at any moment.
    """
    started, due = clock(), QUIET_SECONDS
    has_bar = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    digits = ",.0f" if total < 10**13 else ".2e"

    def report(done: int) -> None:
        nonlocal due
        if (seconds := clock() - started) < due:
            return
        # A log gets its lines ever less often.
        due = seconds + (_BAR_GAP if has_bar else min(2 * seconds, _LONGEST_LINE_GAP))
        done = min(done, total)
        share = done / max(1, total)
        bar = f"|{'#' * round(share * _BAR):{_BAR}}|" if has_bar else ""
        count = f"{done:{digits}} of {total:{digits}}"
        line = f"{label}: {share:.0%}{bar} ({count}), {seconds // 60:02.0f}:{int(seconds % 60):02}"
        if has_bar:
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80  # a serial console says 0
            _write(_ERASE_LINE + line[: columns - 1])
        else:
            _write(line + "\n")

    try:
        yield report
    finally:
        if has_bar and due > QUIET_SECONDS:
            _write(_ERASE_LINE)


def _write(text: str) -> None:
    if sys.stderr is not None:
        with contextlib.suppress(OSError):  # the work matters more than its progress
            print(text, end="", file=sys.stderr, flush=True)
