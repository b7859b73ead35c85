"""The library as the page lists it: a preview of each pattern, and whether it suits this table."""

from functools import lru_cache
from typing import Any

import numpy as np

from lifeled.library.folders import Library, Version, classics, entry_or_none, versions_of
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule, parse_rule
from lifeled.life.work import finish
from lifeled.patterns.behaves import behaves_on_board
from lifeled.patterns.pattern import Entry, Pattern
from lifeled.patterns.place import fits
from lifeled.remote import folders_of
from lifeled.render.view import text_rows

PREVIEW_SIDE = 48
_Listing = list[dict[str, Any]]


def catalog(about: dict[str, Any], size: list[int]) -> _Listing:
    """Describe each pattern, for the table of this size that gave this answer to "about"."""
    rule = parse_rule(about["fixed_rule"]) if about["fixed_rule"] else None  # else each runs under its own
    surface, library = Surface(about["fill_edges"], *size), Library(folders_of(about))
    files = *versions_of(library.files()), *versions_of(library.deleted())
    return _classics(surface, rule) + _own(files, surface, rule)


@lru_cache(maxsize=3)
def _own(files: tuple[Version, ...], surface: Surface, rule: Rule | None) -> _Listing:
    return [_describe(entry, surface, rule, is_own=True) for entry in map(entry_or_none, files) if entry]


@lru_cache(maxsize=3)
def _classics(surface: Surface, rule: Rule | None) -> _Listing:
    return [_describe(entry, surface, rule) for entry in classics()]


def _describe(entry: Entry, surface: Surface, rule: Rule | None, is_own: bool = False) -> dict[str, Any]:
    pattern, size = entry.pattern, (surface.width, surface.height)
    has_room = surface.is_open or fits(pattern, *size)
    is_foreign = rule and pattern.rule and rule != pattern.rule
    return {
        "name": entry.name,
        "title": entry.title,
        "kind": entry.kind,
        "description": entry.description,
        "fits": has_room,
        # What somebody kept from this table was meant to meet its edges.
        "behaves": has_room and (is_own or finish(behaves_on_board(pattern, *size, rule, surface.edges))),
        "other_rule": str(pattern.rule) if is_foreign else None,
        "preview": preview(pattern),
    }


def preview(pattern: Pattern) -> list[str]:
    """Return the pattern's rows, shrunk if it is large."""
    if not pattern.population:
        return ["."]
    scale = -(-max(pattern.width, pattern.height) // PREVIEW_SIDE)
    xs, ys = pattern.points[pattern.states == 1].T // scale
    picture = np.zeros((ys.max() + 1, xs.max() + 1), np.bool_)
    picture[ys, xs] = True
    return text_rows(picture)
