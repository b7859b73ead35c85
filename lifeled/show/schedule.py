"""What plays next: starts runs, and replaces one when it has ended or its time is up."""

import logging
import math
from collections.abc import Callable, Sequence

from lifeled.errors import LifeledError
from lifeled.life.fills.fill import Fill
from lifeled.render.renderer import Cause
from lifeled.settings.store import Store
from lifeled.show.game import Game
from lifeled.show.playlist import Playlist, Slot
from lifeled.show.reserve import Reserve, Stopwatch
from lifeled.show.runs import Moment, Run, run_of
from lifeled.show.watch import Watch

log = logging.getLogger(__name__)

# Seconds after a touch in which the table replaces nothing by itself.
HANDS_OFF_SECONDS = 30.0
_HANDS_OFF_WHEN_OVER = 3.0  # there is nothing left to see
_HANDS_OFF_WHEN_DRAWING = 10.0  # an empty board may be waiting for the next stroke
BUTTON_RETURN_SECONDS = 300.0


class Schedule:
    """The show is the playlist, or else fills. What somebody chose interrupts it."""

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
        self.watch = Watch(self.game)
        self.held_for = 0.0  # seconds for which the board has yet to stand still
        self._left_alone_for = 0.0  # since the run began or was touched, pauses aside

    def begin(self, run: Run, cause: Cause = "cut") -> None:
        """Start a run. Every new fill or pattern comes through here."""
        self.game.begin(run, cause)
        self.held_for = self._left_alone_for = 0
        self.announce()

    def hold(self, seconds: float) -> None:
        """Keep the board still for a while. It is not paused, and nothing replaces it meanwhile."""
        self.held_for = max(self.held_for, seconds)

    def announce(self) -> None:
        log.info("run %d: %s", self.game.number, self.game.run.title)

    def start_playlist(self, slots: Sequence[Slot]) -> None:
        self._playlist = Playlist(slots)
        if slots:
            self.begin(self._run_of_slot(self.reserve.take))

    def play(self, seconds: float, paused: bool, untouched_for: float) -> float:
        """Let time pass, and return how much of it the board may run for."""
        self.watch.look_ahead(seconds, self._store.settings)
        if paused:
            return 0
        held = min(seconds, self.held_for)
        self.held_for -= held
        self.reserve.play(seconds)
        self._playlist.play(seconds)
        self.watch.play(seconds - held)
        self._left_alone_for = min(self._left_alone_for + seconds, untouched_for)
        if not self.held_for and untouched_for >= self._hands_off and (change := self._due_change()):
            change()
            return 0
        return seconds - held

    @property
    def gives_way(self) -> bool:
        """Whether something else follows the present run if it dies or can go no further."""
        return self._refills or self._is_playlist_pattern or self._returns_after < math.inf

    def _due_change(self) -> Callable[[], None] | None:
        """Return what is to replace the board now, if anything is."""
        settings, watch = self._store.settings, self.watch
        if self._returns_after < math.inf and (watch.is_over or self._left_alone_for >= self._returns_after):
            return self._return_to_show
        if self._playlist.is_over(settings.playlist_seconds) and not self.game.run.chosen:
            return self._next_slot
        if self._is_playlist_pattern:
            return self._next_slot if watch.is_over else None
        if not self._refills:
            return None
        if watch.is_over or watch.settled_for > settings.linger:
            return self._refill
        return self._give_up_on_ending if watch.unended_for >= settings.refill_after else None

    @property
    def _hands_off(self) -> float:
        if not self.watch.is_over:
            return min(HANDS_OFF_SECONDS, self._returns_after)
        return _HANDS_OFF_WHEN_DRAWING if self.game.run.is_drawing else _HANDS_OFF_WHEN_OVER

    @property
    def _is_playlist_pattern(self) -> bool:
        """A playlist's pattern stays for its time, even when it has settled."""
        run = self.game.run
        return self._playlist.slot is not None and not run.fill and not run.chosen

    @property
    def _refills(self) -> bool:
        """Whether the present run gives way to a fill when it has ended."""
        policy = self._store.settings.when_settled
        return policy != "keep" if policy else not self.game.run.chosen

    @property
    def _returns_after(self) -> float:
        """The untouched seconds after which the present run gives way to the show."""
        settings, run = self._store.settings, self.game.run
        seconds = (run.chosen and settings.return_after) or math.inf
        has_show = settings.when_settled != "keep" or self._playlist.slot
        return min(seconds, BUTTON_RETURN_SECONDS) if run.by_button and has_show else seconds

    def _return_to_show(self) -> None:
        log.info("back to the show; undo brings back the %s", self.game.run.title)
        self._next_slot()

    def _next_slot(self) -> None:
        if self._playlist.slot:
            self._playlist.move_on()
        self.begin(self._run_of_slot(self.reserve.take), "refill")

    def _refill(self) -> None:
        self.begin(run_of(self._store.settings, self.reserve.take(), chosen=False), "refill")

    def _give_up_on_ending(self) -> None:
        log.info("no ending found in %g seconds", self._store.settings.refill_after)
        self._refill()

    def _run_of_slot(self, fill: Callable[[], Fill]) -> Run:
        slot, settings = self._playlist.slot, self._store.settings
        if slot and slot.pattern:
            try:
                return run_of(settings, slot.pattern, chosen=False)
            except LifeledError as error:  # the edges have changed since the playlist was checked
                log.warning("A fill takes a playlist entry's turn: %s", error)
        return run_of(settings, fill(), chosen=False)
