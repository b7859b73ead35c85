"""Give a TOML file new values, and keep its comments, its order and its spelling."""

import re
import tomllib
from collections.abc import Collection, Mapping
from typing import Any

import tomlkit
from tomlkit.items import Item, Table

from lifeled.settings.customization import plain_name
from lifeled.settings.spec import plain_key

_MOST_BAD_LINES = 50
_SET_ASIDE = "Set aside by lifeled setup:"


def commenting_bad_lines(text: str) -> str | None:
    """Return the text with a # before each line that is not TOML, or None if it is hardly TOML at all."""
    lines = text.split("\n")
    for _ in range(_MOST_BAD_LINES):
        try:
            tomllib.loads("\n".join(lines))
        except (RecursionError, ValueError) as error:
            # A quote or bracket that is left open is noticed only further down.
            place = re.search(r"line (\d+)", str(error))
            so_far = lines[: int(place[1])] if place else lines
            suspects = [at for at, line in enumerate(so_far) if line.partition("#")[0].strip()]
            if not suspects:
                return None
            lines[suspects[-1]] = f"# {lines[suspects[-1]]}"
        else:
            return "\n".join(lines)
    return None


def with_values(
    text: str, values: Mapping[str, object], sections: Collection[str], own: Mapping[str, Collection[str]]
) -> str:
    """Return the TOML `text`, changed to hold just `values`, whose keys are "section.key".

    `own` names, by section, the inner tables that stay as they are, such as a user's scenes.
    Other entries, and tables that are not among `sections`, become comments at the end.
    """
    document = tomlkit.parse(text if text.endswith("\n") or not text else text + "\n")
    missing, aside = dict(values), []
    tables: dict[str, str] = {}  # each section's name as the file spells it
    for name in list(document):
        if plain_key(name) in own and isinstance(document[name], dict):
            aside += _pop_others(document[name], name, own[plain_key(name)])
            continue
        if plain_key(name) not in sections or not isinstance(document[name], dict):
            aside.append(tomlkit.dumps({name: document.pop(name)}))
            continue
        table: Any = document[name]
        tables[plain_key(name)] = name
        for key in list(table):
            if (full := plain_key(f"{name}.{key}")) not in missing:
                aside.append(f"{name}.{tomlkit.dumps({key: table.pop(key)})}")
            elif _unwrapped(table[key]) != (value := missing.pop(full)):
                table[key] = value
    text = document.as_string()
    for full, value in missing.items():
        section, _, key = full.partition(".")
        text = _adding(text, tables.get(section, section), key, value)
    notes = [_SET_ASIDE, *"\n".join(aside).split("\n")] if aside else []
    return text + "\n" * bool(notes) + "".join(f"# {line}\n" for line in notes if line)


def _pop_others(table: Any, section: str, kept: Collection[str]) -> list[str]:
    """Remove the inner tables that are not among `kept` or that repeat a name, and return their text."""
    unseen, popped = set(kept), []
    for key in list(table):
        if plain_name(key) not in unseen:
            popped.append(tomlkit.dumps({section: {key: table.pop(key)}}))
        unseen.discard(plain_name(key))
    return popped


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


def _unwrapped(value: object) -> object:
    return value.unwrap() if isinstance(value, Item) else value
