"""What a screen shows that the LEDs cannot: the whole pattern, the run's record and the history's state."""

import re
import string
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lifeled.life.geometry import Box
from lifeled.life.rule import Rule
from lifeled.render.view import View
from lifeled.show.game import Game
from lifeled.show.lesson import ROOM_FOR_ROWS
from lifeled.show.table import Table
from lifeled.world.make import open_plane
from lifeled.world.overview import Overview, grown

_LETTERS = b"." + string.ascii_letters[:35].encode()


class _PlaneWatcher:
    """Describes one run on the open plane. Most frames only carry a fade on, and get the last description."""

    def __init__(self, table: Table) -> None:
        self.run_number, self._overview = table.game.number, Overview(*table.settings.size)
        self._board: object = None
        self._described: dict[str, Any] = {}

    def describe(self, game: Game) -> dict[str, Any]:
        plane = open_plane(game.world)
        if (board := (game.edits, game.generation, plane.camera)) != self._board:
            box, scale = self._overview.choose(plane.bounds(), plane.camera)
            self._board = board
            self._described = _described(game, box, plane.counts_in(grown(box), scale), scale)
        return self._described


_watchers: WeakKeyDictionary[Table, _PlaneWatcher] = WeakKeyDictionary()


def classroom_sight(table: Table) -> dict[str, Any]:
    game, history = table.game, table.game.history
    return {
        "overview": _close_up_of_lesson(table) or _overview(table),
        "record": vars(game.record.copy()),
        "can_undo": history.can_undo,
        "can_redo": history.can_redo,
    }


def _overview(table: Table) -> dict[str, Any] | None:
    if not table.game.world.is_open:
        return None
    if table not in _watchers or _watchers[table].run_number != table.game.number:
        _watchers[table] = _PlaneWatcher(table)
    return _watchers[table].describe(table.game)


def _close_up_of_lesson(table: Table) -> dict[str, Any] | None:
    """On a large matrix, show only the room that the rows need, so that the class can read the counts."""
    game, (width, height) = table.game, table.settings.size
    if not table.lesson.question or max(width, height) <= ROOM_FOR_ROWS or game.world.rule.states > 2:
        return None
    left, top = ((side - ROOM_FOR_ROWS) // 2 for side in (width, height))
    if game.world.is_open:
        box = Box(left, top, ROOM_FOR_ROWS, ROOM_FOR_ROWS)
        padded = open_plane(game.world).counts_in(grown(box), 1)
    else:
        box = Box(max(left, 0), max(top, 0), min(width, ROOM_FOR_ROWS), min(height, ROOM_FOR_ROWS))
        padded = np.sign(game.view.padded[box.top :, box.left :][: box.height + 2, : box.width + 2])
    described = _described(game, box, padded)
    return None if described["unseen"] else described


def _described(game: Game, box: Box, padded: NDArray[Any], scale: int = 1) -> dict[str, Any]:
    """`padded` counts the cells in the box's squares and around it. `window` is the LEDs' box, in squares."""
    view, counts = game.view, padded[1:-1, 1:-1]
    height, width = (side * view.zoom for side in view.density.shape)
    window = (view.left - box.left * scale, view.top - box.top * scale, width, height)
    return {
        "size": [box.width, box.height],
        "scale": scale,
        "window": [cells / scale for cells in window],
        "cells": _as_text(_marks(padded, game.world.rule) if scale == 1 else _shades(counts, scale)),
        "unseen": game.world.population - int(counts.sum()),
    }


def _marks(padded: NDArray[np.int64], rule: Rule) -> NDArray[np.uint8]:
    """Return each cell's neighbors, plus 9 if it is alive, plus 18 if it will be."""
    view = View(padded.astype(np.uint8))
    codes = view.neighbors(rule) + 9 * view.density + 18 * view.next_alive(rule).astype(np.uint8)
    return codes.astype(np.uint8)


def _shades(counts: NDArray[np.int64], scale: int) -> NDArray[np.uint8]:
    """Return how crowded each square is, from 0 to 8. One live cell is enough for a 1."""
    shades: NDArray[np.uint8] = np.ceil(counts * (8 / scale**2)).astype(np.uint8)
    return shades


def _as_text(codes: NDArray[np.uint8]) -> str:
    """Return a, b, c... for the codes 1, 2, 3..., row by row, and a number for each stretch of 0."""
    text = codes.tobytes().translate(_LETTERS.ljust(256)).decode()
    return re.sub(r"\.+", lambda stretch: str(len(stretch[0])), text)
