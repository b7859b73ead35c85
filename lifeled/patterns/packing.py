"""A pattern as plain data for the control socket: already parsed, so the daemon's work on it is small."""

import base64
import math
from dataclasses import replace
from typing import Any

import numpy as np

from lifeled.errors import LifeledError
from lifeled.life.board import FIXED_EDGES
from lifeled.life.rule import LIFE, parse_rule
from lifeled.life.work import finish
from lifeled.patterns.pattern import MAX_PIXELS, Grid, Pattern, at_top_left, one_line

MAX_PACKED_CELLS = 70_000  # more than the largest matrix has LEDs
_MAX_EXTENT = 2**32
_COORDINATE = np.dtype("<u4")


def check_packable(population: int, extent: int = 0) -> None:
    if population > MAX_PACKED_CELLS or extent > _MAX_EXTENT:
        raise LifeledError(
            f"the pattern has {population:,} cells, and the table passes on at most {MAX_PACKED_CELLS:,}, "
            f"within {_MAX_EXTENT:,} of each other",
            "use lifeled evolve for one this large",
            "use a smaller pattern",
        )


def pack_pattern(pattern: Pattern) -> dict[str, Any]:
    check_packable(len(pattern.points), max(pattern.width, pattern.height))
    grid = pattern.grid
    return {
        "cells": base64.b64encode(pattern.points.astype(_COORDINATE).tobytes()).decode(),
        "states": base64.b64encode(pattern.states.tobytes()).decode(),
        "rule": pattern.rule and str(pattern.rule),
        "name": pattern.name,
        "is_picture": pattern.is_picture,
        "grid": grid and [grid.width, grid.height, grid.edges, *(grid.offset or ())],
    }


def unpack_pattern(packed: Any) -> Pattern:
    """Raise ValueError for anything that `pack_pattern` did not make."""
    try:
        cells = np.frombuffer(base64.b64decode(packed["cells"], validate=True), _COORDINATE).reshape(-1, 2)
        check_packable(len(cells))
        rule = None if packed["rule"] is None else parse_rule(packed["rule"])
        states = np.frombuffer(base64.b64decode(packed["states"], validate=True), np.uint8)
        if len(states) != len(cells) or not states.all() or states.max(initial=0) >= (rule or LIFE).states:
            raise ValueError
        grid = None if packed["grid"] is None else _grid(*packed["grid"])
        is_picture = (
            packed.get("is_picture") is True and math.prod((cells.max(axis=0) + 1).tolist()) <= MAX_PIXELS
        )
        points, states, _ = at_top_left(cells.astype(np.int64), states)
        return Pattern(points, states, rule, one_line(packed["name"]), grid=grid, is_picture=is_picture)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        raise ValueError("send it with lifeled ctl load, or from the web page") from None


def unpack_board(answer: dict[str, Any]) -> Pattern:
    """Return the pattern in the table's answer to "board"."""
    pattern = replace(unpack_pattern(answer["pattern"]), comments=(f"At generation {answer['generation']}.",))
    if "tiles" not in answer:
        return pattern
    from lifeled.patterns.packed_tiles import pattern_of_tiles, unpack_tiles

    return finish(pattern_of_tiles(unpack_tiles(answer["tiles"]), pattern))


def _grid(width: int, height: int, edges: str, *offset: int) -> Grid:
    if edges not in FIXED_EDGES:
        raise ValueError(edges)
    return Grid(int(width), int(height), edges, (int(offset[0]), int(offset[1])) if offset else None)
