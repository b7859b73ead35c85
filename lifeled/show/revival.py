"""Gliders that bring a settled board back to life. They are aimed ahead of time, at the board to come."""

import logging
import math

from lifeled.errors import LifeledError
from lifeled.life.aim.launches import LaunchGroup
from lifeled.life.aim.search import find_revival
from lifeled.life.work import Work
from lifeled.settings.store import Store
from lifeled.show.game import Game
from lifeled.show.gliders import LaunchArea
from lifeled.show.reserve import chance_for
from lifeled.world.base import World

log = logging.getLogger(__name__)

_PLAN_AHEAD_SECONDS = 60.0
_LONGEST_WAIT_SECONDS = 5.0  # for a cycle to come round to the planned board again
_GIVE_UP_SECONDS = 30.0  # after the gliders were due
_CELLS_PER_SLICE = 1 << 14


class Revival:
    """A plan is for one generation of the final cycle, and so for each whole period after it too."""

    def __init__(self, store: Store, game: Game) -> None:
        self._store, self._game = store, game
        self._forget()

    def _forget(self) -> None:
        self._lookahead = self._game.lookahead
        self._planned_for: int | None = None
        self._search: Work[tuple[LaunchArea, LaunchGroup] | None] | None = None
        self._plan: tuple[LaunchArea, LaunchGroup] | None = None
        self._due, self._overdue_for = 0, 0.0
        self._is_allowed = False

    @property
    def is_hopeful(self) -> bool:
        """Whether gliders may yet revive the board."""
        has_failed = self._planned_for is not None and not (self._search or self._plan)
        return not has_failed and self._overdue_for < _GIVE_UP_SECONDS + 3 / self._store.settings.speed

    def play(self, seconds: float, wanted: bool, barred_for: float) -> None:
        """Let time pass. No glider comes in the next `barred_for` seconds."""
        game, settings = self._game, self._store.settings
        if game.lookahead is not self._lookahead or (not wanted and self._planned_for is not None):
            self._forget()
        ending = game.lookahead.ending
        if not wanted or ending is None:
            return
        speed = settings.speed
        self._due = ending.settles_at + (math.ceil(settings.linger * speed) if ending.population else 0)
        self._is_allowed = barred_for <= 0
        is_overdue = self._is_allowed and game.generation >= self._due
        self._overdue_for = self._overdue_for + seconds if is_overdue else 0
        soonest = max(self._due, game.generation + 1 + math.ceil(max(0, barred_for) * speed))
        if self._planned_for is None:
            if soonest - game.generation <= max(1, _PLAN_AHEAD_SECONDS * speed):
                self._start(soonest)
        elif self._plan and (self._planned_for - soonest) % ending.period > 2 * _LONGEST_WAIT_SECONDS * speed:
            self._start(soonest + int(_LONGEST_WAIT_SECONDS * speed))

    def work(self) -> bool:
        """Do one slice of planning, or return False if there is none to do."""
        if self._search is None or self._game.lookahead is not self._lookahead:
            return False
        try:
            next(self._search)
        except StopIteration as done:
            self._search, self._plan = None, done.value
        except LifeledError:  # too small for a glider, or too large for the open plane
            self._search = None
        return True

    def launch_if_due(self) -> bool:
        """Call it after each generation. It returns whether it has launched anything."""
        game, ending, planned_for = self._game, self._lookahead.ending, self._planned_for or 0
        if not (self._plan and ending and self._is_allowed and game.lookahead is self._lookahead):
            return False
        if game.generation < self._due or (game.generation - planned_for) % ending.period:
            return False
        (area, group), self._plan = self._plan, None
        try:
            area.launch(game, group)
        except LifeledError as error:
            log.info("no revival: %s", error)
            return False
        log.info("revived by %s", "a glider" if len(group) == 1 else "two gliders")
        return True

    def _start(self, generation: int) -> None:
        self._planned_for, self._plan = generation, None
        self._search = self._plan_for(self._game.world.copy(), generation - self._game.generation)

    def _plan_for(self, world: World, generations: int) -> Work[tuple[LaunchArea, LaunchGroup] | None]:
        width, height = self._store.settings.size
        length = 1 if world.is_open else max(1, _CELLS_PER_SLICE // max(1024, width * height))
        for generation in range(generations):
            if generation % length == 0:
                yield length
            while world.prepare_step():
                yield 0
            world.step()
        chance = chance_for(f"revival {self._game.edits}", self._store.settings)
        area = LaunchArea(world, chance)
        group = yield from find_revival(area.finder, chance)
        return (area, group) if group else None
