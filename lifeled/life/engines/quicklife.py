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
_BETWEEN_CHOICES = 2 * LEAP  # generations. A change of form wakes every tile too, so it must be rare
_LARGE = 200  # tiles, beyond which only arrays are quick to look at
_QUICK_TO_LIST = 1000  # cells, below which to list them is quicker than to make arrays
_BYTES_PER_TILE = 400

# In an int, a tile is a small board that also holds the cells just beyond its edges.
STRIDE = SIDE + 2
_CORNER = STRIDE + 1  # the bit of the tile's own first cell


def _block(columns: range, rows: range) -> int:
    return sum(1 << y * STRIDE + x + _CORNER for y in rows for x in columns)


_LINES = {0: range(SIDE), -1: range(1), 1: range(SIDE - 1, SIDE)}
# The tile itself and then each neighbor, with the cells that it holds, and how many bits lower.
_HOLDERS = [
    (dx, dy, _block(_LINES[dx], _LINES[dy]), (dy * STRIDE + dx) * SIDE) for dy in _LINES for dx in _LINES
]
_OWN = _block(range(SIDE), range(SIDE))
_RIM = _OWN ^ _block(range(1, SIDE - 1), range(1, SIDE - 1))


class FewTiles:
    """The round for a few tiles: each is an int, and they are stepped one by one."""

    def __init__(self, tiles: Tiles, rule: Rule) -> None:
        self._step = stepper(STRIDE, STRIDE, rule, "dead")
        self.now: dict[Cell, int] = {}
        self._before: dict[Cell, int] = {}
        self.population, self._population_before = tiles.population, 0
        self.awake: set[Cell] = set()
        for place, cells in tiles.squares(STRIDE).items():
            self._flip(place, cells << _CORNER)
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
        for dx, dy, held, lower in _HOLDERS if cells & _RIM else _HOLDERS[:1]:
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
        return Tiles.of_squares({place: (tile & _OWN) >> _CORNER for place, tile in self.now.items()}, STRIDE)

    def cells(self) -> frozenset[Cell]:
        cells = []
        for (x, y), tile in self.now.items():
            cells += cells_in(tile & _OWN, STRIDE, x * SIDE - 1, y * SIDE - 1)
        return frozenset(cells)


class Quicklife(Engine):
    runs_any_table = True
    _tiles: FewTiles | ManyTiles
    _choice_due_in = _BETWEEN_CHOICES

    def _load(self, tiles: Tiles) -> None:
        self._tiles = (ManyTiles if len(tiles) > _MANY else FewTiles)(tiles, self.rule)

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
        """Compute `leap` generations in arrays, or one in ints, or raise Outgrown."""
        if self._choice_due_in <= 0:
            self._choose_form(is_jump=leap > 1)
        self._require_room(self.memory)
        if isinstance(self._tiles, FewTiles):
            self._tiles.advance()
            leap = 1
        else:
            yield from self._tiles.advance(leap)
        self.generation += leap
        self._choice_due_in -= leap
        yield leap

    def _choose_form(self, is_jump: bool) -> None:
        tiles, self._choice_due_in = self._tiles, _BETWEEN_CHOICES
        are_few = len(tiles.awake) <= (_MANY_IN_A_JUMP if is_jump else _MANY) and len(tiles.now) <= _LARGE
        if isinstance(tiles, FewTiles) and not are_few:
            self._tiles = ManyTiles(tiles.tiles(), self.rule)
        # Not in a jump, where a pulsar sleeps in arrays but would be awake as ints.
        elif isinstance(tiles, ManyTiles) and are_few and not is_jump:
            self._tiles = FewTiles(tiles.now, self.rule)

    def _unshare(self) -> None:
        self._tiles = copy.copy(self._tiles)  # a round changes nothing that it did not make

    @property
    def awake_tiles(self) -> int:
        """How many tiles the next round will compute."""
        return len(self._tiles.awake)

    @property
    def pace(self) -> float:
        """About how many of a desktop's microseconds a generation of a jump now takes."""
        return min(3 + 5 * self.awake_tiles, 30 + PACE_PER_TILE * self.awake_tiles)

    def tiles(self) -> Tiles:
        return self._tiles.tiles()

    def cells(self) -> frozenset[Cell]:
        return self._tiles.cells() if isinstance(self._tiles, FewTiles) else super().cells()

    @property
    def population(self) -> int:
        return self._tiles.population

    @property
    def memory(self) -> int:
        return self._tiles.memory

    @property
    def memory_at_rest(self) -> int:
        return self._tiles.memory_at_rest

    def bounds(self) -> Box | None:
        return Box.around(self.cells()) if self.population <= _QUICK_TO_LIST else super().bounds()
