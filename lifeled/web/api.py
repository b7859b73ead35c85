"""The HTTP API. Patterns are parsed here, so that the daemon is only ever handed cells."""

import asyncio
import contextlib
import ctypes
import json
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.websockets import WebSocket

from lifeled.client.asynchronous import AsyncClient
from lifeled.client.messages import WATCH_EVENTS
from lifeled.errors import DeviceError, LifeledError
from lifeled.library.folders import name_of_file
from lifeled.life.rule import NAMED_RULES
from lifeled.life.work import Result
from lifeled.patterns.packing import MAX_PACKED_CELLS, unpack_board
from lifeled.patterns.pattern import Pattern
from lifeled.patterns.read import gunzipped, parse_pattern
from lifeled.patterns.write import to_rle
from lifeled.remote import Remote
from lifeled.settings.palettes import SCHEMES
from lifeled.web.catalog import catalog
from lifeled.web.guard import Guard
from lifeled.web.messages import MAX_BODY_BYTES, Refusal, as_json, read_body, read_object
from lifeled.web.stream import MAX_VIEWERS, Feed, WhileNeeded, watch_table

MAX_WAITING_PATTERNS = 8
_JOINED_LINES = re.compile(rb"(!|#[A-Za-z])[^\r\n]*+")
_SEND_WHOLE = "send the file as it is, with curl --data-binary @FILE"
# The socket's own queries, and the verbs that only lifeled ctl has, are never passed on.
_ELSEWHERE = {
    "status": "GET /api/status",
    "watch": "GET /api/events",
    "about": "GET /api/library",
    "fate": "GET /api/fate",
    "progress": "GET /api/fate",
    "board": "GET /api/board",
    "save": "GET /api/board",
    "erase": '{"command": "draw", "erase": [[X, Y]]}',
}


class Worker:
    """Runs slow jobs off the event loop, one at a time, which bounds their memory."""

    def __init__(self, max_waiting: int) -> None:
        self._room = max_waiting
        self._turn = asyncio.Lock()

    async def do(self, job: Callable[[], Result]) -> Result:
        if not self._room:
            raise Refusal(429, "earlier patterns are still being read", "try again in a moment")
        self._room -= 1
        try:
            async with self._turn:
                return await asyncio.to_thread(job)
        finally:
            self._room += 1
            with contextlib.suppress(AttributeError):  # glibc would keep what the job has freed
                ctypes.CDLL(None).malloc_trim(0)


class Api:
    """The handlers of the routes under /api."""

    def __init__(self, client: AsyncClient, guard: Guard, simulated: bool) -> None:
        self._client, self._guard, self._simulated = client, guard, simulated
        self._reader, self._librarian = Worker(MAX_WAITING_PATTERNS), Worker(2 * MAX_VIEWERS)
        self._remote = Remote(client, self._reader.do)
        self._fate_turn = asyncio.Lock()  # a whole class may ask at once, and the daemon takes only a few
        when_full = f"{MAX_VIEWERS} pages are already open on this table; close one, or wait."
        self.feed = Feed(MAX_VIEWERS, when_full)
        self._watching = WhileNeeded(lambda: watch_table(client, self.feed.publish))

    async def stream(self, socket: WebSocket) -> None:
        with self._watching:  # the daemon builds these messages only while somebody watches
            await self.feed.serve(socket)

    async def status(self, request: Request) -> Response:
        return as_json(await self._ask("status"))

    async def events(self, request: Request) -> Response:
        """Send each event as a line of JSON, or in the form that an EventSource asks for."""
        is_sse = "text/event-stream" in request.headers.get("accept", "")
        lines = self._event_lines("data: {}\n\n" if is_sse else "{}\n")
        await anext(lines)  # an absent table is refused before the answer begins
        return StreamingResponse(lines, media_type="text/event-stream" if is_sse else "application/x-ndjson")

    async def _event_lines(self, form: str) -> AsyncIterator[str]:
        async with contextlib.aclosing(self._client.watch(WATCH_EVENTS)) as events:
            await anext(events)
            yield ""
            with contextlib.suppress(DeviceError):  # the table has stopped, and so does the answer
                async for event in events:
                    yield form.format(json.dumps(event))

    async def command(self, request: Request) -> Response:
        """Pass a command on to the daemon, which judges it."""
        asked = await read_object(request)
        name = asked["command"]
        if isinstance(name, str) and name in _ELSEWHERE:
            raise LifeledError(f'there is no command "{name}" here', f"use {_ELSEWHERE[name]}")
        return as_json(await self._remote.carry_out(asked))

    async def touch(self, request: Request) -> Response:
        """Pause, then draw, so that a first touch on a running table takes one round trip."""
        asked = await read_object(request) | {"command": "draw"}
        # A needless pause would start a frame, which the touch must then wait out.
        if not (await self._ask("status"))["paused"]:
            await self._ask("pause")
        return as_json(await self._client.ask_with_status(asked))

    async def upload(self, request: Request) -> Response:
        data, file_name = await read_body(request), request.query_params.get("name", "")
        content_type = request.headers.get("content-type", "").lower()
        if content_type.startswith("multipart/"):
            raise Refusal(415, "the upload is a form", _SEND_WHOLE, page_fix="")
        # curl -d @FILE drops the line breaks, so a file's first comment swallows its cells.
        if "urlencoded" in content_type and _JOINED_LINES.fullmatch(data):
            raise Refusal(415, "the upload has lost its line breaks", _SEND_WHOLE, page_fix="")

        def read() -> Pattern:
            origin = file_name or "the pattern"
            if len(gunzipped(data, origin, MAX_BODY_BYTES)) > MAX_BODY_BYTES:  # a Pi could take minutes
                raise Refusal(413, "the upload unpacks to over 1 MB", "use a smaller pattern")
            pattern = parse_pattern(data, origin, MAX_PACKED_CELLS)
            return replace(pattern, name=pattern.name or name_of_file(file_name))

        return as_json(await self._remote.load(read, request.query_params))

    async def download(self, request: Request) -> Response:
        answer = await self._ask("board")
        text = await self._reader.do(lambda: to_rle(unpack_board(answer)))
        stem = "-".join(re.findall("[a-z0-9]+", answer["pattern"]["name"].lower()))[:50] or "board"
        disposition = f'attachment; filename="{stem}.rle"'
        return Response(text, media_type="text/plain", headers={"Content-Disposition": disposition})

    async def library(self, request: Request) -> Response:
        about, size = await self._ask("about"), (await self._ask("status"))["size"]
        return as_json({"patterns": await self._librarian.do(lambda: catalog(about, size))})

    async def fate(self, request: Request) -> Response:
        search = asyncio.create_task(self._find_fate())
        try:
            while not (await asyncio.wait([search], timeout=0.25))[0]:
                if await request.is_disconnected():
                    return Response(status_code=408)
            return as_json(search.result())
        finally:
            search.cancel()  # the daemon stops a search that nobody waits for

    async def _find_fate(self) -> dict[str, Any]:
        async with self._fate_turn:
            return await self._ask("fate")

    async def fate_progress(self, request: Request) -> Response:
        return as_json(await self._ask("progress"))

    async def page(self, request: Request) -> Response:
        """Answer with what the page needs for its controls, and with the token, which it may have lost."""
        about = await self._ask("about")  # its config file can add palettes and scenes
        response = as_json(
            {
                "simulated": self._simulated,
                "token": self._guard.token,
                "rules": NAMED_RULES,
                "colors": SCHEMES,
                "palettes": about["palettes"],
                "scenes": about["scenes"],
                "max_upload_bytes": MAX_BODY_BYTES,
            }
        )
        self._guard.remember_token(request, response)
        return response

    async def _ask(self, query: str) -> dict[str, Any]:
        return await self._client.ask({"command": query})
