"""A reserve of auditioned fills, topped up in spare time."""

import random
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from lifeled.life.fate.endings import Work, finish
from lifeled.life.fills.audition import Trial, audition
from lifeled.life.fills.fill import SEED_BITS, Fill, Recipe, threshold_for
from lifeled.life.fills.sliced import LANES_PER_WORD, step_sliced
from lifeled.life.rule import LIFE
from lifeled.settings.definitions import Settings

Stopwatch: TypeAlias = Callable[[Callable[[], object]], float]  # the CPU seconds that an action takes

RESERVE = 3
_REST_SECONDS = 15.0  # between auditions, while one fill is ready
_SLICE_SECONDS = 0.0015
_OPENING_CELLS = 1 << 17  # in all the fills tried before the first frame
_FEWEST_FILLS = 4


def chance_for(purpose: str, settings: Settings) -> random.Random:
    """Return random numbers that repeat if there is a seed. Each purpose has its own."""
    return random.Random(None if settings.seed is None else f"{purpose} {settings.seed}")


def _trial_of(settings: Settings) -> Trial:
    recipe = Recipe(*settings.size, threshold_for(settings.density), settings.symmetry)
    return Trial(recipe, settings.rule, settings.edges)


class Reserve:
    def __init__(self, settings: Settings, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch
        self._random = chance_for("fills", settings)
        self._rest = 0.0
        self._start_over(settings)

    def suit(self, settings: Settings) -> None:
        """Drop the fills that were chosen under settings that have now changed."""
        before = self._settings
        if settings.seed != before.seed:
            self._random = chance_for("fills", settings)
        if (_trial_of(settings), settings.seed, settings.audition) != (
            self._trial,
            before.seed,
            before.audition,
        ):
            self._start_over(settings)

    def _start_over(self, settings: Settings) -> None:
        self._settings, self._trial = settings, _trial_of(settings)
        self._cells_per_slice = _affordable_cells(self._trial, self._stopwatch) if settings.audition else None
        self._ready: list[Fill] = []
        self._audition: Work[Fill] | None = None

    @property
    def effort(self) -> int:
        """How many fills one audition tries on this computer."""
        if self._cells_per_slice is None:
            return 0
        words = self._cells_per_slice // self._trial.cells // LANES_PER_WORD
        return min(self._trial.full_effort, max(_FEWEST_FILLS, words * LANES_PER_WORD))

    def opening(self) -> Fill:
        """Return the first fill: from a short audition, where that does not hold up the first frame."""
        fills = _OPENING_CELLS // self._trial.cells
        # Under another rule fills may never end, and even a short audition runs to its limit.
        is_quick = self._trial.rule == LIFE and self.effort == self._trial.full_effort
        if is_quick and fills >= LANES_PER_WORD // 2:
            return finish(
                audition(self._trial, self._seed(), fills if fills > LANES_PER_WORD else _FEWEST_FILLS)
            )
        return self.take()

    def take(self) -> Fill:
        return self._ready.pop(0) if self._ready else Fill(self._trial.recipe, self._seed())

    def give_back(self, fill: Fill) -> None:
        self._ready = [fill, *self._ready][:RESERVE]

    def play(self, seconds: float) -> None:
        self._rest -= seconds

    def work(self) -> bool:
        """Do one slice of an audition, or return False if none is wanted now."""
        if self._audition is None:
            if not self.effort or (self._ready and (self._rest > 0 or len(self._ready) >= RESERVE)):
                return False
            self._audition = audition(self._trial, self._seed(), self.effort)
        try:
            next(self._audition)
        except StopIteration as done:
            self._ready.append(done.value)
            self._audition, self._rest = None, _REST_SECONDS
        return True

    def _seed(self) -> int:
        return self._random.getrandbits(SEED_BITS)


def _affordable_cells(trial: Trial, stopwatch: Stopwatch) -> int:
    """Return how many cells this computer steps, bit-sliced, in one short slice of time."""
    boards = np.zeros((16, 16, 64), np.uint64)
    seconds = min(stopwatch(lambda: step_sliced(boards, trial.rule, "wrap")) for _ in range(3))
    return int(boards.size * LANES_PER_WORD * _SLICE_SECONDS / max(seconds, 1e-9))
