"""/api/guests: the teacher invites guests, and sees their names, votes and offers."""

import ipaddress
from collections import Counter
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
from lifeled.web.catalog import preview
from lifeled.web.guard import Lock
from lifeled.web.guests.roster import MAX_GUESTS, Roster, new_code
from lifeled.web.messages import as_json, read_object
from lifeled.web.stream import Feed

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
        return as_json(answer | self._describe(request.query_params.get("row", "")))

    def _describe(self, row: str) -> dict[str, Any]:
        """`row` is the lesson's, whose votes count."""
        guests = self._roster.guests
        offers = sorted((guest.offer, guest.name) for guest in guests if guest.offer)
        return {
            "invitation": self._roster.code and _invitation(self._address, self._roster.code),
            "max_guests": MAX_GUESTS,
            "guests": [
                {"number": each.number, "name": each.name, "here": each.feed.is_watched} for each in guests
            ],
            "votes": Counter(guest.votes[row] for guest in guests if row in guest.votes),
            "offers": [
                {"number": offer.number, "name": name, "preview": preview(offer.pattern)}
                for offer, name in offers
            ],
        }

    async def _obey(self, asked: dict[str, Any]) -> dict[str, Any]:
        match asked:
            case {"command": "invite", "address": str(address)}:
                # That is where the teacher's own browser found the page.
                is_usable = len(address) <= _LONGEST_ADDRESS and not _is_this_computer(address)
                self._address = address if is_usable else self._own_address()
                self._roster.code = self._roster.code or new_code()
                if not self._lock.token:  # whoever can open the guest link could open the teacher's page
                    self._pages.dismiss()
                    return {"token": self._lock.close()}
            case {"command": "end"}:
                self._roster.end()
            case {"command": "remove", "number": int(number)}:
                for guest in self._roster.guests:
                    if guest.number == number:
                        self._roster.remove(guest)
                        self._roster.code = new_code()  # or they could join again
            case {"command": "accept" | "decline" as verdict, "number": int(number)}:
                await self._answer_offer(number, is_accepted=verdict == "accept")
            case _:
                raise LifeledError("the guests have no such command", "use the page's buttons")
        return {}

    async def _answer_offer(self, number: int, is_accepted: bool) -> None:
        for guest in self._roster.guests:
            if (offer := guest.offer) and offer.number == number:
                if is_accepted:
                    await self._client.ask({"command": "load", "pattern": pack_pattern(offer.pattern)})
                if guest.offer is offer:
                    guest.offer, guest.offer_state = None, "accepted" if is_accepted else "declined"
                return
        raise LifeledError("that offer has been replaced or taken back")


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
