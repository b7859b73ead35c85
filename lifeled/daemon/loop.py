"""The frame loop: the only code that changes the table's state."""

import math
import operator
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol

from lifeled.daemon.buttons import Chord, commands_for
from lifeled.daemon.clocks import Clock
from lifeled.daemon.daemon import Daemon
from lifeled.inputs.buttons import Buttons
from lifeled.inputs.gestures import Button

POLL_SECONDS = 0.02  # longer than a frame at 60 fps, so that buttons at rest add no waking to a running table
_CLOSE_POLL_SECONDS = 0.008  # while a button's level is in doubt
IDLE_SECONDS = 0.25  # between frames while paused and still
_STEPPING_SHARE = 0.6  # of a frame's time, beyond which generations wait for the next frame
_FASTEST_SLICE = 0.0002


class LoopHook:
    """Something that the loop serves, such as the control socket. None of its methods may block."""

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
        daemon: Daemon,
        clock: Clock,
        inputs: Sequence[Buttons] = (),
        hooks: Sequence[LoopHook] = (),
        watchdog: Watchdog | None = None,
    ) -> None:
        self._daemon, self._table, self._output = daemon, daemon.table, daemon.output
        self._clock, self._hooks, self._watchdog = clock, hooks, watchdog
        self._inputs = []
        for source in inputs:
            buttons = {name: Button(name) for name in source.names}
            self._inputs.append((source, list(buttons.values()), Chord(self._table, buttons)))
        self._may_idle = not any(hook.needs_every_frame for hook in hooks)
        self._longest_calm = min(IDLE_SECONDS, (watchdog and watchdog.interval) or math.inf)
        self._jobs: deque[Callable[[], bool]] = deque(hook.work for hook in hooks)
        self._jobs += (
            self._prepare_step,
            self._render_ahead,
            daemon.tasks.work,
            self._look_ahead,
            daemon.table.work,
        )
        self._slice_cost = _FASTEST_SLICE
        self._start = self._last_frame = self._played_until = self._due = clock.now()
        self._next_tick, self._tick_fps = self._start, self._output.fps
        self._calm_until = -math.inf
        daemon.table.schedule.announce()  # not sooner, so that a failed start prints only its error

    def run(self) -> None:
        """Run until the clock is stopped.

        Most frames only carry a fade on. While nothing else can happen the loop is calm, and does no more
        than that: each line that it runs after a sleep costs several times what it would with warm caches.
        """
        clock, daemon = self._clock, self._daemon
        ready: Sequence[int] = ()
        readers: list[int] = []
        writers: list[int] = []
        while not clock.stopped:
            now = clock.now()
            wake = now + (self._poll_buttons(now) if self._inputs else self._longest_calm)
            if not ready and now < self._calm_until and daemon.is_drawn:
                if now >= self._due:
                    self._show_frame(now)
            else:
                if self._watchdog:
                    self._watchdog.alive(now)
                self._play(now)
                if now >= self._frame_due():
                    self._step_and_show(now)
                for hook in self._hooks:
                    hook.attend(ready, now)
                wake = self._use_spare_time(wake)
                readers = [each for hook in self._hooks for each in hook.readers()]
                writers = [each for hook in self._hooks for each in hook.writers()]
            ready = clock.wait(min(wake, self._frame_due()), readers, writers)

    def _count_ticks(self) -> int:
        """Return the tick of the last frame at the present frame rate, and note when the next one is."""
        fps = self._tick_fps = self._output.fps
        tick = int((self._last_frame - self._start) * fps + 1e-6)
        self._next_tick = self._start + (tick + 1) / fps
        return tick

    def _frame_due(self) -> float:
        if self._output.fps != self._tick_fps:
            self._count_ticks()
        self._due = self._next_tick
        if self._may_idle and self._daemon.is_idle:
            self._due = max(self._due, self._last_frame + IDLE_SECONDS)
        return self._due

    def _play(self, now: float) -> None:
        self._table.play(now - self._played_until, 1 / self._output.fps)
        self._played_until = now

    def _step_and_show(self, now: float) -> None:
        clock, daemon, table = self._clock, self._daemon, self._table
        # Counted from when the frame was due, so that delays do not add up while generations lag.
        deadline = self._due + _STEPPING_SHARE / self._output.fps
        while daemon.has_shown_run and table.is_step_due:
            if not self._prepare_step():
                table.step()
            if clock.now() >= deadline:
                break
        daemon.catch_up(clock.minute_of_day)
        self._show_frame(now)
        # Even a computer with no time to spare must answer and find endings, and try its slices again.
        if not daemon.tasks.work():
            self._look_ahead()
        self._slice_cost = max(_FASTEST_SLICE, self._slice_cost * 0.9)

    def _show_frame(self, now: float) -> None:
        self._last_frame = now
        self._output.show(self._count_ticks(), now, is_late=(now - self._due) * self._output.fps >= 1)
        for hook in self._hooks:
            hook.saw_frame(now)

    def _next_event(self) -> float:
        return self._played_until + min(self._longest_calm, self._table.seconds_to_next_step) - 1e-6

    def _render_ahead(self) -> bool:
        until_tick = (self._next_event() - self._start) * self._output.fps
        return self._daemon.is_drawn and self._output.render_ahead(until_tick)

    def _prepare_step(self) -> bool:
        return self._table.game.world.prepare_step()

    def _look_ahead(self) -> bool:
        # Where work takes time, spare time is limit enough. A simulation keeps the budget, and so repeats.
        if self._clock.work_takes_time and self._table.settings.lookahead is None:
            self._table.game.lookahead.allow(1, math.inf)
        return self._table.is_on and self._table.game.lookahead.work()

    def _use_spare_time(self, wake: float) -> float:
        """Work in slices that end well before the next frame, and return when to wake at the latest."""
        clock = self._clock
        self._calm_until = -math.inf
        until = min(wake, clock.now() + 1 / self._output.fps)
        while (began := clock.now()) + 2 * self._slice_cost < self._frame_due():
            if began >= until:
                return began
            if not any(map(operator.call, self._jobs)):
                self._calm_until = self._next_event()
                break
            self._jobs.rotate()
            self._slice_cost = max(self._slice_cost, clock.now() - began)
        return wake

    def _poll_buttons(self, now: float) -> float:
        """Return the seconds until they must be read again."""
        daemon, seconds = self._daemon, POLL_SECONDS
        for source, buttons, chord in self._inputs:
            levels = source.read(now)
            for index, button in enumerate(buttons):
                name = button.read(None if levels is None else levels[index], now, self._table.paused)
                if button.is_in_doubt:
                    seconds = _CLOSE_POLL_SECONDS
                if daemon.is_dark and button.is_pressed:
                    button.cancel()
                    self._play(now)
                    daemon.wake()
                elif name:
                    self._play(now)
                    for command in commands_for(self._table, name):
                        daemon.press(command)
            for command in chord.read(now):
                daemon.press(command)
        return seconds
