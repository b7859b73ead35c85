"""The library as the page lists it: a preview of each pattern, and whether it suits this table."""

import contextlib
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lifeled.errors import LifeledError
from lifeled.library.folders import classics, deleted_files, library, own_entry
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import finish
from lifeled.patterns.pattern import Entry, Pattern
from lifeled.patterns.place import behaves_on_board, fits
from lifeled.render.view import text_rows

PREVIEW_SIDE = 48


class TableShape(NamedTuple):
    """The size, rule and edges that a pattern would get. With no `rule`, it runs under its own."""

    width: int
    height: int
    rule: Rule | None
    edges: str


@lru_cache(maxsize=3)
def catalog(folders: tuple[Path, ...], shape: TableShape, versions: object) -> list[dict[str, Any]]:
    """Return a description of each library pattern. It is cached until the files' `versions` change."""
    entries = library(folders)[len(classics()) :]
    for name, path in deleted_files(folders).items():
        with contextlib.suppress(LifeledError):
            entries.append(own_entry(name, path)._replace(kind="deleted"))
    return _classics(shape) + [_describe(entry, shape, is_own=True) for entry in entries]


@lru_cache(maxsize=3)
def _classics(shape: TableShape) -> list[dict[str, Any]]:
    return [_describe(entry, shape) for entry in classics()]


def _describe(entry: Entry, shape: TableShape, is_own: bool = False) -> dict[str, Any]:
    pattern = entry.pattern
    has_room = Surface(shape.edges).is_open or fits(pattern, shape.width, shape.height)
    is_foreign = shape.rule and pattern.rule and shape.rule != pattern.rule
    return {
        "name": entry.name,
        "title": entry.title,
        "kind": entry.kind,
        "description": entry.description,
        "fits": has_room,
        # What somebody kept from this table was meant to meet its edges.
        "behaves": has_room and (is_own or finish(behaves_on_board(pattern, *shape))),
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
