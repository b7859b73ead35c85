"""The engines beside Golly: python -m tests.bench.engines [--limits] [--chart FILE]"""

import argparse
import json
import re
import resource
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifeled.cli.bench import EngineRace, busy_board, run_race
from lifeled.library.resolve import resolve_pattern
from lifeled.life.engines import ENGINE_NAMES, ENGINES_FOR_EDGES, create_engine
from lifeled.life.engines.base import MEMORY_LIMIT
from lifeled.life.fills.fill import Recipe
from lifeled.life.fills.sliced import Lanes, pack_lanes
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.jump import jump
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import pattern_of
from lifeled.patterns.write import to_rle
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.life.engines.plane import ACORN, gliders_flying_apart, golly_plane_file
from tests.support.judges import golly_file
from tests.support.system import LIFELED, need

SIDES = (8, 16, 32, 64, 128, 256)
BUSY_GENERATIONS = 40


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    errors: str


def measured(*command, rounds=3):
    """Run a whole process, and return the round that took the least CPU time."""
    runs = []
    for _ in range(rounds):
        # Through time(1), since a child of this process would start with its peak memory.
        timed = [need("/usr/bin/time", "time"), "-f", "%M", *map(str, command)]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(timed, capture_output=True, text=True, check=False)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        runs.append(Run(seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout, done.stderr))
    return min(runs)


def golly(text, *arguments, script=None):
    with tempfile.TemporaryDirectory() as folder:
        pattern, script_file = Path(folder, "in.rle"), Path(folder, "script")
        pattern.write_text(text)
        if script is not None:
            script_file.write_text(script.replace("PATTERN", str(pattern)))
            arguments += ("--exec", script_file)
        return measured(need("bgolly", "golly"), *arguments, pattern)


def golly_population(run):
    return int(re.findall(r"^[\d,]+: ([\d,]+)$", run.output, re.M)[-1].replace(",", ""))


def beside_golly(ours, theirs):
    ratio = f"{ours / theirs:.1f} times slower" if ours > theirs else f"{theirs / ours:.1f} times faster"
    return f"bgolly {theirs * 1000:.3g} ms, so we are {ratio}"


def gun_jump():
    print("Gosper's gun to generation 1,000,000,000")
    gun = resolve_pattern("gosper-glider-gun", []).cells
    ours = measured(*LIFELED, "evolve", "gosper-glider-gun", "--generations", 10**9, "--json")
    theirs = golly(golly_plane_file(gun), "-a", "HashLife", "-m", 10**9)
    cells = json.loads(ours.output)["population"], golly_population(theirs)
    figure("cells", "{:,}; bgolly {:,}".format(*cells), "166,666,713", set(cells) == {166_666_713})
    shown = f"{ours.seconds:.2f} s; {beside_golly(ours.seconds, theirs.seconds)}"
    figure("the whole command", shown, "under 1 s", ours.seconds < 1)
    shown = f"{ours.megabytes:.0f} MB; bgolly {theirs.megabytes:.0f} MB"
    figure("peak memory", shown, "under 200 MB", ours.megabytes < 200)
    figure("the jump alone", f"{cpu_seconds(lambda: jump(gun, LIFE, OPEN_PLANE, 10**9)) * 1000:.0f} ms")


def acorn():
    print("The acorn to generation 5,206, one at a time")
    race = EngineRace("", frozenset(ACORN), OPEN_PLANE, 5206)
    theirs = golly(golly_plane_file(ACORN), "-m", 5206, "-i", 1)
    results = {name: run_race(race, name, 30) for name in race.engines}
    for name, result in results.items():
        shown = f"{result.seconds:.2f} s; {beside_golly(result.seconds, theirs.seconds)}"
        figure(name, shown, "633 cells, as bgolly", result.population == golly_population(theirs) == 633)
    ratio = results["sparse"].seconds / results["quicklife"].seconds
    figure("quicklife against sparse", f"{ratio:.1f} times faster", "at least 5", ratio >= 5)
    figure(
        "hashlife in one jump", f"{cpu_seconds(lambda: jump(ACORN, LIFE, OPEN_PLANE, 5206), rounds=2):.2f} s"
    )


def golly_cost(text, generations, repeats, population):
    """Return bgolly's seconds a generation, less the time that it takes to start and to load."""
    stepped, loaded = (
        golly(text, script=("new\nload PATTERN\n" + "step 1\n" * count) * repeats)
        for count in (generations, 0)
    )
    assert golly_population(stepped) == population
    return (stepped.seconds - loaded.seconds) / (repeats * generations)


def gliders():
    print("Four gliders flying apart: a generation when they are 250 cells apart, and 2,500")
    fleets = [
        jump(gliders_flying_apart(), LIFE, OPEN_PLANE, 2 * (apart - 11)).cells() for apart in (250, 2500)
    ]
    span, costs = 128, {}  # generations in which a glider crosses a whole tile
    for name, rounds in (("quicklife", 100), ("bitboard", 2)):
        worlds = [create_engine(name, cells, LIFE, OPEN_PLANE) for cells in fleets]
        # Near and far take turns, so that a busy moment cannot favor either.
        times = [
            [cpu_seconds(partial(world.copy().step, span), rounds=1) for world in worlds]
            for _ in range(rounds)
        ]
        costs[name] = np.min(times, axis=0) / span
    costs["bgolly"] = [golly_cost(to_rle(pattern_of(cells, LIFE)), span, 200, 20) for cells in fleets]
    for name, (near, far) in costs.items():
        shown = f"{near * 1e6:,.1f} µs, then {far * 1e6:,.1f} µs: {far / near:.1f} times as much"
        figure(name, shown, *(("under 1.5", far / near < 1.5) if name == "quicklife" else ()))


def busy_cost(name, side):
    """Return the seconds a generation of a fresh fill: on a torus if the engine can, else on the plane."""
    surface = Surface("wrap", side, side) if name in ENGINES_FOR_EDGES["wrap"] else OPEN_PLANE
    result = run_race(EngineRace("", busy_board(side, side).cells, surface, BUSY_GENERATIONS), name, 2)
    return result.seconds / result.generation


def golly_busy_cost(side):
    board = busy_board(side, side)
    text = golly_file(board.cells, side, side, LIFE, "wrap")
    return golly_cost(text, BUSY_GENERATIONS, 8192 // side, board.step(BUSY_GENERATIONS).population)


def sliced_cost(side, boards):
    """Return the seconds a generation for each of many boards that are stepped together."""
    words = pack_lanes(Recipe(side, side, 96).cells(range(boards)).T.reshape(side, side, boards))
    return cpu_seconds(Lanes(words, LIFE, "wrap").step, repeats=10) / boards


def busy_boards():
    print(f"A fresh fill, in µs a generation over {BUSY_GENERATIONS} generations")
    costs = {name: [busy_cost(name, side) for side in SIDES] for name in ENGINE_NAMES}
    costs["bgolly"] = [golly_busy_cost(side) for side in SIDES]
    print(f"  {'side':<10}" + "".join(f"{side:>11}" for side in SIDES))
    for name, row in costs.items():
        print(f"  {name:<10}" + "".join(f"{cost * 1e6:>11,.1f}" for cost in row))
    return costs


def wide_words():
    print("Wide words: billions of cells a second")
    for side in (16, 32, 64):
        rates = {"one bitboard": side**2 / busy_cost("bitboard", side)}
        rates |= {f"{boards:,} sliced": side**2 / sliced_cost(side, boards) for boards in (1, 64, 512, 2048)}
        figure(f"{side}x{side}", ", ".join(f"{label} {rate / 1e9:.3g}" for label, rate in rates.items()))


def memory_limits():
    idle = measured(*LIFELED, "evolve", "glider", "--generations", 0, rounds=1).megabytes

    def grow(engine, *arguments, stops):
        run = measured(*LIFELED, "evolve", *arguments, "--engine", engine, "--json", rounds=1)
        stop, used = re.search(r"at generation [\d,]+", run.errors), run.megabytes - idle
        shown = (
            f"{f'stopped {stop[0]}' if stop else 'done'} after {run.seconds:.0f} s, {used:.0f} MB above idle"
        )
        figure(
            engine,
            shown,
            "within a quarter of the limit",
            bool(stop) == stops and used < 1.25 * MEMORY_LIMIT / 1e6,
        )

    print("The spacefiller, until the engine stops it")
    for engine in ("bitboard", "sparse", "quicklife"):
        grow(engine, "spacefiller", "--generations", 10**9, stops=True)
    print("Chaos that overflows hashlife's cache: the acorn in Seeds, to generation 1,500")
    for engine in ("hashlife", "quicklife"):
        grow(engine, "acorn", "--rule", "Seeds", "--generations", 1500, stops=False)


def draw_chart(costs, path):
    from matplotlib.figure import Figure

    chart = Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = chart.subplots()
    for name, row in sorted(costs.items(), key=lambda item: -item[1][-1]):
        on_plane = name in ENGINE_NAMES and name not in ENGINES_FOR_EDGES["wrap"]
        style = (
            {"color": "black", "linestyle": ":"}
            if name == "bgolly"
            else {"linestyle": "--" if on_plane else "-"}
        )
        label = f"{name} (open plane)" if on_plane else name
        axes.loglog(SIDES, np.array(row) * 1e6, marker="o", markersize=3, label=label, **style)
    axes.set_xticks(SIDES, [f"{side}x{side}" for side in SIDES])
    axes.minorticks_off()
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="size of a fresh random fill", ylabel="microseconds a generation (lower is faster)")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    chart.legend(loc="outside right center", frameon=False)
    chart.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--limits", action="store_true", help="only grow patterns to the memory limit (minutes)"
    )
    parser.add_argument("--chart", metavar="FILE", help="draw cost against size")
    options = parser.parse_args()
    heading("Engines, in CPU time")
    if options.limits:
        memory_limits()
    else:
        gun_jump()
        acorn()
        gliders()
        wide_words()
        costs = busy_boards()
        if options.chart:
            draw_chart(costs, options.chart)
    conclude()


if __name__ == "__main__":
    main()
