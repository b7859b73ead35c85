"""Memory and the log over a simulated day with the default settings."""

import logging

import numpy as np
import psutil

from tests.bench.report import conclude, figure, heading
from tests.support.tables import VirtualTable


def fill_numpy_cache():
    """numpy keeps 7 freed buffers of each size under 1,024 bytes. Filling slowly, they look like a leak."""
    for size in range(1, 1024):
        buffers = [np.ones(size, np.uint8) for _ in range(7)]
        buffers.clear()


def main():
    heading("A simulated day, with numpy's cache of small buffers full from the start")
    fill_numpy_cache()
    lines = [0]
    logger = logging.getLogger("lifeled.show")
    logger.setLevel(logging.INFO)
    logger.addFilter(lambda record: lines.__setitem__(0, lines[0] + 1))
    table, megabytes = VirtualTable(audition=True), []
    for _ in range(24):
        table.run(3600)
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    growth = megabytes[-1] - megabytes[0]
    result = ", ".join(f"{megabytes[hour - 1]:.1f} MB after hour {hour}" for hour in (1, 6, 12, 24))
    figure("resident memory", result, "grows under 0.3 MB", growth < 0.3)
    figure("log", f"{lines[0]:,} lines for {table.game.number:,} runs")
    conclude()


if __name__ == "__main__":
    main()
