"""The table's whole state: its show, whether it is paused or off, and the generations that fall due."""

import logging
import math
from collections import deque
from typing import Any

from lifeled.errors import LifeledError
from lifeled.life.engines.base import Outgrown
from lifeled.render.view import View
from lifeled.settings.definitions import Settings
from lifeled.settings.store import Store
from lifeled.show.banner import Banner
from lifeled.show.gliders import Gliders
from lifeled.show.lesson import Lesson
from lifeled.show.library import Library
from lifeled.show.program import FILLS, Program, Turn
from lifeled.show.reserve import Stopwatch
from lifeled.show.runs import Moment, Origin, Run
from lifeled.show.show import LocalTime, Show
from lifeled.show.terms import BUTTON_RETURN_SECONDS, Next

log = logging.getLogger(__name__)

_MAX_EVENTS, _MAX_NOTICES = 64, 5
_LONGEST_PAUSE = 1800.0  # seconds, after which a table that a button paused goes dark


class Table:
    """`usual` is the program of the flags and the file. It plays at once, unless another is `first`."""

    def __init__(
        self,
        store: Store,
        library: Library,
        stopwatch: Stopwatch,
        local_time: LocalTime,
        usual: Program = FILLS,
        first: Moment | Turn | None = None,
    ) -> None:
        self.store, self.library, self.usual, self.local_time = store, library, usual, local_time
        self.show = Show(store, first or Turn(usual), stopwatch, local_time)
        self.game = self.show.game
        self.next_entry = 0  # of the library, where `next` starts to look
        self.edits_by_next = 0  # which do not call off another search for the next pattern
        self.lesson = Lesson(self.game)
        self.gliders = Gliders(store, self.game)
        self.paused_by: Origin | None = None
        self.is_switched_on = True
        self.is_timed_off = self.is_night_time = False  # by the timetable
        self.drawn: Run | None = None  # the drawing that is saved, and not yet among the recent ones
        self.drawn_still_at: int | None = None  # its generation, if the board was not running
        self.events: deque[dict[str, Any]] = deque(maxlen=_MAX_EVENTS)  # for the daemon to take
        self._reported = (0, 0, self.scene, True, False)
        self.notices: deque[Banner] = deque()
        self.trouble = ""  # why the table has stopped by itself
        self.untouched_for = 0.0  # or since the start
        self._awake_for = math.inf  # since a touch that brings back the day's brightness
        self.touches = 0
        self.gauge: float | None = None  # how far a held button has come, for the bar along the bottom
        self._owed = 0.0  # generations that have fallen due
        self._owed_to = self.game.number, self.speed

    @property
    def settings(self) -> Settings:
        return self.store.settings

    @property
    def scene(self) -> str | None:
        scene = self.store.playing.scene
        return scene.name if scene else None

    @property
    def paused(self) -> bool:
        return self.paused_by is not None

    @property
    def is_on(self) -> bool:
        """While it is off, the table is dark and time stands still."""
        return self.is_switched_on and not self.is_timed_off

    def switch(self, on: bool) -> None:
        self.is_switched_on, self.is_timed_off = on, False

    @property
    def is_playing(self) -> bool:
        return self.is_on and self.paused_by is None

    @property
    def speed(self) -> float:
        return self.lesson.speed if self.lesson.on_board else self.store.settings.speed

    def play(self, seconds: float, frame_seconds: float = 1.0) -> None:
        """Let time pass. The generations that fall due are then taken with `step`, when a frame is."""
        self._awake_for += seconds
        if not self.is_on:
            self._owed = 0
            self.notices.clear()
        elif self.notices:
            self.notices[0].shown_for += seconds
            if self.notices[0].is_over:
                self.dismiss()
                self._play(0, frame_seconds)  # a minute may have passed behind it
        else:
            self._play(seconds, frame_seconds)
        self._take_note()

    def _play(self, seconds: float, frame_seconds: float) -> None:
        self.untouched_for += seconds
        if self.paused_by is Origin.BUTTON and self.untouched_for >= _LONGEST_PAUSE:
            self.switch(on=False)
        self.gliders.play(seconds)
        self._watch_lesson()
        number, speed = self.game.number, self.speed
        is_still = self.paused or self.gliders.holds_board
        if (number, speed) != self._owed_to:
            self._owed = min(self._owed, 1) if number == self._owed_to[0] else 0
        running = self.show.play(seconds, is_still)
        # A computer that cannot keep up runs slower, and does not race afterward.
        self._owed = min(self._owed + running * speed, (1 + frame_seconds) * speed + 1)
        if self.game.number != number:
            self._owed, self.trouble = 0, ""
        if is_still or self.show.held_for:
            self._owed = 0
        self._owed_to = self.game.number, speed

    def _watch_lesson(self) -> None:
        """A question stays until it is answered. The lesson pauses by itself, so its pause may end too."""
        is_left = self.untouched_for >= BUTTON_RETURN_SECONDS and self.game.run.origin is Origin.BUTTON
        if is_left and (self.paused_by is Origin.SHOW or self.lesson.on_board):
            self.show.carry_out(Next.NEXT_TURN)
            self.paused_by = None
        elif self.lesson.hides_answer:
            self.show.touch()

    @property
    def seconds_to_next_step(self) -> float:
        if self.is_scrolling:
            return 0
        if not self.is_playing or self.notices:
            return math.inf
        return self.show.held_for or (1 - self._owed) / self.speed

    @property
    def is_step_due(self) -> bool:
        return self._owed >= 1 - 1e-6 and not self.notices

    def step(self) -> None:
        """Take a generation that is due."""
        self._owed -= 1
        try:
            self.show.step()
        except Outgrown as error:
            self._owed, was_known, self.trouble = 0, bool(self.trouble), str(error)
            if self.show.terms.when_dead is Next.STAY:
                self.pause(Origin.SHOW)
                log.warning("Paused: %s", error)
            elif not was_known:
                log.info("Moving on: %s", error)
        if self.lesson.follow():
            self.pause(Origin.SHOW)

    def pause(self, origin: Origin = Origin.COMMAND) -> None:
        self.paused_by, self._owed = origin, 0

    def touch(self, wakes: bool = True) -> None:
        """Note that somebody has pressed a button or sent a command."""
        self.untouched_for, self.trouble = 0, ""
        self._awake_for = 0 if wakes else self._awake_for
        self.touches += 1
        self.show.touch()
        self.lesson.follow()
        self._take_note()

    def say(self, text: str, seconds: float | None = None) -> dict[str, Any]:
        """Show a notice in front of the board. Time stands still behind it, so nothing needs putting back."""
        if not text:
            raise LifeledError("the notice is empty", "give some words")
        banner = Banner(text, self.settings, seconds)
        if self.is_dark or not self.settings.brightness:
            return {"shown": False, "remark": "The table is off or dark, so it shows no notice."}
        if len(self.notices) >= _MAX_NOTICES:
            raise LifeledError(
                f"{_MAX_NOTICES} notices are waiting", "send it again when they have been shown"
            )
        self.notices.append(banner)
        return {"shown": True}

    def dismiss(self) -> bool:
        """End the notice that is showing, or return False if none is."""
        return bool(self.notices and self.notices.popleft())

    @property
    def banner(self) -> Banner | None:
        """The words that are in front of the board."""
        return self.notices[0] if self.notices else self.show.scroll

    @property
    def is_scrolling(self) -> bool:
        return bool(self.notices[0].scrolls if self.notices else self.is_playing and self.show.scroll)

    @property
    def view(self) -> View:
        """What the matrix shows."""
        return banner.view() if (banner := self.banner) else self.game.view

    def list_drawing(self, even_if_in_play: bool = False) -> None:
        """Add the drawing to the recent ones, once something has replaced it."""
        if self.drawn and (even_if_in_play or self.drawn is not self.game.run):
            self.library.list_drawing()
            self.drawn = self.drawn_still_at = None

    def _take_note(self) -> None:
        """Turn whatever has changed into events."""
        self.list_drawing()
        game = self.game
        now = game.number, game.gliders, self.scene, self.is_on, game.is_settled
        if now == self._reported:
            return
        ending = "" if not game.is_settled else "settled" if game.world.population else "died"
        kinds = "start", "glider", "scene", "on" if self.is_on else "off", ending
        facts = {"run": game.number, "generation": game.generation, "scene": self.scene}
        facts |= {"soup": game.run.code, "pattern": game.run.name or None}
        for kind, value, before in zip(kinds, now, self._reported, strict=True):
            if kind and value != before:
                self.events.append({"event": kind, **facts})
        self._reported = now

    @property
    def dims_in(self) -> float | None:
        """The seconds for which a touch keeps the day's brightness at night."""
        left = self.settings.night_wake - self._awake_for
        return left if self.is_night_time and left > 0 else None

    @property
    def is_night(self) -> bool:
        """Whether the table is dim or dark now."""
        return self.is_night_time and self.dims_in is None

    @property
    def is_dark(self) -> bool:
        """Whether nobody can see the board, so that a press should only wake the table."""
        settings = self.settings
        is_turned_down = not settings.brightness and "brightness" in self.store.live
        return not self.is_on or is_turned_down or (self.is_night and not settings.night_brightness)

    @property
    def time_notice(self) -> str | None:
        settings = self.settings
        if (settings.clock or settings.night or settings.timetable) and not self.local_time():
            return "The clock and the timetable wait, since the computer does not know the time yet."
        return None

    @property
    def borrowed(self) -> list[str]:
        """Which of "rule" and "edges" this run has brought with it, in place of the table's own."""
        world, settings = self.game.world, self.settings
        return ["rule"] * (world.rule != settings.rule) + ["edges"] * (world.edges != settings.edges)
