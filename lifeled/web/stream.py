"""The live stream: one watch on the daemon, passed on to every viewer.

A viewer sends a message for each one that it has shown, and is never sent more than a few ahead. So a slow
viewer skips to the newest frame, and nothing queues up for it here, in the kernel or in its browser.
"""

import asyncio
import contextlib
import json

from starlette.websockets import WebSocket, WebSocketDisconnect

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import LifeledError

MAX_VIEWERS = 64
AHEAD = 3  # messages; with one, every frame would wait for a round trip
PROTOCOL = "lifeled"
_REPEAT_SECONDS = 5  # so that the page can tell a still table from a lost network
_RETRY_SECONDS = 0.25
_TRY_AGAIN_LATER = 1013


class Viewer:
    """One open page. `credit` is how many more messages it may be sent before it answers."""

    def __init__(self) -> None:
        self.credit = AHEAD
        self.is_behind = True
        self.wake = asyncio.Event()


class PageStream:
    """Watches the daemon while any page is open, and sends each page the newest message."""

    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._viewers: set[Viewer] = set()
        self._newest = ""
        self._watch: asyncio.Task[None] | None = None

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept(PROTOCOL if PROTOCOL in socket.scope.get("subprotocols", ()) else None)
        if len(self._viewers) >= MAX_VIEWERS:
            error = f"{MAX_VIEWERS} pages are already open on this table; close one, or wait."
            with contextlib.suppress(WebSocketDisconnect):
                await socket.send_json({"error": error})
                await socket.close(_TRY_AGAIN_LATER)
            return
        viewer = Viewer()
        self._viewers.add(viewer)
        # The daemon builds these messages only while somebody watches.
        self._watch = self._watch or asyncio.create_task(self._keep_watching())
        sending = asyncio.create_task(self._send(socket, viewer))
        try:
            while (await socket.receive())["type"] == "websocket.receive":
                viewer.credit = min(viewer.credit + 1, AHEAD)
                if viewer.is_behind:
                    viewer.wake.set()
        finally:
            sending.cancel()
            self._viewers.remove(viewer)
            if not self._viewers:
                self._watch.cancel()
                self._watch, self._newest = None, ""

    async def _send(self, socket: WebSocket, viewer: Viewer) -> None:
        # uvicorn raises RuntimeError for a send that crosses the viewer's leaving.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while True:
                viewer.wake.clear()
                if viewer.is_behind and viewer.credit and self._newest:
                    viewer.is_behind, viewer.credit = False, viewer.credit - 1
                    await socket.send_text(self._newest)
                    continue
                try:
                    async with asyncio.timeout(_REPEAT_SECONDS):
                        await viewer.wake.wait()
                except TimeoutError:
                    viewer.is_behind = True

    async def _keep_watching(self) -> None:
        while True:
            try:
                async for result in self._client.watch():
                    self._publish(result)
            except LifeledError as error:
                self._publish({"error": str(error)})
            await asyncio.sleep(_RETRY_SECONDS)

    def _publish(self, message: object) -> None:
        text = json.dumps(message, separators=(",", ":"))
        if text != self._newest:
            self._newest = text
            for viewer in self._viewers:
                viewer.is_behind = True
                viewer.wake.set()
