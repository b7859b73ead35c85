"""Whether a rule makes the whole matrix flash, which can bring on a seizure."""

import random
from functools import lru_cache
from itertools import pairwise

from lifeled.life.board import Board
from lifeled.life.rule import LIFE, Rule

_SIDE = 32
_SETTLING, _WATCHED = 4, 12  # generations
_FLASH = _SIDE * _SIDE // 4  # cells that light up or go dark on balance in one generation


@lru_cache(maxsize=64)
def flash_warning(rule: Rule) -> str | None:
    """Return a warning if an empty board, or a thin, even or thick fill, goes on flashing under the rule."""
    if rule == LIFE:
        return None
    chance = random.Random(0)
    a, b, c = (chance.getrandbits(_SIDE * _SIDE) for _ in range(3))
    if not any(_flashes(Board(_SIDE, _SIDE, bits, rule)) for bits in (0, a & b & c, a & (b | c), a | b)):
        return None
    return f"The rule {rule} flashes the whole matrix, which can harm people with photosensitive epilepsy."


def _flashes(board: Board) -> bool:
    board, populations = board.step(_SETTLING), []
    for _ in range(_WATCHED + 1):
        populations.append(board.population)
        board = board.step()
    return sum(abs(after - before) >= _FLASH for before, after in pairwise(populations)) >= _WATCHED // 2
