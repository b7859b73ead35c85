"""A class on disk: a private folder, with one file for the class and one for each guest.

A file is replaced before the request that changed it is answered, so a kill loses nothing. It is not synced,
since a whole class would then wait for an SD card at every stroke.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lifeled.errors import LifeledError, printable
from lifeled.files import cannot_write
from lifeled.life.board import Board
from lifeled.places import user_patterns

log = logging.getLogger(__name__)


class ClassStore:
    """Guests find their server by its port, so each port has a class. systemd names a service's folder."""

    def __init__(self, port: int) -> None:
        self._folder = Path(os.environ.get("STATE_DIRECTORY") or user_patterns().parent, f"class-{port}")
        self.trouble = ""  # why a write of this class has failed

    def read(self, names: str, take: Callable[[Any], None]) -> None:
        for path in sorted(self._folder.glob(f"{names}.json")):
            try:
                take(json.loads(path.read_bytes(), object_hook=_decoded))
            except (AttributeError, LifeledError, LookupError, OSError, TypeError, ValueError):
                log.warning("%s cannot be read, so the class goes on without it", printable(str(path)))

    def write(self, name: str, facts: object) -> None:
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            (new := self._folder / "new").write_text(json.dumps(facts, default=_encoded))
            new.replace(self._folder / f"{name}.json")
        except OSError as error:
            self.trouble = str(cannot_write(self._folder, error, "download the boards before a restart"))

    def delete(self, name: str) -> None:
        (self._folder / f"{name}.json").unlink(missing_ok=True)

    def erase(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.trouble = ""


def _encoded(board: Board) -> dict[str, Any]:
    return {"cells": [board.width, board.height, board.bits, str(board.rule), board.edges]}


def _decoded(found: dict[str, Any]) -> Any:
    return Board(*found["cells"]) if "cells" in found else found
