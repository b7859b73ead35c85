"""How long fills live, and how much of the time the board is dull, beside a plain fill and a fixed timer."""

import contextlib
import itertools
import json
import statistics
import subprocess

from lifeled import Board, LifeledError
from lifeled.life.fate.endings import find_ending
from lifeled.life.fills.audition import Trial, audition
from lifeled.life.fills.fill import Fill, Recipe
from lifeled.life.rule import LIFE
from lifeled.life.work import finish
from lifeled.settings.definitions import Settings
from lifeled.settings.scenes import all_scenes
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.support.system import LIFELED
from tests.support.tables import VirtualTable, cells_of

TIMER = 400  # generations


def life_of(board):
    return finish(find_ending(board, 10**7)).settles_at


def simulated_runs(side, seconds):
    """Return (life, generations shown) for each whole run in the real command's trace.

    Only the frame rate differs from the defaults: one frame a generation keeps the trace small.
    """
    options = [
        "--size",
        f"{side}x{side}",
        "--seconds",
        str(seconds),
        "--seed",
        "1",
        "--fps",
        "8",
        "--trace",
        "-",
    ]
    with subprocess.Popen(
        [*LIFELED, "simulate", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        runs = []
        for _, group in itertools.groupby(map(json.loads, process.stdout), lambda tick: tick["run"]):
            ticks = list(group)
            runs.append(
                (
                    life_of(Board.from_cells(side, side, cells_of(ticks[0]["rows"]))),
                    ticks[-1]["generation"] + 1,
                )
            )
    return runs[:-1]


def restarts(size, minutes=4):
    """Report the scene that starts new runs most often. Those that give their turn away count too."""
    rates = {}
    for scene in all_scenes(Settings()):
        with contextlib.suppress(LifeledError):  # the clock does not fit 8x8
            table = VirtualTable(scene=scene, size=size, audition=True, fps=1, lookahead=500)
            rates[scene] = (table.run(60 * minutes).game.number - 1) / minutes
    worst = max(rates, key=rates.get)
    figure(f"{size}, most restarts a minute", f"{rates[worst]:.1f}, by {worst}", "4", rates[worst] <= 4)


def main():
    heading("Never dull")
    for side, hours, target in ((16, 2, 735), (32, 4, 1825)):
        recipe = Recipe(side, side, 96)
        plain = [life_of(Board(side, side, Fill(recipe, seed).bits)) for seed in range(2000)]
        figure(f"{side}x{side} plain fill", f"median life {statistics.median(plain):.0f} generations")
        dull = sum(max(0, TIMER - life) for life in plain) / TIMER / len(plain)
        short = sum(life > TIMER for life in plain) / len(plain)
        figure(
            f"  with a {TIMER}-generation timer",
            f"dull {dull:.0%} of the time, {short:.0%} of runs cut short",
        )

        runs = simulated_runs(side, hours * 3600)
        median = statistics.median(life for life, _ in runs)
        times = f"{median / statistics.median(plain):.1f} times plain"
        figure(
            f"  lifeled, {len(runs)} runs",
            f"median life {median:.0f}, {times}",
            f"{target}",
            median >= target,
        )
        dull = sum(shown - life for life, shown in runs) / sum(shown for _, shown in runs)
        figure("  in the final cycle", f"{dull:.1%} of the time", "under 5%", dull < 0.05)
        short = sum(shown <= life for life, shown in runs)
        figure("  runs cut short", short, "none", not short)

    trial, seeds = Trial(Recipe(16, 16, 96), LIFE, "wrap"), itertools.count(0, 10_000)
    seconds = cpu_seconds(lambda: finish(audition(trial, next(seeds), trial.full_effort)), 10, rounds=2)
    figure(
        f"one 16x16 audition of {trial.full_effort:,} fills",
        f"{seconds:.2f} s of CPU",
        "0.3 s",
        seconds < 0.3,
    )
    for size in ("8x8", "16x16", "32x8", "64x32"):
        restarts(size)
    conclude()


if __name__ == "__main__":
    main()
