"""When the board changes: starts runs, and replaces one when it has ended or its time is up."""

import logging
import math
from collections.abc import Callable, Sequence

from lifeled.render.renderer import Cause
from lifeled.settings.store import Store
from lifeled.show.board_progress import BoardProgress
from lifeled.show.game import Game
from lifeled.show.lineup import Lineup
from lifeled.show.playlist import Playlist, Slot
from lifeled.show.replaced_board import ReplacedBoard
from lifeled.show.revival import Revival
from lifeled.show.runs import Moment, Run

log = logging.getLogger(__name__)

# Seconds after a touch in which the table replaces nothing by itself.
HANDS_OFF_SECONDS = 30.0
_HANDS_OFF_WHEN_OVER = 3.0  # there is nothing left to see
_HANDS_OFF_WHEN_DRAWING = 10.0  # an empty board may be waiting for the next stroke
_HANDS_OFF_FOR_LETTERING = 3.0  # the time and the next page of text should not be late
BUTTON_RETURN_SECONDS = 300.0


class Schedule:
    """The show is the playlist, or else fills. What somebody chose interrupts it."""

    def __init__(self, store: Store, lineup: Lineup, first: Moment | None) -> None:
        self._store, self.lineup, self.reserve = store, lineup, lineup.reserve
        if not (first := first and lineup.take_up(first)):
            run = lineup.next_run(can_wait=True)
            first = Moment(run.start, 0, run)
        self.game = Game(first)
        self.progress = BoardProgress(self.game)
        self.replaced = ReplacedBoard(self.game)
        self.revival = Revival(store, self.game)
        self.held_for = 0.0  # seconds for which the board has yet to stand still
        self.hold(0 if first.generation else self._hold_of(first.run))
        self._left_alone_for = 0.0  # since the run began or was touched, pauses aside
        self._since_show_was_asked = math.inf

    def begin(self, run: Run, cause: Cause = "cut") -> None:
        """Start a run. Every new fill or pattern comes through here."""
        self.game.begin(run, cause)
        if cause == "refill":
            self.replaced.note_own_edit()
        self.lineup.set_scene(run.chosen)
        self.held_for = self._left_alone_for = 0
        self.hold(self._hold_of(run))
        self.announce()

    def hold(self, seconds: float) -> None:
        """Keep the board still for a while. It is not paused, and nothing replaces it meanwhile."""
        self.held_for, self._held_run = max(self.held_for, seconds), self.game.run

    def shorten_hold(self) -> None:
        """Keep the board still for no longer than the settings now ask."""
        self.held_for = min(self.held_for, self._hold_of(self.game.run))

    def _hold_of(self, run: Run) -> float:
        return run.hold if self._store.settings.hold is None else self._store.settings.hold

    def announce(self) -> None:
        log.info("run %d: %s", self.game.number, self.game.run.title)

    def start_playlist(self, slots: Sequence[Slot]) -> None:
        had_scene = self._store.scene is not None
        self.lineup.start(slots)
        if slots or (had_scene and not self.game.run.chosen):
            self.start_show()

    def start_show(self) -> None:
        """Start the show's next run now. The command that asked for it does not delay later changes."""
        run = self.lineup.next_run(can_wait=True)
        if self.game.run.chosen:
            self.replaced.remember()
            self.replaced.note_own_edit()
        self.begin(run)
        self._since_show_was_asked = 0

    def tell_time(self) -> None:
        """Show the time at once, if there is a clock and nobody has chosen the board."""
        if self._store.settings.clock and not self.game.run.chosen:
            self.lineup.ask_for_clock()
            self.start_show()

    def play(self, seconds: float, paused: bool, untouched_for: float) -> float:
        """Let time pass, and return how much of it the board may run for."""
        self._since_show_was_asked += seconds
        if untouched_for >= self._since_show_was_asked:
            untouched_for = math.inf
        if self.game.run is not self._held_run:  # after an undo or a stroke
            self.held_for = 0
        self.progress.look_ahead(seconds, self._store.settings)
        if paused:
            return 0
        held = min(seconds, self.held_for)
        self.held_for -= held
        self.reserve.play(seconds)
        self._playlist.play(seconds)
        self.progress.play(seconds - held)
        self._left_alone_for = min(self._left_alone_for + seconds, untouched_for)
        barred_for = self._hands_off - untouched_for
        self.revival.play(seconds, self._revives, barred_for)
        if not self.held_for and barred_for <= 0 and (change := self._due_change()):
            change()
            return 0
        # A time that can still be read must be right, whoever is touching the table.
        shows_time = self.game.run is self.lineup.time_shown and not self.game.generation
        if (shows_time or untouched_for >= _HANDS_OFF_FOR_LETTERING) and self._is_lettering_due:
            self._go_on()
            return 0
        return seconds - held

    def after_step(self) -> None:
        if self.revival.launch_if_due():
            self.replaced.note_own_edit()

    @property
    def gives_way(self) -> bool:
        """Whether something else follows the present run if it dies or can go no further."""
        return self._refills or self._is_playlist_pattern or self._returns_after < math.inf

    @property
    def _is_lettering_due(self) -> bool:
        """Whether a new minute has come, or a page of text or the time has dissolved for long enough."""
        run, progress = self.game.run, self.progress
        if self.lineup.is_clock_due and not run.chosen:
            return True
        if run.lasts == math.inf:
            return False
        has_ended = progress.is_over or progress.settled_for > self._store.settings.linger
        return has_ended or progress.played_for >= run.lasts

    def _due_change(self) -> Callable[[], None] | None:
        """Return what is to replace the board now, if anything is."""
        settings, progress = self._store.settings, self.progress
        if self._returns_after < math.inf and (
            progress.is_over or self._left_alone_for >= self._returns_after
        ):
            return self.return_to_show
        is_lettering = self.game.run.lasts < math.inf
        if self._playlist.is_over(settings.playlist_seconds) and not self.game.run.chosen:
            return None if is_lettering and self.lineup.is_in_mid_text else self._next_slot
        if is_lettering:
            return None
        if self._is_playlist_pattern:
            return self._next_slot if progress.is_over else None
        if not self._refills:
            return None
        may_revive = self._revives and self.revival.is_hopeful
        if progress.is_over or (progress.settled_for > settings.linger and not may_revive):
            return self._refill
        return self._give_up_on_ending if progress.unended_for >= settings.refill_after else None

    @property
    def _hands_off(self) -> float:
        if not self.progress.is_over:
            return min(HANDS_OFF_SECONDS, self._returns_after)
        return _HANDS_OFF_WHEN_DRAWING if self.game.run.is_drawing else _HANDS_OFF_WHEN_OVER

    @property
    def _is_playlist_pattern(self) -> bool:
        """A playlist's pattern stays for its time, even when it has settled."""
        run = self.game.run
        slot = self._playlist.slot
        return bool(slot and slot.pattern) and not run.fill and not run.chosen

    @property
    def _playlist(self) -> Playlist:
        return self.lineup.playlist

    @property
    def _refills(self) -> bool:
        """Whether the present run gives way to a fill when it has ended."""
        policy = self._store.settings.when_settled
        return policy != "keep" if policy else not self.game.run.chosen

    @property
    def _revives(self) -> bool:
        """Whether gliders are tried before a fill."""
        if self._store.settings.when_settled != "glider":
            return False
        return not self._is_playlist_pattern and self.game.run.lasts == math.inf  # those stay for their time

    @property
    def _returns_after(self) -> float:
        """The untouched seconds after which the present run gives way to the show."""
        settings, run = self._store.settings, self.game.run
        seconds = (run.chosen and settings.return_after) or math.inf
        has_show = settings.when_settled != "keep" or self._playlist.slot
        return min(seconds, BUTTON_RETURN_SECONDS) if run.by_button and has_show else seconds

    def return_to_show(self) -> None:
        log.info("back to the show; undo brings back the %s", self.game.run.title)
        self.replaced.remember()
        self._next_slot()

    def _next_slot(self) -> None:
        self.lineup.move_on()
        self._go_on()

    def _go_on(self) -> None:
        self.begin(self.lineup.next_run(), "refill")

    def _refill(self) -> None:
        self.begin(self.lineup.refill(), "refill")

    def _give_up_on_ending(self) -> None:
        log.info("no ending found in %g seconds", self._store.settings.refill_after)
        self._refill()
