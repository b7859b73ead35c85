"""The web server: its routes, the page's files, the guard in front of both, and uvicorn to run them."""

import ctypes
import signal
import socket
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router, WebSocketRoute
from starlette.staticfiles import StaticFiles

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import LifeledError, quoted
from lifeled.web.address import Address
from lifeled.web.api import Api
from lifeled.web.guard import Guard
from lifeled.web.guests.api import GuestApi
from lifeled.web.guests.roster import Roster
from lifeled.web.guests.teacher import TeacherApi
from lifeled.web.messages import Refusal, as_refusal

STATIC = Path(__file__).with_name("static")
MAX_CONNECTIONS = 600  # a browser opens up to six, besides its stream
_M_MMAP_THRESHOLD = -3
_IDLE_SECONDS = 75  # clients mostly hang up first; a command that crossed our hanging up would be lost
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def create_app(table: Path, address: Address, token: str | None, roster: Roster, simulated: bool) -> Guard:
    """`table` is the control socket."""
    app = Starlette(exception_handlers={LifeledError: _refuse, HTTPException: _refuse})
    client, guard = AsyncClient(table), Guard(app, address.host, token, table)
    api, guests = Api(client, guard, simulated), GuestApi(client, roster)
    teacher = TeacherApi(client, roster, guard, api.feed, address)
    routes = [
        Route("/status", api.status),
        Route("/events", api.events),
        Route("/command", api.command, methods=["POST"]),
        Route("/touch", api.touch, methods=["POST"]),
        Route("/board", api.download),
        Route("/board", api.upload, methods=["POST"]),
        Route("/library", api.library),
        Route("/fate", api.fate),
        Route("/fate/progress", api.fate_progress),
        Route("/guests", teacher.serve, methods=["GET", "POST"]),
        Route("/page", api.page),
        WebSocketRoute("/stream", api.stream),
    ]
    guest_routes = [
        Route("/join", guests.join, methods=["GET", "POST"]),
        Route("/me", guests.me),
        Route("/command", guests.command, methods=["POST"]),
        WebSocketRoute("/stream", guests.stream),
    ]
    app.mount("/api", Router(routes))
    app.mount("/guest", Router(guest_routes))
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return guard


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, LifeledError):
        return as_refusal(error)
    assert isinstance(error, HTTPException)
    allowed = (error.headers or {}).get("Allow")
    advice = f"it takes {allowed}" if allowed else "the page is at /, and the API starts at /api/status"
    cause = f"there is no {request.method} for {quoted(request.scope['path'])}"
    response = as_refusal(Refusal(error.status_code, cause, advice))
    response.headers.update(error.headers or {})
    return response


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for connection in list(self.server_state.connections):  # a stream of events never ends by itself
            connection.transport.abort()
        await super().shutdown(sockets)


def serve(app: Guard, listener: socket.socket) -> None:
    """Serve until a signal arrives. No request is logged."""
    # Unless it is given a threshold, glibc raises it after one large upload, and then never returns memory.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 300_000)  # just over asyncio's read buffer
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="error",
        access_log=False,
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        headers=list(_HEADERS.items()),
        limit_concurrency=MAX_CONNECTIONS,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=2,
        ws_max_size=1024,
        ws_per_message_deflate=False,  # it would compress each frame once for every viewer
    )
    server = _Server(config)
    # uvicorn raises its signal again when it has stopped, which by default would skip all cleaning up.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    server.run([listener])
