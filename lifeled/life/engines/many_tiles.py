"""QuickLife's round for many tiles: numpy steps them together, a batch at a time.

Each cell of a tile's border pays for a generation. The awake tiles stand side by side in one array, so those
that are neighbors on the plane are each other's border, and only the ends of such a run need one gathered.
"""

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import step_columns
from lifeled.life.engines.tiles import BATCH, SIDE, Keys, Rows, Tiles, batches, count_cells, distinct
from lifeled.life.rule import Rule
from lifeled.life.work import Work

CYCLE = 30  # generations, after which a tile in a jump is compared with itself
_LEFT_HALF = np.uint32(0xFFFF)
_BYTES_PER_TILE = 4 * SIDE + 12
_BYTES_PER_BATCH_TILE = 1500  # its border, and its rows before and after


class ManyTiles:
    def __init__(self, tiles: Tiles, rule: Rule) -> None:
        self._rule = rule
        self.now = tiles
        self.awake, self._leap, self._batch = tiles.keys, 0, BATCH
        self._past: tuple[Tiles, ...] = ()  # the rounds before `now`, the oldest first

    def _wake_all(self, leap: int) -> Work[None]:
        """Start over, since what slept through rounds of one length may not sleep through another."""
        rounds = CYCLE // leap if leap > 1 else 2
        self._leap, self._past = leap, (self.now.emptied(),) * (rounds - 1)
        self._batch = 2 * BATCH if leap > 1 else BATCH  # no frame waits for a slice of a jump
        self.awake = self.now.keys
        for step in (1, self.now.span):
            yield 0
            self.awake = distinct(np.concatenate((self.awake - step, self.awake, self.awake + step)))
        # The first tiles came from no earlier round, so nothing shows that they will come again.
        self._first, self._first_due_in = self.now.keys, rounds - 1

    def advance(self, leap: int) -> Work[None]:
        """Compute `leap` generations, at most 15. Each batch yields."""
        if leap != self._leap:
            yield from self._wake_all(leap)
            yield 0
        now, before = self.now, self._past[0]
        self._first_due_in -= 1
        awake = [self._first if self._first_due_in == 0 else now.keys[:0]]
        # Each batch adds its changed tiles to these.
        changed_keys, changed_rows = np.empty_like(self.awake), np.empty((len(self.awake), SIDE), np.uint32)
        counts, done = np.empty(len(self.awake), np.int32), slice(0, 0)
        for part in batches(len(self.awake), self._batch):
            keys = self.awake[part]
            rows = self._stepped(keys, leap)
            touched = _touched(rows ^ before.rows_at(keys), leap)
            awake.append(now.nine(keys)[touched])
            changed = touched[1, 1].nonzero()[0]
            done = slice(done.stop, done.stop + len(changed))
            changed_keys[done], changed_rows[done] = keys.take(changed), rows.take(changed, axis=0)
            counts[done] = count_cells(changed_rows[done])
            yield 0
        after = yield from before.replace(changed_keys[: done.stop], changed_rows, counts[: done.stop])
        if len(self.awake) > BATCH:
            yield 0
        self.now, self._past = after, (*self._past[1:], now)
        self.awake = distinct(np.concatenate(awake))

    def _stepped(self, keys: Keys, leap: int) -> Rows:
        """Return some tiles `leap` generations on, indexed [tile, y]."""
        # One column parts two runs: half of the tile after the first, and half of that before the second.
        order = distinct(np.concatenate((keys[:1] - 1, keys, keys + 1)))
        places = order.searchsorted(keys)
        gaps = places[1:][places[1:] - places[:-1] > 1] - 1
        columns = self.now.columns(np.concatenate((order, order.take(gaps + 1) - 1)), leap)
        columns[gaps] = columns[gaps] & _LEFT_HALF | columns[len(order) :] & ~_LEFT_HALF
        return step_columns(self._rule, columns[: len(order)].T, is_joined=True).T[places]

    @property
    def population(self) -> int:
        return self.now.population

    @property
    def memory(self) -> int:
        tiles, awake = len(self.now), len(self.awake)
        # The next round's tiles count twice, since the heap cannot fit them into what an older round frees.
        stepping = 2 * _BYTES_PER_TILE * (tiles + min(tiles, awake))
        return self.memory_at_rest + stepping + _BYTES_PER_BATCH_TILE * min(awake, self._batch)

    @property
    def memory_at_rest(self) -> int:
        return _BYTES_PER_TILE * sum(map(len, (self.now, *self._past))) + self.awake.nbytes

    def tiles(self) -> Tiles:
        return self.now


def _touched(changed: Rows, border: int) -> NDArray[np.bool_]:
    """Return which tiles of each 3x3 block have a changed cell within their border, indexed [y, x, tile]."""
    first = (1 << border) - 1
    sides = np.array([[first], [2**SIDE - 1], [first << SIDE - border]], np.uint32)
    # For the left, all and the right of each tile, a word with a bit for each row that has a change there.
    rows = np.packbits((changed.ravel() & sides).astype(np.bool_), axis=1, bitorder="little").view(np.uint32)
    return (rows & sides[:, None]).astype(np.bool_)
