"""The live stream: one watch on the daemon, passed on to every viewer's WebSocket.

A viewer sends a message for each one that it has shown, and is never sent more than a few ahead. So a slow
viewer skips to the newest frame, and nothing queues up for it here, in the kernel or in its browser.
"""

import asyncio
import contextlib
import json
from collections.abc import Callable, Coroutine
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import LifeledError
from lifeled.web.messages import describe_error

MAX_VIEWERS = 64
AHEAD = 3  # messages; with one, every frame would wait for a round trip
PROTOCOL = "lifeled"
_REPEAT_SECONDS = 2  # so that the page can tell a still table from a lost network
_CHECK_SECONDS = 1
_RETRY_SECONDS = 0.25
_TRY_AGAIN_LATER = 1013


class Feed:
    """Sends each of its viewers the newest message. One viewer too many is sent `when_full` instead."""

    def __init__(self, max_viewers: int, when_full: str) -> None:
        self._max_viewers, self._when_full = max_viewers, when_full
        self._viewers: dict[asyncio.Task[None], asyncio.Event] = {}  # each one's sender, and its alarm
        self._newest = ""

    @property
    def is_watched(self) -> bool:
        return bool(self._viewers)

    def publish(self, message: object) -> None:
        text = json.dumps(message, separators=(",", ":"))
        if text != self._newest:
            self._newest = text
            for is_behind in self._viewers.values():
                is_behind.set()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept(PROTOCOL if PROTOCOL in socket.scope.get("subprotocols", ()) else None)
        if len(self._viewers) >= self._max_viewers:
            with contextlib.suppress(WebSocketDisconnect):
                await socket.send_json({"error": self._when_full})
                await socket.close(_TRY_AGAIN_LATER)
            return
        credit, is_behind = asyncio.BoundedSemaphore(AHEAD), asyncio.Event()
        sender = asyncio.create_task(self._send(socket, credit, is_behind))
        self._viewers[sender] = is_behind
        try:
            while (await socket.receive())["type"] == "websocket.receive":
                with contextlib.suppress(ValueError):  # it has answered more than it was sent
                    credit.release()
        finally:
            sender.cancel()
            del self._viewers[sender]
            if not self._viewers:
                self._newest = ""

    def dismiss(self) -> None:
        """Hang up on every viewer. None is sent anything more."""
        for sender in self._viewers:
            sender.cancel()

    async def _send(self, socket: WebSocket, credit: asyncio.Semaphore, is_behind: asyncio.Event) -> None:
        # uvicorn raises RuntimeError for a send that crosses the viewer's leaving.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            try:
                if not self._newest:
                    await is_behind.wait()
                while await credit.acquire():
                    is_behind.clear()
                    await socket.send_text(self._newest)
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(_REPEAT_SECONDS):
                            await is_behind.wait()
            finally:
                await socket.close()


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


async def watch_table(client: AsyncClient, report: Callable[[dict[str, Any]], None]) -> None:
    """Report each sight of the table, or an error while the daemon is absent or hung."""
    while True:
        try:
            async for sight in client.watch(check_after=_CHECK_SECONDS):
                report(sight)
        except LifeledError as error:
            report(describe_error(error))
        await asyncio.sleep(_RETRY_SECONDS)
