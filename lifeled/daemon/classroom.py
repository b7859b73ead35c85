"""What a screen shows that the LEDs cannot: the whole pattern, the run's census and the history's state."""

import re
import string
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lifeled.life.engines.base import Box
from lifeled.life.rule import Rule
from lifeled.render.view import View, text_rows
from lifeled.show.table import Table
from lifeled.world.make import camera_of, open_plane
from lifeled.world.overview import steadied, wanted_box

_LETTERS = b"." + string.ascii_letters[:35].encode()


class _Shown(NamedTuple):
    framing: object  # the box starts afresh when this changes
    board: object
    box: Box
    overview: dict[str, Any]


_shown: WeakKeyDictionary[Table, _Shown] = WeakKeyDictionary()


def classroom_sight(table: Table) -> dict[str, Any]:
    game, history = table.game, table.game.history
    return {
        "overview": _overview(table),
        "census": vars(game.census.copy()),
        "can_undo": history.can_undo,
        "can_redo": history.can_redo,
    }


def _overview(table: Table) -> dict[str, Any] | None:
    """Describe the open plane around the pattern. `window` is the LEDs' box, counted from its corner."""
    game = table.game
    if not (camera := camera_of(game.world)):
        return None
    shown, framing, board = (
        _shown.get(table),
        (game.number, camera.zoom),
        (game.edits, game.generation, camera),
    )
    if shown and shown.board == board:
        return shown.overview
    plane, (width, height) = open_plane(game.world), table.settings.size
    window = Box(camera.left, camera.top, width * camera.zoom, height * camera.zoom)
    box = wanted_box(plane.bounds(), window)
    if shown and shown.framing == framing:
        box = steadied(shown.box, box)
    view = plane.close_up(box)
    overview = {
        "size": [box.width, box.height],
        "window": [window.left - box.left, window.top - box.top, window.width, window.height],
        "cells": _as_text(view, plane.rule),
        "unseen": plane.population - int(view.alive.sum()),
    }
    _shown[table] = _Shown(framing, board, box, overview)
    return overview


def _as_text(view: View, rule: Rule) -> str:
    """Return a letter for each cell, row by row, and a number for each stretch where nothing happens.

    The letters a, b, c... stand for 1, 2, 3...: the neighbors, plus 9 if alive, plus 18 if alive next.
    """
    codes = (
        view.neighbors(rule) + 9 * view.alive.astype(np.uint8) + 18 * view.next_alive(rule).astype(np.uint8)
    )
    text = "".join(text_rows(codes.astype(np.uint8), _LETTERS))
    return re.sub(r"\.+", lambda stretch: str(len(stretch[0])), text)
