"""The web application: its routes, the page's files, and the guard in front of both."""

from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route, Router, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import LifeledError, quoted
from lifeled.web.answers import Refusal, as_refusal
from lifeled.web.api import Api
from lifeled.web.guard import Guard, Lock, own_names
from lifeled.web.guests.api import GuestApi
from lifeled.web.guests.roster import Roster
from lifeled.web.guests.teacher import TeacherApi
from lifeled.web.stream import PageStream

STATIC = Path(__file__).with_name("static")


def create_app(
    socket: Path, host: str, token: str | None, own_address: Callable[[], str], simulated: bool = False
) -> ASGIApp:
    """`own_address` returns the page's address as other computers would use it."""
    client, lock, roster = AsyncClient(socket), Lock(token), Roster()
    api, stream = Api(client, lock, simulated), PageStream(client)
    teacher = TeacherApi(client, roster, lock, stream.feed, own_address)
    routes = [
        Route("/status", api.status),
        Route("/command", api.command, methods=["POST"]),
        Route("/touch", api.touch, methods=["POST"]),
        Route("/board", api.board, methods=["GET", "POST"]),
        Route("/library", api.library),
        Route("/fate", api.fate),
        Route("/fate/progress", api.fate_progress),
        Route("/guests", teacher.serve, methods=["GET", "POST"]),
        Route("/page", api.page),
        WebSocketRoute("/stream", stream.serve),
    ]
    app = Starlette(
        routes=[
            Mount("/api", Router(routes)),
            Mount("/guest", Router(GuestApi(client, roster).routes())),
            Mount("/", _PageFiles(directory=STATIC, html=True)),
        ],
        exception_handlers={LifeledError: _refuse, HTTPException: _refuse},
    )
    return Guard(app, own_names(host), lock)


class _PageFiles(StaticFiles):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await super().__call__(scope, receive, send)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, LifeledError):
        return as_refusal(error)
    assert isinstance(error, HTTPException)
    allowed = (error.headers or {}).get("Allow")
    advice = f"it takes {allowed}" if allowed else "the page is at /, and the API starts at /api/status"
    message = f"there is no {request.method} for {quoted(request.scope['path'])}; {advice}."
    response = as_refusal(Refusal(error.status_code, message))
    response.headers.update(error.headers or {})
    return response
