"""The table's whole state, and what the passing of time does to it. Commands are in `commands`."""

import logging
import math
from collections.abc import Callable

from lifeled.life.engines.base import Outgrown
from lifeled.life.flashing import flash_warning
from lifeled.settings.definitions import Settings
from lifeled.settings.store import Store
from lifeled.show.gliders import Gliders
from lifeled.show.lesson import Lesson
from lifeled.show.library import Library
from lifeled.show.lineup import Lineup
from lifeled.show.pattern_picker import PatternPicker
from lifeled.show.playlist import Playlist
from lifeled.show.reserve import Stopwatch
from lifeled.show.runs import Moment
from lifeled.show.schedule import BUTTON_RETURN_SECONDS, Schedule

log = logging.getLogger(__name__)

_WARNING_SECONDS = 3.0  # for which the board stands still when a rule that flashes takes over


class Table:
    def __init__(
        self,
        store: Store,
        library: Library,
        playlist: Playlist,
        first: Moment | None,
        stopwatch: Stopwatch,
        minute_of_day: Callable[[], int],
    ) -> None:
        self.schedule = Schedule(store, Lineup(store, playlist, stopwatch, minute_of_day), first)
        self.store, self.library, self.settings = store, library, store.settings
        self.game = self.schedule.game
        self.picker = PatternPicker(library)
        self.lesson = Lesson(self.game)
        self.gliders = Gliders(store, self.game)
        self.paused = False
        self.is_on = True  # while it is off, the table is dark and time stands still
        self.notice = ""  # why the table has stopped by itself
        self.untouched_for = math.inf
        self.touches = 0
        self._up_for = 0.0  # seconds since the start
        self._owed = 0.0  # generations that have fallen due
        self._owed_to_run = self.game.number
        self._warned_of = self.warning
        if self._warned_of:
            log.warning("%s", self._warned_of)
        store.watch(self._follow_settings)

    def _follow_settings(self, settings: Settings) -> None:
        before, self.settings = self.settings, settings
        if settings.speed != before.speed:
            self._owed = min(self._owed, 1)

    def play(self, seconds: float, frame_seconds: float = 1.0) -> None:
        """Let time pass. The generations that fall due are then taken with `step`, when a frame is."""
        if not self.is_on:
            self._owed = 0
            return
        self._warn_before_flashing()
        speed = self.speed
        self.untouched_for += seconds
        self._up_for += seconds
        self.gliders.play(seconds)
        # The lesson pauses by itself, so nobody has left it paused.
        is_left = min(self.untouched_for, self._up_for) >= BUTTON_RETURN_SECONDS
        if is_left and self.lesson.on_board and self.game.run.by_button:
            self.schedule.return_to_show()
            self.paused = False
        is_still = self.paused or self.gliders.holds_board
        if is_still or self._owed_to_run != self.game.number:
            self._owed = 0
        number = self.game.number
        running = self.schedule.play(seconds, is_still, 0 if self.lesson.hides_answer else self.untouched_for)
        # A computer that cannot keep up runs slower, and does not race afterward.
        self._owed = min(self._owed + running * speed, (1 + frame_seconds) * speed + 1)
        if self.game.number != number:
            self._owed, self.notice = 0, ""
        if self.schedule.held_for:
            self._owed = 0
        self._owed_to_run = self.game.number

    @property
    def warning(self) -> str | None:
        return flash_warning(self.game.world.rule)

    def _warn_before_flashing(self) -> None:
        before, self._warned_of = self._warned_of, self.warning
        if self._warned_of and self._warned_of != before:
            log.warning("%s", self._warned_of)
            self.schedule.hold(_WARNING_SECONDS)

    @property
    def is_playing(self) -> bool:
        return self.is_on and not self.paused

    @property
    def speed(self) -> float:
        return self.lesson.speed if self.lesson.on_board else self.settings.speed

    @property
    def seconds_to_next_step(self) -> float:
        if not self.is_playing:
            return math.inf
        return self.schedule.held_for or (1 - self._owed) / self.speed

    @property
    def is_step_due(self) -> bool:
        return self._owed >= 1 - 1e-6

    def step(self) -> None:
        """Take a generation that is due."""
        self._owed -= 1
        try:
            self.game.step()
            self.schedule.after_step()
        except Outgrown as error:
            self._owed, self.notice = 0, str(error)
            if not self.schedule.gives_way:
                self.pause()
                log.warning("Paused: %s", error)
            elif not self.schedule.progress.is_outgrown:
                self.schedule.progress.note_outgrown()
                log.info("Moving on: %s", error)
        if self.lesson.follow():
            self.pause()

    def work(self) -> bool:
        """Do one slice of the most urgent search, or return False if there is none."""
        return self.gliders.work() or self.schedule.revival.work() or self.schedule.reserve.work()

    def pause(self) -> None:
        self.paused, self._owed = True, 0

    def touch(self) -> None:
        """Note that somebody has pressed a button or sent a command."""
        self.untouched_for, self.notice = 0, ""
        self.touches += 1
        self.schedule.lineup.set_scene(self.game.run.chosen)
        self.lesson.follow()

    def is_night(self, minute_of_day: int) -> bool:
        """Whether the table should be dim or dark now."""
        if self.settings.night is None or self.untouched_for < self.settings.night_wake:
            return False
        start, end = self.settings.night
        return (minute_of_day - start) % 1440 < (end - start) % 1440

    @property
    def borrowed(self) -> list[str]:
        """Which of "rule" and "edges" this run has brought with it, in place of the table's own."""
        world, settings = self.game.world, self.settings
        return ["rule"] * (world.rule != settings.rule) + ["edges"] * (world.edges != settings.edges)
