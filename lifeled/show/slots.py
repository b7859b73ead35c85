"""The playlist's slots for what the settings name: scenes, patterns and the tour."""

import logging
import math
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from lifeled.errors import LifeledError, guess_or, nearest, one_of, quoted
from lifeled.patterns.lettering import clock_face, page_count
from lifeled.patterns.pattern import Pattern
from lifeled.settings.customization import Scene, plain_name
from lifeled.settings.definitions import Settings
from lifeled.settings.scenes import TOUR, all_scenes, tour_stops
from lifeled.show.library import Library
from lifeled.show.playlist import Slot, read_playlist
from lifeled.show.runs import run_of
from lifeled.world.make import empty_world

log = logging.getLogger(__name__)


def slots_of(settings: Settings, library: Library) -> list[Slot]:
    """Return the slots, or refuse what could not be shown. `settings` have no scene's values in them."""
    playlist = read_playlist(settings.playlist, cache(partial(_slots_named, settings, library)))
    if not settings.scene:
        return playlist
    scenes = all_scenes(settings)
    if settings.scene == TOUR and TOUR not in scenes:
        raise LifeledError(f"{TOUR} is a playlist of scenes; use --playlist {TOUR} (patterns.playlist).")
    if settings.scene not in scenes:
        advice = guess_or(f"use {one_of(scenes)}.", settings.scene, scenes)
        raise LifeledError(f"there is no scene {quoted(settings.scene)}; {advice}")
    return [_slot_of_scene(settings, library, scenes[settings.scene], math.inf)]


def check_lettering(settings: Settings) -> None:
    """Refuse text or a clock that does not fit the matrix."""
    if settings.text:
        page_count(settings.text, settings.size)
    if settings.clock:
        clock_face(0, settings.clock, settings.size)


def showable(settings: Settings, library: Library, text: str, source: str) -> Pattern:
    """Return the pattern for some text in a setting from `source`, or refuse one that does not fit."""
    pattern = library.find(text, source)
    run_of(settings, pattern, chosen=True)
    if (grid := pattern.grid) and (grid.width, grid.height) != settings.size:
        log.warning(
            "The pattern was saved from a %dx%d board, and may run otherwise on this one; see --size.",
            grid.width,
            grid.height,
        )
    return pattern


def _slots_named(settings: Settings, library: Library, text: str) -> list[Slot]:
    """What comes with lifeled is looked up last, so that a new scene never hides a user's pattern."""
    name = plain_name(text)
    if name in settings.customization.own_scenes:
        return [_slot_of_scene(settings, library, settings.customization.own_scenes[name])]
    try:
        return [Slot(showable(settings, library, text, settings.source_of("playlist")))]
    except LifeledError as error:
        scenes = all_scenes(settings)
        if name == TOUR:
            return _tour(settings, library)
        if name in scenes:
            return [_slot_of_scene(settings, library, scenes[name])]
        if guess := nearest(name, [TOUR, *scenes]):
            raise LifeledError(f"{str(error).partition(';')[0]}; did you mean {quoted(guess)}?") from None
        raise


def _tour(settings: Settings, library: Library) -> list[Slot]:
    scenes, slots = all_scenes(settings), []
    for name, seconds in tour_stops(settings.size):
        with suppress(*() if name in settings.customization.own_scenes else (LifeledError,)):
            slots.append(_slot_of_scene(settings, library, scenes[name], seconds))
    return slots


def _slot_of_scene(settings: Settings, library: Library, scene: Scene, seconds: float | None = None) -> Slot:
    settings = settings.changed(**scene.values)
    try:
        empty_world(settings)
        check_lettering(settings)
        pattern = showable(settings, library, scene.pattern, "file") if scene.pattern else None
    except LifeledError as error:
        raise LifeledError(f"the scene {quoted(scene.name)}: {error}") from None
    return Slot(
        replace(pattern, rule=None) if pattern and "rule" in scene.values else pattern, seconds, scene
    )
