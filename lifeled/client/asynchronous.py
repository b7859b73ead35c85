"""The client for programs that use asyncio, such as lifeled web."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from pathlib import Path
from typing import Any

from lifeled.client import messages

_MAX_CONNECTIONS = 16  # well below the daemon's limit on clients, so that lifeled ctl always has room


class AsyncClient:
    """Talks to one daemon. Each call makes a new connection, so the daemon may restart between calls."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turns = asyncio.Semaphore(_MAX_CONNECTIONS)

    async def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Send one request, and return its result."""
        line = messages.encode_request(request)
        async with self._connect() as connection:
            return await connection.ask(line)

    async def ask_with_status(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Send one command, and return the status after it together with the command's own result."""
        line = messages.encode_request(request)
        async with self._connect() as connection:
            result = await connection.ask(line)
            return await connection.ask(messages.encode_request({"command": "status"})) | result

    async def watch(
        self, request: Mapping[str, Any] = messages.WATCH_ALL, check_after: float | None = None
    ) -> AsyncGenerator[dict[str, Any], None]:
        """Yield each result of a watch. When the daemon stops, this raises DeviceError.

        A still table says nothing, and nor does a hung one. `check_after` seconds of silence tell them apart.
        """
        async with self._connect() as connection:
            yield await connection.ask(messages.encode_request(request))
            while True:
                try:
                    async with asyncio.timeout(check_after):
                        result = await connection.next_result()
                except TimeoutError:
                    async with self._connect():
                        continue
                yield result

    @contextlib.asynccontextmanager
    async def _connect(self) -> AsyncIterator["_AsyncConnection"]:
        """Yield a connection on which the daemon has just answered.

        A command that was written to a hung daemon would be carried out whenever it woke, long after its
        sender had given up. So a harmless question goes first.
        """
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(messages.explaining_failures(self._path))
            try:
                async with asyncio.timeout(messages.GREETING_SECONDS):
                    await stack.enter_async_context(self._turns)
                    reader, writer = await asyncio.open_unix_connection(
                        self._path, limit=messages.MAX_ANSWER_BYTES
                    )
                    stack.callback(writer.transport.abort)
                    connection = _AsyncConnection(reader, writer)
                    await connection.ask(messages.encode_request(messages.GREETING))
            except TimeoutError:
                raise ConnectionError(f"it was silent for {messages.GREETING_SECONDS:g} seconds") from None
            yield connection


class _AsyncConnection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def ask(self, line: bytes) -> dict[str, Any]:
        self._writer.write(line)
        async with asyncio.timeout(messages.ANSWER_SECONDS):
            return await self.next_result()

    async def next_result(self) -> dict[str, Any]:
        try:
            return messages.decode_answer(await self._reader.readline())
        except ValueError:  # the line is over the limit
            raise messages.NotLifeled from None
