"""Turn a truth table into a function of ANDs, ORs and XORs, which works on all bits of its arguments.

The table is split on one input at a time, as in a decision diagram. Each signal is known by its own truth
table, so a part that is needed twice is made once, and one that a single gate can make is not split at all.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

_Gate = tuple[int, str, int]  # two signals, and the operator between them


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
        if on == self._ones:
            return off, "|", is_on
        if off == self._ones:
            return on, "|", is_off
        if off ^ on == self._ones:
            return off, "^", is_on
        if off ^ on in self._known:
            return off, "^", (off ^ on) & is_on
        if off & on == off:
            return off, "|", on & is_on
        if off & on == on:
            return on, "|", off & is_off
        return off & is_off, "|", on & is_on
