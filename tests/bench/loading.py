"""What loading, keeping and foretelling the largest patterns cost the frame loop.

Run with `python -m tests.bench.loading`. Each figure is the most CPU time that the loop's thread spends at
one go, so other programs do not count. The thread that unpacks and writes runs beside it.
"""

import logging
import tempfile
import time
from dataclasses import replace

import numpy as np

from lifeled.client.messages import decode_request, encode_request
from lifeled.life.engines.tiles import Tiles
from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.pattern import pattern_of
from lifeled.show.commands.handlers import read_command
from tests.bench.report import conclude, figure, heading
from tests.support.tables import VirtualTable

FRAME_SECONDS = 1 / 60
CHANCE = np.random.default_rng(1)


def noise(side):
    return pattern_of(Tiles.of_array((CHANCE.random((side, side)) < 0.5).astype(np.uint8)))


def scattered():
    blocks = CHANCE.integers(0, 2_000_000, (125_000, 1, 2)) * 32 + [(4, 4), (4, 5), (5, 4), (5, 5)]
    return pattern_of(Tiles.of_points(*blocks.reshape(-1, 2).T))


CASES = {
    "490,000 random cells on the open plane": ("64x32", "infinite", lambda: noise(990)),
    "125,000 scattered blocks": ("64x32", "infinite", scattered),
    "a full 256x256 board": ("256x256", "wrap", lambda: noise(256)),
    "a large picture on 16x16": ("16x16", "wrap", lambda: replace(noise(990), is_picture=True)),
}


def longest_turn(table, begin, most_turns=10**9):
    """Return the longest that `begin`, or a slice of the work that it starts, holds the loop."""
    longest, action = 0, begin
    for _ in range(most_turns):
        start = time.thread_time()
        goes_on = action() or action is begin
        longest, action = max(longest, time.thread_time() - start), table.daemon.tasks.work
        if not goes_on:
            break
    return longest


def measure(label, size, edges, make):
    line = encode_request({"command": "load", "pattern": pack_pattern(make())})
    with tempfile.TemporaryDirectory() as folder:
        table = VirtualTable(size=size, edges=edges, pattern_folder=folder, paused=True)
        table.table.library.load()
        jobs = {
            "load": lambda: table.daemon.obey(read_command(decode_request(line))),
            "keep": lambda: table.ask("keep"),
        }
        costs = {name: longest_turn(table, begin) for name, begin in jobs.items()}
        assert table.status["run"] == 2
        assert table.table.library.entries()[-1].pattern.population == table.status["population"]
    shown = ", ".join(f"{name} {seconds * 1000:.1f} ms" for name, seconds in costs.items())
    figure(label, shown, "each within a frame at 60 fps", max(costs.values()) < FRAME_SECONDS)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    heading("Large patterns on a running table")
    for label, case in CASES.items():
        measure(label, *case)
    conclude()
