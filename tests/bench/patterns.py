"""Reading pattern files: agreement with Golly on its own collection, growth with size, and refusals.

Run with `python -m tests.bench.patterns`. It needs Debian's golly package.
"""

import logging
import re
import resource
import subprocess
import tempfile
import tracemalloc
from pathlib import Path

from lifeled import LifeledError, read_pattern
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import pattern_of
from lifeled.patterns.read import parse_pattern
from lifeled.patterns.write import to_plaintext, to_rle
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.patterns.oversize import OVERSIZE, gzip_bomb
from tests.support.judges import states_in_rle

COLLECTION = Path("/usr/share/golly/Patterns")
LARGE_FILE = COLLECTION / "Life/Oscillators/DRH-oscillators.rle"


def run_golly(path, output):
    """Have bgolly read a file and write it as RLE. Return the CPU time that it took."""
    start = path.read_bytes()[:4000]
    algorithm = "HashLife" if ".mc" in path.suffixes else "RuleLoader" if b"History" in start else "QuickLife"
    if re.search(rb"rule *= *\d*/\d*/\d|#RULE \d*/\d*/\d", start):
        algorithm = "Generations"
    command = ["bgolly", "-a", algorithm, "-s", "/usr/share/golly/Rules/", "-m", "0", "-o", output, path]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def as_golly_reads(path, output):
    """Return the live cells, the dying ones and the rule, from bgolly's output with no code of lifeled's."""
    run_golly(path, output)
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


def peak_megabytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def cost(data):
    def read():
        parse_pattern(data, "bench")

    return cpu_seconds(read, rounds=3), peak_megabytes(read)


def growth(label, small, large):
    (time, memory), (long_time, much_memory) = cost(small), cost(large)
    size = len(large) / len(small)
    figure(
        f"{label}, {len(small) / 1e6:.2f} MB then {len(large) / 1e6:.2f} MB",
        f"{time:.3f} s and {memory:.1f} MB, then {long_time:.2f} s and {much_memory:.0f} MB",
        "at most twice the time and memory for each byte",
        long_time / time < 2 * size and much_memory / memory < 2 * size,
    )
    return long_time


def measure_growth(folder):
    one = pattern_of(read_pattern(LARGE_FILE).cells)
    ten = pattern_of((x, y + copy * one.height) for copy in range(10) for x, y in one.cells)
    print(f"  {LARGE_FILE.name}: {len(one.cells):,} cells, then ten copies")
    seconds = growth("RLE", to_rle(one), to_rle(ten))
    (folder / "ten.rle").write_text(to_rle(ten))
    peer = run_golly(folder / "ten.rle", folder / "out.rle")
    figure(
        "bgolly, reading and writing the larger",
        f"{peer:.2f} s; lifeled takes {seconds / peer:.1f} times that",
    )
    # Only the top, so that ten copies are within the limit on size.
    top = pattern_of((x, y) for x, y in one.cells if (y + 1) * (one.width + 1) < 1_500_000)
    tall = pattern_of((x, y + copy * top.height) for copy in range(10) for x, y in top.cells)
    growth("plaintext", to_plaintext(top), to_plaintext(tall))


def measure_refusals():
    files = {name: data for name, (data, _) in OVERSIZE.items()}
    files["1 GB of gzip"] = gzip_bomb()
    files["8,000,000 lone cells"] = "bo" * 7_999_999 + "!"
    for name, data in files.items():

        def refuse(data=data):
            try:
                parse_pattern(data, "bench")
            except LifeledError:
                return
            raise AssertionError("it was read")

        seconds, memory = cpu_seconds(refuse, rounds=1), peak_megabytes(refuse)
        met = seconds < 2 and memory < 100
        figure(f"refusing {name}", f"{seconds * 1000:.1f} ms, {memory:.1f} MB", "under 2 s and 100 MB", met)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    heading("Reading patterns")
    with tempfile.TemporaryDirectory() as scratch:
        compare_with_golly(Path(scratch, "out.rle"))
        measure_growth(Path(scratch))
    measure_refusals()
    conclude()
