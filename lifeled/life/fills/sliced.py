"""Many boards at once: each cell is a row of words, and each bit of those words belongs to another board.

The gates that step one bitboard then step 64 boards a word, and numpy runs them over thousands of words.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import framed
from lifeled.life.gates import circuit_for, gates_for
from lifeled.life.rule import LIFE, Rule
from lifeled.life.rule_table import fade
from lifeled.life.words import Call, aligned_words, copying, life_calls

Sliced: TypeAlias = NDArray[np.uint64]  # indexed [y, x, word]

LANES_PER_WORD = 64
_ONES = np.uint64(2**64 - 1)

# Until it has freed one large block, glibc hands each temporary array of a step back to the kernel, and the
# page faults make the step five times slower. This block is freed at once.
np.empty(2 << 20, np.uint8)


def pack_lanes(cells: NDArray[np.uint8] | NDArray[np.bool_]) -> Sliced:
    """Pack the last axis, one entry a board, into words. Spare lanes hold dead cells."""
    packed = np.packbits(cells, axis=-1, bitorder="little")
    whole_words = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), np.uint8)
    whole_words[..., : packed.shape[-1]] = packed
    return whole_words.view(np.uint64)


def unpack_lanes(words: Sliced) -> NDArray[np.uint8]:
    return np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little")


class Lanes:
    """Boards that are stepped again and again. A step may change `boards` in place."""

    def __init__(self, boards: Sliced, rule: Rule, edges: str) -> None:
        self.boards, self._rule, self._edges = boards, rule, edges
        self._calls: list[Call] = []
        if rule == LIFE:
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


def _life_in_place(start: Sliced, wraps: bool) -> tuple[Sliced, list[Call]]:
    """Return a copy of some boards, and the calls that step it once."""
    height, width, words = start.shape
    # With a frame of cells all around, each gate runs over one flat array.
    row = (width + 2) * words
    space = aligned_words(6 * (height + 4) * row).reshape(6, -1)
    space.fill(0)
    left, cells, right = (space[0, row + shift : shift - row] for shift in (-words, 0, words))
    whole = cells.reshape(height + 2, width + 2, words)
    whole[1:-1, 1:-1] = start
    # A cell's words as one item, which numpy copies much faster.
    items = whole.view(f"V{8 * words}")[..., 0]
    calls = []
    for lines in (items.T, items) if wraps else (items.T,):
        first, last = (lines[1], lines[-2]) if wraps else np.zeros_like(lines[:2])
        calls += [copying(last, lines[0]), copying(first, lines[-1])]
    return whole[1:-1, 1:-1], calls + life_calls(left, cells, right, row, space[1:, row:-row])
