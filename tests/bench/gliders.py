"""Aimed gliders: how long a board lives after one, revivals, tending, and what aiming costs."""

import gc
import statistics

from tests.bench.report import conclude, figure, heading
from tests.support.gliders import Referee, after_mashing, busy_share, is_gliders, presses_on_busy_boards
from tests.support.slow_clock import SlowedClock
from tests.support.tables import VirtualTable

PRESSES, HOUR = 50, 3600
TIMED_PRESSES, PRESS_EVERY = 30, 3.007
TIMED_SECONDS = 210  # the presses, and then some revivals
WALKS = 100


def presses(size, least_life):
    lives, flights, cleared = zip(*presses_on_busy_boards(PRESSES, size=size, audition=True), strict=True)
    unaimed = [life for life, _, _ in presses_on_busy_boards(PRESSES, size=size, gliders="random")]
    life, flight = statistics.median(lives), statistics.median(flights)
    figure(f"{size}, median life after a press", f"{life:.0f}", f"{least_life}", life >= least_life)
    figure("  after a random glider, on a plain fill", f"{statistics.median(unaimed):.0f}")
    figure("  median whole flight", f"{flight:.0f}", "12", flight >= 12)
    figure("  presses that cleared a patch", f"{sum(cleared)} of {PRESSES}")


def an_hour(size, most_refills):
    referee = Referee()
    table = VirtualTable(size=size, audition=True, when_settled="glider", fps=8, seen=referee).run(HOUR)
    refills, settled = table.game.number - 1, referee.settled_frames / referee.frames
    pairs = sum(added.population == 10 for added in referee.added)
    is_fair = not referee.removed and all(map(is_gliders, referee.added))
    figure(f"{size}, refills in an hour of revivals", refills, f"{most_refills}", refills <= most_refills)
    figure("  in a final cycle", f"{settled:.1%}", "under 5%", settled < 0.05)
    figure("  revivals", f"{len(referee.added)}, {pairs} by two gliders", "nothing else is added", is_fair)


def black_time():
    referee = Referee()
    VirtualTable(size="8x8", audition=True, fps=16, seen=referee).run(HOUR / 2)
    black = referee.black_frames / referee.frames
    figure("8x8, black", f"{black:.2%} of the time", "under 2%", black < 0.02)


def timing(size, slowdown):
    """Time runs by this process's own CPU time, times `slowdown`, so other programs make no frame late."""
    starts = [4 + number * PRESS_EVERY for number in range(TIMED_PRESSES)]
    answers, arrivals = {}, {}

    def seen(table, now):
        if (lit := table.table.gliders.spotlight) is not None:
            number, delay = divmod(now - starts[0], PRESS_EVERY)
            answers.setdefault(number, delay)
            if lit:
                arrivals.setdefault(number, delay)

    flags = {"size": size, "audition": True, "when_settled": "glider", "seen": seen}
    table = VirtualTable([f"{start:.3f}:glider" for start in starts], clock=SlowedClock(slowdown), **flags)
    gc.freeze()  # as lifeled run does
    late_at_start = table.run(starts[0] - 1).output.late_frames
    late = table.run(TIMED_SECONDS).output.late_frames - late_at_start
    assert len(arrivals) == TIMED_PRESSES
    answer, arrival = max(answers.values()), max(arrivals.values())
    label = f"{size}, slowed {slowdown} times" if slowdown > 1 else size
    figure(f"{label}, late frames at 60 fps", f"{late} of {60 * TIMED_SECONDS:,}", "none", not late)
    figure("  the table answers", f"{answer * 1000:.0f} ms at worst", "50 ms", answer <= 0.05)
    figure("  the glider is there", f"{arrival * 1000:.0f} ms at worst", "250 ms", arrival <= 0.25)


def busy_shares(seconds, **flags):
    """Return a table that has run so long, and the share of its tiles that were busy in each second."""
    table = VirtualTable(audition=True, **flags)
    gc.freeze()
    late = table.run(3).output.late_frames
    boards = [table.run(1).game.world.board for _ in range(seconds)]
    return table, list(map(busy_share, boards)), table.output.late_frames - late


def tending(size):
    table, shares, _ = busy_shares(HOUR // 2, size=size, fps=8)
    median, dull = statistics.median(shares), statistics.mean(share < 0.25 for share in shares)
    figure(f"{size}, tended, tiles busy", f"median {median:.0%}", "50%", median >= 0.5)
    figure("  under 25%", f"{dull:.1%} of the time", "at most 1%", dull <= 0.01)
    figure("  gliders a minute", f"{table.game.tended / 30:.0f}")


def tending_in_time(slowdown):
    """The board is already quiet, so that tending has the most to do."""
    results = {}
    for tend in (False, True):
        flags = {"size": "128x64", "start_at": 2000, "linger": 3600, "tend": tend}
        results[tend] = busy_shares(TIMED_SECONDS, clock=SlowedClock(slowdown), **flags)
    (_, _, untended), (table, shares, late) = results.values()
    label, frames = f"128x64, slowed {slowdown} times" if slowdown > 1 else "128x64", 60 * TIMED_SECONDS
    target = ("no more", late <= untended) if slowdown == 1 else ()
    figure(f"{label}, late frames at 60 fps", f"{untended} of {frames:,} untended, {late} tended", *target)
    figure("  tiles busy in the last two minutes", f"median {statistics.median(shares[-120:]):.0%}")
    figure("  gliders a minute", f"{table.game.tended * 60 / TIMED_SECONDS:.0f}")


def walking_away():
    stranded = [state for state, is_lit in map(after_mashing, range(WALKS)) if state == "dull" or not is_lit]
    figure(f"{WALKS} random users walk away", f"{len(stranded)} leave it dull or dark", "none", not stranded)


def main():
    heading("Aimed gliders")
    for size in ("16x16", "32x32"):
        for slowdown in (1, 17):
            timing(size, slowdown)
    presses("16x16", 300)
    presses("32x32", 1000)
    an_hour("16x16", 2)
    an_hour("32x32", 0)
    for size in ("64x32", "64x64", "128x64"):
        tending(size)
    for slowdown in (1, 17):
        tending_in_time(slowdown)
    black_time()
    walking_away()
    conclude()


if __name__ == "__main__":
    main()
