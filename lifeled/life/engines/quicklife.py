"""QuickLife, after Alan Hensel: tiles that sleep while nothing new happens in them.

Idea: the plane is cut into square tiles, and only tiles with live cells exist. A round gathers each awake
tile with a border from its neighbors, and steps it. The last few rounds are kept, and the new one replaces
the oldest. If a tile comes out as it was then, it sleeps: its future is already in the other tables. A change
wakes the tile and only those neighbors whose border it touches.

Single steps keep two rounds, so all that is still or of period 2 sleeps: nearly all of Life's debris.
A jump keeps three rounds of ten generations, so pulsars sleep too, as do guns of period 30 and their streams.

Cost: a small bitboard step for each tile that is awake. numpy makes it ten times as cheap, but asks a fixed
price for each round, so a few tiles are stepped as ints (`FewTiles`) and many as arrays (many_tiles.py).
"""

import copy
from collections.abc import Callable
from typing import Self, TypeAlias

from lifeled.life.board import Cell, cells_in, stepper
from lifeled.life.engines.base import Engine
from lifeled.life.engines.many_tiles import ManyTiles
from lifeled.life.engines.tiles import SIDE, Tiles
from lifeled.life.geometry import Box
from lifeled.life.rule import Rule
from lifeled.life.work import Report, Work, finish

LEAP = 10
PACE_PER_TILE = 0.45  # see `pace`
_SHORTEST_JUMP = 6 * LEAP  # changing the length of a round wakes every tile
# So many awake ints cost as much as a generation in arrays: a single one, and one in a leap.
_MANY, _MANY_IN_A_JUMP = 40, 10
_PATIENCE = 8  # arrays become ints again when they have wasted this many steps for each tile
_LARGE = 128  # tiles, beyond which only arrays are quick to look at
_QUICK_TO_LIST = 1000  # cells, below which to list them is quicker than to make arrays

# In an int, cell (x, y) of a tile is bit y * STRIDE + x, which leaves room for two columns from a neighbor.
STRIDE = SIDE + 2
_DOWN = SIDE * STRIDE
_COLUMN, _ROW = sum(1 << y * STRIDE for y in range(SIDE)), (1 << SIDE) - 1
_TILE, _LEFT, _TOP = _COLUMN * _ROW, _COLUMN * 0b11, _ROW | _ROW << STRIDE
_TOP_LEFT, _LAST_ROWS = _TOP & _LEFT, (SIDE - 2) * STRIDE
_RIGHT, _BOTTOM = _LEFT << SIDE - 2, _TOP << _LAST_ROWS
_BYTES_PER_TILE = 400

_Getter: TypeAlias = Callable[[Cell, int], int]


class FewTiles:
    """The round for a few tiles: each is an int, and they are stepped one by one.

    The odd tiles lie one cell right of and below the even ones. With this stagger a tile's next generation
    needs three neighbors instead of eight: those right and below, and in the next step those left and above.
    """

    def __init__(self, squares: dict[Cell, int], rule: Rule) -> None:
        self._step = stepper(STRIDE, STRIDE, rule, "dead")
        self.now = squares
        self._before: dict[Cell, int] = {}
        self._odd = 0  # also how far the tiles are moved right and down
        self.awake = {(x - dx, y - dy) for x, y in squares for dx in (0, 1) for dy in (0, 1)}
        # The first tiles came from no earlier generation, so nothing shows that they will come again.
        self._awake_next = set(squares)

    def advance(self) -> None:
        get, after, step, odd = self.now.get, self._before, self._step, self._odd
        awake = self._awake_next
        gather = _gather_before if odd else _gather_after
        # Which neighbors will read this tile in the next step, and which of its cells.
        toward, columns, rows = (-1, _LEFT, _TOP) if odd else (1, _RIGHT, _BOTTOM)
        for place in self.awake:
            x, y = place
            square = gather(get, x, y)
            tile = square and step(square) >> STRIDE + 1 & _TILE  # only the middle has a known future
            changed = tile ^ after.get(place, 0)
            if not changed:
                continue
            if tile:
                after[place] = tile
            else:
                del after[place]
            awake.add(place)
            if changed & rows:
                awake.add((x, y + toward))
            if changed := changed & columns:
                awake.add((x + toward, y))
                if changed & rows:
                    awake.add((x + toward, y + toward))
        self.now, self._before, self._odd = after, self.now, 1 - odd
        self.awake, self._awake_next = awake, set()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.now, twin._before = self.now.copy(), self._before.copy()
        twin._awake_next = self._awake_next.copy()
        return twin

    @property
    def population(self) -> int:
        return sum(map(int.bit_count, self.now.values()))

    @property
    def memory(self) -> int:
        return _BYTES_PER_TILE * (len(self.now) + len(self._before) + len(self.awake))

    memory_at_rest = memory

    def tiles(self) -> Tiles:
        tiles = Tiles.of_squares(self.now, STRIDE)
        return tiles.moved(1) if self._odd else tiles

    def cells(self) -> frozenset[Cell]:
        cells = []
        for (x, y), tile in self.now.items():
            cells += cells_in(tile, STRIDE, x * SIDE + self._odd, y * SIDE + self._odd)
        return frozenset(cells)


def _gather_after(get: _Getter, x: int, y: int) -> int:
    """Return a tile with the first two columns and rows of the tiles right of it and below it."""
    square = get((x, y), 0)
    if right := get((x + 1, y), 0) & _LEFT:
        square |= right << SIDE
    if below := get((x, y + 1), 0) & _TOP | (get((x + 1, y + 1), 0) & _TOP_LEFT) << SIDE:
        square |= below << _DOWN
    return square


def _gather_before(get: _Getter, x: int, y: int) -> int:
    """Return a tile with the last two columns and rows of the tiles left of it and above it."""
    square = get((x, y), 0) << 2 * STRIDE + 2
    if left := get((x - 1, y), 0) & _RIGHT:
        square |= left << 2 * STRIDE - (SIDE - 2)
    corner = get((x - 1, y - 1), 0) >> _LAST_ROWS + SIDE - 2 & _TOP_LEFT
    if above := get((x, y - 1), 0) >> _LAST_ROWS << 2 | corner:
        square |= above
    return square


class Quicklife(Engine):
    runs_any_table = True
    _tiles: FewTiles | ManyTiles
    _wasted = 0  # the time lost by holding the tiles in the slower form, in steps of one int

    def _load(self, tiles: Tiles) -> None:
        is_many = len(tiles) > _MANY
        self._tiles = ManyTiles(tiles, self.rule) if is_many else FewTiles(tiles.squares(STRIDE), self.rule)

    def step(self, generations: int = 1, report: Report | None = None) -> None:
        goal = self.generation + generations
        leap = LEAP if generations >= _SHORTEST_JUMP else 1
        while self.generation < goal:
            finish(self._round(min(leap, goal - self.generation)))
            if report:
                report(self.generation)

    def step_in_slices(self) -> Work[None]:
        return self._round(1)

    def _round(self, leap: int) -> Work[None]:
        """Compute `leap` generations in arrays, or one in ints."""
        tiles = self._ready_for(leap)
        if isinstance(tiles, FewTiles):
            tiles.advance()
            leap = 1
        else:
            yield from tiles.advance(leap)
        self.generation += leap
        yield leap

    def _ready_for(self, leap: int) -> FewTiles | ManyTiles:
        """Return the tiles in the form that suits the next round, or raise Outgrown.

        The form changes once the wrong one has wasted as much time as changing takes.
        """
        tiles = self._tiles
        excess = len(tiles.awake) - (_MANY if leap == 1 else _MANY_IN_A_JUMP)
        if isinstance(tiles, FewTiles):
            if excess > 0:
                self._wasted += excess
                # New tiles are all awake for two generations, even if they are only debris.
                if self._wasted > _MANY + 3 * len(tiles.now):
                    self._tiles, self._wasted = ManyTiles(tiles.tiles(), self.rule), 0
        elif leap == 1:  # not in a jump, where a pulsar sleeps in arrays but would be awake as ints
            self._wasted = max(0, self._wasted - excess)
            if self._wasted > _PATIENCE * (_MANY + len(tiles.now)):
                self._tiles, self._wasted = FewTiles(tiles.now.squares(STRIDE), self.rule), 0
        self._require_room(self.memory)
        return self._tiles

    def _unshare(self) -> None:
        self._tiles = self._tiles.copy()

    @property
    def awake_tiles(self) -> int:
        """How many tiles the next round will compute."""
        return len(self._tiles.awake)

    @property
    def pace(self) -> float:
        """About how many of a desktop's microseconds a generation of a jump now takes."""
        return min(3 + 5 * self.awake_tiles, 30 + PACE_PER_TILE * self.awake_tiles)

    def _looked_at(self) -> FewTiles | ManyTiles:
        """Return the tiles. Large patterns stay in arrays for as long as somebody looks at them."""
        if len(self._tiles.now) > _LARGE:
            self._wasted = 0
            if isinstance(self._tiles, FewTiles):
                self._tiles = ManyTiles(self._tiles.tiles(), self.rule)
        return self._tiles

    def tiles(self) -> Tiles:
        return self._looked_at().tiles()

    def cells(self) -> frozenset[Cell]:
        return self._tiles.cells() if isinstance(self._tiles, FewTiles) else super().cells()

    @property
    def population(self) -> int:
        return self._looked_at().population

    @property
    def memory(self) -> int:
        return self._tiles.memory

    @property
    def memory_at_rest(self) -> int:
        return self._tiles.memory_at_rest

    def bounds(self) -> Box | None:
        return Box.around(self.cells()) if self.population <= _QUICK_TO_LIST else super().bounds()
