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

import numpy as np

from lifeled.life.arrays import to_bits
from lifeled.life.board import Cell, cells_in, stepper
from lifeled.life.engines.base import Engine
from lifeled.life.engines.many_tiles import LEAP, Leaps, ManyTiles
from lifeled.life.engines.tiles import SIDE, Tiles, pack, unpack
from lifeled.life.geometry import Box
from lifeled.life.rule import Rule
from lifeled.life.work import Report, Work, finish

_SHORTEST_JUMP = 6 * LEAP  # every tile is awake at its start, and after its end
_MANY = 40  # so many awake ints cost as much as a generation in arrays
_BETWEEN_CHOICES = 20  # generations. A change of form wakes every tile too, so it must be rare
_LARGE = 200  # tiles, beyond which only arrays are quick to look at
_QUICK_TO_LIST = 1000  # cells, below which to list them is quicker than to make arrays
_BYTES_PER_TILE = 400

# In an int, a tile is a small board that also holds the cells just beyond its edges.
_STRIDE = SIDE + 2
_BYTES_IN_INT = _STRIDE**2 // 8 + 1


def _held_by(dx: int, dy: int) -> int:
    """Return which of a tile's own cells the neighbor in this direction holds."""
    lines = {-1: [1], 0: range(1, SIDE + 1), 1: [SIDE]}
    return sum(1 << y * _STRIDE + x for y in lines[dy] for x in lines[dx])


# A tile and its neighbors, with the cells that each holds, and how many bits lower.
_HOLDERS = [(dx, dy, _held_by(dx, dy), (dy * _STRIDE + dx) * SIDE) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
_OWN = _held_by(0, 0)


class FewTiles:
    """The round for a few tiles: each is an int, and they are stepped one by one."""

    def __init__(self, tiles: Tiles, rule: Rule) -> None:
        self._step = stepper(_STRIDE, _STRIDE, rule, "dead")
        self.now: dict[Cell, int] = {}
        self._before: dict[Cell, int] = {}
        self.population, self._population_before = tiles.population, 0
        self.awake: set[Cell] = set()
        places = zip(*(axis.tolist() for axis in tiles.places()), strict=True)
        boards = np.zeros((len(tiles), _STRIDE, _STRIDE), np.uint8)
        boards[:, 1:-1, 1:-1] = unpack(tiles.rows)
        for place, board in zip(places, boards, strict=True):
            self._flip(place, to_bits(board))
        # The first tiles came from no earlier generation, so nothing shows that they will come again.
        self._awake_next = frozenset(self.awake)

    def advance(self) -> None:
        last, awake, step, population = self.now, self.awake, self._step, self._population_before
        self.now, self._before = self._before.copy(), last
        self.awake, self._awake_next = set(self._awake_next), frozenset()
        for place in awake:
            new, old = step(last.get(place, 0)) & _OWN, self.now.get(place, 0) & _OWN
            if new != old:
                self._flip(place, new ^ old)
                population += new.bit_count() - old.bit_count()
        self.population, self._population_before = population, self.population

    def _flip(self, place: Cell, cells: int) -> None:
        """Turn over some cells of a tile, also where its neighbors hold them, and wake those tiles."""
        x, y = place
        for dx, dy, held, lower in _HOLDERS:
            if part := cells & held:
                near = x + dx, y + dy
                self.awake.add(near)
                self.now[near] = self.now.get(near, 0) ^ (part >> lower if lower > 0 else part << -lower)
                if not self.now[near]:
                    del self.now[near]

    @property
    def memory(self) -> int:
        return _BYTES_PER_TILE * (len(self.now) + len(self._before) + len(self.awake))

    memory_at_rest = memory

    def tiles(self) -> Tiles:
        xs, ys = np.array(list(self.now), object).reshape(-1, 2).T
        data = b"".join([tile.to_bytes(_BYTES_IN_INT, "little") for tile in self.now.values()])
        boards = np.frombuffer(data, np.uint8).reshape(-1, _BYTES_IN_INT)
        cells = np.unpackbits(boards, axis=1, count=_STRIDE**2, bitorder="little").reshape(
            -1, _STRIDE, _STRIDE
        )
        return Tiles.at(xs, ys, pack(cells[:, 1:-1, 1:-1]))

    def cells(self) -> frozenset[Cell]:
        cells = []
        for (x, y), tile in self.now.items():
            cells += cells_in(tile & _OWN, _STRIDE, x * SIDE - 1, y * SIDE - 1)
        return frozenset(cells)


class Quicklife(Engine):
    runs_any_table = True
    _tiles: FewTiles | ManyTiles
    awake_in_jump = 0  # how many tiles the last round of a jump left awake

    def _load(self, tiles: Tiles) -> None:
        self._tiles = ManyTiles(tiles, self.rule)

    def step(self, generations: int = 1, report: Report | None = None) -> None:
        goal = self.generation + generations
        if generations >= _SHORTEST_JUMP:
            leaps = Leaps(self.tiles(), self.rule)
            try:
                while self.generation + LEAP <= goal:
                    self._require_room(leaps.memory)
                    leaps.advance()
                    self.generation += LEAP
                    self.awake_in_jump = len(leaps.awake)
                    if report:
                        report(self.generation)
            finally:
                self._load(leaps.tiles())
        while self.generation < goal:
            finish(self.step_in_slices())
            if report:
                report(self.generation)

    def step_in_slices(self) -> Work[None]:
        if self.generation % _BETWEEN_CHOICES == 0:
            # Arrays stay until the tiles are half as many, or the form would change back and forth.
            margin = 1 if isinstance(self._tiles, FewTiles) else 2
            are_few = margin * len(self._tiles.awake) <= _MANY and margin * len(self._tiles.now) <= _LARGE
            form = FewTiles if are_few else ManyTiles
            if not isinstance(self._tiles, form):
                self._tiles = form(self.tiles(), self.rule)
        self._require_room(self._tiles.memory)
        if isinstance(self._tiles, FewTiles):
            self._tiles.advance()
        else:
            yield from self._tiles.advance()
        self.generation += 1
        yield 1

    def _unshare(self) -> None:
        self._tiles = copy.copy(self._tiles)  # a round changes nothing that it did not make

    def tiles(self) -> Tiles:
        return self._tiles.tiles()

    def cells(self) -> frozenset[Cell]:
        return self._tiles.cells() if isinstance(self._tiles, FewTiles) else super().cells()

    @property
    def population(self) -> int:
        return self._tiles.population

    @property
    def memory_at_rest(self) -> int:
        return self._tiles.memory_at_rest

    def bounds(self) -> Box | None:
        return Box.around(self.cells()) if 0 < self.population <= _QUICK_TO_LIST else super().bounds()
