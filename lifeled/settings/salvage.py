"""Read what can be read of a config file, for the commands that must work even when it is broken."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifeled.errors import LifeledError
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.load import flag_of, flatten, read_text, read_value

_NAME_OF_KEY = {spec.key: name for name, spec in SPECS.items()}
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\xa0", "''\"\" ")


def written_values(path: Path | None) -> dict[str, object]:
    """Return each valid setting in the file, by name, as it is written there."""
    try:
        text = read_text(path, "") if path else ""
    except LifeledError:
        return {}
    try:
        entries = list(flatten(tomllib.loads(text)))
    except (RecursionError, ValueError):
        entries = list(_line_by_line(text))
    found = {}
    for key, value in entries:
        key = key.lower().replace("-", "_")
        if name := _NAME_OF_KEY.get(key) or (key in SPECS and key):
            with suppress(LifeledError):
                read_value(name, value, key)
                found[name] = value
    return found


def salvage_settings(path: Path | None, flags: Mapping[str, object]) -> Settings:
    """Return settings that are each valid, but may not hold together. Bad flags are still refused."""
    given = {name: value for name, value in flags.items() if value is not None}
    values: dict[str, Any] = {
        name: read_value(name, value, flag_of(name)) for name, value in (written_values(path) | given).items()
    }
    return Settings(**values, config_file=path, flagged=frozenset(given))


def _line_by_line(text: str) -> Iterator[tuple[str, object]]:
    section = ""
    for line in text.translate(_PLAIN_MARKS).split("\n"):
        if header := re.match(r"\s*\[+\s*(\w+)", line):
            section = header[1] + "."
        elif entry := re.match(r"\s*([\w.-]+)\s*[=:](.*)", line):
            try:
                value = tomllib.loads(f"value = {entry[2]}")["value"]
            except (RecursionError, ValueError):
                value = entry[2].partition(" #")[0].strip().strip("\"'")
            yield entry[1] if "." in entry[1] else section + entry[1], value
