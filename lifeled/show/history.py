"""A bounded past. Only some moments are stored; those between them are computed again."""

from collections import deque

from lifeled.show.runs import Moment

STRIDE = 16  # generations between stored moments
MAX_MOMENTS = 512
_MAX_CELLS = 500_000  # in all moments together
_MIN_MOMENTS = 8


class History:
    def __init__(self, first: Moment) -> None:
        self._moments: deque[tuple[Moment, int]] = deque()
        self._cells = 0
        self.edits_undone = 0
        self.add(first)

    @property
    def _latest(self) -> Moment:
        return self._moments[-1][0]

    def add(self, moment: Moment) -> None:
        """Store a moment, whose world nobody may change from now on."""
        cells = moment.world.population
        self._moments.append((moment, cells))
        self._cells += cells
        while len(self._moments) > (MAX_MOMENTS if self._cells <= _MAX_CELLS else _MIN_MOMENTS):
            self._cells -= self._moments.popleft()[1]

    def generations_since_last(self, generation: int) -> int:
        return generation - self._latest.generation

    def rewind(self, generation: int, steps: int) -> Moment | None:
        """Return the moment `steps` before `generation`, or the oldest. Crossing an edit is one step."""
        moved = False
        while steps:
            span = min(steps, self.generations_since_last(generation))
            generation, steps, moved = generation - span, steps - span, moved or span > 0
            if not steps or len(self._moments) == 1:
                break
            if self._pop().is_edit:
                generation, steps, moved = self._latest.generation, steps - 1, True
        if not moved:
            return None
        world = self._latest.world.copy()
        for _ in range(self.generations_since_last(generation)):
            world.step()
        return Moment(world, generation, self._latest.run)

    def undo(self) -> Moment | None:
        """Return the moment just before the last edit."""
        if not any(moment.is_edit for moment, _ in list(self._moments)[1:]):
            return None
        while not self._pop().is_edit:
            pass
        return Moment(self._latest.world.copy(), self._latest.generation, self._latest.run)

    def _pop(self) -> Moment:
        moment, cells = self._moments.pop()
        self._cells -= cells
        self.edits_undone += moment.is_edit
        if moment.on_undo:
            moment.on_undo()
        return moment
