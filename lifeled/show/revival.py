"""The show's own gliders, which revive a settled board or tend the quiet parts of a large one.

Nobody waits for these, so the board never stops for them. They are aimed in spare time, at the board as it
will be some generations on, and launched when it gets there.
"""

import logging
import math
from collections.abc import Callable
from typing import Generic, cast

from lifeled.errors import LifeledError
from lifeled.life.aim.launches import LaunchGroup
from lifeled.life.aim.search import find_revival, find_stirring
from lifeled.life.board import Cell
from lifeled.life.work import Result, Work
from lifeled.settings.store import Store
from lifeled.show.game import Game
from lifeled.show.gliders import LaunchArea
from lifeled.show.reserve import chance_for
from lifeled.world.base import FixedWorld, World

log = logging.getLogger(__name__)

_PLAN_AHEAD_SECONDS = 60.0
_LONGEST_WAIT_SECONDS = 5.0  # for a cycle to come round to the planned board again
_GIVE_UP_SECONDS = 30.0  # after the gliders were due
_GENERATIONS_APART = 12  # between tending's gliders; or a second, if that is longer


class Plan(Generic[Result]):
    """A search on the board at a later `generation`. It holds while the game keeps its lookahead."""

    def __init__(self, game: Game, generation: int, aim: Callable[[World], Work[Result | None]]) -> None:
        self.generation, self.lookahead, self._aim = generation, game.lookahead, aim
        self.aimed: Result | None = None
        self.search: Work[None] | None = self._search(game.world.copy(), generation - game.generation)

    def _search(self, world: World, ahead: int) -> Work[None]:
        for _ in range(ahead):
            yield 1
            while world.prepare_step():
                yield 0
            world.step()
        self.aimed = yield from self._aim(world)

    def work(self) -> bool:
        """Do one slice, or return False if there is none to do."""
        if self.search is None:
            return False
        try:
            next(self.search)
        except (StopIteration, LifeledError):  # done, too small for a glider, or too large for the open plane
            self.search = None
        return True


class Revival:
    """A plan is for one generation of the final cycle, and so for each whole period after it too."""

    def __init__(self, store: Store, game: Game) -> None:
        self._store, self._game = store, game
        self.plan: Plan[tuple[LaunchArea, LaunchGroup]] | None = None
        self._due, self._overdue_for, self._is_allowed = 0, 0.0, False

    @property
    def is_hopeful(self) -> bool:
        """Whether gliders may yet revive the board."""
        has_failed = self.plan and not (self.plan.search or self.plan.aimed)
        return not has_failed and self._overdue_for < _GIVE_UP_SECONDS + 3 / self._store.settings.speed

    def play(self, seconds: float, wanted: bool, barred_for: float) -> None:
        """Let time pass. No glider comes in the next `barred_for` seconds."""
        game, settings, ending = self._game, self._store.settings, self._game.lookahead.ending
        if not wanted or ending is None or (self.plan and self.plan.lookahead is not game.lookahead):
            self.plan, self._overdue_for = None, 0
        if not wanted or ending is None:
            return
        speed, plan = settings.speed, self.plan
        self._due = ending.settles_at + (math.ceil(settings.linger * speed) if ending.population else 0)
        self._is_allowed = barred_for <= 0
        is_overdue = self._is_allowed and game.generation >= self._due
        self._overdue_for = self._overdue_for + seconds if is_overdue else 0
        soonest = max(self._due, game.generation + 1 + math.ceil(max(0, barred_for) * speed))
        if plan is None:
            if soonest - game.generation <= max(1, _PLAN_AHEAD_SECONDS * speed):
                self.plan = Plan(game, soonest, self._aim)
        elif plan.aimed and (plan.generation - soonest) % ending.period > 2 * _LONGEST_WAIT_SECONDS * speed:
            self.plan = Plan(game, soonest + int(_LONGEST_WAIT_SECONDS * speed), self._aim)

    def launch_if_due(self) -> bool:
        """Call it after each generation. It returns whether it has launched anything."""
        game, plan, ending = self._game, self.plan, self._game.lookahead.ending
        if not (plan and plan.aimed and ending and self._is_allowed and plan.lookahead is game.lookahead):
            return False
        if game.generation < self._due or (game.generation - plan.generation) % ending.period:
            return False
        (area, group), plan.aimed = plan.aimed, None
        try:
            area.launch(game, group)
        except LifeledError as error:
            log.info("no revival: %s", error)
            return False
        log.info("revived by %s", "a glider" if len(group) == 1 else "two gliders")
        return True

    def _aim(self, world: World) -> Work[tuple[LaunchArea, LaunchGroup] | None]:
        chance = chance_for(f"revival {self._game.edits}", self._store.settings)
        area = LaunchArea(world, chance)
        group = yield from find_revival(area.finder, chance)
        return (area, group) if group else None


class Tending:
    """A glider that is not aimed in time is dropped, so a slow computer tends less, and is never held up."""

    def __init__(self, store: Store, game: Game) -> None:
        self._store, self._game = store, game
        self.plan: Plan[list[Cell]] | None = None

    def play(self, wanted: bool) -> None:
        game, settings, plan = self._game, self._store.settings, self.plan
        if not wanted:
            self.plan = None
        elif not plan or plan.lookahead is not game.lookahead or plan.generation <= game.generation:
            chance = chance_for(f"tending {game.number} {game.generation}", settings)
            due = game.generation + max(_GENERATIONS_APART, math.ceil(settings.speed))
            self.plan = Plan(game, due, lambda world: find_stirring(cast(FixedWorld, world).board, chance))

    def launch_if_due(self) -> None:
        """Call it after each generation."""
        game, plan = self._game, self.plan
        if plan and plan.aimed and (plan.generation, plan.lookahead) == (game.generation, game.lookahead):
            game.tend(plan.aimed)
