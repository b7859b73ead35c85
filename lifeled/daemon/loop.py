"""The frame loop: the only code that changes the table's state.

Nothing here may wait, so long work is cut into slices, which fill the spare time before the next frame. Most
frames only carry a fade on. While nothing else can happen the loop coasts, and does no more than that: each
line that it runs after a sleep costs several times what it would with warm caches.
"""

import math
import operator
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from lifeled.daemon.buttons import ButtonPanel
from lifeled.daemon.clocks import Clock
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.output import IDLE_SECONDS
from lifeled.inputs import Buttons

_STEPPING_SHARE = 0.6  # of a frame's time, beyond which generations wait for the next frame
_FASTEST_SLICE, _TURN_SECONDS = 0.0002, 0.0005
_SEARCH_SECONDS, _SEARCH_SHARE = 0.3, 0.01  # of the processor: for each new board, and from then on
_SECONDS_WHILE_PAUSED = 1.0  # after a touch, for which the searches go on


class LoopHook:
    """Something that the loop serves, such as the control socket. None of its methods may block."""

    needs_every_frame = False
    interval: float | None = None  # the most seconds that may pass between two calls of `attend`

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


class _Searches:
    """Gives the table's searches their time. Some boards never repeat, and would keep a core busy."""

    def __init__(self, daemon: Daemon, clock: Clock) -> None:
        self._daemon, self._table, self._clock = daemon, daemon.table, clock
        self._seconds, self._earned_at = _SEARCH_SECONDS, clock.now()
        self._searched, self._asked = daemon.table.game.lookahead, daemon.progress[:2]

    @property
    def _may_search(self) -> bool:
        table = self._table
        return table.is_on and (not table.paused or table.untouched_for < _SECONDS_WHILE_PAUSED)

    def for_boards(self) -> bool:
        return self._may_search and self._table.show.work()

    def for_ending(self) -> bool:
        game, search = self._table.game, self._table.game.lookahead
        if not search.is_searching or not self._may_search:
            return False
        # A simulation keeps to a budget of generations instead, and so repeats.
        if not self._clock.work_takes_time or self._table.settings.lookahead:
            return search.work()
        self._earn()
        if self._seconds > 0:
            self._seconds -= self._clock.cost_of(lambda: search.work(has_budget=False))
            return True
        return search.is_behind(game.generation) and search.work(has_budget=False)

    def _earn(self) -> None:
        now, search, asked = self._daemon.played_until, self._table.game.lookahead, self._daemon.progress[:2]
        self._seconds = min(self._seconds + (now - self._earned_at) * _SEARCH_SHARE, _SEARCH_SECONDS)
        # The table's own gliders start the search again too, but far too often to be paid for each.
        if search is not self._searched and asked != self._asked:
            self._seconds = _SEARCH_SECONDS
        self._earned_at, self._searched, self._asked = now, search, asked


class Loop:
    def __init__(
        self, daemon: Daemon, clock: Clock, inputs: Sequence[Buttons] = (), hooks: Sequence[LoopHook] = ()
    ) -> None:
        self._daemon, self._table, self._output = daemon, daemon.table, daemon.output
        self._clock, self._hooks = clock, hooks
        self._panels = [ButtonPanel(daemon, source) for source in inputs]
        self._may_idle = not any(hook.needs_every_frame for hook in hooks)
        self._longest_calm = min([IDLE_SECONDS, *(hook.interval for hook in hooks if hook.interval)])
        self._searches = searches = _Searches(daemon, clock)
        self._jobs: deque[Callable[[], bool]] = deque(hook.work for hook in hooks)
        self._jobs += self._prepare_step, self._render_ahead, daemon.tasks.work
        self._jobs += searches.for_ending, self._search_boards
        self._slice_cost = _FASTEST_SLICE
        daemon.played_until = self._poll_at = clock.now()
        self._output.start(daemon.played_until)
        daemon.table.show.announce()  # not sooner, so that a failed start prints only its error

    def run(self) -> None:
        """Run until the clock is stopped."""
        ready: Sequence[int] = ()
        while not self._clock.stopped:
            now = self._clock.now()
            self._poll(now)
            self._daemon.play_until(now)
            if now >= (due := self._frame_due()):
                self._step_and_show(now, due)
            for hook in self._hooks:
                hook.attend(ready, now)
            self._use_spare_time()
            ready = self._coast()

    def _poll(self, now: float) -> None:
        self._poll_at = now + self._longest_calm
        for panel in self._panels:
            self._poll_at = min(self._poll_at, now + panel.poll(now))

    def _frame_due(self) -> float:
        is_idle = self._may_idle and self._output.is_idle and self._daemon.is_drawn
        return self._output.next_change_at if is_idle else self._output.next_frame_at

    def _coast(self) -> Sequence[int]:
        """Sleep, and show frames for as long as it is calm. Return the descriptors that are ready."""
        clock, daemon, output = self._clock, self._daemon, self._output
        readers = [each for hook in self._hooks for each in hook.readers()]
        writers = [each for hook in self._hooks for each in hook.writers()]
        # Buttons wake a running table nearly as often as frames, and are answered sooner in step with them.
        may_skip = self._may_idle and (output.is_idle or not self._panels)
        is_calm = daemon.calm_until > daemon.played_until
        due = output.next_change_at if may_skip and is_calm else self._frame_due()
        while True:
            ready = clock.wait(min(self._poll_at, due), readers, writers)
            now = clock.now()
            if due > output.next_frame_at:
                output.pass_over(now)
            if self._panels and now < daemon.calm_until and not clock.stopped:
                self._poll(now)
            if now >= daemon.calm_until or clock.stopped or ready:
                return ready
            if now >= due:
                self._show_frame(now, due)
                due = output.next_change_at if may_skip and now < daemon.calm_until else output.next_frame_at

    def _step_and_show(self, now: float, due: float) -> None:
        clock, daemon, table = self._clock, self._daemon, self._table
        # Counted from when the frame was due, so that delays do not add up while generations lag.
        deadline = due + _STEPPING_SHARE / self._output.fps
        while table.is_step_due and daemon.has_shown_run:
            if not self._prepare_step():
                table.step()
            if clock.now() >= deadline:
                break
        daemon.catch_up(now)
        daemon.calm_until = now + min(self._longest_calm, table.seconds_to_next_step) - 1e-6
        self._show_frame(now, due)
        # Even a computer with no time to spare must answer and find endings, and try its slices again.
        if not daemon.tasks.work():
            self._searches.for_ending()
        self._slice_cost = max(_FASTEST_SLICE, self._slice_cost * 0.9)

    def _show_frame(self, now: float, due: float) -> None:
        self._output.show(now, due)
        for hook in self._hooks:
            hook.saw_frame(now)

    def _take_turn(self, job: Callable[[], bool]) -> bool:
        """Repeat a job whose slices cost little more than taking turns, and return whether more is left."""
        ends = self._clock.now() + _TURN_SECONDS
        while job():
            if self._clock.now() >= ends:
                return True
        return False

    def _render_ahead(self) -> bool:
        return self._take_turn(partial(self._output.render_ahead, self._daemon.calm_until))

    def _search_boards(self) -> bool:
        """A glider is aimed even while the table is paused, and before any other search."""
        return self._table.gliders.work() or self._take_turn(self._searches.for_boards)

    def _prepare_step(self) -> bool:
        return self._table.game.world.prepare_step()

    def _use_spare_time(self) -> None:
        """Work in slices that end well before the next frame. It is calm only once all work is done."""
        clock, has_more = self._clock, True
        until = min(self._poll_at, clock.now() + 1 / self._output.fps)
        while has_more and (began := clock.now()) + 2 * self._slice_cost < self._frame_due():
            if began >= until:
                self._poll_at = began
                break
            has_more = any(map(operator.call, self._jobs))
            self._jobs.rotate()
            self._slice_cost = max(self._slice_cost, clock.now() - began)
        if has_more or not self._daemon.is_drawn:
            self._daemon.calm_until = -math.inf
