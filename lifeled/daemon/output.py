"""Turns changes on the board into pictures and then frames, and gives those to the display.

Frames fall on evenly spaced ticks, so a fade can be rendered ahead in one go, which is far cheaper than after
each sleep. A new frame rate counts its ticks from the last frame, so the pictures' time never runs backward.
"""

import logging
import math
from collections import deque
from collections.abc import Sequence

from lifeled.displays.base import Display, Encoder, Frame
from lifeled.displays.kind import kind_of
from lifeled.render.flash_guard import FlashGuard
from lifeled.render.picture import Picture
from lifeled.render.renderer import Change, Look, OneBitRenderer, Renderer
from lifeled.settings.definitions import Settings
from lifeled.show.table import Table

log = logging.getLogger(__name__)

DEFAULT_FPS = 60.0


class Output:
    def __init__(self, table: Table, encoder: Encoder, display: Display) -> None:
        self._table, self.encoder, self.display = table, encoder, display
        self.frame = encoder.black()
        self.late_frames = 0
        self.fps = DEFAULT_FPS
        self._first_tick_at, self._tick = 0.0, -1  # the tick is that of the last frame shown
        self._frame_times: deque[float] = deque(maxlen=int(self.fps) + 1)
        self._ahead: deque[Frame] = deque()
        self._changes: Sequence[Change] = ()
        self._warned_of_dark = False
        self._follow_settings(table.settings)
        table.store.watch(self._follow_settings)
        self._look = self._look_now()
        renderer = OneBitRenderer if kind_of(table.settings).one_bit else Renderer
        self._renderer = renderer(table.game.take_changes()[-1], self._look)
        self.guard = FlashGuard(Picture(self._renderer.goal, self._look.brightness, 0))

    def _follow_settings(self, settings: Settings) -> None:
        self.encoder.adjust(settings)
        self._ahead.clear()
        fps = min(settings.fps or DEFAULT_FPS, self.display.max_fps or math.inf)
        if fps != self.fps:
            if self._tick > 0:
                self._first_tick_at, self._tick = self._time_of(self._tick), 0
            self.fps, self._frame_times = fps, deque(maxlen=max(2, int(fps) + 1))

    def _time_of(self, tick: int) -> float:
        return self._first_tick_at + tick / self.fps

    def start(self, now: float) -> None:
        self._first_tick_at = now

    @property
    def next_frame_at(self) -> float:
        return self._time_of(self._tick + 1)

    @property
    def next_change_at(self) -> float:
        """When the first frame is due that may differ from the last. The loop need not wake before."""
        same = 0
        while same < len(self._ahead) and self._ahead[same] is self.frame:
            same += 1
        return self._time_of(self._tick + 1 + same)

    def pass_over(self, now: float) -> None:
        """Count the frames until now as shown, as far as they are the same as the last."""
        while self._ahead and self._ahead[0] is self.frame and (at := self.next_frame_at) <= now:
            self._ahead.popleft()
            self._tick += 1
            self._frame_times.append(at)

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
    def at_rest(self) -> bool:
        """Whether every fade has been shown to its end."""
        return not self._ahead and self._renderer.at_rest and not self.guard.is_acting

    @property
    def measured_fps(self) -> float:
        times = self._frame_times
        return (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else self.fps

    def catch_up(self) -> None:
        """Take in what has happened on the table. Call `show` next."""
        changes, look = self._table.game.take_changes(), self._look_now()
        if changes or look != self._look:
            self._changes, self._look = changes, look
            self._ahead.clear()
        if self.frame.limiting and self.frame.white < 1 and not self._warned_of_dark:
            self._warned_of_dark = True
            log.warning(
                "The power budget leaves live cells dark; raise --max-milliamps if the supply allows."
            )

    def show_still(self) -> None:
        """Show the board before the loop starts. That frame counts toward no frame rate."""
        self.display.show(self._render(0))

    def show(self, now: float, is_late: bool = False) -> None:
        tick = int((now - self._first_tick_at) * self.fps + 1e-6)
        for _ in range(min(tick - self._tick - 1, len(self._ahead))):
            self._ahead.popleft()
        self._tick = tick
        self.frame = self._ahead.popleft() if self._ahead else self._render(tick)
        self.display.show(self.frame)
        if self._look.paused:
            self._frame_times.clear()
        else:
            self.late_frames += is_late and bool(self._frame_times)
            self._frame_times.append(now)

    def render_ahead(self, until: float) -> bool:
        """Render one more frame, or return False if none before that time is worth it."""
        tick = self._tick + len(self._ahead) + 1
        if self._time_of(tick) >= until or self._tick < 0 or (self._look.paused and self._renderer.at_rest):
            return False
        if self.guard.is_acting:  # it could not take back a frame that a press made useless
            return False
        self._ahead.append(self._render(tick))
        return True

    def _render(self, tick: int) -> Frame:
        changes, self._changes, now = self._changes, (), self._time_of(tick)
        picture = self._renderer.picture(changes, self._look, now)
        if self._look.settings.flash_guard:
            picture = self.guard.passed(picture, self._renderer.goal, now)
        if self._look.gauge is not None:
            picture = picture.with_gauge(self._look.gauge)
        return self.encoder.encode(picture, now)
