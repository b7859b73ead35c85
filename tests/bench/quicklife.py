"""quicklife on large patterns, beside bgolly and the release: python -m tests.bench.quicklife

The three take turns, and each figure is the least CPU time of its turns. Starting and reading the file are
left out: for bgolly, by subtracting a run of no generations.
"""

import contextlib
import random
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from lifeled import read_pattern
from tests.bench.release import unpack_release
from tests.bench.report import conclude, figure, heading
from tests.life.engines.plane import ACORN, GLIDER, drawn, golly_plane_file, moved, soup
from tests.support.system import ROOT, need, running

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns/Life")
TURNS = 5

# Runs in either tree. A jump is what evolve does, and single steps are what the table and fate do.
TIMER = """
import sys, time
from lifeled import read_pattern
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import OPEN_PLANE
from lifeled.life.rule import LIFE

for line in sys.stdin:
    how, generations, path = line.split()
    engine = create_engine("quicklife", read_pattern(path).cells, LIFE, OPEN_PLANE)
    start = time.process_time()
    if how == "jump":
        engine.run(int(generations), lambda generation: None)
    else:
        for _ in range(int(generations)):
            engine.step()
    print(time.process_time() - start, engine.population, flush=True)
"""


def ask(timer, how, generations, path):
    print(how, generations, path, file=timer.stdin, flush=True)
    seconds, population = timer.stdout.readline().split()
    return float(seconds), int(population)


def golly(path, generations, *flags):
    """Return the CPU time and the output of bgolly's QuickLife. With no -i it takes single steps."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [need("bgolly", "golly"), "-a", "QuickLife", *flags, "-m", str(generations), path]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, output


def golly_turn(path, generations):
    """Return the times of bgolly's run of no generations, of its single steps and of its jump."""
    runs = (0, ()), (generations, ()), (generations, ("-i", str(generations)))
    return [golly(path, count, "-q", "-q", *flags)[0] for count, flags in runs]


def beside_golly(label, path, generations, most, ours, theirs):
    turns = [(*ask(ours, "jump", generations, path), *golly_turn(path, generations)) for _ in range(TURNS)]
    seconds, population, reading, *stepping = map(min, zip(*turns, strict=True))
    golly_seconds = min(stepping) - reading
    last = re.findall(r"^[\d,]+: ([\d,]+)$", golly(path, generations, "-i", str(generations))[1], re.M)[-1]
    is_equal = int(last.replace(",", "")) == population
    released = ask(theirs, "jump", generations, path)[0]
    figure(
        f"{label} to {generations:,}",
        f"{seconds:.3f} s, {seconds / golly_seconds:.1f} times bgolly's {golly_seconds:.3f} s; "
        f"the release {released:.2f} s; {population:,} cells, and bgolly {last}",
        f"{most} times at most, and the same population",
        seconds <= most * golly_seconds and is_equal,
    )


def beside_release(label, how, path, generations, ours, theirs):
    turns = [[ask(timer, how, generations, path)[0] for timer in (ours, theirs)] for _ in range(TURNS)]
    now, then = map(min, zip(*turns, strict=True))
    value = f"{now:.3f} s, {now / then:.2f} times the release's {then:.3f} s"
    figure(f"{label} to {generations:,}, {how}", value, "no slower, within 5%", now <= 1.05 * then)


def main():
    heading("quicklife beside bgolly's QuickLife and the release")
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None}
        timers = [
            stack.enter_context(running(program=[sys.executable, "-c", TIMER], cwd=tree, **pipes))
            for tree in (ROOT, unpack_release(folder / "release"))
        ]

        def saved(cells):
            (folder / "pattern.rle").write_text(golly_plane_file(cells))
            return folder / "pattern.rle"

        for side, generations in ((256, 2000), (900, 1000)):
            path = saved(soup(random.Random(1), side, side, 0.375))
            beside_golly(f"A random {side}x{side}", path, generations, 6, *timers)
        for file, generations, most in (
            ("Breeders/breeder.lif", 2000, 6),
            ("Signal-Circuitry/Turing-Machine-3-state.rle", 2000, 6),
            ("Breeders/spacefiller.rle", 4000, 8),
        ):
            path = saved(read_pattern(GOLLY_PATTERNS / file).cells)
            beside_golly(Path(file).name, path, generations, most, *timers)
        block = drawn("OO", "OO")
        blocks = {cell for x in range(9, 900, 9) for y in range(9, 900, 9) for cell in moved(block, -x, -y)}
        for label, cells, generations in (
            ("The acorn", ACORN, 5206),
            ("A glider", GLIDER, 20_000),
            ("A glider and 9,801 blocks", GLIDER | blocks, 20_000),
        ):
            path = saved(cells)
            for how in ("jump", "singly"):
                beside_release(label, how, path, generations, *timers)
    conclude()


if __name__ == "__main__":
    main()
