"""Runs slow jobs off the event loop, one at a time, which bounds their memory."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from lifeled.web.answers import Refusal

Result = TypeVar("Result")


class Worker:
    """A queue of jobs that refuses more once `max_waiting` are in it."""

    def __init__(self, max_waiting: int) -> None:
        self._room = max_waiting
        self._turn = asyncio.Lock()

    async def do(self, job: Callable[[], Result]) -> Result:
        if not self._room:
            raise Refusal(429, "earlier patterns are still being read; try again in a moment.")
        self._room -= 1
        try:
            async with self._turn:
                return await asyncio.to_thread(job)
        finally:
            self._room += 1
