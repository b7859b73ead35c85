"""Find whether a board is large enough for a pattern, by comparing its run there with the open plane's."""

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import states_to_bits, to_states
from lifeled.life.board import MAX_SIDE, Board, Cell, stepper
from lifeled.life.engines.base import board_of
from lifeled.life.geometry import Surface
from lifeled.life.rule import LIFE, Rule
from lifeled.life.work import Work
from lifeled.patterns.pattern import Pattern
from lifeled.patterns.place import fits, place

MAX_GENERATIONS = 5000

_Shape = NDArray[np.uint8]


def behaves_on_board(pattern: Pattern, width: int, height: int, rule: Rule | None, edges: str) -> Work[bool]:
    """Return whether the pattern runs on this board, forever, as it does on the plane under its own rule.

    The two are compared generation by generation until the pattern's shape repeats, after which nothing new
    can happen. So a glider behaves on a torus and not between dead edges, and whatever keeps growing or sends
    gliders away behaves only on the open plane. With no `rule`, the board runs the pattern's.
    """
    own_rule = pattern.rule or rule or LIFE
    rule = rule or own_rule
    if 0 in own_rule.birth:  # the whole plane would light up
        return False
    if Surface(edges).is_open:
        if rule.states > 2:
            return False
        if rule == own_rule:
            return True
        width = height = min(MAX_SIDE, max(pattern.width, pattern.height) + 32)
        edges = "wrap"
    if not fits(pattern, width, height):
        return False
    cells, dying = place(pattern, width, height)
    board = board_of(cells, rule, Surface(edges, width, height), dying)
    return (yield from _keeps_up_with_plane(board, own_rule))


def _keeps_up_with_plane(board: Board, plane_rule: Rule) -> Work[bool]:
    import hashlib  # the first frame need not wait for it

    width, height = board.width, board.height
    # The plane is a window that follows the pattern, with a margin for one generation's growth.
    step_window = stepper(width + 2, height + 2, plane_rule, "dead")
    shape, (left, top) = _cropped(to_states(board.bits, width, height, board.rule))
    seen: dict[tuple[int, bytes], Cell] = {}
    for _ in range(MAX_GENERATIONS):
        key = shape.shape[1], hashlib.blake2b(shape.tobytes(), digest_size=16).digest()
        if key in seen:
            return board.edges == "wrap" or not shape.size or seen[key] == (left, top)
        seen[key] = left, top
        window = step_window(states_to_bits(_drawn(shape, 1, 1, width + 2, height + 2), plane_rule))
        shape, (x, y) = _cropped(to_states(window, width + 2, height + 2, plane_rule))
        left, top, board = left + x - 1, top + y - 1, board.step()
        yield 2
        if len(shape) > height or shape.shape[1] > width:
            return False
        # A cell beyond a dead edge is drawn on the far side, where the board lacks it.
        expected = _drawn(shape, left, top, width, height)
        if (expected != to_states(board.bits, width, height, board.rule)).any():
            return False
    return False


def _cropped(cells: _Shape) -> tuple[_Shape, Cell]:
    """Return the box around the cells that are not dead, and its top left corner."""
    columns, rows = np.flatnonzero(cells.any(axis=0)), np.flatnonzero(cells.any(axis=1))
    if not rows.size:
        return cells[:0, :0], (0, 0)
    return cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], (int(columns[0]), int(rows[0]))


def _drawn(shape: _Shape, left: int, top: int, width: int, height: int) -> _Shape:
    """Return a board with the shape on it, wrapped around the edges."""
    cells = np.zeros((height, width), np.uint8)
    cells[: shape.shape[0], : shape.shape[1]] = shape
    return np.roll(cells, (top, left), (0, 1))
