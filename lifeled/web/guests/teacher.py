"""/api/guests: the teacher invites guests, sees their names and votes, and answers their offers."""

import asyncio
import io
import re
import secrets
import zipfile
from collections import Counter
from functools import lru_cache
from typing import Any

import segno
from starlette.requests import Request
from starlette.responses import Response

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import LifeledError
from lifeled.library.folders import stem_for
from lifeled.life.board import Board
from lifeled.patterns.packing import pack_pattern
from lifeled.web.address import Address
from lifeled.web.catalog import preview
from lifeled.web.guard import Guard
from lifeled.web.guests.board import as_file, as_pattern
from lifeled.web.guests.roster import MAX_GUESTS, MOVES, Guest, Roster
from lifeled.web.messages import as_json, read_object
from lifeled.web.stream import Feed

_LONGEST_ADDRESS = 300
# An address that leads each computer to itself, so that it is no use to a phone.
_THIS_COMPUTER = re.compile(r"https?://(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])[:/]", re.I)


class TeacherApi:
    def __init__(self, client: AsyncClient, roster: Roster, guard: Guard, pages: Feed, own: Address) -> None:
        self._client, self._roster, self._guard, self._pages = client, roster, guard, pages
        self._own_address, self._answering = own, asyncio.Lock()

    async def serve(self, request: Request) -> Response:
        asked = await read_object(request) if request.method == "POST" else None
        if asked == {"command": "download"}:
            return Response(self._zipped(), media_type="application/zip")
        answer = await self._obey(asked) if asked else {}
        return as_json(answer | self._describe(request.query_params.get("question", "")))

    def _describe(self, question: str) -> dict[str, Any]:
        """`question` is the id of the lesson's, whose votes count."""
        roster, invitation = self._roster, self._roster.invitation
        return {
            "invitation": invitation and _link(invitation.address, invitation.code),
            "max_guests": MAX_GUESTS,
            "guests": [_listed(guest) for guest in roster.everybody],
            "votes": Counter(guest.votes[question] for guest in roster.guests if question in guest.votes),
            "trouble": roster.trouble,
        }

    async def _obey(self, asked: dict[str, Any]) -> dict[str, Any]:
        roster = self._roster
        guest = next((each for each in roster.everybody if each.number == asked.get("number")), None)
        match asked:
            case {"command": "invite", "address": str(address)}:
                if not self._guard.token:  # whoever can open the guest link could open the teacher's page
                    self._guard.token = secrets.token_urlsafe(16)
                    self._pages.dismiss()
                # That address is where the teacher's own browser found the page.
                is_usable = len(address) <= _LONGEST_ADDRESS and not _THIS_COMPUTER.match(address)
                roster.invite(address if is_usable else self._own_address.urls()[-1], self._guard.token)
                return {"token": self._guard.token}
            case {"command": "end"}:
                roster.end()
            case {"command": "close", "question": str(question)}:
                if roster.invitation:
                    roster.invitation.closed.append(question)
                    roster.save()
            case {"command": "keep"}:
                for each in roster.everybody:
                    if each.work:
                        await self._send("keep", each.work, each.name)
            case {"command": str(move)} if guest and move in MOVES:
                roster.move(guest, move)
            case {"command": "answer", "state": "accepted" | "declined" | "waiting" as state} if guest:
                await self._answer_offer(guest, asked.get("offer"), state)
            case _:
                raise LifeledError("that guest has left, or the class has ended")
        return {}

    async def _answer_offer(self, guest: Guest, count: object, state: str) -> None:
        """The state "waiting" takes an answer back."""
        async with self._answering:
            if not guest.offer or guest.offers != count:
                raise LifeledError("that offer has been replaced", "look at the new one")
            if (guest.offer_state, state) == ("waiting", "accepted"):
                await self._send("load", guest.offer, guest.name)
            if guest.offers == count and "waiting" in (guest.offer_state, state):
                guest.offer_state = state
                self._roster.save(guest)

    async def _send(self, command: str, board: Board, name: str) -> None:
        status = await self._client.ask({"command": "status"})
        wraps_alike = (status["size"], status["table_edges"]) == ([board.width, board.height], "wrap")
        pattern = as_pattern(board, f"From {name}", unwraps=not wraps_alike)
        await self._client.ask({"command": command, "pattern": pack_pattern(pattern)})

    def _zipped(self) -> bytes:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for guest in self._roster.everybody:
                if guest.work:
                    archive.writestr(f"{guest.number:02}-{stem_for(guest.name)}.rle", as_file(guest.work))
        return data.getvalue()


def _listed(guest: Guest) -> dict[str, Any]:
    offer = guest.offer if guest.offer_state == "waiting" and guest.has("in") else None
    return {
        "number": guest.number,
        "name": guest.name,
        "standings": sorted(set(guest.keys.values())),
        "here": guest.feed.is_watched,
        "has_work": bool(guest.work),
        "offer": offer and {"count": guest.offers, "preview": preview(as_pattern(offer, unwraps=True))},
    }


@lru_cache(maxsize=1)  # the teacher's page asks every second
def _link(address: str, code: str) -> dict[str, Any]:
    link = f"{address}guest.html#{code}"
    rows = ["".join(".O"[dark] for dark in row) for row in segno.make_qr(link, error="m").matrix]
    return {"link": link, "qr": rows, "is_local": bool(_THIS_COMPUTER.match(address))}
