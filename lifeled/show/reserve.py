"""A reserve of auditioned fills, topped up in spare time."""

import random
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from lifeled.life.fills.audition import Trial, audition
from lifeled.life.fills.fill import SEED_BITS, Fill, Recipe, symmetry_for, threshold_for
from lifeled.life.fills.sliced import LANES_PER_WORD, step_sliced
from lifeled.life.rule import LIFE, density_for
from lifeled.life.work import Work, finish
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
    density = settings.density or density_for(settings.rule, settings.cell_count)
    recipe = Recipe(*settings.size, threshold_for(density), symmetry_for(settings.symmetry, *settings.size))
    return Trial(recipe, settings.rule, settings.edges)


class FillQueue:
    """The fills that are ready for one trial, and the audition that is under way."""

    def __init__(self, settings: Settings, stopwatch: Stopwatch) -> None:
        self.trial, self.key = _trial_of(settings), (settings.seed, settings.audition)
        self.ready: list[Fill] = []
        self.audition: Work[Fill] | None = None
        self.effort = 0  # how many fills one audition tries on this computer
        if settings.audition:
            words = _affordable_cells(self.trial, stopwatch) // self.trial.cells // LANES_PER_WORD
            self.effort = min(self.trial.full_effort, max(_FEWEST_FILLS, words * LANES_PER_WORD))


class Reserve:
    def __init__(self, settings: Settings, stopwatch: Stopwatch) -> None:
        self._stopwatch, self._seeded_by = stopwatch, settings.seed
        self._random = chance_for("fills", settings)
        self._rest = 0.0
        self._queue = self._next_queue = FillQueue(settings, stopwatch)

    def suit(self, settings: Settings) -> None:
        """Drop the fills that were chosen under settings that have now changed."""
        if settings.seed != self._seeded_by:
            self._random, self._seeded_by = chance_for("fills", settings), settings.seed
        before, self._queue = self._queue, self._queue_for(settings)
        if self._next_queue is before:
            self._next_queue = self._queue

    def expect(self, settings: Settings) -> None:
        """Have a fill ready for settings that will soon be in force."""
        self._next_queue = self._queue_for(settings)

    def _queue_for(self, settings: Settings) -> FillQueue:
        wanted = _trial_of(settings), (settings.seed, settings.audition)  # all that a ready fill depends on
        kept = (queue for queue in (self._queue, self._next_queue) if (queue.trial, queue.key) == wanted)
        return next(kept, None) or FillQueue(settings, self._stopwatch)

    def opening(self) -> Fill:
        """Return a fill that is ready, or one from a short audition where that does not hold up a frame."""
        trial = self._queue.trial
        fills = _OPENING_CELLS // trial.cells
        # Under another rule fills may never end, and even a short audition runs to its limit.
        is_quick = trial.rule == LIFE and self._queue.effort == trial.full_effort
        if is_quick and fills >= LANES_PER_WORD // 2 and not self._queue.ready:
            return finish(audition(trial, self._seed(), fills if fills > LANES_PER_WORD else _FEWEST_FILLS))
        return self.take()

    def take(self) -> Fill:
        queue = self._queue
        return queue.ready.pop(0) if queue.ready else Fill(queue.trial.recipe, self._seed())

    def play(self, seconds: float) -> None:
        self._rest -= seconds

    def work(self) -> bool:
        """Do one slice of an audition, or return False if none is wanted now."""
        queue = self._next_queue if self._queue.ready and not self._next_queue.ready else self._queue
        if queue.audition is None:
            if not queue.effort or (queue.ready and (self._rest > 0 or len(queue.ready) >= RESERVE)):
                return False
            queue.audition = audition(queue.trial, self._seed(), queue.effort, queue.trial.heats)
        try:
            next(queue.audition)
        except StopIteration as done:
            queue.ready.append(done.value)
            queue.audition, self._rest = None, _REST_SECONDS
        return True

    def _seed(self) -> int:
        return self._random.getrandbits(SEED_BITS)


def _affordable_cells(trial: Trial, stopwatch: Stopwatch) -> int:
    """Return how many cells this computer steps, bit-sliced, in one short slice of time."""
    planes = 1 + trial.rule.dying_planes
    boards = np.zeros((16 * planes, 16, 64), np.uint64)
    seconds = min(stopwatch(lambda: step_sliced(boards, trial.rule, "wrap")) for _ in range(3))
    return int(boards.size // planes * LANES_PER_WORD * _SLICE_SECONDS / max(seconds, 1e-9))
