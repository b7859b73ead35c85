"""Pull the serial plug on a running lifeled again and again, for the test and for the long soak."""

import random
import time
from typing import NamedTuple

import psutil

from tests.support.receiver import AdalightReceiver
from tests.support.system import running, wait_for


class Return(NamedTuple):
    seconds_to_first_frame: float
    descriptors: int
    threads: int
    resident_bytes: int


def unplug_repeatedly(link, times, seed=1):
    """Return what was measured at each return of the port, and the process's log."""
    rng, returns = random.Random(seed), []
    options = ["--display", "serial", "--port", link, "--baud", 1_000_000, "--socket", "none", "--seed", seed]
    with running("run", *options) as process:
        usage = psutil.Process(process.pid)
        with AdalightReceiver(link) as receiver:
            wait_for(lambda: len(receiver.frames) > 5)
        for _ in range(times):
            time.sleep(rng.choice([0, rng.uniform(0, 0.4)]))
            with AdalightReceiver(link) as receiver:
                plugged_at = time.monotonic()
                wait_for(lambda receiver=receiver: len(receiver.frames) > 1)
                seconds = receiver.times[0] - plugged_at
                returns.append(Return(seconds, usage.num_fds(), usage.num_threads(), usage.memory_info().rss))
                time.sleep(rng.uniform(0, 0.05))
            assert receiver.stray == 0
            assert {len(frame) for frame in receiver.frames} == {768}
        process.terminate()
        log = process.communicate(timeout=30)[1]
    assert process.returncode == 0, log
    return returns, log
