"""The control socket's messages: one JSON object a line. This is private; lifeled ctl and the web are public.

A request is {"command": NAME, ...}. Each is answered, in order, by {"result": {...}} or by
{"error": [CAUSE, FIX, PAGE_FIX]}. After a watch request, the daemon keeps sending results, and skips those
that a client is too slow for.
"""

import contextlib
import json
import os
import socket
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lifeled.errors import DeviceError, LifeledError, printable

GREETING = {"command": "progress"}  # quick, and it changes nothing
WATCH_ALL = {"command": "watch"}  # the status and the picture, with each frame
WATCH_STATUS = {"command": "watch", "only": "status"}  # when it changes, at most 10 times a second
WATCH_EVENTS = {"command": "watch", "only": "events"}  # an empty result at once, and then each event

ANSWER_SECONDS = 60.0
GREETING_SECONDS = 3.0  # after which a daemon that says nothing at all is taken for hung

MAX_REQUEST_BYTES = MAX_ANSWER_BYTES = 1 << 22  # room for the most scattered cells that a table holds
_MAX_PLAIN_BYTES = 1 << 15  # for anything but a packed pattern
_MAX_VALUES = 8192
NOT_LIFELED = "that is not a lifeled"  # some other program is listening on the socket
_PAGE_WAITS = "the page will pick up again by itself"


def _encode(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def encode_answer(answer: Mapping[str, Any] | LifeledError | None) -> bytes:
    if isinstance(answer, LifeledError):
        return _encode({"error": [answer.cause, answer.fix, answer.page_fix]})
    return _encode({"result": answer or {}})


def encode_request(request: Mapping[str, Any]) -> bytes:
    """Return the line to send. One that is too large is refused here, as the daemon would hang up on it."""
    try:
        line = _encode(request)
    except RecursionError:
        raise LifeledError("the request is nested too deeply", "send plain values") from None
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
        raise LifeledError("the request is not a line of JSON", 'send one such as {"command": "pause"}')
    return request


def decode_answer(line: bytes) -> dict[str, Any]:
    """Return the answer's result. A refusal raises LifeledError, and any other line ConnectionError."""
    if not line.endswith(b"\n") and len(line) < MAX_ANSWER_BYTES:
        raise ConnectionError("the connection ended")
    try:
        message = json.loads(line)
        if "error" in message:
            cause, fix, page_fix = (printable(part, 600) for part in message["error"])
            raise LifeledError(cause, fix, page_fix)
        return dict(message["result"])
    except (LookupError, TypeError, ValueError):
        raise ConnectionError(NOT_LIFELED) from None


def _check_size(line: bytes) -> None:
    limit = MAX_REQUEST_BYTES if line.startswith(b'{"command":"load","pattern":{') else _MAX_PLAIN_BYTES
    if len(line) > limit or line.count(b",") + line.count(b"[") + line.count(b"{") > _MAX_VALUES:
        raise LifeledError(
            f"the request is over {limit // 1024} KB or has too many parts", "send less at once"
        )


def knock(path: Path) -> None:
    """Raise OSError unless this user can connect. It does not wait for the daemon."""
    with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(BlockingIOError):  # its queue is full
        probe.setblocking(False)
        probe.connect(str(path))


def is_listening(path: Path) -> bool:
    """Return whether a daemon seems to be there, even one that is busy or that this user may not use."""
    try:
        knock(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


@contextlib.contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    """Raise any OSError from the use of the socket at `path` as a DeviceError."""
    shown = printable(str(path))
    try:
        yield
    except PermissionError:
        raise DeviceError(
            f"you may not use {shown}",
            "join its group (for the service: sudo usermod -aG lifeled $USER) and log in again, or use sudo",
            "ask the table's owner",
        ) from None
    except (FileNotFoundError, ConnectionRefusedError):
        raise DeviceError(
            f"no lifeled is running on {shown}", "start one, or name its --socket", _PAGE_WAITS
        ) from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        if isinstance(error, TimeoutError):
            cause = f"it was silent for {ANSWER_SECONDS:g} seconds"
        fix = "check that it runs, and its log"
        raise DeviceError(f"the table on {shown} did not answer: {cause}", fix, _PAGE_WAITS) from None


def lesson_line(status: dict[str, Any]) -> str:
    """Return the question, then the answer once it is out, or "" if the row is not on the board."""
    lesson = status["lesson"]
    if not lesson or not lesson["on_board"]:
        return ""
    return (
        f"Row of {lesson['row']}: {lesson['answer']['summary']}" if lesson["answer"] else lesson["question"]
    )
