"""Try thousands of fills and keep the liveliest.

There are two rounds. The first runs all the fills together, bit-sliced, and drops each that repeats itself
or goes quiet. The final runs each of the few that are left to its exact ending, and scores it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_bits
from lifeled.life.board import MAX_SIDE, Board, stepper
from lifeled.life.fate.endings import Work, find_ending, slice_length
from lifeled.life.fills.fill import SEED_BITS, Fill, Recipe
from lifeled.life.fills.sliced import LANES_PER_WORD, Sliced, pack_lanes, step_sliced, unpack_lanes
from lifeled.life.rule import Rule

_CHECK_EVERY = 16
_QUIET_CELLS = 10  # a glider changes up to this many cells in two generations, and a blinker none
_QUIET_CHECKS = 3
_OPEN_MARGIN = 20
_FIRST_ROUND_CELL_STEPS = 2 * 10**9  # these three bound the work under rules that never settle
_FIRST_ROUND_GENERATIONS = 6000
_FINAL_GENERATIONS = 20_000


@dataclass(frozen=True)
class Trial:
    """The recipe, rule and edges to try fills with. A larger dead-edged board stands in for the plane."""

    recipe: Recipe
    rule: Rule
    edges: str

    @property
    def margin(self) -> int:
        room = (MAX_SIDE - max(self.recipe.width, self.recipe.height)) // 2
        return min(_OPEN_MARGIN, room) if self.edges == "infinite" else 0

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

    def fills(self, seeds: list[int]) -> NDArray[np.bool_]:
        """Return the fills indexed [y, x, fill]."""
        board, margin, recipe = self.empty, self.margin, self.recipe
        staged = np.zeros((board.height, board.width, len(seeds)), np.bool_)
        drawn = recipe.cells(seeds).T.reshape(recipe.height, recipe.width, -1)
        staged[margin : margin + recipe.height, margin : margin + recipe.width] = drawn
        return staged


def audition(trial: Trial, first_seed: int, fills: int) -> Work[Fill]:
    """Return the liveliest of `fills` fills. With fewer than 64, all go straight to the final."""
    seeds = [(first_seed + lane) % (1 << SEED_BITS) for lane in range(fills)]
    if fills >= LANES_PER_WORD:
        # On a tiny board many fills end in long cycles, which only the final sees through.
        seeds = yield from _first_round(trial, seeds, finalists=max(4, min(64, (1 << 19) // trial.cells**2)))
    scores = []
    for seed in seeds:
        scores.append((yield from liveliness(trial.empty.with_bits(to_bits(trial.fills([seed]))))))
    return Fill(trial.recipe, seeds[scores.index(max(scores))])


def liveliness(board: Board) -> Work[int]:
    """Return a score: 1 for each busy generation before the final cycle, and -2 for each quiet one."""
    ending = yield from find_ending(board, _FINAL_GENERATIONS)
    step, length = stepper(board.width, board.height, board.rule, board.edges), slice_length(board)
    score, earlier, last, bits = 0, 0, 0, board.bits
    for generation in range(1, (ending.settles_at if ending else _FINAL_GENERATIONS // 2) + 1):
        earlier, last, bits = last, bits, step(bits)
        score += 1 if (bits ^ earlier).bit_count() > _QUIET_CELLS else -2
        if generation % length == 0:
            yield length
    return score


def _first_round(trial: Trial, seeds: list[int], finalists: int) -> Work[list[int]]:
    """Return the seeds of the fills that stay busy longest, `finalists` at most."""
    words = []
    for start in range(0, len(seeds), LANES_PER_WORD):
        words.append(pack_lanes(trial.fills(seeds[start : start + LANES_PER_WORD])))
        yield 0
    boards = marker = np.concatenate(words, axis=2)
    rule, edges = trial.rule, trial.empty.edges
    lanes = np.array(seeds)
    running, quiet_for = np.ones(len(lanes), np.bool_), np.zeros(len(lanes), np.intp)
    last_over: list[int] = []
    cell_steps = marked_at = 0
    for generation in range(_CHECK_EVERY, _FIRST_ROUND_GENERATIONS, _CHECK_EVERY):
        earlier = last = boards
        for _ in range(_CHECK_EVERY):
            earlier, last, boards = last, boards, step_sliced(boards, rule, edges)
            yield 1
        changed = (yield from _count_lanes(boards ^ earlier))[: len(lanes)]
        is_new = unpack_lanes(np.bitwise_or.reduce(boards ^ marker, axis=(0, 1)))[: len(lanes)] > 0
        quiet_for = np.where(changed > _QUIET_CELLS, 0, quiet_for + 1)
        is_over = (changed == 0) | (quiet_for >= _QUIET_CHECKS)
        # A fill that is busy but repeats itself may have done so from the start, and is no candidate.
        last_over = [*lanes[running & is_over][:finalists].tolist(), *last_over][:finalists]
        running &= is_new & ~is_over
        cell_steps += boards.size * LANES_PER_WORD * _CHECK_EVERY
        if running.sum() <= finalists // 2 or cell_steps > _FIRST_ROUND_CELL_STEPS:
            break
        if generation >= marked_at * 3 // 2 + 3 * _CHECK_EVERY:
            marker, marked_at = boards, generation
        if len(lanes) > LANES_PER_WORD and running.sum() <= len(lanes) // 2:
            kept = np.flatnonzero(running)
            boards = yield from _keep_lanes(boards, kept)
            marker = yield from _keep_lanes(marker, kept)
            lanes, running, quiet_for = lanes[kept], running[kept], quiet_for[kept]
    return [*lanes[running].tolist(), *last_over][:finalists] or seeds[:finalists]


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
    kept = []
    for band in _bands(boards):
        kept.append(pack_lanes(unpack_lanes(band).take(lanes, axis=2)))
        yield 0
    return np.concatenate(kept)
