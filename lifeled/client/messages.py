"""The control socket's messages: one JSON object a line. This is private; lifeled ctl and the web are public.

A request is {"command": NAME, ...}. Each is answered, in order, by {"result": {...}} or {"error": TEXT}.
After a watch request, the daemon keeps sending results, and skips those that a client is too slow for.
"""

import json
from collections.abc import Mapping
from typing import Any

from lifeled.errors import LifeledError, printable

GREETING = {"command": "about"}  # quick, and it changes nothing
WATCH_ALL = {"command": "watch"}  # the status and the picture, with each frame
WATCH_STATUS = {"command": "watch", "only": "status"}  # when it changes, at most 10 times a second

MAX_REQUEST_BYTES = 1 << 20
MAX_ANSWER_BYTES = 1 << 22
_MAX_PLAIN_BYTES = 1 << 15  # for anything but a pattern
_MAX_VALUES = 8192


def encode_message(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def encode_request(request: Mapping[str, Any]) -> bytes:
    """Return the line to send. One that is too large is refused here, as the daemon would hang up on it."""
    try:
        line = encode_message(request)
    except RecursionError:
        raise LifeledError("the request is nested too deeply; send plain values.") from None
    _check_size(line[:-1])
    return line


def decode_request(line: bytes) -> dict[str, Any]:
    """Return the request. One that would be slow to parse is refused unread."""
    _check_size(line)
    try:
        request = json.loads(line)
    except (RecursionError, ValueError):
        request = None
    if not isinstance(request, dict):
        raise LifeledError('the request is not a line of JSON such as {"command": "pause"}.')
    return request


def decode_answer(line: bytes) -> dict[str, Any]:
    """Return the answer's result. A refusal raises LifeledError, and any other line ConnectionError."""
    if not line.endswith(b"\n") and len(line) < MAX_ANSWER_BYTES:
        raise ConnectionError("the connection ended")
    try:
        message = json.loads(line)
        if "error" in message:
            raise LifeledError(printable(message["error"], 600))
        return dict(message["result"])
    except (LookupError, TypeError, ValueError):
        raise NotLifeled from None


class NotLifeled(ConnectionError):
    """Some other program is listening on the socket."""

    def __init__(self) -> None:
        super().__init__("that is not a lifeled")


def _check_size(line: bytes) -> None:
    limit = MAX_REQUEST_BYTES if line.startswith(b'{"command":"load"') else _MAX_PLAIN_BYTES
    if len(line) > limit or line.count(b",") + line.count(b"[") + line.count(b"{") > _MAX_VALUES:
        raise LifeledError(
            f"the request is over {limit // 1024} KB or has too many parts; send less at once."
        )
