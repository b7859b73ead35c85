"""Rules beyond Life: one generation beside bgolly, and agreement with it on many random rules."""

import random
from itertools import product

from lifeled import Board
from lifeled.life.fills.fill import Fill, Recipe, threshold_for
from lifeled.life.gates import gates_for
from lifeled.life.rule import density_for, parse_rule
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.bench.step import BUSY_GENERATIONS, golly_seconds, seconds_a_step
from tests.life.test_families import both_on_a_board
from tests.support.rules import TWO_STATE_FAMILIES, random_rule

# How many times as long bgolly should take.
TARGETS = {"tlife": 1, "Brian's Brain": 3, "Star Wars": 3, "Snowflakes": 0, "HighLife": 0, "Bloomerang": 0}
SEEDS = range(100, 150)


def busy_board(side, rule):
    """Return the fill, of 50, that is changing most at the end of the timed generations."""

    def changes(board):
        return (board.step(BUSY_GENERATIONS).live ^ board.step(BUSY_GENERATIONS + 2).live).bit_count()

    recipe = Recipe(side, side, threshold_for(density_for(rule, side * side)))
    return max((Board(side, side, Fill(recipe, seed).bits, rule) for seed in SEEDS), key=changes)


def main():
    heading("One generation of a busy torus, under other rules")
    for (name, target), side in product(TARGETS.items(), (32, 64)):
        board = busy_board(side, parse_rule(name))
        ours, golly = seconds_a_step(board, Board.step, 20), golly_seconds(board, 30)
        figure(
            f"{name}, {side}x{side}",
            f"{ours * 1e6:.1f} us; bgolly {golly * 1e6:.1f} us, {golly / ours:.1f} times ours",
            f"{target} times" if target else "",
            golly >= target * ours,
        )
    rule = parse_rule(random_rule(random.Random(0), "isotropic"))
    figure(
        "making a random isotropic rule's gates",
        f"{cpu_seconds(lambda: gates_for.__wrapped__(rule)) * 1e3:.0f} ms",
    )
    cases = list(product(TWO_STATE_FAMILIES, (False, True), ("wrap", "dead"), SEEDS))
    wrong = [case for case in cases if (results := both_on_a_board(*case))[0] != results[1]]
    figure(
        "random rules and boards",
        f"{len(cases) - len(wrong):,} of {len(cases):,} as in bgolly",
        "all",
        not wrong,
    )
    conclude()


if __name__ == "__main__":
    main()
