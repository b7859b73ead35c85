"""Sparse: the world is the set of its live cells.

Idea: only a live cell or a neighbor of one can be alive next. So every live cell votes for its eight
neighbors, and the rule is applied to the cells that got votes. Empty space is never stored or visited, which
makes this the shortest way to an infinite plane.

Cost: eight hash-table updates for every live cell in every generation, however far apart the cells are, and
even if they have been a still life for ages.
"""

from collections import Counter

from lifeled.life.engines.base import Engine
from lifeled.life.engines.tiles import Tiles

_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
_BYTES_PER_CELL = 1000  # the cell, and the votes for its neighbors


class Sparse(Engine):
    def _load(self, tiles: Tiles) -> None:
        self._live = tiles.cells()

    def _advance(self) -> None:
        self._require_room(_BYTES_PER_CELL * len(self._live))
        live, birth, survival = self._live, self.rule.birth, self.rule.survival
        votes = Counter((x + dx, y + dy) for x, y in live for dx, dy in _AROUND)
        after = [cell for cell, count in votes.items() if count in (survival if cell in live else birth)]
        if 0 in survival:
            after += live.difference(votes)
        self._live = frozenset(after)

    @property
    def population(self) -> int:
        return len(self._live)

    def tiles(self) -> Tiles:
        return Tiles.of_cells(self._live)
