"""What every benchmark shares: naming the machine, timing, and a figure beside its target."""

import os
import platform
import re
import time
from pathlib import Path

import numpy as np

_missed = []


def heading(title):
    info = Path("/proc/cpuinfo")
    model = re.search(r"^(?:model name|Model)\s*: (.*)", info.read_text(), re.M) if info.exists() else None
    processor = model[1] if model else platform.machine()
    versions = f"Python {platform.python_version()}, numpy {np.__version__}"
    print(f"{title}\n{processor}, {os.cpu_count()} cores, {versions}")


def cpu_seconds(action, repeats=1, rounds=5):
    """Return the CPU time of one call: the best of several rounds, which sheds other programs' noise."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for _ in range(repeats):
            action()
        times.append((time.process_time() - start) / repeats)
    return min(times)


def figure(label, value, target="", met=True):
    verdict = f"  [{'met' if met else 'MISSED'}: {target}]" if target else ""
    print(f"  {label}: {value}{verdict}", flush=True)
    if not met:
        _missed.append(label)


def check(claim, holds):
    figure(claim, "yes" if holds else "NO", "" if holds else "yes", bool(holds))


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


def conclude():
    """Exit with status 1 if any target was missed."""
    raise SystemExit(f"missed: {'; '.join(_missed)}" if _missed else 0)
