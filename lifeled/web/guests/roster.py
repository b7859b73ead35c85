"""The class: its link's code, and who has joined, with each one's board, votes and offer.

It is stored in a private folder, with one file for the class and one for each guest. A file is replaced
before the request that changed it is answered, so a kill loses nothing. It is not synced, since a whole class
would then wait for an SD card at every stroke.
"""

import asyncio
import json
import logging
import os
import re
import secrets
import shutil
import time
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from lifeled.errors import LifeledError, printable, quoted
from lifeled.files import cannot_write
from lifeled.life.board import Board
from lifeled.life.work import Result
from lifeled.places import user_patterns
from lifeled.web.guard import is_same_token
from lifeled.web.guests.board import PrivateBoard, Stretch
from lifeled.web.messages import Refusal
from lifeled.web.stream import Feed

log = logging.getLogger(__name__)

MAX_GUESTS = 48
MAX_NAME_LENGTH = 24
MAX_PAGES = 3  # for one guest; a phone that has slept leaves a dead connection for a while
MAX_REQUESTS_A_SECOND = 100
AWAY_SECONDS = 600  # after which a newcomer to a full class may have the place

# What each move does to the standings of a guest's keys.
MOVES = {
    "remove": {"in": "removed", "asking": "refused"},
    "displace": {"in": "displaced", "asking": "refused"},
    "restore": {"removed": "in", "displaced": "in"},
    "approve": {"asking": "in", "in": "moved"},
    "refuse": {"asking": "refused"},
}
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # a pupil may have to type them from a projector
# Fillers, blanks, joiners and variation selectors. Emoji and Persian names need some, but they show nothing.
_UNSEEN = re.compile("[\u034f\u115f\u1160\u200c\u200d\u2800\ufe00-\ufe0f\U0001d159\U000e0100-\U000e01ef]")


@dataclass(eq=False)
class Guest:
    """The fields are stored. A guest has a key for each phone, and only one that is "in" opens the board."""

    number: int  # shown with the name, so that no name can pass for another
    name: str
    board: PrivateBoard
    keys: dict[str, str] = field(default_factory=dict)
    votes: dict[str, str] = field(default_factory=dict)  # by the question's id
    offer: Board | None = None
    offers: int = 0  # the teacher answers one by its count, so a newer one cannot slip onto the table unseen
    offer_state: str | None = None  # "waiting", "accepted" or "declined"

    def __post_init__(self) -> None:
        self.feed = Feed(MAX_PAGES, f"your board is open on {MAX_PAGES} pages already; close one.")
        self.waiting = asyncio.Lock()  # held while a fate is worked out
        self.seen_at, self._requests = time.monotonic(), 0

    def has(self, standing: str) -> bool:
        return standing in self.keys.values()

    @property
    def work(self) -> Board | None:
        """What the teacher may keep: the board, or the last offer if the board has been cleared."""
        made = self.board.made
        return None if self.has("removed") else made if made.population else self.offer

    def count_request(self) -> None:
        before, self.seen_at = self.seen_at, time.monotonic()
        self._requests = self._requests + 1 if int(before) == int(self.seen_at) else 1
        if self._requests > MAX_REQUESTS_A_SECOND:
            raise Refusal(429, f"that is over {MAX_REQUESTS_A_SECOND} requests a second", "slow down")

    def make_offer(self) -> None:
        if not self.board.made.population:
            raise LifeledError("your board is empty", "draw something to offer")
        self.offer, self.offers, self.offer_state = self.board.made, self.offers + 1, "waiting"


@dataclass
class Invitation:
    address: str
    token: str  # the teacher's, without which a restart could leave their page open to the guests
    code: str  # the secret in the guest link
    closed: list[str] = field(default_factory=list)  # the questions whose fate has been revealed


class Roster:
    """Whoever changes the invitation or a guest calls `save`."""

    def __init__(self, port: int) -> None:
        # Guests find their server by its port, so each port has a class. systemd names a service's folder.
        self._folder = Path(os.environ.get("STATE_DIRECTORY") or user_patterns().parent, f"class-{port}")
        self.trouble = ""  # why a write of this class has failed
        self.invitation = next(self._read("class", Invitation), None)
        # With those who are out, whom the teacher may let back in.
        self.everybody = list(self._read("guest-*", Guest)) if self.invitation else []

    def _read(self, names: str, kind: Callable[..., Result]) -> Iterator[Result]:
        for path in sorted(self._folder.glob(f"{names}.json")):
            try:
                yield kind(**json.loads(path.read_bytes(), object_hook=_decoded))
            except (AttributeError, LifeledError, LookupError, OSError, TypeError, ValueError):
                log.warning("%s cannot be read, so the class goes on without it", printable(str(path)))

    def save(self, guest: Guest | None = None) -> None:
        if not self.invitation or (guest and guest not in self.everybody):
            return  # a request may outlast its guest, or the class
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            (new := self._folder / "new").write_text(json.dumps(guest or self.invitation, default=_encoded))
            new.replace(self._file_of(guest))
        except OSError as error:
            self.trouble = str(cannot_write(self._folder, error, "download the boards before a restart"))

    def _file_of(self, guest: Guest | None) -> Path:
        return self._folder / (f"guest-{guest.number:03}.json" if guest else "class.json")

    @property
    def guests(self) -> list[Guest]:
        return [guest for guest in self.everybody if guest.has("in")]

    @property
    def token(self) -> str | None:
        return self.invitation.token if self.invitation else None

    def invite(self, address: str, token: str) -> None:
        if not self.invitation:
            self.end()  # what a damaged class has left
            self.invitation = Invitation(address, token, _new_code())
        self.invitation.address, self.invitation.token = address, token
        self.save()

    def end(self) -> None:
        for guest in self.everybody:
            guest.feed.dismiss()
        self.invitation, self.everybody = None, []
        shutil.rmtree(self._folder, ignore_errors=True)
        self.trouble = ""

    def check_code(self, offered: str) -> None:
        if not self.invitation or not is_same_token(offered, self.invitation.code):
            raise Refusal(401, "this guest link is no longer in use", "ask the teacher for the new one")

    def join(self, typed: object, blank: Board) -> str:
        """Return the key of a new guest."""
        name = self.free_name(typed)
        if len(self.guests) >= MAX_GUESTS:
            longest_away = min(self.guests, key=lambda guest: guest.seen_at)
            if time.monotonic() - longest_away.seen_at < AWAY_SECONDS:
                raise Refusal(429, f"this table has its {MAX_GUESTS} guests already", "tell the teacher")
            self.move(longest_away, "displace")
        number = 1 + max((guest.number for guest in self.everybody), default=0)
        self.everybody.append(Guest(number, name, PrivateBoard([Stretch(blank, blank)])))
        return self._give_key(self.everybody[-1], "in")

    def claim(self, name: str) -> str:
        """Return a key for another phone, which waits for the teacher's approval."""
        if not (guest := self._named(name)) or guest.has("asking"):
            raise LifeledError("another phone has asked for that name, or nobody has it", "tell the teacher")
        return self._give_key(guest, "asking")

    def _give_key(self, guest: Guest, standing: str) -> str:
        guest.keys[key := secrets.token_urlsafe(16)] = standing
        self.save(guest)
        return key

    def free_name(self, typed: object, own: Guest | None = None) -> str:
        name = " ".join(typed.split()) if isinstance(typed, str) else ""
        letters = _letters_of(name)
        is_seen = any(unicodedata.category(letter)[0] != "M" for letter in letters)  # an accent alone is not
        if not is_seen or len(name) > MAX_NAME_LENGTH or not letters.isprintable():
            raise LifeledError(f"a name has 1 to {MAX_NAME_LENGTH} visible characters", "type another")
        if self._named(name) not in (None, own):
            raise Refusal(409, f"somebody here is already called {quoted(name)}", "add an initial")
        return name

    def _named(self, name: str) -> Guest | None:
        return next((guest for guest in self.guests if _letters_of(guest.name) == _letters_of(name)), None)

    def move(self, guest: Guest, move: str) -> None:
        keys = {key: MOVES[move].get(standing, standing) for key, standing in guest.keys.items()}
        if keys == guest.keys or (move == "approve" and not guest.has("asking")):
            return  # it was sent twice
        guest.keys = keys
        self.save(guest)
        if "in" in MOVES[move]:
            guest.feed.dismiss()
        if move == "remove" and self.invitation:
            self.invitation.code = _new_code()  # or they could join again
            self.save()

    def leave(self, guest: Guest) -> None:
        self.everybody = [each for each in self.everybody if each is not guest]
        self._file_of(guest).unlink(missing_ok=True)
        guest.feed.dismiss()

    def standing_of(self, key: str) -> str:
        return next((guest.keys[key] for guest in self.everybody if key in guest.keys), "ended")

    def find(self, key: str) -> Guest:
        """Return the guest whom this key lets in, and count the request against their limit."""
        for guest in self.everybody:
            if guest.keys.get(key) == "in":
                guest.count_request()
                return guest
        raise Refusal(401, "you are not a guest of this table now", "open the teacher's guest link")

    def takes_votes(self, lesson: dict[str, Any] | None) -> bool:
        if not lesson or not self.invitation:
            return False
        return not lesson["answer"] and lesson["id"] not in self.invitation.closed


def _encoded(value: Invitation | Guest | PrivateBoard | Board) -> dict[str, Any]:
    if isinstance(value, Board):
        return {"cells": [value.width, value.height, value.bits, str(value.rule), value.edges]}
    return {each.name: getattr(value, each.name) for each in fields(value)}


def _decoded(found: dict[str, Any]) -> Any:
    if "cells" in found:
        return Board(*found["cells"])
    if "board" in found:
        found["board"] = PrivateBoard(**found["board"])
    return found


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(10))


def _letters_of(name: str) -> str:
    """Return what the eye has to go by."""
    return _UNSEEN.sub("", unicodedata.normalize("NFKC", name).casefold()).replace(" ", "")
