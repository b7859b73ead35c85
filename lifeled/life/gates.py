"""A rule as logic gates, so that one pass steps every bit of an int or an array at once.

`gates_for` runs any rule's table, from the nine planes that hold each cell's neighbors and itself.

`circuit_for` is quicker, but only for a rule that `is_totalistic`, as Life is. Its caller adds each cell to
its left and right neighbors once. `side0` and `side1` are the two bits of left + right. `up0`, `up1`, `down0`
and `down1` are the bits of left + center + right for the rows above and below.

For both, `ones` has every bit set that stands for a cell, and the result's other bits are junk. Neither
changes its arguments, or knows of dying cells: see `fade` in rule_table.py.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from lifeled.life.rule import LIFE, Rule

Bits: TypeAlias = Any  # an int or an array of unsigned words: anything with &, | and ^
Gates: TypeAlias = Callable[..., Bits]

_PLANES = ("nw", "n", "ne", "w", "alive", "e", "sw", "s", "se")
_PLANE_ORDERS = (
    ("alive", "n", "s", "w", "e", "nw", "se", "ne", "sw"),
    ("alive", "nw", "se", "ne", "sw", "n", "s", "w", "e"),
    ("n", "ne", "e", "se", "s", "sw", "w", "nw", "alive"),
)
_COUNT = ("eight", "four", "two", "one", "alive")
_COUNT_ORDERS = (_COUNT, ("eight", "alive", "four", "two", "one"), ("eight", "four", "one", "alive", "two"))

_Gate = tuple[int, str, int]  # two signals, and the operator between them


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
def circuit_for(rule: Rule) -> Gates:
    """Return the gates for `rule`: the tuned ones for Life, else a full count of the neighbors."""
    if rule.table == LIFE.table:
        return life_circuit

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


def compile_table(table: int, inputs: Sequence[str], orders: Iterable[Sequence[str]]) -> Callable[..., Any]:
    """Return a function of the inputs and `ones`. The first input is the highest bit of a row's number.

    `orders` are the orders in which to try splitting on the inputs. The one with the fewest gates is used.
    """
    source = min((_Network(inputs, order).source(table) for order in orders), key=len)
    # Straight-line code takes half the time of a loop over a list of gates. No text from outside is in it.
    namespace: dict[str, Callable[..., Any]] = {}
    exec("\n    ".join(source), namespace)
    return namespace["gates"]


class _Network:
    """Splits a table on one input at a time, as a decision diagram does.

    Each signal is known by its own truth table, so a part that is needed twice is made once, and one that a
    single gate can make is not split at all.
    """

    def __init__(self, inputs: Sequence[str], order: Sequence[str]) -> None:
        self._ones = (1 << (1 << len(inputs))) - 1
        strides = {name: 1 << bit for bit, name in enumerate(reversed(inputs))}
        signals = {name: self._ones // ((1 << strides[name]) + 1) << strides[name] for name in inputs}
        self._splits = [(signals[name], strides[name]) for name in order]
        self._names = {signal: name for name, signal in signals.items()} | {self._ones: "ones"}
        self._gates: dict[int, _Gate] = {}
        self._known = dict.fromkeys(self._names)

    def source(self, table: int) -> list[str]:
        """Return the lines of the function. Variables are used again, so that few arrays exist at a time."""
        names = self._names.copy()
        lines = [f"def gates({', '.join(names.values())}):"]
        if table in names or not table:
            # The result must be a new value of the arguments' own shape.
            first = next(iter(names.values()))
            return [*lines, f"v = {first} ^ {first}", f"return v | {names.get(table, 'v')}"]
        self._make(table)
        last_use = {signal: made for made, gate in self._gates.items() for signal in gate[::2]}
        free: list[str] = []
        for made, (left, operator, right) in self._gates.items():
            free += [names[used] for used in (left, right) if used in self._gates and last_use[used] == made]
            names[made] = free.pop() if free else f"v{len(lines)}"
            lines.append(f"{names[made]} = {names[left]} {operator} {names[right]}")
        return [*lines, f"return {names[table]}"]

    def _make(self, wanted: int) -> None:
        if wanted in self._known:
            return
        if not (gate := self._one_gate(wanted)):
            gate = self._split(wanted)
            self._make(gate[0])
            self._make(gate[2])
        self._gates.setdefault(wanted, gate)
        self._known[wanted] = None

    def _one_gate(self, wanted: int) -> _Gate | None:
        """Return a gate that makes `wanted` of two signals that exist, if there is one."""
        known = self._known
        for signal in known:
            if signal ^ wanted in known:
                return signal, "^", signal ^ wanted
        larger = [signal for signal in known if signal & wanted == wanted]
        smaller = [signal for signal in known if signal & wanted == signal]
        ands = ((a, "&", b) for at, a in enumerate(larger) for b in larger[:at] if a & b == wanted)
        ors = ((a, "|", b) for at, a in enumerate(smaller) for b in smaller[:at] if a | b == wanted)
        return next(ands, None) or next(ors, None)

    def _split(self, wanted: int) -> _Gate:
        """Return the last gate of `wanted`, from its halves for the first input that matters."""
        for is_on, stride in self._splits:
            is_off = is_on ^ self._ones
            off, on = wanted & is_off, wanted & is_on
            off, on = off | off << stride, on | on >> stride
            if off != on:
                break
        if not off:
            return on, "&", is_on
        if not on:
            return off, "&", is_off
        if off ^ on in self._known:
            return off, "^", (off ^ on) & is_on
        if off & on == off:
            return off, "|", on & is_on
        if off & on == on:
            return on, "|", off & is_off
        return off & is_off, "|", on & is_on
