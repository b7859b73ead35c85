"""Find the liveliest of many boards, such as fills, or one board with different gliders.

There are two rounds. The first runs all the boards together, bit-sliced, and drops each that repeats itself
or goes quiet. The final runs each of the few that are left to its ending, and scores it.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_bits
from lifeled.life.board import Board, stepper
from lifeled.life.fate.endings import slice_length
from lifeled.life.fills.sliced import LANES_PER_WORD, Lanes, Sliced, pack_lanes, unpack_lanes
from lifeled.life.work import Work, collect

_CHECK_EVERY = 16
_QUIET_CELLS = 10  # a glider changes up to this many cells in two generations, and a blinker none
_QUIET_CHECKS = 3
_FIRST_ROUND_CELL_STEPS = 2 * 10**9  # these two bound the work under rules that never settle
_GENERATIONS = 6000  # in the first round; the final goes twice as far
# Not Python's hash, which is the same for a ship that has moved by 61 bits, or by 31 on a 32-bit Pi.
_PRIME = 712_544_676_207_708_167


class Race:
    """`draw` returns the boards of some entrants, indexed [y, x, entrant], with any dying planes below.

    An entrant is a seed, or a board's bits. `empty` has the boards' size, rule and edges.
    A race may be cut short at any time: `leader` is the best so far. `scores` has the finalists' scores.
    """

    def __init__(
        self, empty: Board, entrants: Sequence[int], draw: Callable[[list[int]], NDArray[np.bool_]]
    ) -> None:
        self._empty, self._entrants, self._draw = empty, list(entrants), draw
        self.leader = entrants[0]
        self.scores: list[tuple[int, int]] = []

    def run(self, finalists: int, generations: int = _GENERATIONS) -> Work[None]:
        entrants = self._entrants
        if len(entrants) > finalists:
            entrants = [entrants[lane] for lane in (yield from self._first_round(finalists, generations))]
        for entrant in entrants:
            board = self._empty.with_bits(to_bits(self._draw([entrant])))
            score = yield from liveliness(board, 2 * generations)
            if all(score > other for other, _ in self.scores):
                self.leader = entrant
            self.scores.append((score, entrant))
            yield 0

    def _first_round(self, finalists: int, generations: int) -> Work[list[int]]:
        """Return the numbers of the entrants that stay busy longest, `finalists` at most."""
        words = []
        for start in range(0, len(self._entrants), LANES_PER_WORD):
            words.append(pack_lanes(self._draw(self._entrants[start : start + LANES_PER_WORD])))
            yield 0
        rule, edges = self._empty.rule, self._empty.edges
        marker = np.concatenate(words, axis=2)
        field = Lanes(marker, rule, edges)
        lanes = np.arange(len(self._entrants))
        running, quiet_for = np.ones(len(lanes), np.bool_), np.zeros(len(lanes), np.intp)
        last_over: list[int] = []
        best = list(range(finalists))
        cell_steps = marked_at = 0
        for generation in range(_CHECK_EVERY, generations, _CHECK_EVERY):
            for left in range(_CHECK_EVERY, 0, -1):
                if left == 2:
                    earlier = field.boards.copy()
                field.step()
                yield 1
            boards = field.boards
            changed = (yield from _count_lanes(boards ^ earlier))[: len(lanes)]
            is_new = unpack_lanes(np.bitwise_or.reduce(boards ^ marker, axis=(0, 1)))[: len(lanes)] > 0
            if min(boards.shape[:2]) > 1:
                running &= ~_are_stripes(boards)[: len(lanes)]
            quiet_for = np.where(changed > _QUIET_CELLS, 0, quiet_for + 1)
            is_over = (changed == 0) | (quiet_for >= _QUIET_CHECKS)
            # A board that is busy but repeats itself may have done so from the start, and is no candidate.
            last_over = [*lanes[running & is_over][:finalists].tolist(), *last_over][:finalists]
            running &= is_new & ~is_over
            best = [*lanes[running][:finalists].tolist(), *last_over][:finalists] or best
            busiest = lanes[(changed * running).argmax()] if running.any() else best[0]
            self.leader = self._entrants[busiest]
            cell_steps += boards.size * LANES_PER_WORD * _CHECK_EVERY
            if running.sum() <= finalists // 2 or cell_steps > _FIRST_ROUND_CELL_STEPS:
                break
            if generation >= marked_at * 3 // 2 + 3 * _CHECK_EVERY:
                marker, marked_at = boards.copy(), generation
            if len(lanes) > LANES_PER_WORD and running.sum() <= len(lanes) // 2:
                kept = np.flatnonzero(running)
                field = Lanes((yield from _keep_lanes(boards, kept)), rule, edges)
                marker = yield from _keep_lanes(marker, kept)
                lanes, running, quiet_for = lanes[kept], running[kept], quiet_for[kept]
        return best


def liveliness(board: Board, generations: int = 2 * _GENERATIONS) -> Work[int]:
    """Return a score: 1 for each busy generation before the final cycle, and -2 for each quiet one."""
    step, length = stepper(board.width, board.height, board.rule, board.edges), slice_length(board)
    score, earlier, last, bits = 0, 0, 0, board.bits
    scores = {bits % _PRIME: 0}  # remainders keep it small, and a rare clash costs only one board's score
    for generation in range(1, generations + 1):
        earlier, last, bits = last, bits, step(bits)
        if (seen := bits % _PRIME) in scores:
            return scores[seen]
        score += 1 if (bits ^ earlier).bit_count() > _QUIET_CELLS else -2
        scores[seen] = score
        if generation % length == 0:
            yield length
    return score


def _are_stripes(boards: Sliced) -> NDArray[np.bool_]:
    """A mirrored fill on a torus often falls into plain bars, which stay busy for long but look dull."""
    down, across = (
        np.bitwise_or.reduce(boards ^ first, axis=(0, 1)) for first in (boards[:1], boards[:, :1])
    )
    is_lit = np.bitwise_or.reduce(boards[0, :], axis=0) | np.bitwise_or.reduce(boards[:, 0], axis=0)
    return unpack_lanes(is_lit & ~(down & across)) > 0


def _bands(boards: Sliced) -> list[Sliced]:
    """Split boards into bands of rows, so that unpacking one band takes about as long as one step."""
    rows = -(-len(boards) // 4) if boards.size > 1024 else len(boards)
    return [boards[top : top + rows] for top in range(0, len(boards), rows)]


def _count_lanes(boards: Sliced) -> Work[NDArray[np.uint16]]:
    counts = np.zeros(boards.shape[2] * LANES_PER_WORD, np.uint16)
    for band in _bands(boards):
        counts += unpack_lanes(band).reshape(-1, len(counts)).sum(axis=0, dtype=np.uint16)
        yield 0
    return counts


def _keep_lanes(boards: Sliced, lanes: NDArray[np.intp]) -> Work[Sliced]:
    kept = yield from collect(pack_lanes(unpack_lanes(band).take(lanes, axis=2)) for band in _bands(boards))
    return np.concatenate(kept)
