"""The program: what the table plays by itself. It is fills, text, one scene or a playlist.

Each is a list of entries that take turns, so that the show needs no case for each. All but a playlist have
one entry, whose turn never ends. Making a program reads every pattern that it names, so none is missed later.
"""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from lifeled.errors import LifeledError, guess_or, nearest, one_of, quoted
from lifeled.lettering.layout import clock_face
from lifeled.patterns.pattern import Pattern
from lifeled.settings.customization import Scene, plain_name
from lifeled.settings.definitions import Settings
from lifeled.settings.scenes import CLASSICS, TOUR, all_scenes, classics_for, tour_stops
from lifeled.settings.spec import NOTHING
from lifeled.settings.store import Layer, Playing, Store, with_implied
from lifeled.show.banner import Banner, font_at
from lifeled.show.library import Library
from lifeled.world.base import World
from lifeled.world.make import empty_world, world_of_pattern

log = logging.getLogger(__name__)


class Classic(NamedTuple):
    pattern: Pattern
    edges: str
    seconds: float


class Entry(NamedTuple):
    """With no pattern, the entry is for fills. With no seconds, it lasts `patterns.playlist_seconds`."""

    pattern: Pattern | None = None
    seconds: float | None = None
    scene: Scene | None = None
    is_optional: bool = False  # passed over while its scene does not go with the table's settings
    classics: Sequence[Classic] = ()  # patterns that follow one another within its turn


class Program(NamedTuple):
    """`named` has the settings that ask for it, and `source` is the layer that they come from."""

    named: Layer = NOTHING
    source: str = "file"
    entries: Sequence[Entry] = (Entry(seconds=math.inf),)
    set_aside: Layer = NOTHING  # the live values that a timetable's entry has replaced

    @property
    def is_playlist(self) -> bool:
        return bool(self.named.get("playlist"))

    def controlled(self, settings: Settings) -> set[str]:
        """Return the settings that choosing it resets. A built-in scene that names no rule means Life."""
        scenes = [entry.scene for entry in self.entries if entry.scene]
        names = {name for scene in scenes for name in with_implied(scene.values)}
        if any(scene.name not in settings.customization.own_scenes for scene in scenes):
            names.add("rule")
        return names | {"clock"} if scenes or self.is_playlist else names


FILLS = Program()


class Turn(NamedTuple):
    """A place in a program. Its text comes before its pattern, once."""

    program: Program = FILLS
    number: int = 0
    is_text_due: bool = True

    @property
    def entry(self) -> Entry:
        return self.program.entries[self.number]

    def playing(self, is_interrupted: bool = False) -> Playing:
        """Return what it puts in force. A playlist's scene steps aside for a board that somebody chose."""
        scene = None if is_interrupted and self.program.is_playlist else self.entry.scene
        return Playing(self.program.named, self.program.source, scene)


def read_program(settings: Settings, playing: Playing, library: Library, is_strict: bool = True) -> Program:
    """Return the program that `playing` names. `settings` have its values, but no scene's.

    One that is asked for now `is_strict`, and is refused if any of it could not be shown. A saved one may
    have been overtaken by a new rule or size, and then fills take the turns that no longer suit.
    """

    def checked(entries: list[Entry]) -> list[Entry]:
        for entry in entries:
            if is_strict and not entry.is_optional:
                _check_entry(settings, entry)
        return entries

    check_playable(settings)
    entries_named = cache(lambda name: checked(_entries_named(settings, library, name)))
    entries = checked([_entry_of_life_scene(settings, library)]) if settings.scene else []
    for written in settings.playlist:
        timed = re.fullmatch(r"(.+?)\s*:\s*(\d{1,7}(?:\.\d+)?)\s*s?", written)
        name, seconds = (timed[1], float(timed[2])) if timed else (written, None)
        try:
            if seconds is not None and seconds < 1:
                raise LifeledError("that time is too short", "show it for 1 second or more")
            entries += [entry._replace(seconds=seconds or entry.seconds) for entry in entries_named(name)]
        except LifeledError as error:
            raise error.at(f"the playlist's {quoted(written)}") from None
    return Program(playing.named, playing.source, entries or FILLS.entries)


def check_timetable(settings: Settings, library: Library) -> None:
    """Refuse an entry whose scene or playlist could not be shown."""
    for number, entry in enumerate(settings.timetable, 1):
        asked = settings.changed(**{"scene": None, "playlist": (), "text": "", **entry.program})
        try:
            read_program(asked.changed(sources={**asked.sources, "playlist": "live"}), Playing({}), library)
        except LifeledError as error:
            raise error.at(f"the timetable's entry {number}") from None


def check_playable(settings: Settings) -> None:
    """Refuse a rule, edges and engine that cannot run together, and text or a clock that does not fit."""
    empty_world(settings)
    if settings.font:
        font_at(settings.font)
    if settings.text:
        Banner(settings.text, settings)
    if settings.clock:
        clock_face(0, settings.clock, settings.size)


def refusal_of(store: Store, live: Layer, playing: Playing | None = None) -> LifeledError | None:
    try:
        check_playable(store.preview(live, playing))
    except LifeledError as error:
        return error
    return None


def check_pattern(settings: Settings, pattern: Pattern) -> World:
    """Return the pattern's world, or refuse one that does not fit or cannot run."""
    world = world_of_pattern(settings, pattern)
    if (grid := pattern.grid) and (grid.width, grid.height) != settings.size:
        saved = f"The pattern was saved from a {grid.width}x{grid.height} board"
        log.warning("%s, and may run otherwise on this one; see --size.", saved)
    return world


def _check_entry(settings: Settings, entry: Entry) -> None:
    try:
        if entry.scene:
            settings = settings.changed(**entry.scene.values)
            check_playable(settings)
        if entry.pattern:
            check_pattern(settings, entry.pattern)
    except LifeledError as error:
        raise error.at(f"the scene {quoted(entry.scene.name)}") if entry.scene else error from None


def _entry_of_life_scene(settings: Settings, library: Library) -> Entry:
    name, scenes = str(settings.scene), all_scenes(settings)
    if name in scenes:
        return _entry_of_scene(settings, library, scenes[name], math.inf)
    if name == TOUR:
        fix = f"use --playlist {TOUR} (patterns.playlist)"
        raise LifeledError(f"{TOUR} is a playlist of scenes", fix, page_fix="")
    raise LifeledError(f"there is no scene {quoted(name)}", guess_or(f"use {one_of(scenes)}", name, scenes))


def _entries_named(settings: Settings, library: Library, text: str) -> list[Entry]:
    """What comes with lifeled is looked up last, so that a new scene never hides a user's pattern."""
    name, own = plain_name(text), settings.customization.own_scenes
    if name == "fill":
        return [Entry()]
    if name in own:
        return [_entry_of_scene(settings, library, own[name])]
    try:
        return [Entry(library.find(text, settings.source_of("playlist")))]
    except LifeledError as error:
        scenes = all_scenes(settings)
        if name == TOUR:
            return [
                _entry_of_scene(settings, library, scenes[stop], lasts)._replace(is_optional=stop not in own)
                for stop, lasts in tour_stops(settings.size)
            ]
        if name in scenes:
            return [_entry_of_scene(settings, library, scenes[name])]
        if guess := nearest(name, [TOUR, *scenes]):
            raise LifeledError(error.cause, f"did you mean {quoted(guess)}?") from None
        raise


def _entry_of_scene(
    settings: Settings, library: Library, scene: Scene, seconds: float | None = None
) -> Entry:
    if scene.name == CLASSICS and CLASSICS not in settings.customization.own_scenes:
        classics = [
            Classic(library.find(row["pattern"], "file"), row["edges"], row["seconds"])
            for row in classics_for(settings.size)
        ]
        if not classics:
            raise LifeledError("no classic fits this matrix", "they need 5x5 or more")
        return Entry(classics[0].pattern, seconds, scene, classics=classics)
    try:
        pattern = library.find(scene.pattern, "file") if scene.pattern else None
    except LifeledError as error:
        raise error.at(f"the scene {quoted(scene.name)}") from None
    if pattern and "rule" in scene.values:
        pattern = replace(pattern, rule=None)
    return Entry(pattern, seconds, scene)
