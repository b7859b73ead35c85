"""Progress of long work, on standard error: a bar on a terminal, and a line now and then anywhere else."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator

from lifeled.life.work import Report

QUIET_SECONDS = 1.0  # work that is over by then shows nothing, and does not load tqdm
_LONGEST_LINE_GAP = 60.0


@contextlib.contextmanager
def progress(label: str, total: int, clock: Callable[[], float] = time.monotonic) -> Iterator[Report]:
    """Yield `report(done)`, which is cheap enough to call for every small piece of the work."""
    started = clock()
    show: Report | None = None

    def report(done: int) -> None:
        nonlocal show
        if show is None:
            if clock() - started < QUIET_SECONDS or sys.stderr is None:
                return
            if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
                show = stack.enter_context(_bar(label, total, min(done, total)))
            else:
                show = _lines(label, total, lambda: clock() - started)
        show(min(done, total))

    with contextlib.ExitStack() as stack:
        yield report


@contextlib.contextmanager
def _bar(label: str, total: int, done: int) -> Iterator[Report]:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread of its own
    with tqdm(
        desc=label,
        total=total,
        initial=done,
        bar_format=_layout(total, "|{bar}|"),
        leave=False,
        miniters=0,
        # A serial console gives its size as 0x0, on which tqdm would draw nothing.
        ncols=(os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1,
        nrows=24,
    ) as bar:

        def show(done: int) -> None:
            bar.update(done - bar.n)

        yield show


def _lines(label: str, total: int, elapsed: Callable[[], float]) -> Report:
    """Return a `report` that prints whole lines, ever less often, as suits a log."""
    from tqdm import tqdm

    due = 0.0

    def show(done: int) -> None:
        nonlocal due
        if (seconds := elapsed()) >= due:
            due = seconds + min(2 * seconds, _LONGEST_LINE_GAP)
            line = tqdm.format_meter(done, total, seconds, prefix=label, bar_format=_layout(total))
            with contextlib.suppress(OSError):  # the work matters more than its progress
                print(line, file=sys.stderr, flush=True)

    return show


def _layout(total: int, bar: str = "") -> str:
    """Return tqdm's `bar_format`. It has no time left, because a search or a jump may end at any moment."""
    digits = ",.0f" if total < 10**13 else ".2e"
    return f"{{desc}}: {{percentage:.0f}}%{bar} ({{n:{digits}}} of {total:{digits}}), {{elapsed}}"
