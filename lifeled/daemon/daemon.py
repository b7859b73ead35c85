"""A table joined to its output: commands go in, and frames come out. The loop drives it."""

import logging
import math
from collections import deque
from concurrent.futures import Future
from typing import Any

from lifeled.daemon.output import Output
from lifeled.displays.base import Display, Encoder
from lifeled.errors import LifeledError
from lifeled.life.work import Work
from lifeled.show.commands.handlers import Command, carry_out, may_take_long
from lifeled.show.commands.tuning import is_usual
from lifeled.show.describe import what_is_playing
from lifeled.show.lesson import CHOICES, Lesson
from lifeled.show.runs import Origin
from lifeled.show.table import Table
from lifeled.show.timetable import Timetable

log = logging.getLogger(__name__)

_MAX_TASKS = 8
_GUARDING = "The light would flash too fast, so the flash guard shows only a few boards a second."


class Tasks:
    """Long answers to commands, which take turns in the loop's spare time."""

    def __init__(self) -> None:
        self._queue: deque[tuple[Work[Any], Future[Any]]] = deque()

    def check_room(self) -> None:
        """Refuse a long job, before it has changed anything, if too many are waiting."""
        if len(self._queue) >= _MAX_TASKS:
            raise LifeledError("the table is still working on earlier commands", "try again in a moment")

    def add(self, work: Work[Any]) -> Future[Any]:
        """Return the result to come. Cancelling it stops the work."""
        self._queue.append((work, Future()))
        return self._queue[-1][1]

    def work(self) -> bool:
        if not self._queue:
            return False
        work, answer = task = self._queue.popleft()
        if answer.cancelled():
            return True
        try:
            next(work)
        except StopIteration as done:
            answer.set_result(done.value)
        except LifeledError as error:
            answer.set_exception(error)
        else:
            self._queue.append(task)
        return True


class Daemon:
    def __init__(self, table: Table, encoder: Encoder, display: Display) -> None:
        self.timetable = Timetable(table)
        self.timetable.follow()
        table.play(0)  # so that not even the first frame shows a time that is past
        self.table, self.output, self.tasks = table, Output(table, encoder, display), Tasks()
        self.played_until = 0.0  # the loop sets it when it starts
        self.calm_until = -math.inf  # until then only a fade goes on, unless somebody does something
        self._drawn: tuple[object, ...] | None = None

    def obey(self, command: Command) -> Future[Any] | dict[str, Any] | None:
        """Carry out a command, or raise LifeledError. One that takes time returns its answer to come."""
        self.calm_until = -math.inf
        if may_take_long(command):
            self.tasks.check_room()
        outcome = carry_out(self.table, command)
        if command.name in ("set", "unset"):
            self.timetable.follow()  # so that the status in the answer is already true
        if outcome is None or isinstance(outcome, dict):
            return outcome
        answer = self.tasks.add(outcome)
        answer.add_done_callback(lambda _: self.table.touch())
        return answer

    def press(self, command: Command) -> None:
        """Obey a button or a key, which can be answered only in the log."""

        def decline(error: BaseException | None) -> None:
            if error:
                log.warning("No %s: %s", command.name, error)

        try:
            if isinstance(answer := self.obey(command._replace(origin=Origin.BUTTON)), Future):
                answer.add_done_callback(lambda done: decline(done.exception()))
        except LifeledError as error:
            self.table.touch()
            decline(error)

    def catch_press(self) -> bool:
        """Light a dark table or end a notice, and return whether a press is thus spent.

        Nobody can see the board then, and so what the press would destroy.
        """
        if is_dark := self.table.is_dark:
            self.obey(Command("on", {"was_dark": True}))
        return is_dark or self.table.dismiss()

    def play_until(self, now: float) -> None:
        self.timetable.follow()
        self.table.play(now - self.played_until, 1 / self.output.fps)
        self.played_until, self.calm_until = now, -math.inf

    def catch_up(self, now: float) -> None:
        """Tell the output of all that has happened."""
        self.output.catch_up(now)
        self._drawn = self.progress

    @property
    def progress(self) -> tuple[object, ...]:
        """Numbers of which one changes whenever the table does."""
        table, game, banner = self.table, self.table.game, self.table.banner
        light = table.is_on, table.is_night, table.settings.brightness, table.gauge
        return table.touches, game.number, game.generation, light, banner and (banner.words, banner.left)

    @property
    def is_drawn(self) -> bool:
        """Whether the output has been told of all that has happened."""
        return self._drawn == self.progress

    @property
    def has_shown_run(self) -> bool:
        """Whether the present run has had a frame. Generation 0 always gets one, however slow the display."""
        return self._drawn is not None and self._drawn[1] == self.table.game.number

    def status(self) -> dict[str, Any]:
        """Return the status that lifeled ctl and the web give. Its keys are public."""
        table, output = self.table, self.output
        game, settings = table.game, table.settings
        world, ending, camera = game.world, game.lookahead.ending, game.world.camera
        return {
            "playing": what_is_playing(table),
            "run": game.number,
            "generation": game.generation,
            "paused": table.paused,
            "on": table.is_on,
            "population": world.population,
            "rows": table.view.rows(),
            "states": table.view.state_rows(),
            "size": list(settings.size),
            "rule": str(world.rule),
            "edges": world.edges,
            "borrowed": table.borrowed,
            "table_rule": str(settings.rule),
            "table_edges": settings.edges,
            "camera": camera and camera._asdict(),
            "soup": game.run.code,
            "tended": game.tended,
            "pattern": game.run.name or None,
            "scene": table.scene,
            "text": settings.text or None,
            "ending": ending._asdict() if ending and not table.lesson.hides_answer else None,
            "lesson": _lesson(table.lesson),
            "speed": table.speed,
            "brightness": settings.brightness,
            "colors": settings.colors,
            "palette": settings.palette,
            "night": table.is_night,
            "dims_in": table.dims_in and round(table.dims_in),
            "next": self.timetable.next,
            "is_usual": is_usual(table),
            "fps": round(output.measured_fps, 1),
            "late_frames": output.late_frames,
            "milliamps": output.frame.milliamps,
            "max_milliamps": output.encoder.max_milliamps,
            "limiting": output.frame.limiting,
            "display": settings.display,
            "link": output.display.link,
            "notice": table.trouble or table.gliders.notice or table.time_notice,
            "guarding": output.guard.is_acting,
            "warning": _GUARDING if output.guard.is_acting else None,
        }


def _lesson(lesson: Lesson) -> dict[str, Any] | None:
    """Anybody may see all of this: the answer is left out until the board has reached it."""
    if not (question := lesson.question):
        return None
    return {
        "number": question.number,
        "id": question.id,
        "row": question.row,
        "question": f"How will a row of {question.row} end?",
        "choices": CHOICES,
        "guess": question.guess,
        "on_board": question is lesson.on_board,
        "answer": question.answer._asdict() if question.is_answered else None,
    }
