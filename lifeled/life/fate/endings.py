"""Exact endings: when a fixed board enters its final cycle, and with what period."""

from typing import NamedTuple

from lifeled.life.board import Board, Step, stepper
from lifeled.life.work import Work

_CELLS_PER_SLICE = 1 << 15


class Ending(NamedTuple):
    """The final cycle starts `settles_at` generations on, with `population` cells at that moment."""

    settles_at: int
    period: int
    population: int


def slice_length(board: Board) -> int:
    """Return how many generations of `board` make one slice of work."""
    return max(1, min(32, _CELLS_PER_SLICE // (board.width * board.height)))


def find_ending(board: Board, limit: int, first_pass: Step | None = None) -> Work[Ending | None]:
    """Find the board's ending, or None if no repeat shows within `limit` generations.

    `first_pass` takes the place of the board's own step until the repeat shows, so a caller can watch.
    """
    step = stepper(board.width, board.height, board.rule, board.edges)
    length = slice_length(board)
    period = yield from find_period(board.bits, first_pass or step, length, limit)
    if period is None:
        return None
    # Two boards a period apart first meet where the cycle starts.
    behind = ahead = board.bits
    for generation in range(1, period + 1):
        ahead = step(ahead)
        if generation % length == 0:
            yield length
    settles_at = 0
    while behind != ahead:
        behind, ahead = step(behind), step(ahead)
        settles_at += 1
        if settles_at % length == 0:
            yield 2 * length
    return Ending(settles_at, period, board.with_bits(behind).population)


def find_period(bits: int, step: Step, length: int, limit: int) -> Work[int | None]:
    """Step until a board comes again, and return the period. Each slice is `length` generations.

    This is Brent's method, which compares whole boards and holds only two, whatever the period.
    """
    marker, marked_at = bits, 0
    for generation in range(1, limit + 1):
        bits = step(bits)
        if bits == marker:
            return generation - marked_at
        if generation > 2 * marked_at:
            marker, marked_at = bits, generation
        if generation % length == 0:
            yield length
    return None
