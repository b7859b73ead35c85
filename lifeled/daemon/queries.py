"""What a client of the control socket may ask without changing anything.

The largest answer is the sight, which a page gets with each frame. Besides the light it has what a screen
shows and the LEDs cannot: the whole pattern, the run's record and the history's state.
"""

import base64
import re
import string
import time
from concurrent.futures import Future
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeled.daemon.daemon import Daemon
from lifeled.life.engines.tiles import Tiles
from lifeled.life.fate.search import Fate, find_fate
from lifeled.life.geometry import Box
from lifeled.life.rule import rule_in_words
from lifeled.life.work import Work
from lifeled.patterns.packing import pack_pattern, pack_tiles
from lifeled.patterns.pattern import pattern_of
from lifeled.places import pattern_folders
from lifeled.render.picture import to_screen
from lifeled.render.view import View, text_rows
from lifeled.settings.definitions import SPECS
from lifeled.settings.scenes import all_scenes
from lifeled.settings.spec import as_written
from lifeled.show.game import Game
from lifeled.show.lesson import ROOM_FOR_ROWS
from lifeled.show.table import Table
from lifeled.world.base import World
from lifeled.world.make import as_pattern, open_plane
from lifeled.world.overview import Overview

FATE_SECONDS = 45  # well before a client gives up waiting for the answer

# The settings that the page has controls for, and that the status leaves out.
_PAGE_KEYS = (
    "life.scene",
    "life.clock",
    "life.when_settled",
    "patterns.playlist",
    "fills.symmetry",
    "light.trails",
    "night.hours",
    "timetable",
    "place.latitude",
    "place.longitude",
)
_PAGE_NAMES = {spec.key: name for name, spec in SPECS.items() if spec.key in _PAGE_KEYS}
_LETTERS = b"." + string.ascii_letters[:35].encode()


class Queries:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self._table = daemon, daemon.table
        self._search: tuple[FateSearch, Future[Any]] | None = None
        self._framed: tuple[int, Overview] | None = None  # a run on the open plane, and how it is framed
        self._plane: tuple[object, dict[str, Any]] = None, {}
        self._course, self._lookahead = 0, daemon.table.game.lookahead

    def board(self) -> dict[str, Any] | Future[Any]:
        """The present cells, for `unpack_board`. The open plane's travel as tiles, which the client lists."""
        game = self._table.game
        world, title = game.world, game.run.title
        pattern = pattern_of((), world.rule, title) if world.is_open else as_pattern(world, title)
        answer = {"pattern": pack_pattern(game.run.credited(pattern)), "generation": game.generation}
        if not world.is_open:
            return answer
        self._daemon.tasks.check_room()
        return self._daemon.tasks.add(_with_tiles(answer, world.tiles()))

    def about(self) -> Future[Any]:
        """What a client needs to list the library as the table would, once its files are written."""
        settings = self._table.settings
        answer = {
            "pattern_folder": str(pattern_folders(settings.pattern_folder)[0].absolute()),
            "fixed_rule": settings.fixed_rule and str(settings.fixed_rule),
            "fill_edges": settings.edges,
            "scenes": list(all_scenes(settings)),
            "palettes": list(settings.customization.palettes),
        }
        return self._daemon.tasks.add(self._table.library.in_background(lambda: answer))

    def fate(self) -> Future[Any]:
        self._daemon.tasks.check_room()
        search = FateSearch(self._table.game.world, self._table.game.generation, FATE_SECONDS)
        self._search = search, self._daemon.tasks.add(search.work())
        return self._search[1]

    def progress(self) -> dict[str, Any]:
        """How far the newest search for a fate has come, while it lasts."""
        return {"progress": self._search[0].progress if self._search and not self._search[1].done() else None}

    def sight(self) -> dict[str, Any]:
        """One message of the stream. `light` is screen RGB, row by row, as an eye would see the LEDs.

        `course` stays the same for as long as the board only follows its rule, so that its fate holds.
        """
        game, settings, view = self._table.game, self._table.settings, self._table.view
        light = to_screen(self._daemon.output.frame.as_seen())
        if game.lookahead is not self._lookahead:
            self._course, self._lookahead = self._course + 1, game.lookahead
        return {
            "status": self._daemon.status(),
            "light": base64.b64encode(light.tobytes()).decode(),
            "neighbors": text_rows(view.neighbors(game.world.rule), b"012345678"),
            "next": text_rows(view.next_alive(game.world.rule)),
            "rule_words": rule_in_words(game.world.rule),
            "course": self._course,
            "settings": {key: as_written(getattr(settings, name)) for key, name in _PAGE_NAMES.items()},
            "library": self._daemon.table.library.changes,
            "overview": None if self._table.banner else _close_up_of_lesson(self._table) or self._overview(),
            "record": vars(game.record.copy()),
            "can_undo": game.history.can_undo,
            "can_redo": game.history.can_redo,
        }

    def _overview(self) -> dict[str, Any] | None:
        game = self._table.game
        if not game.world.is_open:
            return None
        if not self._framed or self._framed[0] != game.number:
            self._framed = game.number, Overview(*self._table.settings.size)
        plane = open_plane(game.world)
        # Most frames only carry a fade on, and get the last description.
        if (board := (game.number, game.edits, game.generation, plane.camera)) != self._plane[0]:
            box, scale = self._framed[1].choose(plane.engine.bounds(), plane.camera)
            self._plane = board, _described(game, box, plane.counts_in(box.grown(), scale), scale)
        return self._plane[1]


def _with_tiles(answer: dict[str, Any], tiles: Tiles) -> Work[dict[str, Any]]:
    return answer | {"tiles": (yield from pack_tiles(tiles))}


class FateSearch:
    """The search for how a board ends. It can say how far it is, and it stops in time."""

    def __init__(self, world: World, generation: int, seconds: float) -> None:
        self._world, self._generation, self._seconds = world.copy(), generation, seconds
        self._began, self._generations = time.monotonic(), 0

    @property
    def progress(self) -> dict[str, float]:
        """The generations computed so far, and the share of its time that the search has used."""
        share = (time.monotonic() - self._began) / self._seconds
        return {"generations": self._generations, "share": min(share, 1)}

    def work(self) -> Work[dict[str, Any]]:
        world, generation = self._world, self._generation
        surface = world.surface
        unfinished = Fate(world.rule, surface, [world.population], stopped_by="time")
        is_small = world.population <= 70_000  # a census lists each cell, in 200 bytes
        search = find_fate(world.tiles(), world.rule, surface, dying=world.dying(), names_objects=is_small)
        while time.monotonic() - self._began < self._seconds:
            try:
                computed = next(search)
            except StopIteration as done:
                return _counted_from(generation, done.value)
            self._generations += computed
            yield computed
        summary = f"No ending found in {self._seconds:g} seconds of looking ahead."
        return _counted_from(generation, unfinished) | {"summary": summary}


def _counted_from(generation: int, found: Fate) -> dict[str, Any]:
    """Return the fate as JSON. The search counts from now, and people count as the table does."""
    answer: dict[str, Any] = found.as_json() | {"from_generation": generation}
    for counted in filter(None, (answer["peak"], answer["gave_up"])):
        counted["generation"] += generation
    if found.ending:
        answer["settles_at"] += generation
        if found.ending.settles_at:
            ending = found.ending._replace(settles_at=answer["settles_at"])
            answer["summary"] = found._replace(ending=ending).summary()
    return answer


def _close_up_of_lesson(table: Table) -> dict[str, Any] | None:
    """On a large matrix, show only the room that the rows need, so that the class can read the counts."""
    game, (width, height) = table.game, table.settings.size
    if not table.lesson.question or max(width, height) <= ROOM_FOR_ROWS or game.world.rule.states > 2:
        return None
    left, top = ((side - ROOM_FOR_ROWS) // 2 for side in (width, height))
    if camera := game.world.camera:
        if (camera.left, camera.top, camera.zoom) != (0, 0, 1):
            return None
        box = Box(left, top, ROOM_FOR_ROWS, ROOM_FOR_ROWS)
        padded = open_plane(game.world).counts_in(box.grown(), 1)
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
    if scale == 1:  # a code is the cell's neighbors, plus 9 if it is alive, plus 18 if it will be
        near, rule = View(padded.astype(np.uint8)), game.world.rule
        codes = near.neighbors(rule) + 9 * near.density + 18 * near.next_alive(rule).astype(np.uint8)
    else:  # it says how crowded a square is, from 0 to 8. One live cell is enough for a 1
        codes = np.ceil(counts * (8 / scale**2))
    # The codes 1, 2, 3... travel as a, b, c..., row by row, with a number for each stretch of 0.
    letters = codes.astype(np.uint8).tobytes().translate(_LETTERS.ljust(256)).decode()
    return {
        "size": [box.width, box.height],
        "scale": scale,
        "window": [cells / scale for cells in window],
        "cells": re.sub(r"\.+", lambda stretch: str(len(stretch[0])), letters),
        "unseen": game.world.population - int(counts.sum()),
    }
