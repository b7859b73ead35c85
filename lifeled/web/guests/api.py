"""The routes under /guest. They ask the daemon for its status, and never send it anything else."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from lifeled.client.asynchronous import AsyncClient
from lifeled.daemon.queries import FateSearch
from lifeled.errors import DeviceError, LifeledError
from lifeled.life.work import finish
from lifeled.web.answers import Refusal, as_json
from lifeled.web.bodies import read_object
from lifeled.web.guard import offered_token
from lifeled.web.guests.roster import Guest, Roster
from lifeled.web.guests.stream import GuestStream
from lifeled.world.make import as_pattern

MAX_BODY_BYTES = 16_000
FATE_SECONDS = 5


class GuestApi:
    def __init__(self, client: AsyncClient, roster: Roster) -> None:
        self._client, self._roster, self._stream = client, roster, GuestStream(client, roster)
        self._fate_turn = asyncio.Lock()

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/join", self._join, methods=["POST"]),
            Route("/me", self._me),
            Route("/command", self._command, methods=["POST"]),
            WebSocketRoute("/stream", self._watch),
        ]

    async def _join(self, request: Request) -> Response:
        code = offered_token(request.scope)
        self._roster.check_code(code)
        asked, status = await read_object(request, MAX_BODY_BYTES), await self._status()
        self._roster.check_code(code)  # the class may have ended meanwhile
        return as_json({"key": self._roster.join(asked.get("name"), status).key})

    async def _me(self, request: Request) -> Response:
        return as_json({"name": self._roster.find(offered_token(request.scope)).name})

    async def _watch(self, socket: WebSocket) -> None:
        try:
            guest = self._roster.find(offered_token(socket.scope))
        except Refusal:
            await socket.close()
        else:
            await self._stream.serve(socket, guest)

    async def _command(self, request: Request) -> Response:
        guest = self._roster.find(offered_token(request.scope))
        asked = await read_object(request, MAX_BODY_BYTES)
        handlers: dict[str, Callable[[Guest, dict[str, Any]], Awaitable[dict[str, Any] | None]]]
        handlers = {"vote": self._vote, "offer": self._offer, "fate": self._fate}
        answer = await handlers.get(str(asked["command"]), self._use_board)(guest, asked)
        self._stream.tell(guest)
        return as_json(answer or {})

    async def _use_board(self, guest: Guest, asked: dict[str, Any]) -> None:
        guest.board.obey(asked, self._stream.status)

    async def _vote(self, guest: Guest, asked: dict[str, Any]) -> None:
        guest.vote((await self._status())["lesson"], asked.get("row"), asked.get("choice"))

    async def _offer(self, guest: Guest, asked: dict[str, Any]) -> None:
        """Offer the board as the guest made it, and not what it has since become."""
        table = guest.board.table
        if not table.game.as_made.population:
            raise LifeledError("your board is empty; draw something to offer.")
        guest.make_offer(finish(as_pattern(table.settings, table.game.as_made, f"From {guest.name}")))

    async def _fate(self, guest: Guest, asked: dict[str, Any]) -> dict[str, Any]:
        if guest.is_searching:
            raise Refusal(429, "your board's fate is still being worked out; wait for it.")
        guest.is_searching = True
        try:
            async with self._fate_turn:
                # A pupil could draw the lesson's row, and be told the answer.
                if (lesson := (await self._status())["lesson"]) and not lesson["answer"]:
                    raise Refusal(403, "fates stay hidden until the question is answered; step your board.")
                edits = guest.board.table.game.edits
                return {"summary": await _search(FateSearch(guest.board.table, FATE_SECONDS)), "edits": edits}
        finally:
            guest.is_searching = False

    async def _status(self) -> dict[str, Any]:
        try:
            return await self._client.ask({"command": "status"})
        except DeviceError:  # its message names the socket
            raise DeviceError("the table does not answer; try again in a moment.") from None


async def _search(search: FateSearch) -> str:
    work = search.work()
    while True:
        try:
            next(work)
        except StopIteration as done:
            return str(done.value["summary"])
        await asyncio.sleep(0)
