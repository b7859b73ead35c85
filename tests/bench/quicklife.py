"""quicklife on large patterns, beside bgolly: python -m tests.bench.quicklife

The two take turns, and each figure is the least CPU time of its turns. Starting and reading the file are
left out: for bgolly, by subtracting a run of no generations.
"""

import random
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from lifeled import read_pattern
from lifeled.life.engines import create_engine
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.rule import LIFE
from tests.bench.report import conclude, figure, heading
from tests.life.engines.plane import golly_plane_file, soup
from tests.support.system import need

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns/Life")
TURNS = 5


def jump(path, generations):
    """Return the CPU time and the population of the jump that evolve makes."""
    engine = create_engine("quicklife", read_pattern(path).cells, LIFE, OPEN_PLANE)
    start = time.process_time()
    engine.step(generations, lambda generation: None)
    return time.process_time() - start, engine.population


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


def beside_golly(label, path, generations, most):
    turns = [(*jump(path, generations), *golly_turn(path, generations)) for _ in range(TURNS)]
    seconds, population, reading, *stepping = map(min, zip(*turns, strict=True))
    golly_seconds = min(stepping) - reading
    last = re.findall(r"^[\d,]+: ([\d,]+)$", golly(path, generations, "-i", str(generations))[1], re.M)[-1]
    is_equal = int(last.replace(",", "")) == population
    figure(
        f"{label} to {generations:,}",
        f"{seconds:.3f} s, {seconds / golly_seconds:.1f} times bgolly's {golly_seconds:.3f} s; "
        f"{population:,} cells, and bgolly {last}",
        f"{most} times at most, and the same population",
        seconds <= most * golly_seconds and is_equal,
    )


def main():
    heading("quicklife beside bgolly's QuickLife")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def saved(cells):
            (folder / "pattern.rle").write_text(golly_plane_file(cells))
            return folder / "pattern.rle"

        for side, generations in ((256, 2000), (900, 1000)):
            path = saved(soup(random.Random(1), side, side, 0.375))
            beside_golly(f"A random {side}x{side}", path, generations, 6)
        for file, generations, most in (
            ("Breeders/breeder.lif", 2000, 6),
            ("Signal-Circuitry/Turing-Machine-3-state.rle", 2000, 6),
            ("Breeders/spacefiller.rle", 4000, 8),
        ):
            path = saved(read_pattern(GOLLY_PATTERNS / file).cells)
            beside_golly(Path(file).name, path, generations, most)
    conclude()


if __name__ == "__main__":
    main()
