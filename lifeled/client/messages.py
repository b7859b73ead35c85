"""The control socket's messages: one JSON object a line. This is private; lifeled ctl and the web are public.

A request is {"command": NAME, ...}. Each is answered, in order, by {"result": {...}} or {"error": TEXT}.
After {"command": "watch"}, the daemon sends results unasked, and skips those that a client is too slow for.
"""

import json
from collections.abc import Mapping
from typing import Any

from lifeled.errors import LifeledError

MAX_REQUEST_BYTES = 1 << 20
_MAX_PLAIN_BYTES = 1 << 15  # for anything but a pattern
_MAX_VALUES = 8192


def encode_message(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def decode_request(line: bytes) -> dict[str, Any]:
    """Return the request. What would be slow to parse is refused unread."""
    limit = MAX_REQUEST_BYTES if line.startswith(b'{"command":"load"') else _MAX_PLAIN_BYTES
    if len(line) > limit or line.count(b",") + line.count(b"[") + line.count(b"{") > _MAX_VALUES:
        raise LifeledError(
            f"the request is over {limit // 1024} KB or has too many parts; send less at once."
        )
    try:
        request = json.loads(line)
    except (RecursionError, ValueError):
        request = None
    if not isinstance(request, dict):
        raise LifeledError('the request is not a line of JSON such as {"command": "pause"}.')
    return request
