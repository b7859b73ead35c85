"""The board in play: its present, its past, its foreseen ending, and what the matrix has yet to show."""

from collections.abc import Collection
from dataclasses import replace

from lifeled.errors import LifeledError
from lifeled.life.board import Cell
from lifeled.render.renderer import Cause, Change
from lifeled.render.view import View
from lifeled.show.history import STRIDE, History
from lifeled.show.lookahead import Lookahead
from lifeled.show.runs import Moment, Run
from lifeled.world.base import World
from lifeled.world.make import keep_fixed_camera

_MAX_UNSHOWN_CHANGES = 8


class Game:
    lookahead: Lookahead

    def __init__(self, first: Moment) -> None:
        self.number = 1  # goes up with each new fill or pattern
        self.edits = 0  # goes up whenever the board changes other than by its rule
        self._history = History(first)
        self._changes: list[Change] = []
        self._unshown_steps = 0
        self._view: View | None = None
        self._become(replace(first, world=first.world.copy()), "cut")

    @property
    def view(self) -> View:
        self._view = self._view or self.world.view()
        return self._view

    @property
    def is_settled(self) -> bool:
        ending = self.lookahead.ending
        return ending is not None and self.generation >= ending.settles_at

    def step(self) -> None:
        self.world.step()
        self.generation += 1
        self._unshown_steps += 1
        self._view = None
        if self._history.generations_since_last(self.generation) >= STRIDE:
            self._history.add(self.moment())

    def moment(self) -> Moment:
        return Moment(self.world.copy(), self.generation, self.run)

    def begin(self, run: Run, cause: Cause) -> None:
        self.number += 1
        self.alter(Moment(run.start, 0, run), cause)

    def add_glider(self, cells: Collection[Cell], cleared: Collection[Cell]) -> None:
        world = self.world.copy()
        world.edit((), cleared)
        emptied = self._change(world, world.view(), "edit")
        world.edit(cells, ())
        run = Run(world, chosen=True) if self.run.is_drawing else self.run
        self.alter(Moment(world, self.generation, run), "glider")
        self._changes.insert(-1, emptied)

    def alter(self, moment: Moment, cause: Cause) -> None:
        """Go to a moment that does not follow from the present. It can be undone."""
        self._flush_steps()
        if self._history.generations_since_last(self.generation):
            self._history.add(self.moment())
        self._history.add(replace(moment, is_edit=True))
        self._become(replace(moment, world=moment.world.copy()), cause)

    def camera_moved(self) -> None:
        self._flush_steps()
        self._view = None
        self._note("edit")

    def back(self, steps: int) -> None:
        lookahead, edits_undone = self.lookahead, self._history.edits_undone
        moment = self._history.rewind(self.generation, steps)
        self._return_to(moment, "this is as far back as the table remembers.")
        if edits_undone == self._history.edits_undone and lookahead.began_at <= self.generation:
            self.lookahead = lookahead

    def undo(self) -> None:
        self._return_to(self._history.undo(), "there is no change to undo.")

    def take_changes(self) -> list[Change]:
        self._flush_steps()
        changes, self._changes = self._changes, []
        return changes

    def _return_to(self, moment: Moment | None, refusal: str) -> None:
        if moment is None:
            raise LifeledError(refusal)
        self._flush_steps()
        if moment.run is self.run:
            keep_fixed_camera(self.world, moment.world)
        self._become(moment, "edit" if moment.run is self.run else "cut")

    def _become(self, moment: Moment, cause: Cause) -> None:
        self.world, self.generation, self.run = moment.world, moment.generation, moment.run
        self.edits += 1
        self.lookahead = Lookahead(self.world, self.generation)
        self._view = None
        self._note(cause)

    def _flush_steps(self) -> None:
        if self._unshown_steps:
            self._note("step", self._unshown_steps)
            self._unshown_steps = 0

    def _note(self, cause: Cause, generations: int = 0) -> None:
        # A flood of commands between two frames must not make the next frame slow.
        if len(self._changes) >= _MAX_UNSHOWN_CHANGES or cause in ("cut", "refill"):
            self._changes.clear()
        self._changes.append(self._change(self.world, self.view, cause, generations))

    @staticmethod
    def _change(world: World, view: View, cause: Cause, generations: int = 0) -> Change:
        return Change(view, world.rule, world.edges == "wrap", cause, generations)
