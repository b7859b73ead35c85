"""Time, real or virtual. The frame loop cannot tell which it has."""

import contextlib
import select
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path

from lifeled.places import on_system

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_ASK_AGAIN_SECONDS = 10


def is_time_trusted() -> bool:
    """Whether a clock chip agrees with the time, or the network has set it.

    A Pi starts from the time at which it last stopped, even a Pi 5 if its chip has no battery.
    """
    if not on_system(Path("/run/systemd/system")).is_dir():
        return True  # there is nobody to ask, as on a Mac or in a container
    for chip in on_system(Path("/sys/class/rtc")).glob("*/since_epoch"):
        with contextlib.suppress(OSError, ValueError):
            if abs(int(chip.read_text()) - time.time()) < 60:
                return True
    import subprocess

    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        question = ["timedatectl", "show", "--property=NTPSynchronized"]
        return b"yes" in subprocess.run(question, capture_output=True, timeout=2).stdout
    return False


class Clock:
    work_takes_time = True
    stopped = False
    _is_trusted: bool | None = None
    _second, _local_time = 0, datetime.min

    def now(self) -> float:
        return time.monotonic()

    def local_time(self) -> datetime | None:
        """Return the time to the minute, or None until the system can vouch for it."""
        if self._is_trusted is None:
            self._is_trusted = is_time_trusted()
            threading.Thread(target=self._wait_for_trust, daemon=True).start()
        if (second := int(time.time())) != self._second:
            time.tzset()  # or a new time zone would not be seen
            self._second, self._local_time = second, datetime.fromtimestamp(second).replace(second=0)
        return self._local_time if self._is_trusted else None

    def _wait_for_trust(self) -> None:
        """A time that jumps has been set, which the system does not vouch for if it was by hand."""
        boot_time = time.time() - time.monotonic()
        while not self._is_trusted:
            time.sleep(_ASK_AGAIN_SECONDS)
            self._is_trusted = abs(time.time() - time.monotonic() - boot_time) > 2 or is_time_trusted()

    def wait(self, until: float, readers: Sequence[int], writers: Sequence[int]) -> Sequence[int]:
        """Wait for that time or for one of the descriptors, and return those that are ready."""
        readable, writable, _ = select.select(readers, writers, (), max(0.0, until - time.monotonic()))
        return readable + writable

    def cost_of(self, action: Callable[[], object]) -> float:
        """Do something, and return the CPU seconds that it took."""
        start = time.thread_time()
        action()
        return time.thread_time() - start


class VirtualClock(Clock):
    """Only waiting takes time, so all spare-time work gets done, the same on every computer."""

    work_takes_time = False

    def __init__(self, seconds: float, first_minute: int = 12 * 60, day: date | None = None) -> None:
        midnight = datetime.combine(day or date.today(), datetime.min.time())
        self.began = (midnight + timedelta(minutes=first_minute)).timestamp()
        self._time, self.end = 0.0, seconds

    def now(self) -> float:
        return self._time

    def local_time(self) -> datetime | None:
        return datetime.fromtimestamp(self.began + self._time // 60 * 60)

    def wait(self, until: float, readers: Sequence[int], writers: Sequence[int]) -> Sequence[int]:
        self._time = max(self._time, until)
        self.stopped |= self._time > self.end + 1e-9
        return ()

    def cost_of(self, action: Callable[[], object]) -> float:
        return 0.0


@contextlib.contextmanager
def stopped_by_signals(clock: Clock) -> Iterator[None]:
    """A signal only sets a flag, so a second one cannot interrupt the sending of the last, black frame."""
    signaled = False

    def stop(*_: object) -> None:
        nonlocal signaled
        clock.stopped = signaled = True

    earlier = {number: signal.signal(number, stop) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, signal.SIG_IGN if signaled else handler)
