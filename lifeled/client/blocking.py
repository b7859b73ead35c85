"""The client for programs that can wait for the daemon, such as lifeled ctl."""

import contextlib
import socket
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import Any

from lifeled.client import messages
from lifeled.places import SERVICE_SOCKET, on_system, user_socket


def find_socket() -> Path:
    """Return the socket of a running daemon: the user's, else the service's. With neither, the user's."""
    return next(filter(is_listening, (user_socket(), on_system(SERVICE_SOCKET))), user_socket())


def is_listening(path: Path) -> bool:
    """Return whether a daemon seems to be there, even one that is busy or that this user may not use."""
    try:
        _knock(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def check_access(path: Path) -> None:
    """Raise DeviceError unless this user can connect. It does not wait for the daemon."""
    with messages.explaining_failures(path):
        _knock(path)


def ask(path: Path, request: Mapping[str, Any]) -> dict[str, Any]:
    """Send one request, and return its result."""
    return next(results(path, request))


def results(path: Path, request: Mapping[str, Any]) -> Generator[dict[str, Any], None, None]:
    """Send one request, and yield its result. A watch has more, which may be long in coming."""
    line = messages.encode_request(request)
    with messages.explaining_failures(path), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(messages.ANSWER_SECONDS)
        connection.connect(str(path))
        connection.sendall(line)
        with connection.makefile("rb") as answers:
            while True:
                yield messages.decode_answer(answers.readline(messages.MAX_ANSWER_BYTES))
                connection.settimeout(None)


def _knock(path: Path) -> None:
    with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(BlockingIOError):  # its queue is full
        probe.setblocking(False)
        probe.connect(str(path))
