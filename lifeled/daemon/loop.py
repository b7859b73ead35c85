"""The frame loop: the only code that changes the table's state."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol

from lifeled.daemon.clocks import Clock
from lifeled.daemon.daemon import Table
from lifeled.inputs.base import Buttons
from lifeled.inputs.gestures import Button
from lifeled.show.commands import Command

POLL_SECONDS = 0.02  # longer than a frame at 60 fps, so that buttons at rest add no waking to a running table
_CLOSE_POLL_SECONDS = 0.008  # while a button's level is in doubt
IDLE_SECONDS = 0.25  # between frames while paused and still
_STEPPING_SHARE = 0.6  # of a frame's time, beyond which generations wait for the next frame
_FASTEST_SLICE = 0.0002


class Attendant:
    """Something that the loop serves. None of its methods may block."""

    needs_every_frame = False

    def readers(self) -> Sequence[int]:
        return ()

    def writers(self) -> Sequence[int]:
        return ()

    def attend(self, ready: Sequence[int], now: float) -> None:
        """Take in whatever has arrived. Called when a descriptor is ready, and a few times a second."""

    def saw_frame(self, now: float) -> None:
        """Called after each frame."""

    def work(self) -> bool:
        """Do a short slice of work in spare time, or return False if there is none."""
        return False


class Watchdog(Protocol):
    interval: float | None

    def alive(self, now: float) -> None: ...


class Loop:
    def __init__(
        self,
        table: Table,
        clock: Clock,
        panels: Sequence[Buttons] = (),
        attendants: Sequence[Attendant] = (),
        watchdog: Watchdog | None = None,
    ) -> None:
        self._table, self._clock, self._attendants, self._watchdog = table, clock, attendants, watchdog
        self._panels = [(panel, [Button(name) for name in panel.names]) for panel in panels]
        self._may_idle = not any(attendant.needs_every_frame for attendant in attendants)
        self._longest_calm = min(IDLE_SECONDS, (watchdog and watchdog.interval) or math.inf)
        self._jobs: deque[Callable[[], bool]] = deque(attendant.work for attendant in attendants)
        self._jobs += (
            self._render_ahead,
            table.tasks.work,
            self._look_ahead,
            table.player.program.fills.work,
        )
        self._slice_cost = _FASTEST_SLICE
        self._start = self._last_frame = self._played_until = self._due = clock.now()
        self._next_tick = self._start
        self._calm_until = -math.inf
        table.player.program.announce()  # not sooner, so that a failed start prints only its error

    def run(self) -> None:
        """Run until the clock is stopped.

        Most frames only carry a fade on. While nothing else can happen the loop is calm, and does no more
        than that: each line that it runs after a sleep costs several times what it would with warm caches.
        """
        clock, table = self._clock, self._table
        ready: Sequence[int] = ()
        readers: list[int] = []
        writers: list[int] = []
        while not clock.stopped:
            now = clock.now()
            wake = now + (self._poll_buttons(now) if self._panels else self._longest_calm)
            if not ready and now < self._calm_until and table.is_drawn:
                if now >= self._due:
                    self._show_frame(now)
            else:
                if self._watchdog:
                    self._watchdog.alive(now)
                self._play(now)
                if now >= self._frame_due():
                    self._step_and_show(now)
                for attendant in self._attendants:
                    attendant.attend(ready, now)
                wake = self._use_spare_time(wake)
                readers = [each for attendant in self._attendants for each in attendant.readers()]
                writers = [each for attendant in self._attendants for each in attendant.writers()]
            ready = clock.wait(min(wake, self._frame_due()), readers, writers)

    def _frame_due(self) -> float:
        idle = self._may_idle and self._table.is_idle
        self._due = max(self._next_tick, self._last_frame + IDLE_SECONDS) if idle else self._next_tick
        return self._due

    def _play(self, now: float) -> None:
        self._table.player.play(now - self._played_until)
        self._played_until = now

    def _step_and_show(self, now: float) -> None:
        clock, table = self._clock, self._table
        enough = now + _STEPPING_SHARE / table.fps
        while table.has_shown_run and table.player.step_if_due() and clock.now() < enough:
            pass
        table.catch_up(clock.minute_of_day)
        self._show_frame(now)
        # Even a computer with no time to spare must answer and find endings, and try its slices again.
        if not table.tasks.work():
            self._look_ahead()
        self._slice_cost = max(_FASTEST_SLICE, self._slice_cost * 0.9)

    def _show_frame(self, now: float) -> None:
        fps = self._table.fps
        tick = int((now - self._start) * fps + 1e-6)
        self._table.show(tick, now, is_late=(now - self._due) * fps >= 1)
        self._last_frame, self._next_tick = now, self._start + (tick + 1) / fps
        for attendant in self._attendants:
            attendant.saw_frame(now)

    def _next_event(self) -> float:
        return self._played_until + min(self._longest_calm, self._table.player.seconds_to_next_step) - 1e-6

    def _render_ahead(self) -> bool:
        table = self._table
        return table.is_drawn and table.reel.render_ahead((self._next_event() - self._start) * table.fps)

    def _look_ahead(self) -> bool:
        return self._table.player.timeline.lookahead.work()

    def _use_spare_time(self, wake: float) -> float:
        """Work in slices that end well before the next frame, and return when to wake at the latest."""
        clock = self._clock
        self._calm_until = -math.inf
        until = min(wake, clock.now() + 1 / self._table.fps)
        while (began := clock.now()) + 2 * self._slice_cost < self._frame_due():
            if began >= until:
                return began
            if not any(job() for job in self._jobs):
                self._calm_until = self._next_event()
                break
            self._jobs.rotate()
            self._slice_cost = max(self._slice_cost, clock.now() - began)
        return wake

    def _poll_buttons(self, now: float) -> float:
        """Return the seconds until they must be read again."""
        table, seconds = self._table, POLL_SECONDS
        for panel, buttons in self._panels:
            levels = panel.read(now)
            for index, button in enumerate(buttons):
                name = button.read(None if levels is None else levels[index], now, table.player.look.paused)
                if button.is_in_doubt:
                    seconds = _CLOSE_POLL_SECONDS
                if table.is_dark_for_night and button.is_pressed:
                    # Nobody can see what a press in the dark would destroy, so it only wakes the table.
                    button.cancel()
                    table.wake()
                elif name:
                    self._play(now)
                    instead = name == "next-instead"
                    table.press(Command("next", {"instead_of_fill": True}) if instead else Command(name))
        return seconds
