"""Long answers to commands, which take turns in the loop's spare time."""

from collections import deque
from concurrent.futures import Future
from typing import Any

from lifeled.errors import LifeledError
from lifeled.life.work import Work

_MAX_TASKS = 8


class Tasks:
    def __init__(self) -> None:
        self._queue: deque[tuple[Work[Any], Future[Any]]] = deque()

    def check_room(self) -> None:
        """Refuse a long job, before it has changed anything, if too many are waiting."""
        if len(self._queue) >= _MAX_TASKS:
            raise LifeledError("the table is still working on earlier commands; try again in a moment.")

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
