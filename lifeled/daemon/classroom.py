"""What a screen shows that the LEDs cannot: the whole pattern, the run's census and the history's state."""

import re
import string
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lifeled.life.rule import Rule
from lifeled.render.view import View
from lifeled.show.game import Game
from lifeled.show.table import Table
from lifeled.world.make import open_plane
from lifeled.world.overview import Overview, grown

if TYPE_CHECKING:
    from lifeled.world.open_plane import OpenWorld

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
            self._board, self._described = board, self._described_afresh(plane)
        return self._described

    def _described_afresh(self, plane: "OpenWorld") -> dict[str, Any]:
        """`window` is the LEDs' box, in squares from the overview's corner."""
        box, scale = self._overview.choose(plane.bounds(), plane.camera)
        leds = self._overview.window(plane.camera)
        window = (leds.left - box.left * scale, leds.top - box.top * scale, leds.width, leds.height)
        padded = plane.counts_in(grown(box), scale)
        counts = padded[1:-1, 1:-1]
        return {
            "size": [box.width, box.height],
            "scale": scale,
            "window": [cells / scale for cells in window],
            "cells": _as_text(_marks(padded, plane.rule) if scale == 1 else _shades(counts, scale)),
            "unseen": plane.population - int(counts.sum()),
        }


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
