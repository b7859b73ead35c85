"""A run is one fill, pattern or drawing as it plays. A moment is one generation of a run."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from lifeled.life.fills.fill import Fill
from lifeled.life.rule import Rule
from lifeled.patterns.pattern import Pattern
from lifeled.settings.definitions import Settings
from lifeled.world.base import World
from lifeled.world.make import world_of_fill, world_of_pattern, world_under

PATTERN_HOLD = 1.8  # seconds in which a pattern that comes in turn fades in and can be seen


@dataclass(frozen=True)
class Run:
    """Where a board came from. `chosen` means that somebody picked or drew it. `start` is never stepped."""

    start: World
    chosen: bool
    fill: Fill | None = None
    name: str = ""
    by_button: bool = False  # chosen with a button or a key, and so only for a while
    hold: float = 0  # seconds for which its start stands still, unless a setting says otherwise
    lasts: float = math.inf  # seconds for which text or the time may dissolve, when something is waiting

    @property
    def is_drawing(self) -> bool:
        return not (self.fill or self.name)

    @property
    def title(self) -> str:
        return f"fill {self.fill.code}" if self.fill else self.name or "drawing"


class Moment(NamedTuple):
    """`spawned` is the board just after the last glider that was added to this run, which `keep` saves.

    `on_undo` takes back whatever an edit changed besides the board, and `on_redo` does it again.
    """

    world: World
    generation: int
    run: Run
    spawned: World | None = None
    on_undo: Callable[[], None] | None = None
    on_redo: Callable[[], None] | None = None


def run_of(settings: Settings, source: Fill | Pattern, chosen: bool, edges: str | None = None) -> Run:
    """Return a new run, or raise LifeledError if it cannot be shown. `edges` are for a pattern alone."""
    if isinstance(source, Fill):
        return Run(world_of_fill(settings, source), chosen, fill=source)
    return Run(world_of_pattern(settings, source, edges), chosen, name=source.name or "pattern")


def moment_under(settings: Settings, moment: Moment, rule: Rule, edges: str) -> Moment:
    """Return the moment, and its run's start, under another rule, other edges or the settings' engine."""
    world, start = (world_under(settings, each, rule, edges) for each in (moment.world, moment.run.start))
    spawned = moment.spawned and world_under(settings, moment.spawned, rule, edges)
    return Moment(world, moment.generation, replace(moment.run, start=start), spawned)
