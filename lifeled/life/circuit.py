"""A rule as logic gates, so that one pass steps every bit of an int or an array at once.

`gates_for` runs any rule's table, from the nine planes that hold each cell's neighbors and itself.

`circuit_for` is quicker, but only for a rule that `is_totalistic`, as Life is. Its caller adds each cell to
its left and right neighbors once. `side0` and `side1` are the two bits of left + right. `up0`, `up1`, `down0`
and `down1` are the bits of left + center + right for the rows above and below.

For both, `ones` has every bit set that stands for a cell, and the result's other bits are junk. Neither
changes its arguments, or knows of dying cells: see `fade` in families/generations.py.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from lifeled.life.gates import compile_table
from lifeled.life.rule import LIFE, Rule

Bits: TypeAlias = Any  # an int or an array of unsigned words: anything with &, | and ^
Circuit: TypeAlias = Callable[[Bits, Bits, Bits, Bits, Bits, Bits, Bits, Bits], Bits]
Gates: TypeAlias = Callable[..., Bits]

_PLANES = ("nw", "n", "ne", "w", "alive", "e", "sw", "s", "se")
_PLANE_ORDERS = (
    ("alive", "n", "s", "w", "e", "nw", "se", "ne", "sw"),
    ("alive", "nw", "se", "ne", "sw", "n", "s", "w", "e"),
    ("n", "ne", "e", "se", "s", "sw", "w", "nw", "alive"),
)
_COUNT = ("eight", "four", "two", "one", "alive")
_COUNT_ORDERS = (_COUNT, ("eight", "alive", "four", "two", "one"), ("eight", "four", "one", "alive", "two"))


@lru_cache(maxsize=64)
def gates_for(rule: Rule) -> Gates:
    """Return the function of (nw, n, ne, w, alive, e, sw, s, se, ones) that gives the cells alive next.

    In `nw`, each cell's bit holds its neighbor at (x - 1, y - 1), and so on.
    """
    return compile_table(rule.table, _PLANES, _PLANE_ORDERS)


def life_circuit(
    alive: Bits, side0: Bits, side1: Bits, up0: Bits, up1: Bits, down0: Bits, down1: Bits, ones: Bits
) -> Bits:
    """Life in 14 gates: the count is 2 or 3 when exactly one of four twos is set."""
    outer = up0 ^ down0
    carry = (up0 & down0) | (outer & side0)
    one_two = (up1 ^ down1 ^ carry ^ side1) & ((up1 | down1) ^ (carry | side1))
    return one_two & ((outer ^ side0) | alive)


@lru_cache(maxsize=64)
def circuit_for(rule: Rule) -> Circuit:
    """Return the gates for `rule`: the tuned ones for Life, else a full count of the neighbors."""
    if rule.table == LIFE.table:
        return life_circuit
    if not rule.is_totalistic:
        raise ValueError(f"{rule} needs gates_for")

    def lives(count: int, alive: int) -> bool:
        return count in (rule.survival if alive else rule.birth)

    # The other bits of 8 are those of 0. Counts above 8 never occur, so they get whatever takes fewest gates.
    table = sum(
        (lives(count % 8, alive) ^ (count >= 8 and lives(8, alive) != lives(0, alive))) << 2 * count + alive
        for count in range(16)
        for alive in (0, 1)
    )
    decide = compile_table(table, _COUNT, _COUNT_ORDERS)

    def counted(
        alive: Bits, side0: Bits, side1: Bits, up0: Bits, up1: Bits, down0: Bits, down1: Bits, ones: Bits
    ) -> Bits:
        outer0, outer1 = up0 ^ down0, up1 ^ down1
        carry = (up0 & down0) | (outer0 & side0)
        twos = outer1 ^ side1
        fours, more = (up1 & down1) | (outer1 & side1), twos & carry
        return decide(fours & more, fours ^ more, twos ^ carry, outer0 ^ side0, alive, ones)

    return counted
