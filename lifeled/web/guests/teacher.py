"""/api/guests: the teacher invites guests, and sees their names, votes and offers."""

import ipaddress
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import segno
from starlette.requests import Request
from starlette.responses import Response

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import LifeledError
from lifeled.patterns.packing import pack_pattern
from lifeled.web.answers import as_json
from lifeled.web.bodies import read_object
from lifeled.web.catalog import preview
from lifeled.web.feed import Feed
from lifeled.web.guard import Lock
from lifeled.web.guests.roster import MAX_GUESTS, Guest, Roster

_LONGEST_ADDRESS = 300


class TeacherApi:
    """`own_address` returns the page's address as other computers would use it."""

    def __init__(
        self, client: AsyncClient, roster: Roster, lock: Lock, pages: Feed, own_address: Callable[[], str]
    ) -> None:
        self._client, self._roster, self._lock, self._pages = client, roster, lock, pages
        self._own_address = own_address
        self._address = ""

    async def serve(self, request: Request) -> Response:
        answer = await self._obey(await read_object(request)) if request.method == "POST" else {}
        row = request.query_params.get("row", "")[:18]  # the lesson's, whose votes count
        return as_json(answer | self._describe(int(row) if row.isdecimal() else None))

    def _describe(self, row: int | None) -> dict[str, Any]:
        guests = self._roster.guests
        offers = sorted((guest.offer, guest.name) for guest in guests if guest.offer)
        return {
            "invitation": self._roster.code and _invitation(self._address, self._roster.code),
            "max_guests": MAX_GUESTS,
            "guests": [
                {"number": each.number, "name": each.name, "here": each.feed.is_watched} for each in guests
            ],
            "votes": self._roster.votes(row),
            "offers": [
                {"number": offer.number, "name": name, "preview": preview(offer.pattern)}
                for offer, name in offers
            ],
        }

    async def _obey(self, asked: dict[str, Any]) -> dict[str, Any]:
        match asked:
            case {"command": "invite", "address": str(address)}:
                return self._invite(address)
            case {"command": "end"}:
                self._roster.end()
            case {"command": "remove", "number": int(number)}:
                self._roster.expel(self._guest(lambda guest: guest.number == number, "that guest has left."))
            case {"command": "accept" | "decline" as verdict, "number": int(number)}:
                await self._answer_offer(number, is_accepted=verdict == "accept")
            case _:
                raise LifeledError("the guests take invite, end, remove, accept or decline, from the page.")
        return {}

    def _invite(self, address: str) -> dict[str, Any]:
        """`address` is where the teacher's own browser found the page."""
        if _is_this_computer(address) or len(address) > _LONGEST_ADDRESS:
            address = self._own_address()
        self._address = address
        self._roster.invite()
        if self._lock.token:
            return {}
        # With no token, whoever can open the guest link could open the teacher's page beside it.
        self._pages.dismiss()
        return {"token": self._lock.close()}

    async def _answer_offer(self, number: int, is_accepted: bool) -> None:
        gone = "that offer has been replaced or taken back."
        guest = self._guest(lambda guest: bool(guest.offer and guest.offer.number == number), gone)
        offer = guest.offer
        if offer and is_accepted:
            await self._client.ask({"command": "load", "pattern": pack_pattern(offer.pattern)})
        if guest.offer is offer:
            guest.offer, guest.offer_state = None, "accepted" if is_accepted else "declined"

    def _guest(self, is_meant: Callable[[Guest], bool], otherwise: str) -> Guest:
        if guest := next(filter(is_meant, self._roster.guests), None):
            return guest
        raise LifeledError(otherwise)


@lru_cache(maxsize=1)  # the teacher's page asks every second
def _invitation(address: str, code: str) -> dict[str, Any]:
    link = f"{address}guest.html#{code}"
    rows = ["".join(".O"[dark] for dark in row) for row in segno.make_qr(link, error="m").matrix]
    return {"link": link, "qr": rows, "is_local": _is_this_computer(address)}


def _is_this_computer(address: str) -> bool:
    """Return whether the address leads each computer to itself, so that it is no use to a phone."""
    try:
        host = urlsplit(address).hostname or "localhost"
        return (
            host == "localhost" or (found := ipaddress.ip_address(host)).is_loopback or found.is_unspecified
        )
    except ValueError:
        return False
