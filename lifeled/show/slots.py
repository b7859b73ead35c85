"""The playlist's slots for what the settings name: scenes, patterns and the tour."""

import logging
import math
from collections.abc import Collection
from dataclasses import replace
from functools import cache

from lifeled.errors import LifeledError, guess_or, nearest, one_of, quoted
from lifeled.lettering.layout import clock_face, page_count
from lifeled.patterns.pattern import Pattern
from lifeled.settings.customization import Scene, plain_name
from lifeled.settings.definitions import Settings
from lifeled.settings.scenes import TOUR, all_scenes, tour_stops
from lifeled.show.library import Library
from lifeled.show.playlist import Slot, read_playlist
from lifeled.show.runs import run_of
from lifeled.world.make import empty_world

log = logging.getLogger(__name__)

SLOT_SETTINGS = ("playlist", "scene")


def slots_of(settings: Settings, library: Library, asked: Collection[str] = SLOT_SETTINGS) -> list[Slot]:
    """Return the slots. `settings` have no scene's values in them.

    Only a setting that is `asked` for now is refused if it could not be shown. An older one may have been
    overtaken by a new rule or edges, and then fills take the turns that no longer suit.
    """

    def checked(slot: Slot, name: str) -> Slot:
        if name in asked and not slot.is_optional:
            _check_slot(settings, slot)
        return slot

    @cache
    def find(text: str) -> list[Slot]:
        return [checked(slot, "playlist") for slot in _slots_named(settings, library, text)]

    playlist = read_playlist(settings.playlist, find) if "playlist" in asked or not settings.scene else []
    if not settings.scene:
        return playlist
    scenes = all_scenes(settings)
    if settings.scene == TOUR and TOUR not in scenes:
        raise LifeledError(f"{TOUR} is a playlist of scenes; use --playlist {TOUR} (patterns.playlist).")
    if settings.scene not in scenes:
        advice = guess_or(f"use {one_of(scenes)}.", settings.scene, scenes)
        raise LifeledError(f"there is no scene {quoted(settings.scene)}; {advice}")
    return [checked(_slot_of_scene(library, scenes[settings.scene], math.inf), "scene")]


def check_playable(settings: Settings) -> None:
    """Refuse a rule, edges and engine that cannot run together, and text or a clock that does not fit."""
    empty_world(settings)
    if settings.text:
        page_count(settings.text, settings.size)
    if settings.clock:
        clock_face(0, settings.clock, settings.size)


def check_pattern(settings: Settings, pattern: Pattern) -> None:
    """Refuse a pattern that does not fit or cannot run."""
    run_of(settings, pattern, chosen=True)
    if (grid := pattern.grid) and (grid.width, grid.height) != settings.size:
        log.warning(
            "The pattern was saved from a %dx%d board, and may run otherwise on this one; see --size.",
            grid.width,
            grid.height,
        )


def _check_slot(settings: Settings, slot: Slot) -> None:
    try:
        if slot.scene:
            settings = settings.changed(**slot.scene.values)
            check_playable(settings)
        if slot.pattern:
            check_pattern(settings, slot.pattern)
    except LifeledError as error:
        raise _in_scene(slot.scene, error) if slot.scene else error from None


def _slots_named(settings: Settings, library: Library, text: str) -> list[Slot]:
    """What comes with lifeled is looked up last, so that a new scene never hides a user's pattern."""
    name, own = plain_name(text), settings.customization.own_scenes
    if name in own:
        return [_slot_of_scene(library, own[name])]
    try:
        return [Slot(library.find(text, settings.source_of("playlist")))]
    except LifeledError as error:
        scenes = all_scenes(settings)
        if name == TOUR:
            return [
                _slot_of_scene(library, scenes[stop], seconds)._replace(is_optional=stop not in own)
                for stop, seconds in tour_stops(settings.size)
            ]
        if name in scenes:
            return [_slot_of_scene(library, scenes[name])]
        if guess := nearest(name, [TOUR, *scenes]):
            raise LifeledError(f"{str(error).partition(';')[0]}; did you mean {quoted(guess)}?") from None
        raise


def _slot_of_scene(library: Library, scene: Scene, seconds: float | None = None) -> Slot:
    try:
        pattern = library.find(scene.pattern, "file") if scene.pattern else None
    except LifeledError as error:
        raise _in_scene(scene, error) from None
    return Slot(
        replace(pattern, rule=None) if pattern and "rule" in scene.values else pattern, seconds, scene
    )


def _in_scene(scene: Scene, error: LifeledError) -> LifeledError:
    return LifeledError(f"the scene {quoted(scene.name)}: {error}")
