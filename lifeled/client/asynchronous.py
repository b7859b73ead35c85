"""The client for programs that use asyncio, such as lifeled web."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from pathlib import Path
from typing import Any

from lifeled.client import failures
from lifeled.client.messages import (
    MAX_ANSWER_BYTES,
    WATCH_ALL,
    WATCH_STATUS,
    NotLifeled,
    decode_answer,
    encode_request,
)

_MAX_CONNECTIONS = 16  # well below the daemon's limit on clients, so that lifeled ctl always has room


class AsyncClient:
    """Talks to one daemon. Each call makes a new connection, so the daemon may restart between calls."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turns = asyncio.Semaphore(_MAX_CONNECTIONS)

    async def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Send one request, and return its result."""
        async with self._connect() as connection:
            return await connection.ask(request)

    async def ask_with_status(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Send one command, and return the status after it together with the command's own result."""
        async with self._connect() as connection:
            result = await connection.ask(request)
            return await connection.ask({"command": "status"}) | result

    async def watch(self, request: Mapping[str, Any] = WATCH_ALL) -> AsyncGenerator[dict[str, Any], None]:
        """Yield each result of a watch. When the daemon stops, this raises DeviceError."""
        async with self._connect() as connection:
            yield await connection.ask(request)
            while True:
                yield await connection.next_result()

    async def watch_status(self) -> AsyncGenerator[dict[str, Any], None]:
        """Yield the status now and whenever it changes."""
        async with contextlib.aclosing(self.watch(WATCH_STATUS)) as results:
            async for result in results:
                yield result["status"]

    @contextlib.asynccontextmanager
    async def _connect(self) -> AsyncIterator["_AsyncConnection"]:
        async with self._turns:
            with failures.explaining_failures(self._path):
                reader, writer = await asyncio.open_unix_connection(self._path, limit=MAX_ANSWER_BYTES)
                try:
                    yield _AsyncConnection(reader, writer)
                finally:
                    writer.transport.abort()


class _AsyncConnection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        self._writer.write(encode_request(request))
        async with asyncio.timeout(failures.ANSWER_SECONDS):
            return await self.next_result()

    async def next_result(self) -> dict[str, Any]:
        try:
            return decode_answer(await self._reader.readline())
        except ValueError:  # the line is over the limit
            raise NotLifeled from None
