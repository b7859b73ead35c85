"""A client of the control socket."""

import json
import os
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifeled.client.messages import encode_message
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.places import SERVICE_SOCKET, on_system, user_socket

ANSWER_SECONDS = 60.0


def find_socket() -> Path:
    """Return the socket of a running daemon: the user's, else the service's."""
    for path in (user_socket(), on_system(SERVICE_SOCKET)):
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            try:
                probe.connect(str(path))
            except (BlockingIOError, PermissionError):
                return path
            except OSError:
                continue
            return path
    return user_socket()


def explain_unreachable(path: Path, error: OSError) -> DeviceError:
    shown = printable(str(path))
    if isinstance(error, PermissionError):
        return DeviceError(
            f"you may not use {shown}; join its group (for the service: sudo usermod -aG lifeled $USER) "
            "and log in again, or use sudo."
        )
    if isinstance(error, FileNotFoundError | ConnectionRefusedError):
        return DeviceError(f"no lifeled is running on {shown}; start one, or name its --socket.")
    cause = os.strerror(error.errno) if error.errno else str(error)
    return DeviceError(f"the table on {shown} did not answer: {cause}; check that it runs, and its log.")


def result_of(line: bytes) -> dict[str, Any]:
    """Return what a line of the daemon's carries, or raise the error that it does."""
    try:
        message = json.loads(line)
        if "error" in message:
            raise LifeledError(printable(message["error"], 600))
        return dict(message["result"])
    except (LookupError, TypeError, ValueError):
        raise ConnectionError("the connection ended" if not line else "that is not a lifeled") from None


def ask(path: Path, request: Mapping[str, Any]) -> dict[str, Any]:
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(ANSWER_SECONDS)
            connection.connect(str(path))
            connection.sendall(encode_message(request))
            with connection.makefile("rb") as answers:
                return result_of(answers.readline())
    except OSError as error:
        raise explain_unreachable(path, error) from None
