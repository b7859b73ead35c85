"""Place a pattern on a board."""

from collections.abc import Iterable
from itertools import starmap

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import MAX_SIDE, Cell, Dying
from lifeled.life.geometry import TURNS, Turn, turns_of
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import Pattern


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
    """Return the pattern's live cells on a board.

    They are centered, and turned a quarter clockwise if only that fits and their rule allows it. A pattern
    that was saved from a board of this size goes back where it was. A picture that is too large is scaled.
    """
    if pattern.is_picture and not _turn_to_fit(pattern, width, height):
        pattern = _scaled(pattern, width, height)
    return frozenset(_placed(pattern.cells, pattern, width, height))


def place_dying(pattern: Pattern, width: int, height: int) -> Dying:
    """Return the pattern's dying cells, beside the live ones that `place` gives."""
    if not pattern.dying:
        return {}
    return dict(zip(_placed(pattern.dying, pattern, width, height), pattern.dying.values(), strict=True))


def _scaled(picture: Pattern, width: int, height: int) -> Pattern:
    import numpy as np

    from lifeled.patterns.scale import scaled_down

    points = scaled_down(np.array(list(picture.cells), np.int64), width, height)
    return Pattern(frozenset(map(tuple, points.tolist())))


def _placed(cells: Iterable[Cell], pattern: Pattern, width: int, height: int) -> list[Cell]:
    across, down, grid = pattern.width, pattern.height, pattern.grid
    if not (turn := _turn_to_fit(pattern, width, height)):
        needed = f"--size {max(across, width)}x{max(down, height)} or larger, or "
        raise LifeledError(
            f"{quoted(pattern.name) if pattern.name else 'the pattern'} is {across}x{down} and does not fit "
            f"the {width}x{height} board; use {needed if max(across, down) <= MAX_SIDE else ''}"
            "--edges infinite to make the matrix a window on it."
        )
    far_x, far_y = turn.of(across - 1, down - 1)
    across, down = (down, across) if turn.swaps else (across, down)
    left, top = (width - across) // 2, (height - down) // 2
    if grid and grid.offset and (grid.width, grid.height) == (width, height):
        left, top = grid.offset
    left, top = left - min(far_x, 0), top - min(far_y, 0)
    return [(x + left, y + top) for x, y in starmap(turn.of, cells)]
