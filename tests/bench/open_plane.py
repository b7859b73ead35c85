"""Finding endings, and the open plane at its limits: python -m tests.bench.open_plane"""

import contextlib
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lifeled.life.engines import create_engine
from lifeled.life.engines.base import OPEN_PLANE, Outgrown, Surface
from lifeled.life.fate.search import find_fate
from lifeled.life.jump import jump
from lifeled.life.rule import LIFE
from lifeled.world.open_plane import OpenWorld
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.life.engines.plane import golly_plane_file, soup
from tests.life.fate.asking import cells_of, fate_of
from tests.support.system import need

FILLS = 200
# A child's peak memory starts at its parent's, so the table reports its own.
TABLE = """
import atexit, re, sys
from lifeled.cli import main
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
main()
"""


def fill(side, seed=1):
    return soup(random.Random(seed), side, side, 0.375)


def golly_seconds(cells, generations):
    with tempfile.TemporaryDirectory() as folder:
        pattern = Path(folder, "in.rle")
        pattern.write_text(golly_plane_file(cells))
        times = []
        for _ in range(5):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [need("bgolly", "golly"), "-q", "-q", "-i", "1", "-m", str(generations), pattern]
            subprocess.run(command, check=True, capture_output=True)
            times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def time_to_an_ending(name):
    cells = cells_of(name)
    settles_at = fate_of(cells).ending.settles_at
    found = cpu_seconds(lambda: fate_of(cells), rounds=3)
    stepped = cpu_seconds(lambda: create_engine(None, cells, LIFE, OPEN_PLANE).step(settles_at), rounds=3)
    figure(
        f"{name}, ending at {settles_at:,}",
        f"{found:.2f} s: {found / stepped:.1f} times only stepping there, "
        f"{found / golly_seconds(cells, settles_at):.0f} times bgolly stepping there",
    )


def fills_that_end():
    """Each ending is checked by a jump of about a million generations, which the search never makes."""
    endings, wrong = [], 0
    for seed in range(FILLS):
        cells = fill(16, seed)
        if ending := fate_of(cells).ending:
            endings.append(ending.settles_at)
            later = jump(cells, LIFE, OPEN_PLANE, ending.settles_at + 10**6 // ending.period * ending.period)
            wrong += later.population != ending.population
    figure(
        f"{FILLS} fills of 16x16",
        f"{len(endings)} end, at a median of {statistics.median(endings):.0f} and at most {max(endings):,}; "
        f"{wrong} have changed a million generations on",
        "none changed",
        wrong == 0,
    )


def slice_times(work):
    times, start = [], time.process_time()
    for _ in work:
        now = time.process_time()
        times.append(now - start)
        start = now
    return [*times, time.process_time() - start]


def slices(label, cells, surface):
    # The work is the same each time, so a slice's best time leaves out other programs' noise.
    runs = [slice_times(find_fate(cells, LIFE, surface)) for _ in range(2)]
    times = [1e3 * min(pair) for pair in zip(*runs, strict=True)]
    over = sum(each > 2 for each in times)
    value = f"longest {max(times):.1f} ms, {over} of {len(times):,} over 2 ms"
    # Loading or listing all the cells is one slice, so only a pattern of moderate size can keep to 2 ms.
    target = "2 ms, up to 5,000 cells" if len(cells) <= 5000 else ""
    figure(f"slices, {label}", value, target, over == 0 or not target)


def at_the_limit(label, world):
    times = []
    with contextlib.suppress(Outgrown):
        while len(times) < 1500:
            start = time.process_time()
            world.step()
            world.view()
            times.append(1e3 * (time.process_time() - start))
    last = times[-96:]
    figure(
        f"step and view, {label}",
        f"{statistics.mean(last):.1f} ms on average and {max(last):.1f} ms at most, "
        f"ending with {world.population:,} cells",
    )


def table_memory(flags):
    command = [sys.executable, "-c", TABLE, "simulate", "--audition", "off", "--fps", "2", *flags.split()]
    result = subprocess.run(command, check=True, capture_output=True, text=True)
    megabytes = int(result.stdout.split()[-1]) * 1024 / 1e6
    figure(f"peak memory, {flags}", f"{megabytes:.0f} MB", "under 150 MB", megabytes < 150)


def main():
    heading("Endings and the open plane")
    for name in ("r-pentomino", "acorn"):
        time_to_an_ending(name)
    fills_that_end()
    for name in ("acorn", "gosper-glider-gun", "puffer-train"):
        slices(name, cells_of(name), OPEN_PLANE)
    for side in (64, 256):
        slices(f"a {side}x{side} fill on the open plane", fill(side), OPEN_PLANE)
        slices(f"a {side}x{side} fill on a torus", fill(side), Surface("wrap", side, side))
    late_gun = jump(cells_of("gosper-glider-gun"), LIFE, OPEN_PLANE, 30_000).cells()
    late_puffer = jump(cells_of("puffer-train"), LIFE, OPEN_PLANE, 1200).cells()
    at_the_limit("a glider", OpenWorld(cells_of("glider"), LIFE, 16, 16))
    at_the_limit("the spacefiller", OpenWorld(cells_of("spacefiller"), LIFE, 16, 16))
    at_the_limit("the puffer train", OpenWorld(late_puffer, LIFE, 16, 16))
    at_the_limit("the gun", OpenWorld(late_gun, LIFE, 16, 16))
    table_memory("--edges wrap --pattern glider")
    for flags in (
        "spacefiller --speed 100",
        "puffer-train --speed 400",
        "gosper-glider-gun --speed 200 --start-at 29500",
        "r-pentomino --speed 300 --engine bitboard",
    ):
        table_memory(f"--edges infinite --pattern {flags}")
    conclude()


if __name__ == "__main__":
    main()
