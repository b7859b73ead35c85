"""A run is one fill, pattern or drawing as it plays, and a moment is one generation of a run.

The run alone says what is playing: what it is, who chose it, and whose turn it is. The history, the saved
state and the status all carry it, so going back to a run goes back to its program and its scene too.
"""

from dataclasses import replace
from enum import Enum
from typing import NamedTuple, TypeAlias

from lifeled.life.fills.fill import Fill
from lifeled.life.rule import Rule
from lifeled.patterns.pattern import Pattern
from lifeled.settings.definitions import Settings
from lifeled.show.library import Library
from lifeled.show.program import Turn, check_pattern
from lifeled.world.base import World
from lifeled.world.make import world_of_fill, world_of_pattern, world_under


class Origin(Enum):
    """Who asked for something. What a button or a key asks for is only for a while."""

    SHOW = "show"
    COMMAND = "command"
    BUTTON = "button"


class Loaded(NamedTuple):
    name: str
    setting: str | None = None  # the value of `life.pattern`, if that asked for it
    author: str = ""
    comments: str = ""  # a line each


class Drawing(NamedTuple):
    name: str = ""


class Words(NamedTuple):
    name: str


class ClockFace(NamedTuple):
    name: str
    minute: int  # of the day


class LessonRow(NamedTuple):
    name: str


Subject: TypeAlias = Fill | Loaded | Drawing | Words | ClockFace | LessonRow


class Run(NamedTuple):
    """`start` is never stepped. A run that somebody chose has the turn that it interrupts."""

    start: World
    subject: Subject
    origin: Origin
    turn: Turn
    is_replay: bool = False  # of a fill that the show would tend, and now leaves as its code has it

    @property
    def is_chosen(self) -> bool:
        return self.origin is not Origin.SHOW

    @property
    def code(self) -> str | None:
        return self.subject.code if isinstance(self.subject, Fill) else None

    @property
    def name(self) -> str:
        return "" if isinstance(self.subject, Fill) else self.subject.name

    @property
    def title(self) -> str:
        return f"fill {self.code}" if self.code else self.name or "drawing"

    def credited(self, pattern: Pattern) -> Pattern:
        """Return a board of this run with the author and the comments of the pattern that it began as."""
        if not isinstance(source := self.subject, Loaded):
            return pattern
        return replace(pattern, author=str(source.author), comments=tuple(str(source.comments).splitlines()))


class Moment(NamedTuple):
    """`spawned` is the board just after the last glider that was added to this run, which `keep` saves."""

    world: World
    generation: int
    run: Run
    spawned: World | None = None
    tended: int = 0  # how many gliders tending has added to this run


def run_of(
    settings: Settings, source: Fill | Pattern, origin: Origin, turn: Turn, edges: str | None = None
) -> Run:
    """Return a new run, or raise LifeledError if it cannot be shown. `edges` are for a pattern alone."""
    if isinstance(source, Fill):
        return Run(world_of_fill(settings, source), source, origin, turn)
    return Run(world_of_pattern(settings, source, edges), _loaded(source), origin, turn)


def _loaded(pattern: Pattern, setting: str | None = None) -> Loaded:
    return Loaded(pattern.name or "pattern", setting, pattern.author, "\n".join(pattern.comments))


def start_of(settings: Settings, library: Library, turn: Turn) -> Run | None:
    """Return the run that `life.soup` or `life.pattern` asks for, if either does."""
    if settings.soup:
        return run_of(settings, settings.soup, Origin.COMMAND, turn)
    if not settings.pattern:
        return None
    pattern = library.find(settings.pattern, settings.source_of("pattern"))
    world = check_pattern(settings, pattern)
    return Run(world, _loaded(pattern, settings.pattern), Origin.COMMAND, turn)


def moment_under(settings: Settings, moment: Moment, rule: Rule, edges: str) -> Moment:
    """Return the moment, and its run's start, under another rule, other edges or the settings' engine."""
    world, start = (world_under(settings, each, rule, edges) for each in (moment.world, moment.run.start))
    spawned = moment.spawned and world_under(settings, moment.spawned, rule, edges)
    return moment._replace(world=world, run=moment.run._replace(start=start), spawned=spawned)
