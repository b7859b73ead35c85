"""Place a pattern on a board: centered, turned if need be, and scaled down if it is a picture."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import MAX_SIDE, Cell, Dying
from lifeled.life.geometry import TURNS, Turn, turns_of
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import Pattern, Points, States, pairs


def fits(pattern: Pattern, width: int, height: int) -> bool:
    """Return whether the pattern fits, upright, turned, or as a picture scaled down."""
    return pattern.is_picture or _turn_to_fit(pattern, width, height) is not None


def _turn_to_fit(pattern: Pattern, width: int, height: int) -> Turn | None:
    if pattern.width <= width and pattern.height <= height:
        return TURNS[0]
    if pattern.height <= width and pattern.width <= height:
        return next((turn for turn in turns_of(pattern.rule or LIFE) if turn.swaps), None)
    return None


def place(pattern: Pattern, width: int, height: int) -> frozenset[Cell]:
    points, states = _placed(pattern, width, height)
    return frozenset(pairs(points[states == 1]))


def place_dying(pattern: Pattern, width: int, height: int) -> Dying:
    points, states = _placed(pattern, width, height)
    return dict(zip(pairs(points[states > 1]), states[states > 1].tolist(), strict=True))


def _placed(pattern: Pattern, width: int, height: int) -> tuple[Points, States]:
    """Return the pattern's cells on a board.

    They are centered, and turned a quarter clockwise if only that fits and their rule allows it. A pattern
    that was saved from a board of this size goes back where it was.
    """
    if pattern.is_picture and not _turn_to_fit(pattern, width, height):
        points = scaled_down(pattern.points.astype(np.int64), width, height)
        pattern = Pattern(points, np.ones(len(points), np.uint8))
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
    far_x, far_y = turn.of(across - 1, down - 1)
    across, down = (down, across) if turn.swaps else (across, down)
    left, top = (width - across) // 2, (height - down) // 2
    if grid and grid.offset and (grid.width, grid.height) == (width, height):
        left, top = grid.offset
    xs, ys = turn.of(*pattern.points.T)
    return np.stack([xs + left - min(far_x, 0), ys + top - min(far_y, 0)], axis=1), pattern.states


def scaled_down(points: Points, width: int, height: int) -> Points:
    """Return the cells of the same shape within `width` x `height`. They start at the top left."""
    size = points.max(axis=0) + 1
    scale = max(size[0] / width, size[1] / height)
    # A pattern that was drawn with several pixels a cell gets its own cells back.
    common = math.gcd(*size.tolist())
    for side in range(min(common, math.isqrt(len(points))), math.ceil(scale) - 1, -1):
        if common % side == 0 and len(blocks := _counted(points // side)[0]) * side * side == len(points):
            return blocks
    # So does one with grid lines between its cells, if all cells are drawn alike.
    if (pitch := _pitch(points)) >= max(scale, 3):
        cells, counts = _counted(points // pitch)
        if counts.min() == counts.max() >= pitch * pitch / 3:
            return cells
    new_size = np.maximum(1, np.rint(size / scale).astype(np.int64))
    cells, counts = _counted(points * new_size // size)
    # A cell stands for a whole number of pixels, which is not the same for all.
    areas = (-(-(cells + 1) * size // new_size) + (-cells * size // new_size)).prod(axis=1, dtype=np.float64)
    shares = counts / areas
    # Measured against the fullest cell, so that thin lines do not vanish.
    kept: Points = cells[shares >= 0.4 * shares.max()]
    moved: Points = kept - kept.min(axis=0)
    return moved


def _pitch(points: Points) -> int:
    """Return the spacing at which bands of columns and of rows start, or 0 if there is one of each."""
    used = (np.unique(points[:, axis]) for axis in (0, 1))
    return math.gcd(*(start for lines in used for start in lines[1:][np.diff(lines) > 1].tolist()))


def _counted(points: Points) -> tuple[Points, NDArray[np.intp]]:
    """Return each different point, and how often it occurs."""
    across = points[:, 0].max() + 1
    keys, counts = np.unique(points[:, 1] * across + points[:, 0], return_counts=True)
    return np.stack([keys % across, keys // across], axis=1), counts
