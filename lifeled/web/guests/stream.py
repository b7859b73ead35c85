"""What each guest is sent: the table as the room sees it, and their own board."""

import asyncio
import time
from typing import Any

from starlette.websockets import WebSocket

from lifeled.client.asynchronous import AsyncClient
from lifeled.web.guests.roster import Guest, Roster
from lifeled.web.stream import WhileNeeded, as_text, watch_table

TICKS_A_SECOND = 8  # the table's picture, and the generations of a board that plays
# Only what is listed reaches a guest. The rest may give an answer away, or tell of the computer.
_SHOWN = ("size", "rows", "generation", "population", "paused", "lesson")


class GuestStream:
    def __init__(self, client: AsyncClient, roster: Roster) -> None:
        self._client, self._roster = client, roster
        self._sight: dict[str, Any] = {}
        self._table = "null"
        self._row: int | None = None
        self._running = WhileNeeded(self._run)

    @property
    def status(self) -> dict[str, Any] | None:
        """The table's newest status, if a guest is watching and the daemon answers."""
        return self._sight.get("status")

    async def serve(self, socket: WebSocket, guest: Guest) -> None:
        with self._running:
            await guest.feed.serve(socket)

    def tell(self, guest: Guest) -> None:
        """Send the guest what there is to see now. The table's part is encoded once for all."""
        if guest.feed.is_watched and self._sight:
            own = {
                "board": guest.board.sight(),
                "vote": guest.votes.get(self._row),
                "offer": guest.offer_state,
            }
            guest.feed.publish(f'{{"table":{self._table},"own":{as_text(own)}}}')

    async def _run(self) -> None:
        self._sight = {}
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(watch_table(self._client, self._see))
            due = time.monotonic()
            while True:
                await self._tick()
                due = max(due + 1 / TICKS_A_SECOND, time.monotonic())
                await asyncio.sleep(due - time.monotonic())

    def _see(self, sight: dict[str, Any]) -> None:
        self._sight = sight

    async def _tick(self) -> None:
        shown, self._row = None, None
        if status := self.status:
            self._row = status["lesson"] and status["lesson"]["row"]
            shown = {key: status[key] for key in _SHOWN} | {"light": self._sight["light"]}
        self._table = as_text(shown)
        for guest in self._roster.guests:
            if guest.feed.is_watched:
                guest.seen_at = time.monotonic()
                guest.board.play()
                self.tell(guest)
                await asyncio.sleep(0)  # the teacher must not wait for a whole class
