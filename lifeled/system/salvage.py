"""Read what can be read of a config file, for the commands that must work even when it is broken.

`off` has to find the LEDs and `setup` has to keep the user's lines, whatever was typed. Both start from the
same mended text: each statement is kept if it is TOML, put right if its meaning is plain, and otherwise
turned into a comment. An entry of the timetable stands or falls whole, and alone.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from lifeled.errors import LifeledError
from lifeled.settings.customization import Customization, read_customization
from lifeled.settings.definitions import Settings
from lifeled.settings.file import beside_config, flatten, read_text
from lifeled.settings.spec import plain_key, read_value
from lifeled.settings.store import Store
from lifeled.settings.timetable import SUN_TIMES, read_timetable
from lifeled.system.config import all_specs, read_flags, with_defaults

_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\xa0", "''\"\" ")
_HEADING = re.compile(r"\s*\[+\s*([\w.-]+)\s*\]*(.*)")
_ENTRY = re.compile(r"\s*([\w.-]+)\s*[=:](.*?)( #.*)?$")
_STATEMENT_START = re.compile(r"^(?=[ \t\xa0]*+(?:\[|[\w.-]++[ \t\xa0]*+[=:]))", re.MULTILINE)
_TIMETABLE_ENTRY = re.compile(r"(?im)^([ \t]*)\[+ *timetable(?![\w.-]) *\]*(.*\n?(?:(?![ \t\xa0]*\[).*\n?)*)")
_LINE_IN_USE = re.compile(r"(?m)^[^#\n]*\w")
_MOST_STATEMENTS = 300  # each costs a parse of all before it


class Salvaged(NamedTuple):
    text: str  # valid TOML
    customization: Customization  # the palettes and scenes that have no fault
    written: dict[str, object]  # each valid setting by name, as the file gives it


def salvage_settings(config: Path | None, flags: Mapping[str, object]) -> Settings:
    """Return settings that are each valid, but may not hold together. Bad flags are still refused."""
    _, customization, written = salvage(config)
    from_file = beside_config(config, read_flags(written, customization))
    from_flags = read_flags(flags, customization)
    settings = Store(all_specs(), from_file, from_flags, config, lambda _: None, None, customization).settings
    try:
        return with_defaults(settings)
    except LifeledError:  # from a map that cannot be read
        return with_defaults(settings.changed(led_map=None))


def salvage(path: Path | None) -> Salvaged:
    try:
        text = _mended(_TIMETABLE_ENTRY.sub(_whole_or_comment, read_text(path))) if path else ""
    except LifeledError:
        text = ""
    document = tomllib.loads(text)
    customization = read_customization(document, all_specs(), skips_faults=True)
    specs = customization.widen(all_specs())
    names = {spec.key: name for name, spec in specs.items()} | {name: name for name in specs}
    written = {}
    for key, value in flatten(document, specs):
        if name := names.get(plain_key(key)):
            with suppress(LifeledError):
                read_value(specs[name].read, value, key)
                written[name] = value
    if isinstance(entries := document.get("timetable"), list):
        written["timetable"] = _sound_entries(entries, {"latitude", "longitude"} <= written.keys())
    return Salvaged(text, customization, written)


def _sound_entries(entries: list[Any], knows_place: bool) -> list[Any]:
    sound: list[Any] = []
    for entry in entries:
        with suppress(LifeledError, ValueError):
            hours = read_timetable([*sound, entry])[-1].hours
            if knows_place or set(hours).isdisjoint(SUN_TIMES):
                sound.append(entry)
    return sound


def _whole_or_comment(entry: re.Match[str]) -> str:
    """Mend an entry of the timetable. Without a line, such as its hours, it would do what nobody asked."""
    mended = _mended(f"{entry[1]}[[timetable]]{entry[2]}")
    is_whole = len(_LINE_IN_USE.findall(mended)) == len(_LINE_IN_USE.findall(entry[0]))
    return mended if is_whole else _commented(entry[0])


def _mended(text: str) -> str:
    if _is_toml(text):
        return text
    # What follows a repeated heading joins the first section of that name.
    sections, name = {"": ""}, ""
    for statement in _STATEMENT_START.split(text.removesuffix("\n") + "\n", _MOST_STATEMENTS):
        if heading := _HEADING.match(statement):
            name = heading[1]
        trials = (sections | {name: sections.get(name, "") + reading} for reading in _readings(statement))
        sections = next((trial for trial in trials if _is_toml("".join(trial.values()))), sections)
    return "".join(sections.values())


def _readings(statement: str) -> Iterator[str]:
    """Yield what a heading or an entry, with the lines up to the next one, may mean: the likeliest first."""
    yield statement
    yield statement.translate(_PLAIN_MARKS)
    line, _, rest = statement.partition("\n")
    line, rest = line.translate(_PLAIN_MARKS), _commented(rest)
    yield f"{line}\n{rest}"
    if heading := _HEADING.match(line):
        depth = 2 if "[[" in line else 1
        yield f"{'[' * depth}{heading[1]}{']' * depth}{heading[2]}\n{rest}"
    elif entry := _ENTRY.match(line):
        key, value, comment = entry.groups("")
        for literal in (value.strip(), json.dumps(value.strip(" \t\"'"), ensure_ascii=False)):
            yield f"{key} = {literal}{comment}\n{rest}"
    yield _commented(statement)


def _commented(lines: str) -> str:
    return re.sub(r"^(?=[ \t]*[^# \t\n])", "# ", lines, flags=re.MULTILINE)


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (RecursionError, ValueError):
        return False
    return True
