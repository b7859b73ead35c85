"""What a client of the control socket may ask without changing anything."""

import base64
import itertools
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from lifeled.daemon.classroom import classroom_sight
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.fate import FateSearch
from lifeled.daemon.status import status
from lifeled.life.rule import rule_in_words
from lifeled.life.work import Work, finish
from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.pattern import pattern_of
from lifeled.places import pattern_folders
from lifeled.render.picture import to_screen
from lifeled.render.view import text_rows
from lifeled.settings.scenes import all_scenes
from lifeled.show.lookahead import Lookahead
from lifeled.world.make import as_pattern, open_plane

if TYPE_CHECKING:
    from lifeled.life.engines.tiles import Tiles

FATE_SECONDS = 45  # well before a client gives up waiting for the answer

_searches: WeakValueDictionary[Daemon, FateSearch] = WeakValueDictionary()
_courses: WeakKeyDictionary[Lookahead, int] = WeakKeyDictionary()
_course_numbers = itertools.count()


def board(daemon: Daemon) -> dict[str, Any] | Future[Any]:
    """The present cells, for `unpack_board`. The open plane's travel as tiles, which the client lists."""
    game = daemon.table.game
    world, title = game.world, game.run.title
    is_open = world.is_open
    if is_open:
        daemon.tasks.check_room()
        pattern = pattern_of((), world.rule, title)
    else:
        pattern = finish(as_pattern(daemon.table.settings, world, title))
    answer = {"pattern": pack_pattern(pattern), "generation": game.generation}
    return daemon.tasks.add(_with_tiles(answer, open_plane(world).tiles())) if is_open else answer


def _with_tiles(answer: dict[str, Any], tiles: "Tiles") -> Work[dict[str, Any]]:
    from lifeled.patterns.packed_tiles import pack_tiles

    return answer | {"tiles": (yield from pack_tiles(tiles))}


def about(daemon: Daemon) -> dict[str, Any]:
    """What a client needs to list the library as the table would."""
    settings = daemon.table.settings
    return {
        "pattern_folder": str(pattern_folders(settings.pattern_folder)[0].absolute()),
        "fixed_rule": settings.fixed_rule and str(settings.fixed_rule),
        "fill_edges": settings.edges,
        "scenes": list(all_scenes(settings)),
        "palettes": list(settings.customization.palettes),
    }


def fate(daemon: Daemon) -> Future[Any]:
    daemon.tasks.check_room()
    search = _searches[daemon] = FateSearch(daemon.table, FATE_SECONDS)
    return daemon.tasks.add(search.work())


def progress(daemon: Daemon) -> dict[str, Any]:
    """How far the newest search for a fate has come, while it lasts."""
    search = _searches.get(daemon)
    return {"progress": search and search.progress}


def sight(daemon: Daemon) -> dict[str, Any]:
    """One message of the stream. `light` is screen RGB, row by row, as an eye would see the LEDs.

    `course` stays the same for as long as the board only follows its rule, so that its fate holds.
    """
    game = daemon.table.game
    light = to_screen(daemon.output.frame.as_seen())
    return {
        "status": status(daemon),
        "light": base64.b64encode(light.tobytes()).decode(),
        "neighbors": text_rows(game.view.neighbors(game.world.rule), b"012345678"),
        "next": text_rows(game.view.next_alive(game.world.rule)),
        "rule_words": rule_in_words(game.world.rule),
        "course": _courses.setdefault(game.lookahead, next(_course_numbers)),
        **classroom_sight(daemon.table),
    }


QUERIES = {"status": status, "board": board, "about": about, "fate": fate, "progress": progress}
