"""The routes under /guest. They ask the daemon for its status, and never send it anything else."""

import asyncio
import time
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket

from lifeled.client.asynchronous import AsyncClient
from lifeled.daemon.queries import FateSearch
from lifeled.errors import DeviceError, LifeledError, quoted
from lifeled.web.guard import offered_token
from lifeled.web.guests.board import blank_for
from lifeled.web.guests.roster import Guest, Roster
from lifeled.web.messages import Refusal, as_json, read_object
from lifeled.web.stream import WhileNeeded, watch_table
from lifeled.world.base import FixedWorld

MAX_BODY_BYTES = 16_000
FATE_SECONDS = 5
TICKS_A_SECOND = 8  # the table's picture, and the generations of a board that plays
_SAVE_EVERY = 40  # generations of a board that plays; after a kill it plays them again
# Only what is listed reaches a guest. The rest may give an answer away, or tell of the computer.
_SHOWN = ("size", "rows", "generation", "population", "paused", "lesson")


class GuestApi:
    def __init__(self, client: AsyncClient, roster: Roster) -> None:
        self._client, self._roster = client, roster
        self._sight: dict[str, Any] = {}  # the daemon's newest, while a guest is watching
        self._running, self._fate_turn = WhileNeeded(self._run), asyncio.Lock()

    async def join(self, request: Request) -> Response:
        code = offered_token(request.scope)
        self._roster.check_code(code)
        if request.method != "POST":  # the page only asks whether its link is still good
            return as_json({})
        asked, status = await read_object(request, MAX_BODY_BYTES), await self._status()
        self._roster.check_code(code)  # the class may have ended meanwhile
        if asked["command"] == "claim":
            return as_json({"key": self._roster.claim(str(asked.get("name")))})
        return as_json({"key": self._roster.join(asked.get("name"), blank_for(status))})

    async def me(self, request: Request) -> Response:
        return as_json({"standing": self._roster.standing_of(offered_token(request.scope))})

    async def stream(self, socket: WebSocket) -> None:
        try:
            with self._running:
                await self._roster.find(offered_token(socket.scope)).feed.serve(socket)
        except Refusal:
            await socket.close()

    async def command(self, request: Request) -> Response:
        guest = self._roster.find(offered_token(request.scope))
        match asked := await read_object(request, MAX_BODY_BYTES):
            case {"command": "fate"}:
                return as_json(await self._fate(guest))
            case {"command": "vote"}:
                self._vote(guest, (await self._status())["lesson"], asked.get("id"), str(asked.get("choice")))
            case {"command": "rename"}:
                guest.name = self._roster.free_name(asked.get("name"), guest)
            case {"command": "leave"}:
                self._roster.leave(guest)
            case {"command": "offer"}:
                guest.make_offer()
            case _:
                guest.board.obey(asked, blank_for(self._sight["status"]) if "status" in self._sight else None)
        self._roster.save(guest)
        self._tell(guest)
        return as_json({})

    def _vote(self, guest: Guest, lesson: dict[str, Any], question: object, choice: str) -> None:
        if not self._roster.takes_votes(lesson) or lesson["id"] != question:
            raise LifeledError("that vote is over", "wait for the next question")
        if choice not in lesson["choices"]:
            raise LifeledError(f"{quoted(choice)} is not one of the choices")
        guest.votes[lesson["id"]] = choice

    async def _fate(self, guest: Guest) -> dict[str, Any]:
        if guest.waiting.locked():
            raise Refusal(429, "your board's fate is still being worked out", "wait for it")
        async with guest.waiting, self._fate_turn:
            # A pupil could draw the lesson's row, and be told the answer.
            if (lesson := (await self._status())["lesson"]) and not lesson["answer"]:
                raise Refusal(403, "fates stay hidden until the question is answered", "step your board")
            board, edits = guest.board, guest.board.edits
            search = FateSearch(FixedWorld(board.now), board.generation, FATE_SECONDS).work()
            try:
                while True:
                    next(search)
                    await asyncio.sleep(0)
            except StopIteration as done:
                return {"summary": done.value["summary"], "edits": edits}

    async def _status(self) -> dict[str, Any]:
        try:
            return await self._client.ask({"command": "status"})
        except DeviceError:  # its message names the socket
            raise Refusal(503, "the table does not answer", "try again in a moment") from None

    async def _run(self) -> None:
        self._sight = {}
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(watch_table(self._client, lambda sight: setattr(self, "_sight", sight)))
            while True:
                await asyncio.gather(asyncio.sleep(1 / TICKS_A_SECOND), self._tick())

    async def _tick(self) -> None:
        for guest in self._roster.guests:
            if guest.feed.is_watched:
                guest.seen_at = time.monotonic()
                if not guest.board.paused:
                    guest.board.play()
                    if guest.board.paused or not guest.board.generation % _SAVE_EVERY:
                        self._roster.save(guest)
                self._tell(guest)
                await asyncio.sleep(0)  # the teacher must not wait for a whole class

    def _tell(self, guest: Guest) -> None:
        if guest.feed.is_watched and self._sight:
            status = self._sight.get("status")
            table = status and {key: status[key] for key in _SHOWN} | {"light": self._sight["light"]}
            lesson = status and status["lesson"]
            own = {
                "number": guest.number,
                "name": guest.name,
                "board": guest.board.sight(),
                "vote": lesson and guest.votes.get(lesson["id"]),
                "may_vote": self._roster.takes_votes(lesson),
                "offer": {"count": guest.offers, "state": guest.offer_state},
            }
            guest.feed.publish({"table": table, "own": own})
