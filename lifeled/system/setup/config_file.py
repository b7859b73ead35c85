"""The config file that setup writes: the old one with new values, or one that explains every setting.

The file is the user's own, so its comments, order and spelling stay, what no longer fits becomes a comment,
and a copy of the old file is kept.
"""

import os
import stat
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Table

from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError, printable
from lifeled.files import cannot_write, require_writable, write_atomically
from lifeled.settings.customization import plain_name
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import Spec, as_written, plain_key
from lifeled.system.config import all_specs, value_of
from lifeled.system.salvage import salvage

_ALWAYS_WRITTEN = ("display", "size", "wiring", "first_corner", "direction", "color_order")
_SET_ASIDE = "Set aside by lifeled setup:"
_HEADING = (
    "# Settings for lifeled. To change one that starts with #, remove the #. Check with: lifeled doctor"
)
# For the settings whose default cannot be written down.
_EXAMPLES: dict[str, object] = {
    "host": "wled.local",
    "baud": 115_200,
    "spi_hz": 1_000_000,
    "slowdown": 2,
    "wiring": "serpentine",
    "led_map": "ledmap.json",
    "panel_size": "16x16",
    "panel_rotations": [0, 0, 180, 180],
    "engine": "bitboard",
    "seed": 1,
    "pattern": "glider",
    "scene": "embers",
    "clock": 24,
    "hold": 3,
    "when_settled": "refill",
    "return_after": 300,
    "pattern_folder": "patterns",
    "playlist": ["glider", "fill"],
    "max_milliamps": 2000,
    "color": "#ff8000",
    "night": "22:00-07:00",
    "latitude": 38.7,
    "longitude": -9.1,
    "fps": 60,
}


def updated_text(old_file: Path | None, before: Settings, after: Settings) -> str:
    """Return the old file's text, with what setup has found out."""
    text, customization, old_values = salvage(old_file)
    specs = customization.widen(all_specs())
    values = dict(old_values)
    if not after.led_map:  # the old file's could not be read
        values.pop("led_map", None)
    # A value that setup left alone must be written too, if the display now gives it another default.
    defaults = kind_of(after).defaults
    written = {name for name, default in defaults.items() if value_of(after, name) != default}
    written |= kind_of(before).defaults.keys() - defaults.keys()
    written |= {*after.flagged, *_ALWAYS_WRITTEN}
    # A display's own default stays out of the file, or it would outlast that display.
    implied = defaults.keys() - written - old_values.keys()
    for name in specs:
        value = value_of(after, name)
        if name in written or (value != value_of(before, name) and name not in implied):
            values.pop(name, None)
            if value not in (None, (), ""):
                values[name] = as_written(value)
    if not text or text.isspace():
        return config_text(values)
    # Where the file still has our own line for a setting, with its # before it, the value goes there.
    for name in values.keys() - old_values.keys():
        if unset := _entry(name, specs[name], {}):
            text = text.replace(unset, _entry(name, specs[name], values), 1)
    by_key = {spec.key: values[name] for name, spec in specs.items() if name in values}
    sections = {spec.key.rpartition(".")[0] for spec in specs.values()}
    own = {"palettes": customization.own_palettes, "scenes": customization.own_scenes}
    return _with_values(text, by_key, sections, own)


def config_text(values: Mapping[str, object]) -> str:
    """Return a file that sets `values`, which are as written, and lists the other settings in comments."""
    sections: dict[str, list[str]] = {}
    for name, spec in all_specs().items():
        if section := spec.key.rpartition(".")[0]:  # the timetable has none
            sections.setdefault(section, []).append(_entry(name, spec, values))
    return "\n".join([_HEADING + "\n", *(f"[{name}]\n{''.join(lines)}" for name, lines in sections.items())])


def _entry(name: str, spec: Spec, values: Mapping[str, object]) -> str:
    """Return a setting's help and its line, which is a comment unless it is among `values`."""
    default = "none" if spec.default is None and name.startswith("button_") else as_written(spec.default)
    value = values.get(name, _EXAMPLES.get(name, default))
    if value is None or "." not in spec.key:
        return ""
    choices = f" ({spec.value.strip('[]').replace('|', ', ')})" if "|" in spec.value else ""
    comment = textwrap.fill(spec.help + choices, 100, initial_indent="## ", subsequent_indent="## ")
    return f"{comment}\n{'#' * (name not in values)}{tomlkit.dumps({spec.key.partition('.')[2]: value})}"


def _with_values(
    text: str, values: Mapping[str, Any], sections: Collection[str], own: Mapping[str, Collection[str]]
) -> str:
    """Return the TOML `text`, changed to hold just `values`, whose keys are "section.key".

    `own` names, by section, the inner tables that stay as they are, such as a user's scenes.
    Other entries, and tables that are not among `sections`, become comments at the end.
    """
    document = tomlkit.parse(text.removesuffix("\n") + "\n")
    missing, aside = dict(values), list[str]()
    tables: dict[str, str] = {}  # each section's name as the file spells it
    for name in list(document):
        section, is_table = plain_key(name), isinstance(document[name], dict)
        if section in missing:  # the timetable
            aside += _pop_entries(document[name], missing.pop(section))
        elif is_table and section in own:
            aside += _pop_others(document[name], name, own[section])
        elif is_table and section in sections:
            tables[section] = name
            for key, old in document[name].unwrap().items():
                table: Any = document[name]  # anew, since tomlkit's view of a split table goes stale
                if (full := plain_key(f"{name}.{key}")) not in missing:
                    aside.append(f"{name}.{tomlkit.dumps(_popped(table, key))}")
                elif old != (value := missing.pop(full)):
                    table[key] = value
        else:
            aside.append(tomlkit.dumps(_popped(document, name)))
    text = document.as_string()
    for full, value in missing.items():
        section, _, key = full.partition(".")
        text = _adding(text, tables.get(section, section), key, value)
    notes = [_SET_ASIDE, *"\n".join(aside).split("\n")] if aside else []
    return text + "\n" * bool(notes) + "".join(f"# {line}\n" for line in notes if line)


def _popped(table: Any, key: str) -> dict[str, Any]:
    """Remove an entry, and return it. Only `item` gives true and false with their comments."""
    entry = {key: table.item(key) if hasattr(table, "item") else table[key]}
    del table[key]
    return entry


def _pop_others(table: Any, section: str, kept: Collection[str]) -> list[str]:
    """Remove the inner tables that are not among `kept` or that repeat a name, and return their text."""
    unseen, popped = set(kept), []
    for key in list(table):
        if plain_name(key) not in unseen:
            popped.append(tomlkit.dumps({section: _popped(table, key)}))
        unseen.discard(plain_name(key))
    return popped


def _pop_entries(timetable: Any, kept: Sequence[object]) -> Iterator[str]:
    """Remove the entries that are not among `kept`, which are in their order, and yield their text."""
    at = 0
    while at < len(timetable):
        if (entry := timetable[at]) in kept[at : at + 1]:
            at += 1
        else:
            del timetable[at]
            yield tomlkit.dumps({"timetable": AoT([entry]) if isinstance(entry, Table) else [entry]})


def _adding(text: str, section: str, key: str, value: object) -> str:
    """Return the text with one more entry. It is parsed anew, since tomlkit's tables go stale when split."""
    document = tomlkit.parse(text)
    table = document.setdefault(section, tomlkit.table())
    # The comments that end a table are usually about the next one, so they stay last.
    body = table.value.body if isinstance(table, Table) else []
    ending = []
    while body and body[-1][0] is None:
        ending.append(body.pop())
    table[key] = value
    body.extend(reversed(ending))
    return document.as_string()


def check_writable(path: Path) -> None:
    """Refuse a config file that could not be written, before any work has gone into it."""
    target = Path(os.path.realpath(path))
    try:
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(target.stat().st_mode):
                raise LifeledError(f"{printable(str(path))} is not a file", "give --config a file's name")
            require_writable(target)
        require_writable(next(folder for folder in target.parents if folder.exists()))
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> LifeledError:
    sudo = "use sudo, or " if isinstance(error, PermissionError) else ""
    return cannot_write(path, error, f"{sudo}name another with --config")


def write_config(path: Path, data: bytes) -> Path | None:
    """Write the file, and return where a copy of a different old one was kept."""
    target, copy = Path(os.path.realpath(path)), None
    try:
        if target.exists() and (old := target.read_bytes()) != data:
            names = (target.with_name(f"{target.name}.old{number or ''}") for number in count())
            copy = next(name for name in names if not os.path.lexists(name))
            write_atomically(copy, old)
        write_atomically(target, data, make_folder=True)
    except OSError as error:
        raise _cannot_write(path, error) from None
    return copy
