"""Whether all of a wrapped board travels as one, under a rule that the open plane does not run."""

import numpy as np

from lifeled.life.arrays import to_states
from lifeled.life.board import Board
from lifeled.life.fate.endings import Work

_LONGEST_PERIOD = 16


def find_drift(board: Board, period: int) -> Work[tuple[int, int, int] | None]:
    """Return how far right and down a board in its final cycle moves, and in how many generations."""
    if board.edges != "wrap" or not board.population:
        return None
    shape = board.width, board.height, board.rule
    start, later = to_states(board.bits, *shape), board
    y, x = np.argwhere(start == 1)[0].tolist()
    for every in range(1, min(period - 1, _LONGEST_PERIOD) + 1):
        later = later.step()
        yield 1
        if later.population != board.population:
            continue
        states, reach = to_states(later.bits, *shape), range(-every, every + 1)
        for dx, dy in sorted(
            ((dx, dy) for dx in reach for dy in reach), key=lambda by: by[0] ** 2 + by[1] ** 2
        ):
            if states[(y + dy) % board.height, (x + dx) % board.width] == 1:
                if np.array_equal(np.roll(start, (dy, dx), (0, 1)), states):
                    return dx, dy, every
                yield 0
    return None
