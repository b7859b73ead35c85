"""Life's gates for bit-sliced boards, laid out to stay in the processor's cache.

They do what `life_circuit` does, but each writes into one of six arrays that are made once.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import aligned_words

_Words: TypeAlias = NDArray[np.uint64]
_Call: TypeAlias = Callable[[], object]

_XOR, _AND, _OR = np.bitwise_xor, np.bitwise_and, np.bitwise_or


def life_in_place(start: _Words, wraps: bool) -> tuple[_Words, list[_Call]]:
    """Return a copy of some boards, which are at least 2 cells wide, and the calls that step it once."""
    height, width, words = start.shape
    stride = width + 2  # with a column to the left and right, so that each gate runs over one flat array
    rows = aligned_words((6 * height + 4) * stride * words).reshape(-1, stride, words)
    rows.fill(0)
    cells, side0, side1, spare = rows[: 4 * height].reshape(4, height, stride, words)
    sum0, sum1 = rows[4 * height :].reshape(2, height + 2, stride, words)  # with a row above and below
    cells[:, 1:-1] = start

    # A cell's words as one item, which numpy copies much faster.
    left, first, *_, last, right = cells.view(f"V{8 * words}")[..., 0].T
    nothing = np.zeros_like(left)
    calls = [_copying(last if wraps else nothing, left), _copying(first if wraps else nothing, right)]

    # Left plus right, and plus the cell itself.
    flat, own0, own1 = cells.reshape(-1), sum0[1:-1], sum1[1:-1]
    for gate, side in ((_XOR, side0), (_AND, side1)):
        calls.append(partial(gate, flat[: -2 * words], flat[2 * words :], side.reshape(-1)[words:-words]))
    calls += _calls((_XOR, side0, cells, own0), (_AND, side0, cells, own1), (_OR, own1, side1, own1))
    for sums in (sum0, sum1) if wraps else ():
        calls += [_copying(sums[-2], sums[0]), _copying(sums[1], sums[-1])]

    up0, down0, up1, down1, carry = sum0[:-2], sum0[2:], sum1[:-2], sum1[2:], side0
    calls += _calls(
        # A cell can live if it is alive or its count is odd,
        (_XOR, side0, up0, side0),
        (_XOR, side0, down0, spare),
        (_OR, cells, spare, cells),
        # and if, of the carry from the ones and the three twos,
        (_XOR, up0, down0, spare),
        (_AND, side0, spare, carry),
        (_XOR, carry, up0, carry),
        # an odd number are set,
        (_XOR, carry, side1, spare),
        (_XOR, spare, up1, spare),
        (_XOR, spare, down1, spare),
        (_AND, cells, spare, cells),
        # but not three.
        (_OR, carry, side1, carry),
        (_OR, up1, down1, spare),
        (_XOR, carry, spare, carry),
        (_AND, cells, carry, cells),
    )
    return cells[:, 1:-1], calls


def _calls(*gates: tuple[np.ufunc, _Words, _Words, _Words]) -> list[_Call]:
    """Each gate comes with its two inputs and its output."""
    return [partial(gate, *(each.reshape(-1) for each in arrays)) for gate, *arrays in gates]


def _copying(source: NDArray[Any], target: NDArray[Any]) -> _Call:
    return partial(target.__setitem__, ..., source)  # half the time of np.copyto
