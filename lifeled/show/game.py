"""The board in play: its present, its past, its foreseen ending, and what the matrix has yet to show."""

from collections.abc import Collection

from lifeled.errors import LifeledError
from lifeled.life.board import Cell, Dying
from lifeled.life.engines.base import Outgrown
from lifeled.render.renderer import Cause, Change
from lifeled.render.view import View
from lifeled.show.history import Checkpoint, History, PopulationRecord
from lifeled.show.lookahead import Lookahead
from lifeled.show.runs import Drawing, Moment, Origin, Run
from lifeled.world.base import World
from lifeled.world.make import keep_fixed_camera

_MAX_UNSHOWN_CHANGES = 8
_TENDED_SECONDS = 30.0  # without a glider, before a tended board's ending is worth looking for


class Game:
    """The present follows from the board `origin` by the rule alone. `record` has the run's population."""

    lookahead: Lookahead
    origin: World
    tended: int
    spawned: World | None

    def __init__(self, first: Moment) -> None:
        self.number = 1  # goes up with each new fill or pattern
        self.gliders = 0  # how many have been launched
        self.edits = 0  # goes up whenever the board changes other than by its rule
        record = PopulationRecord(first.generation, first.world.population)
        start = Checkpoint(first, record, first.run.start)
        self.history = History(start)
        self._changes: list[Change] = []
        self._view: View | None = None
        self._become(start.copy(), "cut")

    @property
    def view(self) -> View:
        self._view = self._view or self.world.view()
        return self._view

    @property
    def is_settled(self) -> bool:
        ending = self.lookahead.ending
        return ending is not None and self.generation >= ending.settles_at

    @property
    def is_dead(self) -> bool:
        """Whether the board is empty for good, or stuck at the open plane's limit."""
        ending = self.lookahead.ending
        return self._is_outgrown or bool(
            ending and (ending.population, ending.period) == (0, 1) and self.is_settled
        )

    def step(self) -> None:
        try:
            self.world.step()
        except Outgrown:
            self._is_outgrown = True
            raise
        self.generation += 1
        self._view = None
        self.record.count(self.generation, self.world.population)
        if self.generation >= self._remember_at:
            self._remember_present()

    def moment(self) -> Moment:
        return Moment(self.world.copy(), self.generation, self.run, self.spawned, self.tended)

    def begin(self, run: Run, cause: Cause) -> None:
        self.number += 1
        self.alter(Moment(run.start, 0, run), cause)

    def draw(self, add: Collection[Cell], erase: Collection[Cell], gesture: str | None = None) -> None:
        """Set and erase cells. The result starts a run, which on an empty board counts from 0."""
        world = self.world.copy()
        world.edit(add, erase)
        self.alter(self._drawn(world, Origin.COMMAND), "edit", gesture)

    def add_glider(self, cells: Collection[Cell], cleared: Collection[Cell], dying: Dying) -> None:
        world = self.world.copy()
        if cleared:
            world.edit((), cleared)
        emptied = Change(world.view(), world.rule, world.edges == "wrap", "edit", 0)
        world.edit(cells, (), dying)
        moment = Moment(world, self.generation, self.run, world, self.tended)
        if isinstance(self.run.subject, Drawing):
            moment = self._drawn(world, self.run.origin)
        self.alter(moment, "glider")
        self.gliders += 1
        self._changes.insert(-1, emptied)

    def tend(self, glider: Collection[Cell]) -> None:
        """Add one of tending's gliders. That is no edit, so undo passes over it to what somebody did."""
        self._flush_steps()
        self.world.edit(glider, ())
        self.record.count(self.generation, self.world.population)
        self.origin = self.spawned = self.world.copy()
        self.tended += 1
        self.history.add(Checkpoint(self.moment(), self.record.copy(), self.origin))
        self.lookahead = Lookahead(self.world, self.generation, _TENDED_SECONDS)
        self._view = None
        self._note("glider")

    def alter(self, moment: Moment, cause: Cause, gesture: str | None = None) -> None:
        """Go to a moment that does not follow from the present. It can be undone."""
        self._flush_steps()
        self._remember_present()
        if moment.generation == self.generation and moment.world is not moment.run.start:
            record = self.record.copy()
            record.count(moment.generation, moment.world.population)
        else:
            record = PopulationRecord(moment.generation, moment.world.population)
        edit = Checkpoint(moment, record, moment.world, is_edit=True, gesture=gesture)
        self.history.add_edit(edit)
        self._become(edit.copy(), cause)

    def camera_moved(self) -> None:
        self._flush_steps()
        self._view = None
        self._note("edit")

    def back(self, steps: int, leaves_run: bool = True) -> None:
        lookahead, origin = self.lookahead, self.origin
        checkpoint = self.history.rewind(self.generation, steps, leaves_run)
        if checkpoint is None:
            is_start = not leaves_run and self.generation == self.record.first
            raise LifeledError(
                "this is the start of the run" if is_start else "this is as far back as the table remembers"
            )
        self._return_to(checkpoint)
        if origin is self.origin and lookahead.began_at <= self.generation:
            self.lookahead = lookahead

    def undo(self) -> None:
        if not self.history.can_undo:
            raise LifeledError("there is no change to undo")
        self._remember_present()
        self._return_to(self.history.undo())

    def redo(self) -> None:
        if not self.history.can_redo:
            raise LifeledError("there is no change to redo")
        self._remember_present()
        self._return_to(self.history.redo())

    def take_changes(self) -> list[Change]:
        self._flush_steps()
        changes, self._changes = self._changes, []
        return changes

    def _drawn(self, world: World, origin: Origin) -> Moment:
        run = Run(world, Drawing(), origin, self.run.turn)
        return Moment(world, self.generation if self.world.population else 0, run)

    def _remember_present(self) -> None:
        if self.history.generations_since_last(self.generation):
            self.history.add(Checkpoint(self.moment(), self.record.copy(), self.origin))
            self._remember_at = self.history.next_due()

    def _return_to(self, checkpoint: Checkpoint) -> None:
        self._flush_steps()
        moment = checkpoint.moment
        if moment.run is self.run:
            keep_fixed_camera(self.world, moment.world)
        self._become(checkpoint, "edit" if moment.run is self.run else "cut")

    def _become(self, checkpoint: Checkpoint, cause: Cause) -> None:
        moment, self.record, self.origin = checkpoint.moment, checkpoint.record, checkpoint.origin
        self.world, self.generation, self.run = moment.world, moment.generation, moment.run
        self.spawned, self.tended = moment.spawned, moment.tended
        self._shown_until, self._remember_at = self.generation, self.history.next_due()
        self.edits, self._is_outgrown = self.edits + 1, False
        self.lookahead = Lookahead(self.world, self.generation)
        self._view = None
        self._note(cause)

    def _flush_steps(self) -> None:
        if self.generation > self._shown_until:
            self._note("step", self.generation - self._shown_until)
            self._shown_until = self.generation

    def _note(self, cause: Cause, generations: int = 0) -> None:
        # A flood of commands between two frames must not make the next frame slow.
        if len(self._changes) >= _MAX_UNSHOWN_CHANGES or cause in ("cut", "refill"):
            self._changes.clear()
        wraps = self.world.edges == "wrap"
        self._changes.append(Change(self.view, self.world.rule, wraps, cause, generations))
