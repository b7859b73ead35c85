"""Life's gates for bit-sliced boards, laid out to stay in the processor's cache.

They do what `life_circuit` does, but each writes into one of six arrays that are made once.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

_LINE_WORDS = 8  # vector instructions are fastest on arrays that start a cache line
_EDGES = ((0, 1), (-1, -2))  # each edge column, with the one beside it
_XOR, _AND, _OR = np.bitwise_xor, np.bitwise_and, np.bitwise_or


def life_in_place(
    start: NDArray[np.uint64], wraps: bool
) -> tuple[NDArray[np.uint64], list[Callable[[], object]]]:
    """Return a copy of some boards, which are at least 2 cells wide, and the calls that step it once."""
    height, width, words = start.shape
    size = (6 * height + 4) * width * words
    memory = np.zeros(size + _LINE_WORDS, np.uint64)
    rows = memory[-memory.ctypes.data // 8 % _LINE_WORDS :][:size].reshape(-1, width, words)
    cells, side0, side1, spare = rows[: 4 * height].reshape(4, height, width, words)
    sum0, sum1 = rows[4 * height :].reshape(2, height + 2, width, words)  # with a row above and below
    cells[:] = start

    # Left plus right. In memory each row runs on into the next, so the two edge columns are then mended.
    calls: list[Callable[[], object]] = []
    flat = cells.reshape(-1)
    for gate, side in ((_XOR, side0), (_AND, side1)):
        calls.append(partial(gate, flat[: -2 * words], flat[2 * words :], side.reshape(-1)[words:-words]))
        if wraps:
            calls.append(partial(gate, cells[:, :-3:-1], cells[:, 1::-1], side[:, :: width - 1]))
        else:
            calls += [partial(gate, cells[:, inner], sum0[0, 0], side[:, edge]) for edge, inner in _EDGES]

    # Plus the cell itself.
    own0, own1 = sum0[1:-1], sum1[1:-1]
    calls += [partial(_XOR, side0, cells, own0), partial(_AND, side0, cells, own1)]
    calls.append(partial(_OR, own1, side1, own1))
    for sums in (sum0, sum1) if wraps else ():
        calls += [partial(np.copyto, sums[0], sums[-2]), partial(np.copyto, sums[-1], sums[1])]

    up0, down0, up1, down1, carry = sum0[:-2], sum0[2:], sum1[:-2], sum1[2:], side0
    gates = (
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
    return cells, calls + [partial(gate, *(each.reshape(-1) for each in arrays)) for gate, *arrays in gates]
