"""Virtual clocks on which work takes time, for trying the loop on a slow computer."""

import contextlib
import select
import time
from unittest import mock

from lifeled.daemon.clocks import VirtualClock
from lifeled.daemon.daemon import Tasks
from lifeled.daemon.output import Output
from lifeled.daemon.server import SocketServer
from lifeled.show.game import Game
from lifeled.show.lookahead import Lookahead
from lifeled.show.reserve import Reserve

_WAKING_SECONDS = 1e-6  # so that time passes even in a loop that never sleeps
_CHARGED = (
    (Game, "step", "step"),
    (Output, "show", "frame"),
    (Tasks, "work", "slice"),
    (Lookahead, "work", "search"),
    (Reserve, "work", "slice"),
    (SocketServer, "_serve", "request"),
)


class WorkClock(VirtualClock):
    """Time passes by `spend` and by waiting. A wait ends at once if a descriptor is ready."""

    work_takes_time = True

    def __init__(self):
        super().__init__(0)

    def spend(self, seconds):
        self._time += seconds

    def wait(self, until, readers, writers):
        self.spend(_WAKING_SECONDS)
        readable, writable, _ = select.select(readers, writers, (), 0)
        ready = readable + writable
        super().wait(self.now() if ready else max(until, self.now()), readers, writers)
        return ready

    def cost_of(self, action):
        start = self.now()
        action()
        return self.now() - start


class ChargingClock(WorkClock):
    """Charges a fixed price in seconds for each step, frame, slice and request, the same in every run.

    Make the table inside its `with` block. `prices` may be changed at any time, and `counts` has how many
    of each were charged.
    """

    def __init__(self, **prices):
        super().__init__()
        self.counts = {item: 0 for _, _, item in _CHARGED}
        self.prices = self.counts | {"search": prices.get("slice", 0)} | prices
        self._patches = contextlib.ExitStack()

    def __enter__(self):
        for owner, name, item in _CHARGED:
            self._patches.enter_context(mock.patch.object(owner, name, self._charging(owner, name, item)))
        return self

    def __exit__(self, *_):
        self._patches.close()

    def _charging(self, owner, name, item):
        method = getattr(owner, name)

        def charged(*arguments, **options):
            result = method(*arguments, **options)
            if result is not False:  # a job with nothing to do
                self.counts[item] += 1
                self.spend(self.prices[item])
            return result

        return charged


class SlowedClock(WorkClock):
    """Charges this thread's real CPU time, times `factor`. It is for benchmarks, since no two runs agree."""

    def __init__(self, factor):
        super().__init__()
        self._factor, self._charged_until = factor, time.thread_time()

    def slow_down(self, factor):
        self.now()
        self._factor = factor

    def now(self):
        before, self._charged_until = self._charged_until, time.thread_time()
        self.spend((self._charged_until - before) * self._factor)
        return super().now()
