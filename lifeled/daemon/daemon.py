"""A table joined to its output: commands go in, and frames come out. The loop drives it."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from lifeled.daemon.output import Output
from lifeled.daemon.tasks import Tasks
from lifeled.displays.base import Display, Encoder
from lifeled.errors import LifeledError
from lifeled.show.commands.handlers import Command, carry_out, may_take_long
from lifeled.show.table import Table

log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, table: Table, encoder: Encoder, display: Display) -> None:
        self.table, self.output, self.tasks = table, Output(table, encoder, display), Tasks()
        self._is_night = False
        self._drawn: tuple[int, int, int] | None = None

    def obey(self, command: Command) -> Future[Any] | dict[str, Any] | None:
        """Carry out a command, or raise LifeledError. One that takes time returns its answer to come."""
        if may_take_long(command):
            self.tasks.check_room()
        outcome = carry_out(self.table, command)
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

        if command.name in ("next", "clear", "lesson"):
            command = Command(command.name, {**command.arguments, "by_button": True})
        try:
            if isinstance(answer := self.obey(command), Future):
                answer.add_done_callback(lambda done: decline(done.exception()))
        except LifeledError as error:
            self.table.touch()
            decline(error)

    def wake(self) -> None:
        """Answer a press in the dark. Nobody can see what it would destroy, so it only lights the table."""
        self.obey(Command("on", {"was_dark": True}))

    def catch_up(self, minute_of_day: Callable[[], int]) -> None:
        """Tell the output of all that has happened."""
        self._is_night = bool(self.table.settings.night) and self.table.is_night(minute_of_day())
        self.output.catch_up(self._is_night)
        self._drawn = self.progress

    @property
    def progress(self) -> tuple[int, int, int]:
        """Numbers of which one changes whenever the table does."""
        return self.table.touches, self.table.game.number, self.table.game.generation

    @property
    def is_drawn(self) -> bool:
        """Whether the output has been told of all that has happened."""
        return self._drawn == self.progress

    @property
    def has_shown_run(self) -> bool:
        """Whether the present run has had a frame. Generation 0 always gets one, however slow the display."""
        return self._drawn is not None and self._drawn[1] == self.table.game.number

    @property
    def is_idle(self) -> bool:
        """Whether the next frame would be the last one again."""
        return not self.table.is_playing and self.is_drawn and self.output.at_rest

    @property
    def is_night(self) -> bool:
        return self._is_night and self.table.untouched_for >= self.table.settings.night_wake

    @property
    def is_dark(self) -> bool:
        """Whether nobody can see the board, so that a press should only wake the table."""
        return not self.table.is_on or (self.is_night and not self.table.settings.night_brightness)
