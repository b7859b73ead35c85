"""QuickLife, after Alan Hensel: tiles that sleep while nothing new happens in them.

Idea: the plane is cut into square tiles, and only tiles with live cells exist. A round gathers each awake
tile with a border from its neighbors, and steps it. The last few rounds are kept, and the new one replaces
the oldest. If a tile comes out as it was then, it sleeps: its future is already in the other tables. A change
wakes the tile and only those neighbors whose border it touches.

Single steps keep two rounds, so all that is still or of period 2 sleeps: nearly all of Life's debris.
A jump keeps three rounds of ten generations, so pulsars sleep too, as do guns of period 30 and their streams.

Cost: a small bitboard step for each tile that is awake. numpy makes it ten times as cheap, but asks a fixed
price for each round, so a few tiles are stepped as ints (few_tiles.py) and many as arrays (many_tiles.py).
"""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import Cell
from lifeled.life.engines.base import OPEN_PLANE, Box, Engine, Report
from lifeled.life.engines.few_tiles import STRIDE, FewTiles
from lifeled.life.engines.many_tiles import CYCLE, ManyTiles
from lifeled.life.engines.squares import cut_into_squares
from lifeled.life.engines.tiles import SIDE, Tiles
from lifeled.life.fate.endings import Work
from lifeled.life.rule import Rule

LEAP = 10
_SHORTEST_JUMP = 6 * LEAP  # changing the length of a round wakes every tile
# So many awake ints cost as much as a generation in arrays: a single one, and one in a leap.
_MANY, _MANY_IN_A_JUMP = 40, 10
_PATIENCE = 8  # arrays become ints again when they have wasted this many steps for each tile
_SMALL_WINDOW = 10 * SIDE
_MANY_CELLS = 1000
_LARGE = 128  # tiles, beyond which only arrays are quick to look at


class Quicklife(Engine):
    name = "quicklife"
    runs_any_table = True
    _tiles: FewTiles | ManyTiles
    _wasted = 0  # the time lost by holding the tiles in the slower form, in steps of one int
    _patience, _regret_until = _PATIENCE, 0

    def _load(self, cells: Iterable[Cell]) -> None:
        self._tiles = FewTiles(cut_into_squares(cells, SIDE, STRIDE), self.rule)

    @classmethod
    def of_tiles(cls, tiles: Tiles, rule: Rule) -> Self:
        engine = cls((), rule, OPEN_PLANE)
        engine._tiles = (
            ManyTiles(tiles, rule) if len(tiles) > _MANY else FewTiles(tiles.squares(STRIDE), rule)
        )
        return engine

    def step(self, generations: int = 1) -> None:
        self.run(generations, _ignore)

    def run(self, generations: int, report: Report) -> None:
        goal = self.generation + generations
        leap, many = (LEAP, _MANY_IN_A_JUMP) if generations >= _SHORTEST_JUMP else (1, _MANY)
        while self.generation < goal:
            tiles = self._tiles
            if type(tiles) is FewTiles and len(tiles.awake) <= many and tiles.memory <= self.memory_limit:
                tiles.advance()  # the same as below, but a generator would add a tenth to a lone glider
                self.generation += 1
            else:
                for _ in self._round(min(leap, goal - self.generation)):
                    pass
            report(self.generation)

    def step_in_slices(self) -> Iterator[int]:
        return self._round(1)

    def _round(self, leap: int) -> Iterator[int]:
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
                    # What sleeps through a jump in arrays, such as a pulsar, may be awake as ints.
                    self._patience = 2 * self._patience if self.generation < self._regret_until else _PATIENCE
        else:
            # A long border wakes about twice as many tiles as ints would step.
            self._wasted = max(0, self._wasted - leap * (excess if leap == 1 else excess - _MANY_IN_A_JUMP))
            if self._wasted > self._patience * (_MANY + len(tiles.now)):
                self._tiles, self._wasted = FewTiles(tiles.now.squares(STRIDE), self.rule), 0
                self._regret_until = self.generation + CYCLE
        self._require_room(self._tiles.memory)
        return self._tiles

    def _unshare(self) -> None:
        self._tiles = self._tiles.copy()

    @property
    def awake_tiles(self) -> int:
        """How many tiles the next round will compute."""
        return len(self._tiles.awake)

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
        return frozenset(self._tiles.cells())

    def list_cells(self) -> Work[frozenset[Cell]]:
        return self.tiles().list_cells() if self.population > _MANY_CELLS else super().list_cells()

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
        return self._looked_at().bounds()

    def window(self, left: int, top: int, width: int, height: int, zoom: int = 1) -> NDArray[np.int64]:
        counts = np.zeros((height, width), np.int64)
        for _ in self.count_blocks(counts, left, top, zoom):
            pass
        return counts

    def count_blocks(self, counts: NDArray[np.int64], left: int, top: int, zoom: int) -> Iterator[int]:
        tiles = self._looked_at()
        if isinstance(tiles, FewTiles) and max(counts.shape) * zoom <= _SMALL_WINDOW:
            tiles.window(counts, left, top, zoom)
        else:
            yield from tiles.tiles().count_blocks(counts, left, top, zoom)


def _ignore(generation: int) -> None:
    pass
