"""The client for programs that can wait: lifeled ctl, and a user's own. Nothing here imports numpy."""

import os
import re
import socket
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifeled.client import messages
from lifeled.client.messages import is_listening
from lifeled.client.verbs import read_verb
from lifeled.errors import LifeledError
from lifeled.files import read_start
from lifeled.places import MAX_CONFIG_BYTES, SERVICE_SOCKET, find_config, on_system, user_socket


class RunningTable:
    """Each call makes a new connection, so the table may restart between calls. All raise LifeledError."""

    def __init__(self, socket: str | os.PathLike[str] | None = None) -> None:
        self.socket = Path(socket or _configured_socket() or find_socket())

    def status(self) -> dict[str, Any]:
        return ask(self.socket, {"command": "status"})

    def command(self, name: str, /, **keys: object) -> dict[str, Any]:
        """Send a command with its JSON keys. Return the status after it, with the command's own result."""
        result = ask(self.socket, {"command": read_verb(name), **keys})
        return self.status() | result

    def events(self) -> Iterator[dict[str, Any]]:
        """Return the events from this call on. They end with an error when the table stops."""
        events = results(self.socket, messages.WATCH_EVENTS)
        next(events)
        return events


def connect(socket: str | os.PathLike[str] | None = None) -> RunningTable:
    """Return the table at that socket, or else the one that lifeled ctl would command."""
    table = RunningTable(socket)
    with messages.explaining_failures(table.socket):
        messages.knock(table.socket)
    return table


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


def find_socket() -> Path:
    """Return the socket of a running daemon: the user's, else the service's. With neither, the user's."""
    return next(filter(is_listening, (user_socket(), on_system(SERVICE_SOCKET))), user_socket())


def _configured_socket() -> Path | None:
    """Few configs name a socket, and to read one properly would nearly double a command's time."""
    config = find_config()
    # A config that is being edited must not stop a running table's commands.
    with suppress(LifeledError):
        data = read_start(config, MAX_CONFIG_BYTES, "the config") if config else b""
        # In UTF-16 the word has NULs between its letters. Setup's own file has it in comments only.
        lines = data.replace(b"\0", b"").lower().splitlines()
        if any(re.search(rb"socket\b", line) for line in lines if not line.lstrip().startswith(b"#")):
            from lifeled.system.config import load_settings

            if (path := load_settings().socket) and is_listening(path):
                return path
    return None
