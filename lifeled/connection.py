"""A running table, for a Python program and for lifeled ctl. Nothing here imports numpy."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifeled.client.blocking import ask, check_access, find_socket, results
from lifeled.client.messages import WATCH_EVENTS
from lifeled.client.verbs import read_verb
from lifeled.errors import LifeledError
from lifeled.files import read_start
from lifeled.places import MAX_CONFIG_BYTES, find_config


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
        events = results(self.socket, WATCH_EVENTS)
        next(events)
        return events


def connect(socket: str | os.PathLike[str] | None = None) -> RunningTable:
    """Return the table at that socket, or else the one that lifeled ctl would command."""
    table = RunningTable(socket)
    check_access(table.socket)
    return table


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

            if (path := load_settings().socket) and os.path.exists(path):
                return path
    return None
