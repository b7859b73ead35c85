"""What a screen shows that the LEDs cannot: the whole pattern, the run's census and the history's state."""

import re
import string
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from lifeled.life.rule import Rule
from lifeled.render.view import View, text_rows
from lifeled.show.game import Game
from lifeled.show.table import Table
from lifeled.world.make import open_plane

_LETTERS = b"." + string.ascii_letters[:35].encode()


class _PlaneWatcher:
    """Describes one run on the open plane. Most frames only carry a fade on, and get the last description."""

    def __init__(self, table: Table) -> None:
        from lifeled.world.overview import Overview

        self.run_number, self._overview = table.game.number, Overview(*table.settings.size)
        self._board: object = None
        self._described: dict[str, Any] = {}

    def describe(self, game: Game) -> dict[str, Any]:
        """`window` is the LEDs' box, counted from the overview's corner."""
        plane = open_plane(game.world)
        if (board := (game.edits, game.generation, plane.camera)) != self._board:
            box, window = (
                self._overview.box(plane.bounds(), plane.camera),
                self._overview.window(plane.camera),
            )
            view = plane.close_up(box)
            self._board, self._described = (
                board,
                {
                    "size": [box.width, box.height],
                    "window": [window.left - box.left, window.top - box.top, window.width, window.height],
                    "cells": _as_text(view, plane.rule),
                    "unseen": plane.population - int(view.alive.sum()),
                },
            )
        return self._described


_watchers: WeakKeyDictionary[Table, _PlaneWatcher] = WeakKeyDictionary()


def classroom_sight(table: Table) -> dict[str, Any]:
    game, history = table.game, table.game.history
    return {
        "overview": _overview(table),
        "census": vars(game.census.copy()),
        "can_undo": history.can_undo,
        "can_redo": history.can_redo,
    }


def _overview(table: Table) -> dict[str, Any] | None:
    if table.game.world.edges != "infinite":
        return None
    if table not in _watchers or _watchers[table].run_number != table.game.number:
        _watchers[table] = _PlaneWatcher(table)
    return _watchers[table].describe(table.game)


def _as_text(view: View, rule: Rule) -> str:
    """Return a letter for each cell, row by row, and a number for each stretch where nothing happens.

    The letters a, b, c... stand for 1, 2, 3...: the neighbors, plus 9 if alive, plus 18 if alive next.
    """
    codes = (
        view.neighbors(rule) + 9 * view.alive.astype(np.uint8) + 18 * view.next_alive(rule).astype(np.uint8)
    )
    text = "".join(text_rows(codes.astype(np.uint8), _LETTERS))
    return re.sub(r"\.+", lambda stretch: str(len(stretch[0])), text)
