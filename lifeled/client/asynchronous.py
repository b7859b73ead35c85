"""The control socket, for a program that must never wait."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from typing import Any

from lifeled.client.blocking import ANSWER_SECONDS, explain_unreachable, result_of
from lifeled.client.messages import encode_message

_LONGEST_LINE = 1 << 22
_AT_ONCE = 16  # well below the daemon's limit on clients, so that lifeled ctl always has room


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        self._writer.write(encode_message(request))
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await self.next_result()
        except TimeoutError:
            raise TimeoutError(f"it was silent for {ANSWER_SECONDS:g} seconds") from None

    async def next_result(self) -> dict[str, Any]:
        try:
            return result_of(await self._reader.readline())
        except ValueError:  # a line with no end
            raise ConnectionError("that is not a lifeled") from None


class Control:
    """Each use is a new connection, so a daemon that has restarted needs no care."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turns = asyncio.Semaphore(_AT_ONCE)

    @contextlib.asynccontextmanager
    async def connected(self) -> AsyncIterator[Connection]:
        try:
            async with self._turns:
                reader, writer = await asyncio.open_unix_connection(self._path, limit=_LONGEST_LINE)
                try:
                    yield Connection(reader, writer)
                finally:
                    writer.transport.abort()
        except OSError as error:
            raise explain_unreachable(self._path, error) from None

    async def ask(self, name: str) -> dict[str, Any]:
        async with self.connected() as connection:
            return await connection.ask({"command": name})

    async def obey(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Return the status after the command, with whatever the command itself answers."""
        async with self.connected() as connection:
            answer = await connection.ask(request)
            return await connection.ask({"command": "status"}) | answer
