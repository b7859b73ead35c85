"""A player, a renderer and a display joined: commands go in, and frames and the status come out."""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from lifeled.daemon.tasks import Tasks
from lifeled.displays.base import Display
from lifeled.errors import LifeledError, printable
from lifeled.library.folders import OWN_KIND, Entry, keep_pattern
from lifeled.places import pattern_folders
from lifeled.render.ahead import Reel
from lifeled.render.frame import black_frame
from lifeled.render.renderer import Look, Style
from lifeled.settings.definitions import Settings
from lifeled.show.commands import Command
from lifeled.show.history import Run
from lifeled.show.night import is_night
from lifeled.show.table import Player
from lifeled.world.make import camera_of

log = logging.getLogger(__name__)

DEFAULT_FPS = 60.0
_MAX_WAITING_KEEPS = 4


class Table:
    def __init__(self, settings: Settings, player: Player, display: Display) -> None:
        self.settings, self.player, self.display = settings, player, display
        self.fps = min(settings.fps or DEFAULT_FPS, display.max_fps or float("inf"))
        player.frame_seconds = 1 / self.fps
        self.pattern_folder = pattern_folders(settings.pattern_folder)[0].absolute()
        self.frame = black_frame(settings.led_count, settings.color_order)
        self.commands = 0  # how many have been obeyed
        self.late_frames = 0
        self._warned_of_dark = False
        self.tasks = Tasks()
        self.is_night = False
        style = Style(
            settings.layout,
            settings.color_order,
            settings.power_budget,
            settings.gamma,
            settings.color,
            settings.fade,
            settings.trails,
            self.fps,
        )
        self.reel = Reel(style, player.timeline.take_changes()[0], self.look)
        self._drawn: tuple[int, int, int] | None = None
        self._frame_times: deque[float] = deque(maxlen=max(2, int(self.fps) + 1))
        self._keeper = ThreadPoolExecutor(1, "keep")  # a card can take seconds over one write
        self._keeps: list[Future[dict[str, Any]]] = []

    def close(self) -> None:
        self._keeper.shutdown()

    # Commands

    def obey(self, command: Command) -> Future[Any] | None:
        """Carry out a command, or raise LifeledError. One that takes time returns its answer to come."""
        if command.name == "keep":
            self.wake()
            return self._keep()
        work = getattr(self.player, command.name)(**command.arguments)
        self.wake()
        if work is None:
            return None
        answer = self.tasks.add(work)
        answer.add_done_callback(lambda _: self.wake())
        return answer

    def press(self, command: Command) -> None:
        """As `obey`, for a button or a key, which can be answered only in the log."""

        def decline(error: BaseException | None) -> None:
            if error:
                log.warning("No %s: %s", command.name, error)

        try:
            if answer := self.obey(command):
                answer.add_done_callback(lambda done: decline(done.exception()))
        except LifeledError as error:
            self.wake()
            decline(error)

    def wake(self) -> None:
        self.player.touch()
        self.commands += 1
        self.is_night = False

    def _keep(self) -> Future[dict[str, Any]]:
        if not self.player.timeline.run.start.population:
            raise LifeledError("this run started with no cells, so there is nothing to keep.")
        self._keeps = [keep for keep in self._keeps if not keep.done()]
        if len(self._keeps) >= _MAX_WAITING_KEEPS:
            raise LifeledError("earlier patterns are still being written; try again in a moment.")
        self._keeps.append(self._keeper.submit(self._write_start, self.player.timeline.run))
        return self._keeps[-1]

    def _write_start(self, run: Run) -> dict[str, Any]:
        pattern = self.player.program.worlds.as_pattern(run.start, run.title)
        path = keep_pattern(self.pattern_folder, pattern)
        self.player.showcase.add(Entry(path.stem, pattern.name, OWN_KIND, "", pattern))
        log.info("kept %s", printable(str(path)))
        return {"kept": path.stem, "path": str(path)}

    # Frames

    @property
    def look(self) -> Look:
        look = self.player.look
        if self.is_night:
            return look._replace(brightness=min(look.brightness, self.settings.night_brightness))
        return look

    @property
    def is_dark_for_night(self) -> bool:
        return self.is_night and not self.settings.night_brightness

    @property
    def is_idle(self) -> bool:
        """Whether the next frame would be the last one again."""
        return self.player.look.paused and self.is_drawn and self.reel.at_rest

    @property
    def is_drawn(self) -> bool:
        """Whether the renderer has been told of all that has happened."""
        return self._drawn == self.progress

    @property
    def has_shown_run(self) -> bool:
        """Generation 0 always gets a frame, however slow the display."""
        return self._drawn is not None and self._drawn[1] == self.player.timeline.number

    @property
    def progress(self) -> tuple[int, int, int]:
        return self.commands, self.player.timeline.number, self.player.timeline.generation

    def catch_up(self, minute_of_day: Callable[[], int]) -> None:
        if self.settings.night:
            self.is_night = is_night(self.settings, minute_of_day(), self.player.untouched_for)
        if self.frame.limiting and self.frame.white < 1 and not self._warned_of_dark:
            self._warned_of_dark = True
            log.warning(
                "The power budget leaves live cells dark; raise --max-milliamps if the supply allows."
            )
        self.reel.update(self.player.timeline.take_changes(), self.look)
        self._drawn = self.progress

    def show(self, tick: int, now: float, is_late: bool = False) -> None:
        self.frame = self.reel.take(tick)
        self.display.show(self.frame)
        if self.reel.look.paused:
            self._frame_times.clear()
        else:
            self.late_frames += is_late and bool(self._frame_times)
            self._frame_times.append(now)

    def status(self) -> dict[str, Any]:
        timeline, look, times = self.player.timeline, self.player.look, self._frame_times
        world, ending, camera = timeline.world, timeline.lookahead.ending, camera_of(timeline.world)
        return {
            "run": timeline.number,
            "generation": timeline.generation,
            "paused": look.paused,
            "population": world.population,
            "rows": timeline.view.rows(),
            "size": list(self.settings.size),
            "rule": str(world.rule),
            "edges": world.edges,
            "camera": camera and asdict(camera),
            "soup": timeline.run.soup and timeline.run.soup.code,
            "pattern": timeline.run.name or None,
            "ending": ending and asdict(ending),
            "speed": look.speed,
            "brightness": look.brightness,
            "colors": look.colors,
            "palette": look.palette,
            "night": self.is_night,
            "fps": round((len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else self.fps, 1),
            "late_frames": self.late_frames,
            "milliamps": self.frame.milliamps,
            "max_milliamps": self.settings.power_budget,
            "limiting": self.frame.limiting,
            "display": self.settings.display,
            "link": self.display.link,
            "notice": self.player.notice or None,
        }
