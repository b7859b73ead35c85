"""What the settings ask the table to show: something to start with, and a playlist."""

import hashlib
import json
from functools import cached_property

from lifeled.life.fills.fill import Fill
from lifeled.patterns.pattern import Pattern
from lifeled.settings.definitions import Settings
from lifeled.show.library import Library
from lifeled.show.runs import run_of
from lifeled.show.slots import check_pattern, check_playable, slots_of

PLAN_SETTINGS = ("pattern", "soup", "playlist", "scene", "text", "clock")  # what is shown
BOARD_SETTINGS = ("rule", "edges", "engine")  # how it runs


class Plan:
    """Making one reads every pattern that the settings name, and refuses whatever could not be shown."""

    def __init__(self, settings: Settings, library: Library) -> None:
        self._settings = settings
        check_playable(settings)
        self.slots = slots_of(settings, library)
        if settings.scene and (scene := self.slots[0].scene):
            in_force = scene.values.keys() - settings.flagged
            settings = settings.changed(**{name: scene.values[name] for name in in_force})
        self.start = start_of(settings, library)
        self._run = run_of(settings, self.start, chosen=True) if self.start else None

    @cached_property
    def digest(self) -> str | None:
        """What tells this plan from another, or None for plain fills. Saved state holds it."""
        settings = self._settings
        named = {name: value for name in ("scene", "text", "clock") if (value := getattr(settings, name))}
        if not (self._run or settings.start_at or settings.playlist or named):
            return None
        parts = [self._run and sorted(self._run.start.cells()), settings.start_at, *settings.playlist]
        return hashlib.sha256(json.dumps([*parts, *named.items()]).encode()).hexdigest()[:16]


def start_of(settings: Settings, library: Library) -> Fill | Pattern | None:
    """Return the fill or the pattern that the settings ask to start with."""
    if settings.soup:
        run_of(settings, settings.soup, chosen=True)  # refuses a fill of another size
        return settings.soup
    if settings.pattern:
        pattern = library.find(settings.pattern, settings.source_of("pattern"))
        check_pattern(settings, pattern)
        return pattern
    return None
