"""What the table starts with: the settings, and whatever saved state they do not overrule."""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TypeAlias

from lifeled.library.folders import library
from lifeled.library.resolve import resolve_pattern
from lifeled.life.engines.base import Report
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import Pattern
from lifeled.places import pattern_folders
from lifeled.render.renderer import Look
from lifeled.settings.definitions import Settings
from lifeled.show.history import Moment
from lifeled.show.playlist import read_playlist
from lifeled.show.reserve import Stopwatch
from lifeled.show.saved_state import Snapshot
from lifeled.show.schedule import Laws, Program
from lifeled.show.showcase import Showcase
from lifeled.show.table import Player
from lifeled.world.make import Worlds

log = logging.getLogger(__name__)

Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Report]]

_LOOK_SETTINGS = ("colors", "palette", "brightness", "speed")


class Opening:
    """Making one reads and checks every pattern that the settings name."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._worlds = settings, Worlds(settings)
        self._laws = Laws(settings.rule or LIFE, settings.edges or "wrap")
        self._folders = pattern_folders(settings.pattern_folder)
        self._worlds.of_cells((), *self._laws)  # refuses an engine that cannot run these
        self._slots = read_playlist(settings.playlist, settings.playlist_seconds, self._showable)
        source = settings.soup or (self._showable(settings.pattern) if settings.pattern else None)
        self._run = self._worlds.run_of(source, *self._laws, chosen=True) if source else None

    def _showable(self, text: str) -> Pattern:
        beside_config = self._settings.config_file and self._settings.config_file.parent / text
        is_from_file = "pattern" not in self._settings.flagged or text != self._settings.pattern
        if beside_config and is_from_file and os.path.isfile(beside_config):
            text = str(beside_config)
        pattern = resolve_pattern(text, self._folders)
        self._worlds.run_of(pattern, *self._laws, chosen=True)  # refuses one that does not fit
        if (grid := pattern.grid) and (grid.width, grid.height) != self._settings.size:
            log.warning(
                "The pattern was saved from a %dx%d board, and may run otherwise on this one; see --size.",
                grid.width,
                grid.height,
            )
        return pattern

    @cached_property
    def asked(self) -> dict[str, object]:
        """What the settings ask for, as saved state records it. Only a new request overrules saved state."""
        settings = self._settings
        asked: dict[str, object] = {
            name: getattr(settings, name) for name in (*_LOOK_SETTINGS, "edges") if name in settings.given
        }
        if settings.rule:
            asked["rule"] = str(settings.rule)
        if self._run or settings.start_at or settings.playlist:
            start = [self._run and sorted(self._run.start.cells()), settings.start_at, *settings.playlist]
            asked["start"] = hashlib.sha256(json.dumps(start).encode()).hexdigest()[:16]
        return asked

    def player(self, saved: Snapshot | None, stopwatch: Stopwatch, progress: Progress) -> Player:
        settings, laws = self._settings, self._laws
        look = Look(settings.colors, settings.palette, settings.brightness, settings.speed, paused=False)
        first = Moment(self._run.start, 0, self._run) if self._run else None
        resumes = False
        if saved:
            new = {name for name, value in self.asked.items() if saved.asked.get(name) != value}
            look = saved.look._replace(
                **{name: getattr(look, name) for name in new.intersection(_LOOK_SETTINGS)}
            )
            resumes = "start" not in new
            overruled = {name: getattr(laws, name) for name in new.intersection(Laws._fields)}
            withdrawn = (saved.asked.keys() - self.asked.keys()).intersection(Laws._fields)
            laws = saved.laws._replace(**overruled, **{name: getattr(laws, name) for name in withdrawn})
            if resumes:
                first = self._worlds.amended(saved.moment, **overruled)
            else:
                look = look._replace(paused=False)
        program = Program(settings, laws, self._slots, first, stopwatch)
        if settings.start_at and not resumes:
            timeline = program.timeline
            with progress("Reaching the starting generation", settings.start_at) as report:
                world = self._worlds.later(timeline.world, settings.start_at, report)
            timeline.alter(Moment(world, settings.start_at, timeline.run), "cut")
        return Player(settings, program, Showcase(library(self._folders), settings.size), look)
