"""Reading pattern files: speed beside Golly, files at the limits, and Golly's own collection.

Run with `python -m tests.bench.patterns`. It needs Debian's golly package.
"""

import logging
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifeled import LifeledError, read_pattern
from lifeled.life.engines.tiles import Tiles
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import pattern_of
from lifeled.patterns.write import to_rle
from tests.bench.at_the_limit import AT_THE_LIMIT
from tests.bench.report import conclude, figure, heading
from tests.patterns.oversize import OVERSIZE, gzip_bomb
from tests.support.judges import states_in_rle

COLLECTION = Path("/usr/share/golly/Patterns")


def run_golly(path, *options):
    """Have bgolly read a file. Return the CPU time that it took."""
    start = path.read_bytes()[:4000]
    algorithm = "HashLife" if ".mc" in path.suffixes else "RuleLoader" if b"History" in start else "QuickLife"
    if re.search(rb"rule *= *\d*/\d*/\d|#RULE \d*/\d*/\d", start):
        algorithm = "Generations"
    command = ["bgolly", "-a", algorithm, "-s", "/usr/share/golly/Rules/", "-m", "0", *options, path]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def as_golly_reads(path, output):
    """Return the live cells, the dying ones and the rule, from bgolly's output with no code of lifeled's."""
    run_golly(path, "-o", output)
    rule, body = re.search(r"^x.*rule = ([^:\s]+).*\n([^!]*)", output.read_text(), re.M).groups()
    states = states_in_rle(body)
    if rule == "LifeHistory":
        return {cell for cell, state in states.items() if state % 2}, {}, "B3/S23"
    dying = {cell: state for cell, state in states.items() if state > 1}
    return states.keys() - dying.keys(), dying, rule


def compare_with_golly(output):
    same, wrong, too_large, not_run = 0, [], 0, 0
    for path in sorted(COLLECTION.rglob("*")):
        if not {".rle", ".lif", ".mc", ".mcl"}.intersection(path.suffixes):
            continue
        try:
            pattern = read_pattern(path)
        except LifeledError as error:
            if "use a smaller" in str(error):
                too_large += 1
            elif re.search("lifeled (runs|does not run)", str(error)):
                not_run += 1
            else:
                wrong.append(path.name)
            continue
        if as_golly_reads(path, output) == (pattern.cells, pattern.dying, str(pattern.rule or LIFE)):
            same += 1
        else:
            wrong.append(path.name)
    summary = (
        f"{same} read as bgolly reads them, {too_large} past a limit, {not_run} of other rules or surfaces"
    )
    figure(
        "Golly's collection",
        summary,
        "none read otherwise" + "".join(f", {x}" for x in wrong),
        same and not wrong,
    )


READ_ALONE = """
import logging, re, sys, time
from lifeled import LifeledError, read_pattern

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024 / 1e6

logging.disable()
idle, start = peak(), time.process_time()
try:
    population = read_pattern(sys.argv[1]).population
except LifeledError:
    population = -1
print(time.process_time() - start, idle, peak(), population)
"""


class Cost(NamedTuple):
    seconds: float
    idle: float  # megabytes
    peak: float
    population: float  # -1 for a refusal


def cost(path, rounds=1):
    """Read a file in a new process, so that its peak of memory is its own."""
    command = [sys.executable, "-c", READ_ALONE, path]
    return min(Cost(*map(float, subprocess.check_output(command).split())) for _ in range(rounds))


def random_square(path, side):
    cells = (np.random.default_rng(1).random((side, side)) < 0.5).astype(np.uint8)
    path.write_text(to_rle(pattern_of(Tiles.of_array(cells))))
    return int(cells.sum())


def measure_speed(folder):
    large, small, tiny = (folder / f"{name}.rle" for name in ("large", "small", "tiny"))
    population, _, _ = (random_square(*each) for each in ((large, 1300), (small, 411), (tiny, 3)))
    ours, tenth = cost(large, 5), cost(small, 5)
    assert ours.population == population
    peer, start = (min(run_golly(path) for _ in range(5)) for path in (large, tiny))
    ratio = ours.seconds / (peer - start)
    times = f"{ours.seconds:.3f} s, {ratio:.1f} times bgolly's {peer - start:.3f} s"
    figure(f"1300x1300 RLE, {population:,} cells", times, "at most 4 times", ratio <= 4)
    memory = ours.peak - ours.idle
    figure("its memory above an idle process", f"{memory:.1f} MB", "at most 30 MB", memory <= 30)
    slower, larger = ours.seconds / tenth.seconds, memory / (tenth.peak - tenth.idle)
    growth = f"{slower:.1f} times the time, {larger:.1f} times the memory"
    figure("ten times the cells", growth, "at most 12 times", max(slower, larger) <= 12)


def measure_limits(folder):
    files = AT_THE_LIMIT | {name: text.encode for name, (text, _) in OVERSIZE.items()}
    for name, make in (files | {"1 GB of gzip": gzip_bomb}).items():
        (folder / "file").write_bytes(make())
        seconds, _, peak, population = cost(folder / "file")
        outcome = f"{'refused' if population < 0 else 'read'} in {seconds:.2f} s and {peak:.0f} MB"
        figure(name, outcome, "within 3 s and 200 MB", seconds <= 3 and peak <= 200)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    heading("Reading patterns")
    with tempfile.TemporaryDirectory() as scratch:
        measure_speed(Path(scratch))
        measure_limits(Path(scratch))
        compare_with_golly(Path(scratch, "out.rle"))
    conclude()
