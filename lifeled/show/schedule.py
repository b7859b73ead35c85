"""What is on: starts runs, and replaces one when it has ended or its time is up."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lifeled.errors import LifeledError
from lifeled.life.fate.endings import Ending
from lifeled.life.fills.fill import Fill
from lifeled.life.rule import Rule
from lifeled.patterns.pattern import Pattern
from lifeled.render.renderer import Cause
from lifeled.settings.definitions import Settings
from lifeled.show.game import Timeline
from lifeled.show.history import Moment, Run
from lifeled.show.lookahead import Lookahead
from lifeled.show.playlist import Playlist, Slot
from lifeled.show.reserve import Fills, Stopwatch
from lifeled.world.make import Worlds

log = logging.getLogger(__name__)

_LOOKAHEAD_PER_GENERATION = 8  # finding an ending takes up to five times as many steps as reaching it


class Laws(NamedTuple):
    """The rule and edges of new fills. A pattern may bring its own, which last for its run."""

    rule: Rule
    edges: str


def _report(ending: Ending, searched_from: int) -> None:
    if ending.settles_at == searched_from > 0:  # after a jump or a restart, it may have settled long before
        log.info("settled by generation %d, period %d", ending.settles_at, ending.period)
    else:
        plural = "" if ending.settles_at == 1 else "s"
        log.info("settled after %d generation%s, period %d", ending.settles_at, plural, ending.period)


class Program:
    def __init__(
        self,
        settings: Settings,
        laws: Laws,
        slots: Sequence[Slot],
        first: Moment | None,
        stopwatch: Stopwatch,
    ) -> None:
        self._settings, self.laws = settings, laws
        self.worlds = Worlds(settings)
        self.fills = Fills(settings, *laws, stopwatch)
        self._playlist = Playlist(slots)
        if first is None:
            run = self._run_of_slot(self.fills.opening)
            first = Moment(run.start, 0, run)
        self.timeline = Timeline(first)
        self._watched: Lookahead | None = None
        self._reported = False
        self._settled_for = self._unended_for = 0.0

    def set_laws(self, laws: Laws) -> None:
        self.laws = laws
        self.fills.suit(*laws)

    def start(self, source: Fill | Pattern, chosen: bool, own_edges: str | None = None) -> None:
        self._begin(self.worlds.run_of(source, *self.laws, chosen, own_edges), "cut")

    def _begin(self, run: Run, cause: Cause) -> None:
        self.timeline.begin(run, cause)
        self.announce()

    def _run_of_slot(self, fill: Callable[[], Fill]) -> Run:
        slot = self._playlist.slot
        if slot and slot.pattern:
            try:
                return self.worlds.run_of(slot.pattern, *self.laws, chosen=False)
            except LifeledError as error:  # the edges have changed since the playlist was checked
                log.warning("A fill takes a playlist entry's turn: %s", error)
        return self.worlds.run_of(fill(), *self.laws, chosen=False)

    @property
    def refills(self) -> bool:
        """Whether the present run gives way to a fill when it has ended."""
        policy, run = self._settings.when_settled, self.timeline.run
        if self._playlist.slot and not run.soup and not run.chosen:
            return False  # a playlist's pattern stays for its time
        return policy == "refill" if policy else not run.chosen

    def play(self, seconds: float, speed: float, paused: bool, may_replace: bool) -> None:
        timeline, settings = self.timeline, self._settings
        if timeline.lookahead is not self._watched:
            self._watched, self._reported = timeline.lookahead, False
            self._settled_for = self._unended_for = 0
        timeline.lookahead.allow(seconds, settings.lookahead + _LOOKAHEAD_PER_GENERATION * speed)
        ending = timeline.lookahead.ending
        if ending and timeline.is_settled and not self._reported:
            self._reported = True
            _report(ending, timeline.lookahead.began_at)
        if paused:
            return
        self.fills.play(seconds)
        self._playlist.play(seconds)
        self._unended_for = 0 if ending else self._unended_for + seconds
        self._settled_for = self._settled_for + seconds if timeline.is_settled else 0
        if not may_replace:
            return
        if self._playlist.is_over and not timeline.run.chosen:
            self._playlist.move_on()
            self._begin(self._run_of_slot(self.fills.take), "refill")
        elif self.refills and self._settled_for > settings.linger:
            self.refill()
        elif self.refills and self._unended_for >= settings.refill_after:
            log.info("no ending found in %g seconds", settings.refill_after)
            self.refill()

    def refill(self) -> None:
        self._begin(self.worlds.run_of(self.fills.take(), *self.laws, chosen=False), "refill")

    def announce(self) -> None:
        log.info("run %d: %s", self.timeline.number, self.timeline.run.title)
