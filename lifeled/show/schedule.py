"""What plays next: starts runs, and replaces one when it has ended or its time is up."""

import logging
from collections.abc import Callable, Sequence

from lifeled.errors import LifeledError
from lifeled.life.fate.endings import Ending
from lifeled.life.fills.fill import Fill
from lifeled.render.renderer import Cause
from lifeled.settings.store import Store
from lifeled.show.game import Game
from lifeled.show.lookahead import Lookahead
from lifeled.show.playlist import Playlist, Slot
from lifeled.show.reserve import Reserve, Stopwatch
from lifeled.show.runs import Moment, Run, run_of

log = logging.getLogger(__name__)

_LOOKAHEAD_PER_GENERATION = 8  # finding an ending takes up to five times as many steps as reaching it


class Schedule:
    def __init__(
        self, store: Store, slots: Sequence[Slot], first: Moment | None, stopwatch: Stopwatch
    ) -> None:
        self._store = store
        self.reserve = Reserve(store.settings, stopwatch)
        store.watch(self.reserve.suit)
        self._playlist = Playlist(slots)
        if first is None:
            run = self._run_of_slot(self.reserve.opening)
            first = Moment(run.start, 0, run)
        self.game = Game(first)
        self._watched: Lookahead | None = None
        self._reported = False
        self._settled_for = self._unended_for = 0.0

    def begin(self, run: Run, cause: Cause = "cut") -> None:
        self.game.begin(run, cause)
        self.announce()

    def announce(self) -> None:
        log.info("run %d: %s", self.game.number, self.game.run.title)

    def start_playlist(self, slots: Sequence[Slot]) -> None:
        self._playlist = Playlist(slots)
        if slots:
            self.begin(self._run_of_slot(self.reserve.take))

    def refill(self) -> None:
        self.begin(run_of(self._store.settings, self.reserve.take(), chosen=False), "refill")

    @property
    def refills(self) -> bool:
        """Whether the present run gives way to a fill when it has ended."""
        policy, run = self._store.settings.when_settled, self.game.run
        if self._playlist.slot and not run.fill and not run.chosen:
            return False  # a playlist's pattern stays for its time
        return policy == "refill" if policy else not run.chosen

    def play(self, seconds: float, paused: bool, may_replace: bool) -> None:
        game, settings = self.game, self._store.settings
        if game.lookahead is not self._watched:
            self._watched, self._reported = game.lookahead, False
            self._settled_for = self._unended_for = 0
        game.lookahead.allow(seconds, settings.lookahead + _LOOKAHEAD_PER_GENERATION * settings.speed)
        ending = game.lookahead.ending
        if ending and game.is_settled and not self._reported:
            self._reported = True
            _report(ending, game.lookahead.began_at)
        if paused:
            return
        self.reserve.play(seconds)
        self._playlist.play(seconds)
        self._unended_for = 0 if ending else self._unended_for + seconds
        self._settled_for = self._settled_for + seconds if game.is_settled else 0
        if not may_replace:
            return
        if self._playlist.is_over(settings.playlist_seconds) and not game.run.chosen:
            self._playlist.move_on()
            self.begin(self._run_of_slot(self.reserve.take), "refill")
        elif self.refills and self._settled_for > settings.linger:
            self.refill()
        elif self.refills and self._unended_for >= settings.refill_after:
            log.info("no ending found in %g seconds", settings.refill_after)
            self.refill()

    def _run_of_slot(self, fill: Callable[[], Fill]) -> Run:
        slot, settings = self._playlist.slot, self._store.settings
        if slot and slot.pattern:
            try:
                return run_of(settings, slot.pattern, chosen=False)
            except LifeledError as error:  # the edges have changed since the playlist was checked
                log.warning("A fill takes a playlist entry's turn: %s", error)
        return run_of(settings, fill(), chosen=False)


def _report(ending: Ending, searched_from: int) -> None:
    if ending.settles_at == searched_from > 0:  # after a jump or a restart, it may have settled long before
        log.info("settled by generation %d, period %d", ending.settles_at, ending.period)
    else:
        plural = "" if ending.settles_at == 1 else "s"
        log.info("settled after %d generation%s, period %d", ending.settles_at, plural, ending.period)
