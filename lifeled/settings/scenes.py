"""The scenes that come with lifeled, from scenes.toml, and those that a table can play."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from lifeled.settings.customization import Scene, read_scene
from lifeled.settings.definitions import SPECS, Settings

TOUR = "tour"


@cache
def _document() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("scenes.toml").read_text("utf-8"))


@cache
def _shipped() -> dict[str, Scene]:
    return {name: read_scene(name, table, SPECS) for name, table in _document()["scenes"].items()}


def all_scenes(settings: Settings) -> dict[str, Scene]:
    """Return the scenes by name. A user's own takes the place of a shipped one with its name."""
    return {**_shipped(), **settings.customization.own_scenes}


def tour_stops(size: tuple[int, int]) -> list[tuple[str, float]]:
    """Return the name and the seconds of each scene of the tour that has room on a matrix."""
    return [
        (stop["scene"], stop["seconds"])
        for stop in _document()[TOUR]
        if size[0] * size[1] >= stop.get("cells", 0)
    ]
