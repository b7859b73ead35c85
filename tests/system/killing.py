"""Kill the real daemon at random moments, and check what it comes back with."""

import random
import sys
import time
from collections import Counter

from tests.support.daemons import daemon
from tests.support.system import wait_for

# A card's slow writes, so that a kill can land inside a save, before or after its rename.
SLOW_CARD = """
import os, time
from lifeled.cli import main

def slow_fsync(descriptor, fsync=os.fsync):
    time.sleep(0.05)
    fsync(descriptor)
    time.sleep(0.05)

os.fsync = slow_fsync
main()
"""


def remembered(status):
    return tuple(str(status[key]) for key in ("rows", "generation", "paused", "brightness", "speed"))


def kill_repeatedly(folder, kills, seed, path=None):
    """Return how often a restart had the old state and the new, and how many kills left a half-made save."""
    chance, outcomes = random.Random(seed), Counter()
    options = ("--state-dir", folder, "--audition", "off", "--size", "32x32")
    with daemon(*options, path=path) as table:
        table.ask("pause")
        old = new = remembered(table.status())
    for _ in range(kills + 1):
        with daemon(*options, path=path, program=[sys.executable, "-c", SLOW_CARD]) as table:
            found = remembered(table.status())
            assert found in (old, new)
            assert [file.name for file in folder.iterdir()] == ["state.json"]
            if old != new:
                outcomes["new" if found == new else "old"] += 1
            if outcomes["new"] + outcomes["old"] == kills:
                break
            table.ask("fill")
            table.ask("step", count=chance.randint(1, 9))
            table.ask("brightness", value=chance.randint(1, 100))
            old, new = found, remembered(table.status())
            if chance.random() < 0.75:
                before = (folder / "state.json").stat().st_ino
                wait_for(lambda: any(folder.glob(".*")) or (folder / "state.json").stat().st_ino != before)  # noqa: B023
                time.sleep(chance.uniform(0, 0.2))
            else:
                time.sleep(chance.uniform(0, 1.5))
            table.process.kill()
            table.process.wait()
            outcomes["mid-save"] += any(folder.glob(".*"))
    return outcomes
