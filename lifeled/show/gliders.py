"""Where a spawned glider goes."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifeled.errors import LifeledError
from lifeled.life.arrays import to_array, to_bits
from lifeled.life.board import Board, Cell
from lifeled.life.rule import Rule
from lifeled.render.view import View

MIN_SIDE = 5  # on a smaller board a glider runs into itself
_DOWN_RIGHT = ((1, 0), (2, 1), (0, 2), (1, 2), (2, 2))
_CLEAR_MARGIN = 2  # nearer cells would touch the glider's neighbors
_FLIGHT = 8  # generations that it should be seen to fly, which move it two cells
_TRIES = 6


class Launch(NamedTuple):
    cells: frozenset[Cell]
    cleared: frozenset[Cell]


class _Spot(NamedTuple):
    x: int
    y: int
    dx: int
    dy: int


def plan_glider(view: View, rule: Rule, wraps: bool, chance: random.Random) -> Launch:
    """Choose a random clear place, or else clear as small a patch as lets the glider fly."""
    sky = _Sky(view, rule, wraps)
    clear, spots = sky.emptiest_spots(chance)
    # A clear place needs no patch; a crowded one gets a wider and wider one.
    for margin in [None] if clear else range(_CLEAR_MARGIN, _FLIGHT + 1):
        for spot in spots:
            patch = frozenset() if margin is None else sky.patch(spot, margin)
            if sky.flies(spot, patch):
                return Launch(sky.glider(spot), patch)
    # Something is about to hit it, or this rule has no gliders.
    return Launch(sky.glider(spots[0]), frozenset() if clear else sky.patch(spots[0], _CLEAR_MARGIN))


class _Sky:
    def __init__(self, view: View, rule: Rule, wraps: bool) -> None:
        self._alive, self._wraps = view.alive, wraps
        self._height, self._width = self._alive.shape
        if min(self._width, self._height) < MIN_SIDE:
            raise LifeledError(
                f"a {self._width}x{self._height} board is too small; a glider needs {MIN_SIDE}x{MIN_SIDE}."
            )
        self._empty = Board(self._width, self._height, 0, rule, "wrap" if wraps else "dead")

    def emptiest_spots(self, chance: random.Random) -> tuple[bool, list[_Spot]]:
        """Return whether the emptiest places are clear, and some of them."""
        side = 3 + 2 * _CLEAR_MARGIN
        padded = np.pad(self._alive.astype(np.uint8), side, "wrap" if self._wraps else "constant")
        first = side - _CLEAR_MARGIN
        across = sum(padded[:, first + step :][:, : self._width] for step in range(side))
        crowd = sum(np.asarray(across)[first + step :][: self._height] for step in range(side))
        counts = np.array(crowd) if self._wraps else np.array(crowd)[:-2, :-2]
        clear = not counts.min()
        if not clear and not self._wraps and min(counts.shape) > 2 * _CLEAR_MARGIN:
            # Beyond a dead edge nothing lives, so the corners would always be the emptiest.
            inner = slice(_CLEAR_MARGIN, -_CLEAR_MARGIN)
            counts = np.pad(counts[inner, inner], _CLEAR_MARGIN, constant_values=255)
        places = np.flatnonzero(counts <= (0 if clear else counts.min() + 3))
        spots = []
        for _ in range(_TRIES):
            y, x = divmod(int(places[chance.randrange(len(places))]), counts.shape[1])
            spots.append(
                _Spot(x, y, self._heading(x, self._width, chance), self._heading(y, self._height, chance))
            )
        return clear, spots

    def _heading(self, position: int, side: int, chance: random.Random) -> int:
        room = {-1: position, 1: side - 3 - position}
        if self._wraps or min(room.values()) > _FLIGHT // 4:
            return chance.choice((-1, 1))
        return 1 if room[1] >= room[-1] else -1

    def glider(self, spot: _Spot, moved: int = 0) -> frozenset[Cell]:
        x, y = spot.x + 1 + moved * spot.dx, spot.y + 1 + moved * spot.dy
        return frozenset(
            self._on_board((x + (i - 1) * spot.dx, y + (j - 1) * spot.dy) for i, j in _DOWN_RIGHT)
        )

    def patch(self, spot: _Spot, margin: int) -> frozenset[Cell]:
        """Return the cells within `margin` of the glider's box, at the start and at the end of its flight."""
        span, moved = range(-margin, 3 + margin), _FLIGHT // 4
        corners = ((spot.x, spot.y), (spot.x + moved * spot.dx, spot.y + moved * spot.dy))
        return frozenset(self._on_board((x + i, y + j) for x, y in corners for i in span for j in span))

    def flies(self, spot: _Spot, cleared: frozenset[Cell]) -> bool:
        cells = self._alive.copy()
        for changed, state in ((cleared, False), (self.glider(spot), True)):
            for x, y in changed:
                cells[y, x] = state
        later = to_array(self._empty.with_bits(to_bits(cells)).step(_FLIGHT).bits, self._width, self._height)
        landed = self.glider(spot, _FLIGHT // 4)
        near = self._on_board((x + i, y + j) for x, y in landed for i in (-1, 0, 1) for j in (-1, 0, 1))
        return len(landed) == 5 and landed == {(x, y) for x, y in near if later[y, x]}

    def _on_board(self, cells: Iterator[Cell]) -> Iterator[Cell]:
        if self._wraps:
            return ((x % self._width, y % self._height) for x, y in cells)
        return ((x, y) for x, y in cells if 0 <= x < self._width and 0 <= y < self._height)
