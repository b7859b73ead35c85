"""Large patterns on a 64x32 table: python -m tests.bench.big_table

Time runs by the process's own CPU time, times a slowdown, so other programs make no frame late. Each table
has a process of its own, so that the peak memory is its own.
"""

import gc
import multiprocessing
import re
from pathlib import Path

from tests.bench.report import conclude, figure, heading
from tests.support.slow_clock import SlowedClock
from tests.support.tables import VirtualTable

WARM_UP = 2  # seconds, in which the table imports what its first frame did not need
PRESS_EVERY = 2.007
PRESSES = ["pause", "pause", "glider"] * 6 + ["fill"]
START = {"spacefiller": 0, "breeder": 27_000, "gosper-glider-gun": 1_800_000}


def play(pattern, speed, slowdown, seconds):
    """Play for a while, and then press buttons. Return the figures."""
    starts = [seconds + 0.1 + number * PRESS_EVERY for number in range(len(PRESSES))]
    answers, looks = [], []

    def seen(table, now):
        looks.append((table.table.paused, table.table.gliders.spotlight is not None, table.game.number))
        is_waiting = len(answers) < len(starts) and now > starts[len(answers)]
        if is_waiting and looks[-1] != looks[-2]:
            # A frame is out when it has been rendered, which is after `now`.
            answers.append(table.clock.now() - starts[len(answers)])

    presses = [f"{start:.3f}:{name}" for start, name in zip(starts, PRESSES, strict=True)]
    flags = {"size": "64x32", "edges": "infinite", "audition": True, "start_at": START[pattern]}
    clock = SlowedClock(0)
    table = VirtualTable(presses, seen=seen, clock=clock, pattern=pattern, speed=speed, **flags)
    gc.freeze()  # as lifeled run does
    clock.slow_down(slowdown)
    late_at_start, first = table.run(WARM_UP).output.late_frames, table.game.generation
    table.run(seconds - WARM_UP)
    generation, cells, late = table.game.generation, table.game.world.population, table.output.late_frames
    table.run(starts[-1] + 1 - seconds)
    assert len(answers) == len(PRESSES)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    return generation, cells, (generation - first) / (seconds - WARM_UP), late - late_at_start, answers, peak


def report(pattern, speed, slowdown, seconds):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        generation, cells, pace, late, answers, peak = pool.apply(play, (pattern, speed, slowdown, seconds))
    label = f"{pattern} at speed {speed}" + f", slowed {slowdown} times" * (slowdown > 1)
    reached = f"{pace:.1f} generations a second, to {generation:,} with {cells:,} cells"
    figure(label, reached, "generation 1,000", generation >= 1000)
    figure("  late frames at 60 fps", f"{late} of {60 * (seconds - WARM_UP):,}", "none", not late)
    figure("  a press is answered", f"{max(answers) * 1000:.0f} ms at worst", "50 ms", max(answers) <= 0.05)
    figure("  peak memory", f"{peak:.0f} MB", "under 150 MB", peak < 150)


def main():
    heading("Large patterns on a 64x32 table")
    for slowdown in (1, 17):
        report("spacefiller", 8, slowdown, 128)
    report("breeder", 8, 1, 30)
    report("breeder", 8, 17, 30)
    report("gosper-glider-gun", 8, 1, 20)
    report("gosper-glider-gun", 8, 17, 30)
    conclude()


if __name__ == "__main__":
    main()
