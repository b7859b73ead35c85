"""The show's own gliders, which revive a settled board or tend the quiet parts of a large one.

Nobody waits for these, so the board never stops for them. They are aimed in spare time, at the board as it
will be some generations on, and launched when it gets there.
"""

import logging
import math
import random
from collections.abc import Callable
from typing import TypeAlias

from lifeled.errors import LifeledError
from lifeled.life.aim.launches import LaunchGroup
from lifeled.life.aim.search import by_tile, find_revival, find_stirring
from lifeled.life.geometry import Box, Surface
from lifeled.life.work import Work
from lifeled.settings.store import Store
from lifeled.show.game import Game
from lifeled.show.gliders import LaunchArea, cut_out
from lifeled.show.reserve import chance_for
from lifeled.world.base import World

log = logging.getLogger(__name__)

_CELLS_PER_SLICE = 1 << 14

_PLAN_AHEAD_SECONDS = 60.0
_LONGEST_WAIT_SECONDS = 5.0  # for a cycle to come round to the planned board again
_GIVE_UP_SECONDS = 30.0  # after the gliders were due

_BUSY_ENOUGH = 0.65  # of the tiles
_GENERATIONS_APART = 12  # or a second, if that is longer
_WINDOW = 32  # cells a side, so that tending's glider costs the same on any board
_WINDOWS_TRIED = 8

Aimed: TypeAlias = tuple[LaunchArea, LaunchGroup] | None
Aimer: TypeAlias = Callable[[World, random.Random], Work[Aimed]]


class Plan:
    """A search on the board of a later generation. It holds for as long as the game keeps its lookahead."""

    def __init__(self, game: Game, generation: int, aim: Aimer, chance: random.Random) -> None:
        self.generation, self.lookahead = generation, game.lookahead
        self.aimed: Aimed = None
        self.search: Work[None] | None = self._search(game.world.copy(), game.generation, aim, chance)

    def _search(self, world: World, now: int, aim: Aimer, chance: random.Random) -> Work[None]:
        _, width, height = world.surface
        length = 1 if world.is_open else max(1, _CELLS_PER_SLICE // max(1024, width * height))
        for ahead in range(self.generation - now):
            if ahead % length == 0:
                yield length
            while world.prepare_step():
                yield 0
            world.step()
        self.aimed = yield from aim(world, chance)

    def work(self) -> bool:
        """Do one slice, or return False if there is none to do."""
        if self.search is None:
            return False
        try:
            next(self.search)
        except StopIteration:
            self.search = None
        except LifeledError:  # too small for a glider, or too large for the open plane
            self.search = None
        return True


class Revival:
    """A plan is for one generation of the final cycle, and so for each whole period after it too."""

    def __init__(self, store: Store, game: Game) -> None:
        self._store, self._game = store, game
        self.plan: Plan | None = None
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
                self._start(soonest)
        elif plan.aimed and (plan.generation - soonest) % ending.period > 2 * _LONGEST_WAIT_SECONDS * speed:
            self._start(soonest + int(_LONGEST_WAIT_SECONDS * speed))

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

    def _start(self, generation: int) -> None:
        chance = chance_for(f"revival {self._game.edits}", self._store.settings)
        self.plan = Plan(self._game, generation, _aim_to_revive, chance)


def _aim_to_revive(world: World, chance: random.Random) -> Work[Aimed]:
    area = LaunchArea(world, chance)
    group = yield from find_revival(area.finder, chance)
    return (area, group) if group else None


class Tending:
    """A glider that is not aimed in time is dropped, so a slow computer tends less, and is never held up."""

    def __init__(self, store: Store, game: Game) -> None:
        self._store, self._game = store, game
        self.plan: Plan | None = None

    def play(self, wanted: bool) -> None:
        game, settings, plan = self._game, self._store.settings, self.plan
        if not wanted:
            self.plan = None
        elif not plan or plan.lookahead is not game.lookahead or plan.generation <= game.generation:
            chance = chance_for(f"tending {game.number} {game.generation}", settings)
            apart = max(_GENERATIONS_APART, math.ceil(settings.speed))
            self.plan = Plan(game, game.generation + apart, _aim_at_quiet_part, chance)

    def launch_if_due(self) -> None:
        """Call it after each generation."""
        game, plan = self._game, self.plan
        if plan and plan.aimed and (plan.generation, plan.lookahead) == (game.generation, game.lookahead):
            (area, group), (width, height) = plan.aimed, self._store.settings.size
            game.tend([(x % width, y % height) for x, y in area.cells(group, game.view)])


def _aim_at_quiet_part(world: World, chance: random.Random) -> Work[Aimed]:
    later = world.copy()
    for _ in range(2):  # so that blinkers count as quiet
        later.step()
    changed = world.view().alive != later.view().alive
    yield 2
    if by_tile(changed).mean() >= _BUSY_ENOUGH:
        return None
    windows = [_random_window(world.surface, chance) for _ in range(_WINDOWS_TRIED)]
    quietest = min(windows, key=lambda window: int(cut_out(changed, window).sum()))
    yield 0
    area = LaunchArea(world, chance, quietest)
    group = yield from find_stirring(area.finder, chance)
    return (area, group) if group else None


def _random_window(surface: Surface, chance: random.Random) -> Box:
    edges, width, height = surface
    if edges == "wrap":
        return Box(chance.randrange(width), chance.randrange(height), _WINDOW, _WINDOW)
    across, down = min(width, _WINDOW), min(height, _WINDOW)
    return Box(chance.randint(0, width - across), chance.randint(0, height - down), across, down)
