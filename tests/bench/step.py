"""One generation: Board.step() beside the usual numpy step and bgolly, and the bit-sliced step."""

import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from lifeled import Board
from lifeled.life.arrays import to_array
from lifeled.life.fills.fill import Fill, Recipe
from lifeled.life.fills.sliced import Lanes
from lifeled.life.rule import LIFE
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.support.judges import golly_file

BUSY_GENERATIONS = 100  # a fresh fill is still busy after these
REPEATS, TURNS = 200, 5


def numpy_step(cells):
    around = sum(np.roll(cells, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
    return ((around == 3) | (cells == 1) & (around == 2)).astype(np.uint8)


def golly_seconds(board, repeats=REPEATS):
    """bgolly's CPU time for a generation: many short runs from the fill, less the same with no steps."""

    algorithm = "Generations" if board.rule.states > 2 else "QuickLife"

    def cpu(generations):
        with tempfile.TemporaryDirectory() as folder:
            start, script = Path(folder, "in.rle"), Path(folder, "script")
            start.write_text(golly_file(board.cells, board.width, board.height, board.rule, "wrap"))
            script.write_text((f"new\nload {start}\n" + "step 1\n" * generations) * repeats)
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run(
                ["bgolly", "-a", algorithm, "-q", "-q", "--exec", script, start],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return (
        (min(cpu(BUSY_GENERATIONS) for _ in range(3)) - min(cpu(0) for _ in range(3)))
        / repeats
        / BUSY_GENERATIONS
    )


def seconds_a_step(start, step, repeats):
    def run():
        state = start
        for _ in range(BUSY_GENERATIONS):
            state = step(state)

    return cpu_seconds(run, repeats) / BUSY_GENERATIONS


def sliced():
    for words in (64, 4):
        boards = np.random.default_rng(1).integers(0, 2**64, (16, 16, words), np.uint64)
        rate = boards.size * 64 / cpu_seconds(Lanes(boards, LIFE, "wrap").step, 32)
        figure(f"bit-sliced, {words * 64:,} boards of 16x16", f"{rate / 1e9:.1f} billion cells a second")


def main():
    heading("One generation of a busy torus")
    for side in (16, 32, 48, 64, 96, 128, 192, 256):
        fills = (Board(side, side, Fill(Recipe(side, side, 96), seed).bits) for seed in range(99))
        board = next(fill for fill in fills if fill.step(BUSY_GENERATIONS) != fill.step(BUSY_GENERATIONS + 2))
        # Both step the same generations, and they take turns, so that a busy moment cannot favor either.
        repeats = 2048 // side
        turns = [
            (seconds_a_step(board, Board.step, repeats), golly_seconds(board, repeats)) for _ in range(TURNS)
        ]
        ours, golly = map(statistics.median, zip(*turns, strict=True))
        rolled = seconds_a_step(to_array(board.bits, side, side), numpy_step, 1)
        figure(
            f"{side}x{side}",
            f"{ours * 1e6:.2f} us; numpy {rolled / ours:.0f} times that, bgolly {golly / ours:.1f} times",
            "10 times bgolly",
            golly >= 10 * ours,
        )
    sliced()
    conclude()


if __name__ == "__main__":
    main()
