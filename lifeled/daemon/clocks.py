"""Time, real or virtual. The frame loop cannot tell which it has."""

import contextlib
import select
import signal
import time
from collections.abc import Callable, Iterator, Sequence

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


class Clock:
    work_takes_time = True
    stopped = False

    def now(self) -> float:
        return time.monotonic()

    def minute_of_day(self) -> int:
        local = time.localtime()
        return local.tm_hour * 60 + local.tm_min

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

    def __init__(self, seconds: float, first_minute: int = 12 * 60) -> None:
        self.first_minute = first_minute
        self._time, self.end = 0.0, seconds

    def now(self) -> float:
        return self._time

    def minute_of_day(self) -> int:
        return int(self.first_minute + self._time / 60) % 1440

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
