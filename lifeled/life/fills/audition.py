"""Try thousands of fills and keep the liveliest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import MAX_SIDE, Board
from lifeled.life.fills.fill import SEED_BITS, Fill, Recipe
from lifeled.life.fills.race import Race
from lifeled.life.fills.sliced import LANES_PER_WORD
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Work

_OPEN_MARGIN = 20
_SYMMETRIC_HEATS = 4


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
