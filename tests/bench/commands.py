"""A million random commands, with waits and restarts. A status that is untrue stops this with an error."""

import logging
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.bench.report import conclude, figure, heading
from tests.support.wanderer import Wanderer

MOVES_A_TABLE = 2000


def main(commands=1_000_000, seed=100):
    heading("Random commands")
    logging.disable()
    counts = Counter()
    while counts["obeyed"] + counts["refused"] < commands:
        with tempfile.TemporaryDirectory() as folder:
            wanderer = Wanderer(seed := seed + 1, Path(folder))
            for _ in range(MOVES_A_TABLE):
                wanderer.move()
        counts += wanderer.counts
    for kind, count in counts.most_common():
        figure(kind, f"{count:,}")
    conclude()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
