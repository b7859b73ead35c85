"""A bounded past, and what was undone. Only some moments are stored; those between are computed again."""

import copy
import math
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from lifeled.show.runs import Moment
from lifeled.world.base import World

STRIDE = 16  # the most generations between stored moments
MAX_MOMENTS = 512
_MAX_BYTES = 32_000_000  # in all moments together
_REPLAYED_BYTES = 400_000  # a larger world is stored more often, so that going back stays quick
_MIN_MOMENTS = 3
MAX_POINTS = 256


class PopulationRecord:
    """A run's population over time. A point and its low are the extremes of `stride` generations."""

    def __init__(self, generation: int, population: int) -> None:
        self.first, self.stride = generation, 1
        self.points, self.lows = [population], [population]
        self.peak, self.peak_at = population, generation

    def copy(self) -> "PopulationRecord":
        record = copy.copy(self)
        record.points, record.lows = self.points[:], self.lows[:]
        return record

    def count(self, generation: int, population: int) -> None:
        """Note the next generation, or the last one again after an edit."""
        if population > self.peak:
            self.peak, self.peak_at = population, generation
        points, lows = self.points, self.lows
        if generation < self.first + self.stride * len(points):
            points[-1], lows[-1] = max(points[-1], population), min(lows[-1], population)
            return
        if len(points) == MAX_POINTS:
            points[:], lows[:] = map(max, points[::2], points[1::2]), map(min, lows[::2], lows[1::2])
            self.stride *= 2
        points.append(population)
        lows.append(population)


class Checkpoint(NamedTuple):
    """A moment, with what led to it. The moment follows from the board `origin` by the rule alone.

    An edit does not follow from the checkpoint before it. Edits that share a `gesture` are undone as one.
    `on_undo` takes back whatever an edit changed besides the board, and `on_redo` does it again.
    """

    moment: Moment
    record: PopulationRecord
    origin: World
    is_edit: bool = False
    gesture: str | None = None
    on_undo: Callable[[], None] | None = None
    on_redo: Callable[[], None] | None = None
    memory: int = 0  # the world's bytes when it was stored

    def copy(self) -> "Checkpoint":
        """Return the same board, free to be stepped."""
        moment = self.moment._replace(world=self.moment.world.copy())
        return Checkpoint(moment, self.record.copy(), self.origin)


class History:
    def __init__(self, first: Checkpoint) -> None:
        self._past: deque[Checkpoint] = deque(maxlen=MAX_MOMENTS)
        self._undone: list[list[Checkpoint]] = []  # each is an edit and what followed it
        self.add(first)

    @property
    def can_undo(self) -> bool:
        return any(checkpoint.is_edit for checkpoint in islice(self._past, 1, None))

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def remembers(self, origin: World) -> bool:
        """Whether undo can come back to a board that follows from this one."""
        return any(checkpoint.origin is origin for checkpoint in self._past)

    def generations_since_last(self, generation: int) -> int:
        return generation - self._past[-1].moment.generation

    def next_due(self) -> int:
        """Return the generation that should be stored next."""
        latest = self._past[-1]
        return latest.moment.generation + min(STRIDE, math.ceil(_REPLAYED_BYTES / (latest.memory or 1)))

    def add(self, checkpoint: Checkpoint) -> None:
        """Store a checkpoint, which nobody may change from now on."""
        self._past.append(checkpoint._replace(memory=checkpoint.moment.world.memory))
        while len(self._past) > _MIN_MOMENTS and sum(each.memory for each in self._past) > _MAX_BYTES:
            self._past.popleft()

    def add_edit(self, edit: Checkpoint) -> None:
        self._undone.clear()
        gestures = (checkpoint.gesture for checkpoint in reversed(self._past) if checkpoint.is_edit)
        if edit.gesture and self.can_undo and next(gestures) == edit.gesture:
            self._pop_last_edit()
        self.add(edit)

    def tie(self, on_undo: Callable[[], None], on_redo: Callable[[], None]) -> None:
        """Tie a change of settings to the edit that was just added."""
        self._past[-1] = self._past[-1]._replace(on_undo=on_undo, on_redo=on_redo)

    def undo(self) -> Checkpoint:
        """Return the board just before the last edit. The present must have been added."""
        self._take_back(self._pop_last_edit())
        return self._past[-1].copy()

    def redo(self) -> Checkpoint:
        """Return the board that the last undo left. The present must have been added."""
        checkpoints = self._undone.pop()
        for checkpoint in checkpoints:
            self.add(checkpoint)
        if on_redo := checkpoints[0].on_redo:
            on_redo()
        return self._past[-1].copy()

    def rewind(self, generation: int, steps: int, leaves_run: bool) -> Checkpoint | None:
        """Return the board `steps` before `generation`, or the earliest. Crossing an edit is one step."""
        moved = False
        while steps:
            span = min(steps, self.generations_since_last(generation))
            generation, steps, moved = generation - span, steps - span, moved or span > 0
            if not steps or len(self._past) == 1 or not (leaves_run or self._continues_run()):
                break
            if (checkpoint := self._past.pop()).is_edit:
                self._take_back([checkpoint])
                generation, steps, moved = self._past[-1].moment.generation, steps - 1, True
        if not moved:
            return None
        checkpoint = self._past[-1].copy()
        world = checkpoint.moment.world
        for reached in range(checkpoint.moment.generation + 1, generation + 1):
            world.step()
            checkpoint.record.count(reached, world.population)
        return checkpoint._replace(moment=checkpoint.moment._replace(generation=generation))

    def _continues_run(self) -> bool:
        """Whether the latest checkpoint comes from an earlier one of its run, as a spawned glider does."""
        latest, before = self._past[-1], self._past[-2]
        is_start = latest.moment.world is latest.moment.run.start
        return not latest.is_edit or (latest.moment.run is before.moment.run and not is_start)

    def _pop_last_edit(self) -> list[Checkpoint]:
        """Remove the last edit and all that followed it, and return them in order."""
        checkpoints = [self._past.pop()]
        while not checkpoints[-1].is_edit:
            checkpoints.append(self._past.pop())
        return checkpoints[::-1]

    def _take_back(self, checkpoints: list[Checkpoint]) -> None:
        self._undone.append(checkpoints)
        while sum(map(len, self._undone)) > 2 * MAX_MOMENTS:  # a table that runs on between undos
            del self._undone[0]
        if on_undo := checkpoints[0].on_undo:
            on_undo()
