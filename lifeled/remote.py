"""The JSON commands that arrive from the network, by HTTP or MQTT, on their way to the daemon.

The token is passed around a family or a class, and the daemon may be root. So patterns are parsed here, and
the daemon gets only cells. And the network reaches only how the table looks and plays: what concerns the
computer, its files or the power supply is left to lifeled ctl.
"""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from lifeled.client.asynchronous import AsyncClient
from lifeled.errors import DeviceError, LifeledError
from lifeled.library.resolve import resolve_text
from lifeled.life.fills.fill import parse_fill_code
from lifeled.patterns.packing import MAX_PACKED_CELLS, pack_pattern
from lifeled.patterns.pattern import Pattern
from lifeled.places import pattern_folders

Answer: TypeAlias = dict[str, Any]
RunInThread: TypeAlias = Callable[[Callable[[], Pattern]], Awaitable[Pattern]]

# Any other section is private, so a new one stays private until it is listed here.
_OPEN_SECTIONS = ("matrix", "panels", "life", "fills", "patterns", "light", "night", "timetable", "place")
_OPEN_KEYS = ("display.fps",)
# A live pattern or playlist is never taken for a path.
_PATHS = ("patterns.folder", "matrix.led_map", "life.font")
_READ_ONLY = ("light.max_milliamps",)


class NotAllowed(LifeledError):
    """The setting exists, but is closed to the network."""


def may_read(key: str) -> bool:
    return key in _OPEN_KEYS or (key.partition(".")[0] in _OPEN_SECTIONS and key not in _PATHS)


def read_request(data: bytes, key: str = "command") -> dict[str, Any]:
    """Return the JSON object in `data`, which must have `key`."""
    try:
        found = json.loads(data, strict=False)
    except (RecursionError, ValueError):
        found = None
    if not isinstance(found, dict) or key not in found:
        example = '{"command": "pause"}' if key == "command" else f'{{"{key}": ...}}'
        raise LifeledError(f"the body is not JSON such as {example}", "check its quotes")
    return found


def folders_of(about: Mapping[str, Any]) -> list[Path]:
    """Return the table's pattern folders, from its answer to "about"."""
    return pattern_folders(Path(about["pattern_folder"]))


def _fill_code_in(text: str) -> str | None:
    """Return the code in text such as "Fill 1234-ABCD-5678". With its dashes, a mistyped one counts too."""
    code = re.sub(r"^fill\s+", "", text.strip(), flags=re.I)
    try:
        return parse_fill_code(code).code
    except LifeledError:
        return code if re.fullmatch(r"(?=.*\d)\w{4}-\w{4}-\w{4}", code) else None


class Remote:
    def __init__(self, client: AsyncClient, run_in_thread: RunInThread = asyncio.to_thread) -> None:
        self._client, self._run_in_thread = client, run_in_thread

    async def carry_out(self, asked: dict[str, Any]) -> Answer:
        """Return the status after the command, together with the command's own result."""
        if asked["command"] == "load":
            return await self._load_text(asked)
        if asked["command"] in ("get", "set", "unset"):
            return await self._use_settings(asked)
        return await self._client.ask_with_status(asked)

    async def load(self, read: Callable[[], Pattern], asked: Mapping[str, Any]) -> Answer:
        """Return the status, with the reader's doubts if it had any: the sender does not see our log."""
        pattern = await self._run_in_thread(read)
        command = {"command": "load", "pattern": pack_pattern(pattern)}
        if "edges" in asked:
            command["edges"] = asked["edges"]
        answer = await self._client.ask_with_status(command)
        doubts = [*pattern.doubts, *filter(None, [answer.get("remark")])]
        return answer | ({"doubts": doubts} if doubts else {})

    async def _load_text(self, asked: dict[str, Any]) -> Answer:
        text = asked.get("pattern")
        if not isinstance(text, str) or asked.keys() - {"command", "pattern", "edges"}:
            fix = "give a library name or a pattern's text"
            raise LifeledError('load takes one "pattern", and may take "edges"', fix)
        folders = folders_of(await self._client.ask({"command": "about"}))
        try:
            return await self.load(lambda: resolve_text(text, folders, MAX_PACKED_CELLS), asked)
        except LifeledError as error:
            if isinstance(error, DeviceError) or not (code := _fill_code_in(text)):
                raise
        return await self._client.ask_with_status({"command": "fill", "code": code})

    async def _use_settings(self, asked: dict[str, Any]) -> Answer:
        name = asked["command"]
        if asked.get("key") is not None:
            # The daemon says which setting the key means, so no other spelling gets past the check.
            for key in (await self._client.ask({"command": "get", "key": asked["key"]}))["settings"]:
                if not may_read(key) or (name != "get" and key in _READ_ONLY):
                    cause = f"{name} {key} is not allowed over the network"
                    raise NotAllowed(cause, "use lifeled ctl on the table's own computer", page_fix="")
        answer = await (self._client.ask(asked) if name == "get" else self._client.ask_with_status(asked))
        return answer | {"settings": {key: each for key, each in answer["settings"].items() if may_read(key)}}
