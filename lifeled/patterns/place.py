"""Place a pattern on a board."""

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import MAX_SIDE, Cell
from lifeled.patterns.pattern import Pattern


def fits(pattern: Pattern, width: int, height: int) -> bool:
    """Return whether the pattern fits, upright or turned."""
    across, down = pattern.width, pattern.height
    return (across <= width and down <= height) or (down <= width and across <= height)


def place(pattern: Pattern, width: int, height: int) -> frozenset[Cell]:
    """Return the pattern's cells on a board.

    They are centered, and turned a quarter clockwise if only that fits. A pattern that was saved from a
    board of this size goes back where it was.
    """
    cells, across, down, grid = pattern.cells, pattern.width, pattern.height, pattern.grid
    if not fits(pattern, width, height):
        needed = f"--size {max(across, width)}x{max(down, height)} or larger, or "
        raise LifeledError(
            f"{quoted(pattern.name) if pattern.name else 'the pattern'} is {across}x{down} and does not fit "
            f"the {width}x{height} board; use {needed if max(across, down) <= MAX_SIDE else ''}"
            "--edges infinite to make the matrix a window on it."
        )
    if across > width or down > height:
        cells, across, down = frozenset((down - 1 - y, x) for x, y in cells), down, across
    left, top = (width - across) // 2, (height - down) // 2
    if grid and grid.offset and (grid.width, grid.height) == (width, height):
        left, top = grid.offset
    return frozenset((x + left, y + top) for x, y in cells)
