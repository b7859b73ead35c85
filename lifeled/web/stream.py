"""The live stream: one watch on the daemon, passed on to every viewer."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from typing import Any

from starlette.websockets import WebSocket

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import LifeledError
from lifeled.web.feed import Feed

MAX_VIEWERS = 64
_CHECK_SECONDS = 1
_RETRY_SECONDS = 0.25


class WhileNeeded:
    """Runs a job for as long as anybody is inside a `with` block of this object."""

    def __init__(self, job: Callable[[], Coroutine[None, None, None]]) -> None:
        self._job, self._users = job, 0

    def __enter__(self) -> None:
        if not self._users:
            self._task = asyncio.create_task(self._job())
        self._users += 1

    def __exit__(self, *_: object) -> None:
        self._users -= 1
        if not self._users:
            self._task.cancel()


class PageStream:
    """The table for its own pages. The daemon builds these messages only while somebody watches."""

    def __init__(self, client: AsyncClient) -> None:
        self.feed = Feed(
            MAX_VIEWERS, f"{MAX_VIEWERS} pages are already open on this table; close one, or wait."
        )
        self._watching = WhileNeeded(
            lambda: watch_table(client, lambda sight: self.feed.publish(as_text(sight)))
        )

    async def serve(self, socket: WebSocket) -> None:
        with self._watching:
            await self.feed.serve(socket)


async def watch_table(client: AsyncClient, report: Callable[[dict[str, Any]], None]) -> None:
    """Report each sight of the table, or {"error": TEXT} while the daemon is absent or hung."""
    while True:
        try:
            async for sight in client.watch(check_after=_CHECK_SECONDS):
                report(sight)
        except LifeledError as error:
            report({"error": str(error)})
        await asyncio.sleep(_RETRY_SECONDS)


def as_text(message: object) -> str:
    return json.dumps(message, separators=(",", ":"))
