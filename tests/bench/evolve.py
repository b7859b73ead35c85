"""`evolve` beside bgolly: python -m tests.bench.evolve [WORD...], which picks the patterns with those words.

The patterns are two random squares and the 20 largest files for the open plane in Golly's Life folder.
Both programs read the file and count the result, and their start-up is left out. They take turns, and each
figure is the least CPU time of its turns. bgolly's is the best of QuickLife, by single steps and in one jump,
and HashLife.
"""

import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from lifeled.cli.subject import load_subject
from lifeled.life import words
from lifeled.life.jump import jump
from tests.bench.report import conclude, figure, heading
from tests.support.system import need

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns/Life")
SHORT, LONG = 2000, 2**20
TURNS, LEAST_SECONDS = 3, 8  # a quick case gets more turns, since a busy moment can spoil three
GOLLY_SECONDS = 2  # a long jump counts if bgolly's HashLife is done by then


def golly(path, generations, algorithm, is_jump):
    """Return bgolly's CPU time and its population, or None if it ran out of time."""
    flags = ["-i", str(max(1, generations))] if is_jump else ["-q", "-q"]
    command = [need("bgolly", "golly"), "-a", algorithm, *flags, "-m", str(generations), path]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (GOLLY_SECONDS, GOLLY_SECONDS)),
    )
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    counts = re.findall(r"^[\d,]+: ([\d,]+)$", done.stdout, re.M)
    return None if done.returncode else (seconds, int(counts[-1].replace(",", "")) if counts else None)


def ours(path, generations, engine):
    words._generation.cache_clear()  # as in a new process
    start = time.process_time()
    subject = load_subject(str(path), {})
    population = jump(subject.cells, subject.rule, subject.surface, generations, engine).population
    return time.process_time() - start, population


def compare(path, generations, start_up):
    """Return how many times bgolly's time ours is, or 0 if bgolly does not finish."""
    ways = [("HashLife", True)] + [
        ("QuickLife", is_jump) for is_jump in (True, False) if generations == SHORT
    ]
    # quicklife needs minutes for a long jump, so hashlife is then our best.
    engines = [None, "hashlife"] + ["quicklife"] * (generations == SHORT)
    theirs, runs = [], {engine: [] for engine in engines}
    until = time.monotonic() + LEAST_SECONDS
    while len(runs[None]) < TURNS or time.monotonic() < until:
        theirs += filter(None, (golly(path, generations, *way) for way in ways))
        if not theirs:
            return 0
        for engine in engines:
            runs[engine].append(ours(path, generations, engine))
    populations = {count for each in (theirs, *runs.values()) for _, count in each} - {None}
    seconds, *named = (min(each)[0] for each in runs.values())
    golly_seconds = min(seconds for seconds, _ in theirs) - start_up
    figure(
        f"{path.name} to {generations:,}",
        f"{seconds:.3f} s, {seconds / golly_seconds:.1f} times bgolly's {golly_seconds:.3f} s, "
        f"{seconds / min(named):.2f} times our best engine; cells: {populations}",
        "1.5 times our best at most, and one population",
        seconds <= 1.5 * min(named) and len(populations) == 1,
    )
    return seconds / golly_seconds


def random_square(folder, side):
    cells = np.random.default_rng(1).random((side, side)) < 0.375
    path = folder / f"random-{side}.rle"
    path.write_text(f"x = {side}, y = {side}\n" + "$\n".join(map("".join, np.where(cells, "o", "b"))) + "!\n")
    return path


def main():
    heading("evolve, with no --engine, beside the faster of bgolly's QuickLife and HashLife")
    files = [path for path in GOLLY_PATTERNS.glob("*/*.rle*") if path.parent.name != "Bounded-Grids"]
    largest = sorted(files, key=lambda path: -path.stat().st_size)[:20]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start_up = min(golly(random_square(folder, 2), 0, "QuickLife", True)[0] for _ in range(9))
        ours(random_square(folder, 40), SHORT, None)
        randoms = [random_square(folder, side) for side in (400, 900)]
        chosen = [
            path for path in randoms + largest if any(word in path.name for word in sys.argv[1:] or [""])
        ]
        worst = {path: max(compare(path, count, start_up) for count in (SHORT, LONG)) for path in chosen}
    for label, paths, wanted in (("random squares", randoms, 2), ("Golly's patterns", largest, 10)):
        if set(paths) <= set(worst):
            within = sum(worst[path] <= 4 for path in paths)
            figure(f"{label} within 4 times bgolly at both lengths", within, f"{wanted}", within >= wanted)
    conclude()


if __name__ == "__main__":
    main()
