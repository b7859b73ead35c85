"""Many boards at once: each cell is a row of words, and each bit of those words belongs to another board.

The gates that step one bitboard then step 64 boards a word, and numpy runs them over thousands of words.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import aligned_words, framed
from lifeled.life.board import Board
from lifeled.life.gates import circuit_for, gates_for
from lifeled.life.rule import LIFE, Rule
from lifeled.life.rule_table import fade

Sliced: TypeAlias = NDArray[np.uint64]  # indexed [y, x, word]

LANES_PER_WORD = 64
_ONES = np.uint64(2**64 - 1)

# Until it has freed one large block, glibc hands each temporary array of a step back to the kernel, and the
# page faults make the step five times slower. This block is freed at once.
np.empty(2 << 20, np.uint8)

_Call: TypeAlias = Callable[[], object]

_XOR, _AND, _OR = np.bitwise_xor, np.bitwise_and, np.bitwise_or


def pack_lanes(cells: NDArray[np.uint8] | NDArray[np.bool_]) -> Sliced:
    """Pack the last axis, one entry a board, into words. Spare lanes hold dead cells."""
    packed = np.packbits(cells, axis=-1, bitorder="little")
    whole_words = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), np.uint8)
    whole_words[..., : packed.shape[-1]] = packed
    return whole_words.view(np.uint64)


def unpack_lanes(words: Sliced) -> NDArray[np.uint8]:
    return np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little")


def with_dying_planes(boards: Sliced, empty: Board) -> Sliced:
    """Return boards like `empty`, with any planes of dying cells that they lack stacked below them."""
    missing = empty.height * (1 + empty.rule.dying_planes) - len(boards)
    return np.pad(boards, ((0, missing), (0, 0), (0, 0))) if missing else boards


class Lanes:
    """Boards that are stepped again and again. A step may change `boards` in place."""

    def __init__(self, boards: Sliced, rule: Rule, edges: str) -> None:
        self.boards, self._rule, self._edges = boards, rule, edges
        self._calls: list[Callable[[], object]] = []
        if rule == LIFE and boards.shape[1] > 1:
            self.boards, self._calls = _life_in_place(boards, edges == "wrap")

    def step(self) -> None:
        if not self._calls:
            self.boards = step_sliced(self.boards, self._rule, self._edges)
        for call in self._calls:
            call()


def step_sliced(boards: Sliced, rule: Rule, edges: str) -> Sliced:
    """Return every board one generation on. The rule's planes of dying cells are stacked along y."""
    if rule.states == 2:
        return _step_live(boards, rule, edges)
    live, *dying = np.split(boards, 1 + rule.dying_planes)
    return np.concatenate(fade(live, _step_live(live, rule, edges), dying, rule.states))


def _step_live(boards: Sliced, rule: Rule, edges: str) -> Sliced:
    height, width, _ = boards.shape
    padded = framed(boards, edges == "wrap")
    if not rule.is_totalistic:
        nine = (padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        stepped: Sliced = gates_for(rule)(*nine, _ONES)
        return stepped
    left, center, right = padded[:, :-2], padded[:, 1:-1], padded[:, 2:]
    side0, side1 = left ^ right, left & right
    sum0, sum1 = side0 ^ center, side0 & center | side1
    result: Sliced = circuit_for(rule)(
        boards, side0[1:-1], side1[1:-1], sum0[:-2], sum1[:-2], sum0[2:], sum1[2:], _ONES
    )
    return result


def _life_in_place(start: Sliced, wraps: bool) -> tuple[Sliced, list[_Call]]:
    """Return a copy of some boards, which are at least 2 cells wide, and the calls that step it once.

    They do what `life_circuit` does, but within six arrays that are made once and stay in the CPU's cache.
    """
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


def _calls(*gates: tuple[np.ufunc, Sliced, Sliced, Sliced]) -> list[_Call]:
    """Each gate comes with its two inputs and its output."""
    return [partial(gate, *(each.reshape(-1) for each in arrays)) for gate, *arrays in gates]


def _copying(source: NDArray[Any], target: NDArray[Any]) -> _Call:
    return partial(target.__setitem__, ..., source)  # half the time of np.copyto
