"""Finding endings: python -m tests.bench.fate"""

import random
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from lifeled.life.engines import create_engine
from lifeled.life.fate.search import find_fate
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.jump import jump
from lifeled.life.rule import LIFE
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.life.engines.plane import golly_plane_file, moved, soup
from tests.life.fate.asking import cells_of, counts, fate_of
from tests.support.system import need

FILLS = 200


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


def field(names, count, pitch):
    shapes, side, chance = [cells_of(name) for name in names], int(count**0.5) + 1, random.Random(1)
    places = ((index % side * pitch, index // side * pitch) for index in range(count))
    return {cell for place in places for cell in moved(chance.choice(shapes), *place)}


def growth(names, count, pitch):
    """The two fields take turns, and the small one runs ten times in each, so that noise favors neither."""
    small, large = field(names, count, pitch), field(names, 10 * count, pitch)
    turns = [
        (cpu_seconds(lambda: fate_of(small), 10, rounds=1), cpu_seconds(lambda: fate_of(large), rounds=1))
        for _ in range(3)
    ]
    short, long = map(min, zip(*turns, strict=True))
    is_counted = sum(counts(fate_of(large)).values()) == 10 * count
    figure(
        f"a field of {', '.join(names)}",
        f"{len(small):,} cells {short:.2f} s, {len(large):,} cells {long:.2f} s: {long / short:.1f} times",
        "12 times at most, and each object counted",
        long <= 12 * short and is_counted,
    )


def main():
    heading("Finding endings")
    for name in ("r-pentomino", "acorn"):
        time_to_an_ending(name)
    fills_that_end()
    for name in ("acorn", "gosper-glider-gun", "puffer-train"):
        slices(name, cells_of(name), OPEN_PLANE)
    for side in (64, 256):
        slices(f"a {side}x{side} fill on the open plane", fill(side), OPEN_PLANE)
        slices(f"a {side}x{side} fill on a torus", fill(side), Surface("wrap", side, side))
    growth(["block"], 1750, 5)
    growth(["block", "blinker", "beehive", "toad", "pulsar"], 500, 17)
    growth(["glider"], 1400, 8)
    conclude()


if __name__ == "__main__":
    main()
