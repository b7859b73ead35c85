"""The client for programs that use asyncio, such as lifeled web."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from pathlib import Path
from typing import Any

from lifeled.client import messages
from lifeled.client.messages import MAX_ANSWER_BYTES, decode_answer, encode_request
from lifeled.errors import DeviceError

# Together well below the daemon's limit on clients, so that lifeled ctl always has room.
_MAX_CONNECTIONS, _MAX_EVENT_READERS = 16, 64
_EVENT_BYTES = 1 << 16  # about half of what is kept for a reader who has stalled


class AsyncClient:
    """Talks to one daemon. Each call makes a new connection, so the daemon may restart between calls."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turns = asyncio.Semaphore(_MAX_CONNECTIONS)
        self._event_turns = asyncio.Semaphore(_MAX_EVENT_READERS)

    async def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Send one request, and return its result."""
        async with self._sending(request) as answers:
            return await _next(answers, messages.ANSWER_SECONDS)

    async def ask_with_status(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Send one command, and return the status after it together with the command's own result."""
        async with self._sending(request, {"command": "status"}) as answers:
            result = await _next(answers, messages.ANSWER_SECONDS)
            return await _next(answers, messages.ANSWER_SECONDS) | result

    async def watch(
        self, request: Mapping[str, Any] = messages.WATCH_ALL, check_after: float | None = None
    ) -> AsyncGenerator[dict[str, Any], None]:
        """Yield each result of a watch. When the daemon stops, this raises DeviceError.

        A still table says nothing, and nor does a hung one. After `check_after` seconds of silence this
        asks whether it is there, and yields the last result again.
        """
        async with self._sending(request) as answers:
            result = await _next(answers, messages.ANSWER_SECONDS)
            while True:
                yield result
                try:
                    result = await _next(answers, check_after)
                except TimeoutError:
                    await self.ask(messages.GREETING)

    @contextlib.asynccontextmanager
    async def _sending(self, *requests: Mapping[str, Any]) -> AsyncIterator[asyncio.StreamReader]:
        """Send requests on a new connection, and yield the end at which their answers arrive.

        A command that was written to a hung daemon would be carried out whenever it woke, long after its
        sender had given up. So a harmless question goes first.
        """
        lines = b"".join(map(encode_request, requests))
        is_events = messages.WATCH_EVENTS in requests
        if is_events and self._event_turns.locked():
            raise DeviceError(f"{_MAX_EVENT_READERS} programs are reading the events already", "stop one")
        turns, limit = (self._event_turns, _EVENT_BYTES) if is_events else (self._turns, MAX_ANSWER_BYTES)
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(messages.explaining_failures(self._path))
            try:
                async with asyncio.timeout(messages.GREETING_SECONDS):
                    await stack.enter_async_context(turns)
                    answers, writer = await asyncio.open_unix_connection(self._path, limit=limit)
                    stack.callback(writer.transport.abort)
                    writer.write(encode_request(messages.GREETING))
                    await _next(answers)
            except TimeoutError:
                raise ConnectionError(f"it was silent for {messages.GREETING_SECONDS:g} seconds") from None
            writer.write(lines)
            yield answers


async def _next(answers: asyncio.StreamReader, seconds: float | None = None) -> dict[str, Any]:
    try:
        async with asyncio.timeout(seconds):
            return decode_answer(await answers.readline())
    except ValueError:  # the line is over the limit
        raise ConnectionError(messages.NOT_LIFELED) from None
