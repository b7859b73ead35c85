"""Find the liveliest of many boards: thousands of fills, or one board with different gliders.

A race has two rounds. The first runs all the boards together, bit-sliced, and drops each that repeats itself
or goes quiet. The final runs each of the few that are left to its ending, and scores it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_bits
from lifeled.life.board import MAX_SIDE, Board, stepper
from lifeled.life.fate.endings import slice_length
from lifeled.life.fills.fill import SEED_BITS, Fill, Recipe
from lifeled.life.fills.sliced import LANES_PER_WORD, Lanes, Sliced, pack_lanes, unpack_lanes
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Work, collect

_OPEN_MARGIN = 20
_SYMMETRIC_HEATS = 4
_CHECK_EVERY = 16
_QUIET_CELLS = 10  # a glider changes up to this many cells in two generations, and a blinker none
_QUIET_CHECKS = 3
_FIRST_ROUND_CELL_STEPS = 2 * 10**9  # these two bound the work under rules that never settle
_GENERATIONS = 6000  # in the first round; the final goes twice as far
# Not Python's hash, which is the same for a ship that has moved by 61 bits, or by 31 on a 32-bit Pi.
_PRIME = 712_544_676_207_708_167


class Trial(NamedTuple):
    """The recipe, rule and edges to try fills with. A larger dead-edged board stands in for the plane."""

    recipe: Recipe
    rule: Rule
    edges: str

    @property
    def margin(self) -> int:
        room = (MAX_SIDE - max(self.recipe.width, self.recipe.height)) // 2
        return min(_OPEN_MARGIN, room) if Surface(self.edges).is_open else 0

    @property
    def empty(self) -> Board:
        width, height = (side + 2 * self.margin for side in (self.recipe.width, self.recipe.height))
        return Board(width, height, 0, self.rule, "wrap" if self.edges == "wrap" else "dead")

    @property
    def cells(self) -> int:
        board = self.empty
        return board.width * board.height

    @property
    def full_effort(self) -> int:
        """How many fills a fast computer tries."""
        return max(1, min(64, (1 << 14) // self.cells)) * LANES_PER_WORD

    @property
    def heats(self) -> int:
        """How many races an audition holds. Symmetric fills drop out early, so there is time for more."""
        return 1 if self.recipe.symmetry == "none" else _SYMMETRIC_HEATS

    def fills(self, seeds: list[int]) -> NDArray[np.bool_]:
        """Return the fills indexed [y, x, fill], with empty planes of dying cells below."""
        board, margin, recipe = self.empty, self.margin, self.recipe
        staged = np.zeros((board.height * (1 + self.rule.dying_planes), board.width, len(seeds)), np.bool_)
        drawn = recipe.cells(seeds).T.reshape(recipe.height, recipe.width, -1)
        staged[margin : margin + recipe.height, margin : margin + recipe.width] = drawn
        return staged


def audition(trial: Trial, first_seed: int, fills: int, heats: int = 1) -> Work[Fill]:
    """Return the liveliest of `fills` fills a heat. With fewer than 64, all go straight to the final."""
    # On a tiny board many fills end in long cycles, which only the final sees through.
    finalists = max(4, min(64, (1 << 19) // trial.cells**2)) if fills >= LANES_PER_WORD else fills
    scores = []
    for first in range(first_seed, first_seed + heats * fills, fills):
        race = Race(trial.empty, [(first + lane) % (1 << SEED_BITS) for lane in range(fills)], trial.fills)
        yield from race.run(finalists)
        scores += race.scores
    return Fill(trial.recipe, max(scores, key=lambda scored: scored[0])[1])


class Race:
    """`draw` returns the boards of some entrants, indexed [y, x, entrant], with any dying planes below.

    An entrant is a seed, or a board's bits. `empty` has the boards' size, rule and edges.
    A race may be cut short at any time: `leader` is the best so far. `scores` has the finalists' scores.
    """

    def __init__(
        self, empty: Board, entrants: Sequence[int], draw: Callable[[list[int]], NDArray[np.bool_]]
    ) -> None:
        self._empty, self._entrants, self._draw = empty, list(entrants), draw
        self._ended_by = np.full(len(entrants), np.inf)
        self.leader = entrants[0]
        self.scores: list[tuple[int, int]] = []

    def run(self, finalists: int, generations: int = _GENERATIONS, scores_all: bool = False) -> Work[None]:
        """Unless it `scores_all`, the final leaves out a board that has ended too soon to win."""
        lanes = list(range(len(self._entrants)))
        if len(lanes) > finalists:
            lanes = yield from self._first_round(finalists, generations)
        for lane in lanes:
            if not scores_all and any(score >= self._ended_by[lane] for score, _ in self.scores):
                continue
            entrant = self._entrants[lane]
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
            self._ended_by[lanes[running & (changed == 0)]] = generation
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
    counts = yield from collect(unpack_lanes(band).sum((0, 1), np.uint16) for band in _bands(boards))
    return np.asarray(sum(counts))


def _keep_lanes(boards: Sliced, lanes: NDArray[np.intp]) -> Work[Sliced]:
    kept = yield from collect(pack_lanes(unpack_lanes(band).take(lanes, axis=2)) for band in _bands(boards))
    return np.concatenate(kept)
