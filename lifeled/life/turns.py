"""The eight ways to turn and mirror cells, and which of them a rule cannot tell apart."""

from functools import lru_cache
from typing import NamedTuple

from lifeled.life.board import Cell
from lifeled.life.families.base import BLOCKS
from lifeled.life.rule import Rule

_PLACES = [(x, y) for y in (1, 0, -1) for x in (1, 0, -1)]  # of each bit of a block


class Turn(NamedTuple):
    """Exchange x and y if it `swaps`, and then multiply them by `across` and `down`."""

    swaps: bool
    across: int
    down: int

    def of(self, x: int, y: int) -> Cell:
        return (y * self.across, x * self.down) if self.swaps else (x * self.across, y * self.down)


# The first of those that swap is a quarter turn clockwise.
TURNS = (
    *(Turn(False, across, down) for down in (1, -1) for across in (1, -1)),
    *(Turn(True, across, down) for down in (1, -1) for across in (-1, 1)),
)


@lru_cache(maxsize=64)
def turns_of(rule: Rule) -> tuple[Turn, ...]:
    """Return the turns after which every pattern still does the same. Under most rules that is all eight."""
    return TURNS if rule.is_totalistic else tuple(turn for turn in TURNS if _keeps(rule, turn))


def _keeps(rule: Rule, turn: Turn) -> bool:
    turned = [0]
    for place in _PLACES:
        bit = 1 << _PLACES.index(turn.of(*place))
        turned += [block | bit for block in turned]
    return all(rule.lives(block) == rule.lives(turned[block]) for block in BLOCKS)
