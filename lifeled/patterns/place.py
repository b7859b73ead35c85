"""Place a pattern on a board: centered, turned if need be, and scaled down if it is a picture."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import MAX_SIDE, Dying
from lifeled.life.engines.tiles import Tiles
from lifeled.life.geometry import TURNS, Turn, turns_of
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import Pattern, at_top_left

_Pixels = NDArray[np.bool_]  # indexed [y, x]


def fits(pattern: Pattern, width: int, height: int) -> bool:
    """Return whether the pattern fits, upright, turned, or as a picture scaled down."""
    return pattern.is_picture or _turn_to_fit(pattern, width, height) is not None


def _turn_to_fit(pattern: Pattern, width: int, height: int) -> Turn | None:
    if pattern.width <= width and pattern.height <= height:
        return TURNS[0]
    if pattern.height <= width and pattern.width <= height:
        return next((turn for turn in turns_of(pattern.rule or LIFE) if turn.swaps), None)
    return None


def place(pattern: Pattern, width: int, height: int) -> tuple[Tiles, Dying]:
    """Return the pattern's live cells and its dying ones on a board.

    They are centered, and turned a quarter clockwise if only that fits and their rule allows it. A pattern
    that was saved from a board of this size goes back where it was.
    """
    if pattern.is_picture and not _turn_to_fit(pattern, width, height):
        pixels = np.zeros((pattern.height, pattern.width), np.bool_)
        pixels[pattern.points[:, 1], pattern.points[:, 0]] = True
        pattern, _ = at_top_left(np.argwhere(scaled_down(pixels, width, height))[:, ::-1])
    across, down, grid = pattern.width, pattern.height, pattern.grid
    if not (turn := _turn_to_fit(pattern, width, height)):
        needed = f"--size {max(across, width)}x{max(down, height)} or larger, or "
        raise LifeledError(
            f"{quoted(pattern.name) if pattern.name else 'the pattern'} is {across}x{down} and does not fit "
            f"the {width}x{height} board",
            f"use {needed if max(across, down) <= MAX_SIDE else ''}--edges infinite to make the matrix a "
            "window on it",
            "run it on the open plane",
        )
    if turn.swaps:
        pattern, _ = at_top_left(np.stack(turn.of(*pattern.points.T), axis=1), pattern.states)
    corner = (width - pattern.width) // 2, (height - pattern.height) // 2
    if grid and grid.offset and (grid.width, grid.height) == (width, height):
        corner = grid.offset
    placed = replace(pattern, points=pattern.points + corner)
    return placed.tiles, placed.dying


def scaled_down(pixels: _Pixels, width: int, height: int) -> _Pixels:
    """Return the shape that these live pixels have, within `width` x `height`."""
    rows, columns = (np.flatnonzero(pixels.any(axis=axis)) for axis in (1, 0))
    pixels = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    size = pixels.shape
    scale = max(size[0] / height, size[1] / width)
    # A pattern that was drawn with several pixels a cell gets its own cells back.
    changes = (pixels[1:] != pixels[:-1]).any(axis=1), (pixels[:, 1:] != pixels[:, :-1]).any(axis=0)
    side = math.gcd(*size, *(int(np.gcd.reduce(np.flatnonzero(each) + 1)) for each in changes))
    if side >= scale:
        return pixels[::side, ::side]
    # So does one with grid lines between its cells, if all cells are drawn alike.
    bands = np.concatenate([(lines - lines[0])[1:][np.diff(lines) > 1] for lines in (rows, columns)])
    if (pitch := int(np.gcd.reduce(bands))) >= max(scale, 3):
        counts = _counted(pixels, [np.arange(0, side, pitch) for side in size])
        if counts[counts > 0].min() == counts.max() >= pitch * pitch / 3:
            return counts > 0
    # A cell stands for a whole number of pixels, which is not the same for all.
    new_size = (max(1, round(side / scale)) for side in size)
    starts = [
        -(-np.arange(new, dtype=np.int64) * old // new) for old, new in zip(size, new_size, strict=True)
    ]
    areas = np.outer(*(np.diff(each, append=side) for each, side in zip(starts, size, strict=True)))
    shares = _counted(pixels, starts) / areas
    # Measured against the fullest cell, so that thin lines do not vanish.
    kept: _Pixels = shares >= 0.4 * shares.max()
    return kept


def _counted(pixels: _Pixels, starts: list[NDArray[Any]]) -> NDArray[np.int32]:
    """Return how many pixels are alive in each of the blocks that start at these rows and columns."""
    rows = np.add.reduceat(pixels, starts[0].astype(np.intp), axis=0, dtype=np.int32)
    counts: NDArray[np.int32] = np.add.reduceat(rows, starts[1].astype(np.intp), axis=1)
    return counts
