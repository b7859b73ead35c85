"""Who has joined, with each one's vote and offer. It lives in memory, and ends with the server."""

import asyncio
import itertools
import secrets
import time
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import Board
from lifeled.patterns.pattern import Pattern, pattern_of
from lifeled.web.guard import is_same_token
from lifeled.web.guests.board import PrivateBoard
from lifeled.web.messages import Refusal
from lifeled.web.stream import Feed

MAX_GUESTS = 48
MAX_NAME_LENGTH = 24
MAX_PAGES = 3  # for one guest; a phone that has slept leaves a dead connection for a while
MAX_REQUESTS_A_SECOND = 100
AWAY_SECONDS = 600  # after which a newcomer to a full class may have the place

_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # a pupil may have to type them from a projector
_numbers = itertools.count(1)


class Offer(NamedTuple):
    """The teacher accepts an offer by its number, so a newer one cannot slip onto the table unseen."""

    number: int
    pattern: Pattern


class Guest:
    def __init__(self, name: str, board: PrivateBoard) -> None:
        self.number, self.key = next(_numbers), secrets.token_urlsafe(16)
        self.name, self.board = name, board
        self.feed = Feed(MAX_PAGES, f"your board is open on {MAX_PAGES} pages already; close one.")
        self.offer: Offer | None = None
        self.offer_state: str | None = None  # "waiting", "accepted" or "declined"
        self.waiting = asyncio.Lock()  # held while a fate is worked out
        self.seen_at = time.monotonic()
        # By row, since a question's number is new each time it is asked, and a restarted daemon reuses it.
        self.votes: dict[str, str] = {}
        self._second = self._requests = 0

    def count_request(self) -> None:
        self.seen_at = time.monotonic()
        if int(self.seen_at) != self._second:
            self._second, self._requests = int(self.seen_at), 0
        self._requests += 1
        if self._requests > MAX_REQUESTS_A_SECOND:
            raise Refusal(429, f"that is over {MAX_REQUESTS_A_SECOND} requests a second", "slow down")

    def vote(self, lesson: Mapping[str, Any] | None, row: object, choice: object) -> None:
        if not lesson or lesson["row"] != row or lesson["answer"]:
            raise LifeledError("that vote is over", "wait for the next question")
        if not isinstance(choice, str) or choice not in lesson["choices"]:
            raise LifeledError(f"{quoted(choice)} is not one of the choices")
        self.votes[str(row)] = choice

    def make_offer(self) -> None:
        """Offer the board as the guest made it, and not what it has since become."""
        made = self.board.past[-1].made
        if not made.population:
            raise LifeledError("your board is empty", "draw something to offer")
        grid = made.width, made.height, made.edges
        pattern = pattern_of(made.cells, made.rule, f"From {self.name}", grid, dying=made.dying)
        self.offer, self.offer_state = Offer(next(_numbers), pattern), "waiting"


class Roster:
    """`code` is the secret in the guest link, or None while guests are not invited."""

    def __init__(self) -> None:
        self.code: str | None = None
        self._guests: dict[str, Guest] = {}

    @property
    def guests(self) -> list[Guest]:
        return list(self._guests.values())

    def end(self) -> None:
        self.code = None
        for guest in self.guests:
            self.remove(guest)

    def check_code(self, offered: str) -> None:
        if not self.code or not is_same_token(offered, self.code):
            raise Refusal(401, "this guest link is not in use", "ask the teacher for the new one")

    def join(self, typed_name: object, blank: Board) -> Guest:
        name = " ".join(typed_name.split()) if isinstance(typed_name, str) else ""
        letters = _letters_of(name)
        if not letters.strip() or len(name) > MAX_NAME_LENGTH or not letters.isprintable():
            raise LifeledError(f"a name has 1 to {MAX_NAME_LENGTH} visible characters", "type another")
        if any(_letters_of(guest.name) == letters for guest in self.guests):
            raise LifeledError(f"somebody here is already called {quoted(name)}", "add an initial")
        if len(self._guests) >= MAX_GUESTS:
            longest_away = min(self.guests, key=lambda guest: guest.seen_at)
            if time.monotonic() - longest_away.seen_at < AWAY_SECONDS:
                raise Refusal(429, f"this table has its {MAX_GUESTS} guests already", "tell the teacher")
            self.remove(longest_away)
        guest = Guest(name, PrivateBoard(blank))
        self._guests[guest.key] = guest
        return guest

    def find(self, key: str) -> Guest:
        """Return the guest who has this key, and count the request against their limit."""
        if key not in self._guests:
            raise Refusal(401, "you are not a guest of this table now", "open the teacher's guest link")
        self._guests[key].count_request()
        return self._guests[key]

    def remove(self, guest: Guest) -> None:
        del self._guests[guest.key]
        guest.feed.dismiss()


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(10))


def _letters_of(name: str) -> str:
    """Return what tells one name from another. Emoji and Persian names need the invisible joiners."""
    return unicodedata.normalize("NFKC", name).casefold().replace("\u200c", "").replace("\u200d", "")
