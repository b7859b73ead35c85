"""Read the config file."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lifeled.errors import LifeledError, printable, quoted
from lifeled.files import read_start, to_text
from lifeled.places import MAX_CONFIG_BYTES
from lifeled.settings.customization import SECTIONS, Customization, read_customization
from lifeled.settings.spec import Spec, name_of_key, read_value


def read_config(path: Path, specs: Mapping[str, Spec]) -> tuple[dict[str, Any], Customization]:
    """Return the clean value of each setting in the file, by name, and its palettes and scenes."""
    shown = printable(str(path))
    document = _parse_toml(read_text(path), shown)
    found: dict[str, Any] = {}
    try:
        customization = read_customization(document, specs)
        specs = customization.widen(specs)
        for key, value in flatten(document, specs):
            name = name_of_key(key, specs)
            if name in found:
                raise LifeledError(f"{specs[name].key} is set twice", "remove one")
            found[name] = read_value(specs[name].read, value, specs[name].key)
    except LifeledError as error:
        raise error.at(shown) from None
    return beside_config(path, found), customization


def beside_config(path: Path | None, found: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values with each relative path starting at the config, wherever lifeled is started from."""
    folder = path.absolute().parent if path else Path()
    return {
        name: folder / value if isinstance(value, Path) and value != Path("none") else value
        for name, value in found.items()
    }


def read_text(path: Path) -> str:
    shown = printable(str(path))
    data = read_start(path, MAX_CONFIG_BYTES, f"the config file {path}")
    if len(data) > MAX_CONFIG_BYTES:
        raise LifeledError(f"{shown} is over {MAX_CONFIG_BYTES // 1024} KB", "name a lifeled config file")
    text = to_text(data)
    if "\0" in text:
        raise LifeledError(f"{shown} is not plain text", "save it as UTF-8")
    return re.sub(r"\r\n?", "\n", text)


def _parse_toml(text: str, shown: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        lines = text.split("\n")
        place = re.search(r"line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(text.rstrip().split("\n"))
        line, cause = lines[number - 1], str(error).partition(" (at ")[0]
        if re.search("[\u2018\u2019\u201c\u201d]", line):
            advice = 'use straight quotes (")'
        elif line.lstrip().startswith("```"):
            advice = "remove the lines of ``` that came with the copied text"
        elif "\xa0" in line:
            advice = "replace its no-break space with an ordinary one"
        elif "\\" in line:
            advice = "put text that has backslashes in 'single quotes'"
        elif "overwrite" in cause or "twice" in cause:
            advice = "it is already given above, so keep only one"
        else:
            advice = 'write key = value, with text in quotes, such as size = "16x16"'
        raise LifeledError(
            f"{shown}, line {number}: {quoted(line.strip())} is not TOML ({printable(cause)})", advice
        ) from None


def flatten(table: dict[str, Any], specs: Mapping[str, Spec]) -> Iterator[tuple[str, object]]:
    """Yield each "section.key" of a parsed file with its value. Scenes and palettes are left out."""
    sections = {spec.key.partition(".")[0] for spec in specs.values()}
    for section, content in table.items():
        if isinstance(content, dict) and section.lower() in SECTIONS:
            continue
        is_table = isinstance(content, dict) and section.lower() != "timetable"
        if is_table and (content or section.lower() in sections):
            yield from ((f"{section}.{key}", value) for key, value in content.items())
        else:
            yield section, content
