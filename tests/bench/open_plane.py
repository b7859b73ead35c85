"""Large patterns on a 64x32 table: python -m tests.bench.open_plane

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
PRESS_EVERY, PRESS_LASTS = 1.207, 0.1
PRESSES = ["pause", "resume", "glider"] * 4 + ["fill"]
START = {"spacefiller": 0, "breeder": 27_000, "gosper-glider-gun": 1_800_000}


def play(pattern, speed, slowdown, seconds):
    """Play for a while, and then press buttons. Return the figures."""
    starts = [seconds + 0.1 + number * PRESS_EVERY for number in range(len(PRESSES))]
    answers, looks = [], []

    def seen(table, now):
        clock.slow_down(slowdown)  # from the first frame on, so that the jump to the start takes no time
        looks.append((table.table.paused, table.table.gliders.spotlight is not None, table.game.number))
        is_waiting = len(answers) < len(starts) and now > starts[len(answers)]
        if is_waiting and looks[-1] != looks[-2]:
            # A frame is out when it has been rendered, which is after `now`.
            answers.append(table.clock.now() - starts[len(answers)])

    # The pause button resumes when it is let go.
    presses = [
        f"{start - PRESS_LASTS:.3f}:pause" if name == "resume" else f"{start:.3f}:{name}"
        for start, name in zip(starts, PRESSES, strict=True)
    ]
    flags = {"size": "64x32", "edges": "infinite", "audition": True, "start_at": START[pattern]}
    clock = SlowedClock(0)
    table = VirtualTable(presses, seen=seen, clock=clock, pattern=pattern, speed=speed, **flags)
    gc.freeze()  # as lifeled run does
    late_at_start, first = table.run(WARM_UP).output.late_frames, table.game.generation
    table.run(seconds - WARM_UP)
    generation, cells, late = table.game.generation, table.game.world.population, table.output.late_frames
    table.run(starts[-1] + 1 - seconds)
    late_in_presses = table.output.late_frames - late
    assert len(answers) == len(PRESSES)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    pace = (generation - first) / (seconds - WARM_UP)
    return generation, cells, pace, late - late_at_start, late_in_presses, max(answers), peak


def report(pattern, speed, slowdown, seconds):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        figures = pool.apply(play, (pattern, speed, slowdown, seconds))
    generation, cells, pace, late, late_in_presses, answer, peak = figures
    label = f"{pattern} at speed {speed}" + f", slowed {slowdown} times" * (slowdown > 1)
    figure(label, f"{pace:.1f} generations a second, to {generation:,} with {cells:,} cells")
    # The other two have thirty and fifty times as many tiles. Slowed, they show where keeping time ends.
    is_held = slowdown == 1 or pattern == "spacefiller"
    frames = 60 * (seconds - WARM_UP)
    figure("  late frames at 60 fps", f"{late} of {frames:,}", "none" * is_held, not (late and is_held))
    worst = f"{answer * 1000:.0f} ms at worst, with {late_in_presses} late frames in {len(PRESSES)} presses"
    figure("  a press is answered", worst, "50 ms" * is_held, answer <= 0.05 or not is_held)
    figure("  peak memory", f"{peak:.0f} MB", "under 150 MB", peak < 150)


def main():
    heading("Large patterns on a 64x32 table")
    for slowdown in (1, 17):
        report("spacefiller", 8, slowdown, 128)
    report("spacefiller", 100, 17, 6)
    for pattern in ("breeder", "gosper-glider-gun"):
        report(pattern, 8, 1, 12)
        report(pattern, 8, 17, 32)
    conclude()


if __name__ == "__main__":
    main()
