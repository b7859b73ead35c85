"""A million random commands, with waits and restarts, and a check after each that the status is true.

Arguments: how many commands, and the first table's seed. Every core runs tables of its own.
"""

import logging
import os
import sys
import tempfile
import traceback
from collections import Counter
from itertools import count, islice
from multiprocessing import Pool
from pathlib import Path

from tests.bench.report import conclude, figure, heading
from tests.support.wanderer import Wanderer

MOVES_A_TABLE = 2000


def wander(seed):
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        wanderer = Wanderer(seed, Path(folder))
        try:
            for _ in range(MOVES_A_TABLE):
                wanderer.move()
        except Exception:
            print(f"Seed {seed}: {traceback.format_exc()}", flush=True)
            wanderer.counts["faults"] += 1
        wanderer.table.table.library.close()
    return wanderer.counts


def main(commands=1_000_000, seed=101):
    heading("Random commands")
    counts, seeds = Counter(), count(seed)
    with Pool(len(os.sched_getaffinity(0))) as pool:
        while (left := commands - counts["obeyed"] - counts["refused"]) > 0:
            counts += sum(pool.imap_unordered(wander, islice(seeds, left // MOVES_A_TABLE + 1)), Counter())
    faults = counts.pop("faults", 0)
    for kind, number in counts.most_common():
        figure(kind, f"{number:,}")
    figure("tables with a fault", faults, "none", not faults)
    conclude()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
