"""What a client of the control socket may ask without changing anything."""

import base64
import itertools
from concurrent.futures import Future
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from lifeled.daemon.daemon import Table
from lifeled.life.fate.endings import Work
from lifeled.patterns.packing import pack_pattern
from lifeled.render.frame import as_seen, to_screen
from lifeled.render.view import text_rows
from lifeled.show.lookahead import Lookahead
from lifeled.world.make import listed_cells

_courses: WeakKeyDictionary[Lookahead, int] = WeakKeyDictionary()
_course_numbers = itertools.count()


def board(table: Table) -> dict[str, Any]:
    timeline = table.player.timeline
    pattern = table.player.program.worlds.as_pattern(timeline.world, timeline.run.title)
    return {"pattern": pack_pattern(pattern), "generation": timeline.generation}


def about(table: Table) -> dict[str, Any]:
    """What a client needs to list the library as the table would."""
    rule, edges = table.settings.rule, table.player.program.laws.edges
    return {
        "pattern_folder": str(table.pattern_folder),
        "fixed_rule": rule and str(rule),
        "fill_edges": edges,
    }


def fate(table: Table) -> Future[Any]:
    return table.tasks.add(_find_fate(table))


def _find_fate(table: Table) -> Work[dict[str, Any]]:
    from lifeled.life.fate.search import find_fate

    timeline = table.player.timeline
    world, generation = timeline.world, timeline.generation
    surface = table.player.program.worlds.surface_of(world)
    found = yield from find_fate(listed_cells(world), world.rule, surface)
    answer: dict[str, Any] = found.as_json() | {"from_generation": generation}
    # The search counts from now, and people count as the table does.
    for counted in filter(None, (answer["peak"], answer["gave_up"])):
        counted["generation"] += generation
    if found.ending:
        answer["settles_at"] += generation
        if found.ending.settles_at:
            ending = replace(found.ending, settles_at=answer["settles_at"])
            answer["summary"] = replace(found, ending=ending).summary()
    return answer


def sight(table: Table) -> dict[str, Any]:
    """One message of the stream. `light` is screen RGB, row by row, as an eye would see the LEDs.

    `course` stays the same for as long as the board only follows its rule, so that its fate holds.
    """
    timeline, settings = table.player.timeline, table.settings
    light = to_screen(as_seen(table.frame, settings.layout, settings.color_order))
    return {
        "status": table.status(),
        "light": base64.b64encode(light.tobytes()).decode(),
        "neighbors": text_rows(timeline.view.neighbors(), b"012345678"),
        "next": text_rows(timeline.view.next_alive(timeline.world.rule)),
        "course": _courses.setdefault(timeline.lookahead, next(_course_numbers)),
    }


QUERIES = {"status": Table.status, "board": board, "about": about, "fate": fate}
