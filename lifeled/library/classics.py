"""The classic patterns that come with lifeled, read from library.toml."""

import tomllib
from functools import cache
from pathlib import Path

from lifeled.life.rule import LIFE, name_key
from lifeled.patterns.entry import Entry
from lifeled.patterns.pattern import Pattern
from lifeled.patterns.read import parse_pattern


@cache
def classics() -> tuple[Entry, ...]:
    entries = []
    for name, facts in tomllib.loads(Path(__file__).with_name("library.toml").read_text("utf-8")).items():
        cells = parse_pattern(facts.pop("rle"), name).cells
        pattern = Pattern(cells, LIFE, facts["title"], facts.get("discoverer", ""), (facts["description"],))
        entries.append(Entry(name, pattern=pattern, aliases=tuple(facts.pop("aliases", ())), **facts))
    return tuple(entries)


@cache
def classics_by_key() -> dict[str, Entry]:
    """Return the classics under the `name_key` of each of their names, titles and aliases."""
    return {
        name_key(name): entry for entry in classics() for name in (entry.name, entry.title, *entry.aliases)
    }
