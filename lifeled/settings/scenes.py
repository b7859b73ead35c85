"""The scenes that come with lifeled, from scenes.toml, and those that a table can play."""

import math
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from lifeled.settings.customization import Scene, read_scene
from lifeled.settings.definitions import SPECS, Settings

TOUR, CLASSICS = "tour", "classics"
_SMALL, _LARGE = 256, 1024  # cells
_ROOMIEST = 16  # times the cells that a classic needs; on more it would be a speck


@cache
def _document() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("scenes.toml").read_text("utf-8"))


@cache
def _shipped(cells: int) -> dict[str, Scene]:
    scenes = _document()["scenes"]
    changes = _document()["small"] if cells < _SMALL else _document()["large"] if cells > _LARGE else {}
    return {name: read_scene(name, table | changes.get(name, {}), SPECS) for name, table in scenes.items()}


def all_scenes(settings: Settings) -> dict[str, Scene]:
    """Return the scenes by name. A user's own takes the place of a shipped one with its name."""
    return {**_shipped(settings.cell_count), **settings.customization.own_scenes}


def tour_stops(size: tuple[int, int]) -> list[tuple[str, float]]:
    """Return the name and the seconds of each scene of the tour that has room on a matrix."""
    return [
        (stop["scene"], stop["seconds"])
        for stop in _document()[TOUR]
        if stop.get("cells", 0) <= size[0] * size[1] < stop.get("under", math.inf)
        and (stop["scene"] != CLASSICS or classics_for(size))
    ]


def classics_for(size: tuple[int, int]) -> list[dict[str, Any]]:
    """Return the rows of the classics that suit a matrix."""
    rows = [row for row in _document()[CLASSICS] if row["size"][0] <= size[0] and row["size"][1] <= size[1]]
    return [row for row in rows if math.prod(size) <= _ROOMIEST * math.prod(row["size"])] or rows
