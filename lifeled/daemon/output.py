"""Turns changes on the board into pictures and then frames, and gives those to the display.

Frames fall on evenly spaced ticks, so a fade can be rendered ahead in one go, which is far cheaper than after
each sleep. A new frame rate counts its ticks from the last frame, so the pictures' time never runs backward.
"""

import logging
import math
from collections import deque

from lifeled.displays.base import Display, Encoder, Frame
from lifeled.displays.kind import kind_of
from lifeled.render.flash_guard import FlashGuard
from lifeled.render.renderer import Look, OneBitRenderer, Renderer
from lifeled.settings.definitions import Settings
from lifeled.show.table import Table

log = logging.getLogger(__name__)

DEFAULT_FPS = 60.0
IDLE_SECONDS = 0.25  # between frames while paused and still
_WAIT_FOR_WIRE = 0.002  # seconds by which a frame may be put off, if the display could not send it sooner


class Output:
    def __init__(self, table: Table, encoder: Encoder, display: Display) -> None:
        self._table, self.encoder, self.display = table, encoder, display
        self.frame = encoder.black()
        self.late_frames = 0
        self.fps = DEFAULT_FPS
        self._first_tick_at, self._tick = 0.0, -1  # the tick is that of the last frame shown
        self.next_frame_at = self._shown_at = 0.0
        self._frame_times: deque[float] = deque(maxlen=int(self.fps) + 1)
        self._ahead: deque[Frame] = deque()
        self._warned_of_dark = False
        self._follow_settings(table.settings)
        table.store.watch(self._follow_settings)
        renderer = OneBitRenderer if kind_of(table.settings).one_bit else Renderer
        self._renderer = renderer(table.game.take_changes()[-1], self._look_now())
        self.guard = FlashGuard(self._renderer.picture(0))

    def _follow_settings(self, settings: Settings) -> None:
        self.encoder.adjust(settings)
        self._ahead.clear()
        fps = min(settings.fps or DEFAULT_FPS, self.display.max_fps or math.inf)
        if fps != self.fps:
            if self._tick > 0:
                self._first_tick_at, self._tick = self._time_of(self._tick), 0
            self.fps, self._frame_times = fps, deque(maxlen=max(2, int(fps) + 1))
            self._reach(self._tick)

    def _time_of(self, tick: int) -> float:
        return self._first_tick_at + tick / self.fps

    def _tick_at(self, now: float) -> int:
        return int((now - self._first_tick_at) * self.fps + 1e-6)

    def _reach(self, tick: int) -> None:
        self._tick, self.next_frame_at = tick, self._time_of(tick + 1)
        if 0 < self.display.busy_until - self.next_frame_at < _WAIT_FOR_WIRE:
            self.next_frame_at = self.display.busy_until

    def start(self, now: float) -> None:
        self._first_tick_at = self.next_frame_at = now

    @property
    def is_idle(self) -> bool:
        """Whether the table stands still, and every fade has been shown to its end."""
        return self._renderer.is_idle and not self._ahead and not self.guard.is_acting

    @property
    def next_change_at(self) -> float:
        """When the first frame is due that may differ from the last. The loop need not wake before."""
        if self.is_idle:
            return max(self.next_frame_at, self._shown_at + IDLE_SECONDS)
        same = 0
        while same < len(self._ahead) and self._ahead[same] is self.frame:
            same += 1
        return self._time_of(self._tick + 1 + same) if same else self.next_frame_at

    def pass_over(self, now: float) -> None:
        """Count the frames until now as shown, as far as they are the same as the last."""
        while self._ahead and self._ahead[0] is self.frame and self.next_frame_at <= now:
            self._ahead.popleft()
            self._frame_times.append(self.next_frame_at)
            self._reach(self._tick + 1)

    def _look_now(self) -> Look:
        table, settings = self._table, self._table.settings
        most = settings.night_brightness if table.is_night else 100
        brightness = min(settings.brightness, most) if table.is_on else 0
        faintest = self.encoder.faintest(brightness)
        paused, words = not (table.is_playing or table.notices), table.banner
        shades = words.shades().tobytes() if words else b""
        return Look(
            settings, paused, brightness, faintest, self.fps, table.gliders.spotlight, shades, table.gauge
        )

    @property
    def measured_fps(self) -> float:
        times = self._frame_times
        return (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else self.fps

    def catch_up(self, now: float) -> None:
        """Take in what has happened on the table, for the frame that is shown now."""
        changes, look = self._table.game.take_changes(), self._look_now()
        if changes or look != self._renderer.look:
            self._renderer.follow(changes, look, self._time_of(self._tick_at(now)))
            self._ahead.clear()
        if self.frame.limiting and self.frame.white < 1 and not self._warned_of_dark:
            self._warned_of_dark = True
            log.warning(
                "The power budget leaves live cells dark; raise --max-milliamps if the supply allows."
            )

    def show_still(self) -> None:
        """Show the board before the loop starts. That frame counts toward no frame rate."""
        self.catch_up(0)
        self.display.show(self._render(0))

    def show(self, now: float, due: float = math.inf) -> None:
        tick, ahead = self._tick_at(now), self._ahead
        while ahead and self._tick + 1 < tick:  # their time has gone by
            ahead.popleft()
            self._tick += 1
        self.frame, self._shown_at = ahead.popleft() if ahead else self._render(tick), now
        self.display.show(self.frame)
        self._reach(tick)
        if self._renderer.look.paused:
            self._frame_times.clear()
        else:
            self.late_frames += (now - due) * self.fps >= 1 and bool(self._frame_times)
            self._frame_times.append(now)

    def render_ahead(self, until: float) -> bool:
        """Render one more frame, or return False if none before that time is worth it."""
        tick = self._tick + len(self._ahead) + 1
        if self._time_of(tick) >= until or self._renderer.is_idle:
            return False
        if self.guard.is_acting:  # it could not take back a frame that a press made useless
            return False
        self._ahead.append(self._render(tick))
        return True

    def _render(self, tick: int) -> Frame:
        renderer, now = self._renderer, self._time_of(tick)
        picture = renderer.picture(now)
        if renderer.look.settings.flash_guard:
            picture = self.guard.passed(picture, renderer.goal, now)
        if renderer.look.gauge is not None:
            picture = picture.with_gauge(renderer.look.gauge)
        return self.encoder.encode(picture, now)
