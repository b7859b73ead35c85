"""Read what can be read of a config file, for the commands that must work even when it is broken."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from lifeled.errors import LifeledError
from lifeled.settings.customization import SECTIONS, Customization, read_customization
from lifeled.settings.file import flatten, read_text
from lifeled.settings.spec import Spec, plain_key, read_value

_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\xa0", "''\"\" ")


def text_of(path: Path | None) -> str:
    try:
        return read_text(path, "") if path else ""
    except LifeledError:
        return ""


def sound_customization(text: str, specs: Mapping[str, Spec]) -> Customization:
    """Return those of a file's palettes and scenes that have no fault."""
    try:
        return read_customization(tomllib.loads(text), specs, skips_faults=True)
    except (RecursionError, ValueError):
        return Customization()


def written_values(path: Path | None, specs: Mapping[str, Spec]) -> dict[str, object]:
    """Return each valid setting in the file, by name, as it is written there."""
    text = text_of(path)
    try:
        entries = list(flatten(tomllib.loads(text), specs))
    except (RecursionError, ValueError):
        entries = list(_line_by_line(text))
    names = {spec.key: name for name, spec in specs.items()} | {name: name for name in specs}
    found = {}
    for key, value in entries:
        key = plain_key(key)
        if name := names.get(key):
            with suppress(LifeledError):
                read_value(specs[name].read, value, key)
                found[name] = value
    return found


def _line_by_line(text: str) -> Iterator[tuple[str, object]]:
    section = ""
    for line in text.translate(_PLAIN_MARKS).split("\n"):
        if header := re.match(r"\s*\[+\s*(\w+)", line):
            section = header[1] + "."
        elif section[:-1].lower() in SECTIONS:
            continue
        elif entry := re.match(r"\s*([\w.-]+)\s*[=:](.*)", line):
            try:
                value = tomllib.loads(f"value = {entry[2]}")["value"]
            except (RecursionError, ValueError):
                value = entry[2].partition(" #")[0].strip().strip("\"'")
            yield entry[1] if "." in entry[1] else section + entry[1], value
