"""What the settings ask the table to show: something to start with, and a playlist."""

import hashlib
import json
import logging
from collections.abc import Sequence
from functools import cache, cached_property

from lifeled.life.fills.fill import Fill
from lifeled.patterns.pattern import Pattern
from lifeled.settings.definitions import Settings
from lifeled.show.library import Library
from lifeled.show.playlist import Slot, read_playlist
from lifeled.show.runs import run_of
from lifeled.world.make import empty_world

log = logging.getLogger(__name__)

PLAN_SETTINGS = ("pattern", "soup", "playlist")  # what is shown
BOARD_SETTINGS = ("rule", "edges", "engine")  # how it runs


class Plan:
    """Making one reads every pattern that the settings name, and refuses whatever could not be shown."""

    def __init__(self, settings: Settings, library: Library) -> None:
        self._settings = settings
        empty_world(settings)
        self.slots = slots_of(settings, library)
        self.start = start_of(settings, library)
        self._run = run_of(settings, self.start, chosen=True) if self.start else None

    @cached_property
    def digest(self) -> str | None:
        """What tells this plan from another, or None for plain fills. Saved state holds it."""
        settings = self._settings
        if not (self._run or settings.start_at or settings.playlist):
            return None
        parts = [self._run and sorted(self._run.start.cells()), settings.start_at, *settings.playlist]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def start_of(settings: Settings, library: Library) -> Fill | Pattern | None:
    """Return the fill or the pattern that the settings ask to start with."""
    if settings.soup:
        run_of(settings, settings.soup, chosen=True)  # refuses a fill of another size
        return settings.soup
    return _showable(settings, library, "pattern", settings.pattern) if settings.pattern else None


def slots_of(settings: Settings, library: Library) -> Sequence[Slot]:
    return read_playlist(
        settings.playlist, cache(lambda text: _showable(settings, library, "playlist", text))
    )


def _showable(settings: Settings, library: Library, name: str, text: str) -> Pattern:
    """Return the pattern for some text in the setting `name`, or refuse one that does not fit."""
    pattern = library.find(text, settings.source_of(name))
    run_of(settings, pattern, chosen=True)
    if (grid := pattern.grid) and (grid.width, grid.height) != settings.size:
        log.warning(
            "The pattern was saved from a %dx%d board, and may run otherwise on this one; see --size.",
            grid.width,
            grid.height,
        )
    return pattern
