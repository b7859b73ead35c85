"""QuickLife's rounds for many tiles: numpy steps them together, a batch at a time.

`ManyTiles` takes single steps between frames, so it works in slices and leaves every generation whole.

Nobody watches a jump, so `Leaps` changes its tables in place. Each cell of a tile's border pays for a
generation. The awake tiles stand side by side in one array, so those that are neighbors on the plane are each
other's border, and only the ends of such a run need one gathered.
"""

import numpy as np
from numpy.typing import NDArray

from lifeled.life.engines.tiles import BATCH, SIDE, Rows, Tiles, batches, count_cells, distinct, find
from lifeled.life.rule import Rule
from lifeled.life.words import step_columns
from lifeled.life.work import Work

LEAP, _ROUNDS = 10, 3  # a jump's generations in a round, and its rounds before a tile is compared with itself
_TILE_OF_HALF, _SIDE_OF_HALF = np.array([0, 1, 1, 2]), np.array([[1], [0], [1], [0]])
_MOST_WITH_SPARES = 4000  # awake tiles. Spare slots around more would take too much memory
_BYTES_PER_TILE = 4 * SIDE + 12
_BYTES_PER_BATCH_TILE = 1500  # its border, and its rows before and after


class ManyTiles:
    def __init__(self, tiles: Tiles, rule: Rule) -> None:
        self._rule, self._is_first = rule, True
        self.now, self._before, self.awake = tiles, tiles.emptied(), tiles.keys

    def advance(self) -> Work[None]:
        now, before = self.now, self._before
        # The first tiles came from no earlier generation, so nothing shows that they will come again.
        awake = [now.keys if self._is_first else now.keys[:0]]
        for step in (1, now.span) if self._is_first else ():
            self.awake = distinct(np.concatenate((self.awake - step, self.awake, self.awake + step)))
            yield 0
        # Each batch adds its changed tiles to these.
        changed_keys, changed_rows = np.empty_like(self.awake), np.empty((len(self.awake), SIDE), np.uint32)
        counts, done = np.empty(len(self.awake), np.int32), slice(0, 0)
        for part in batches(len(self.awake)):
            keys = self.awake[part]
            words = np.ascontiguousarray(now.with_borders(keys, 1))
            later = step_columns(self._rule, words.view(np.uint32), is_joined=False).view(np.uint64)
            rows = (later >> np.uint64(1)).astype(np.uint32)
            touched = _touched(rows ^ before.rows_at(keys).T, 1)
            awake.append(now.nine(keys)[touched])
            changed = touched[1, 1].nonzero()[0]
            done = slice(done.stop, done.stop + len(changed))
            changed_keys[done], changed_rows[done] = keys.take(changed), rows.T.take(changed, axis=0)
            counts[done] = count_cells(changed_rows[done])
            yield 0
        after = yield from before.replace(changed_keys[: done.stop], changed_rows, counts[: done.stop])
        if len(self.awake) > BATCH:
            yield 0
        self.now, self._before, self._is_first = after, now, False
        self.awake = distinct(np.concatenate(awake))

    @property
    def population(self) -> int:
        return self.now.population

    @property
    def memory(self) -> int:
        tiles, awake = len(self.now), len(self.awake)
        # The next round's tiles count twice, since the heap cannot fit them into what an older round frees.
        stepping = 2 * _BYTES_PER_TILE * (tiles + min(tiles, awake))
        return self.memory_at_rest + stepping + _BYTES_PER_BATCH_TILE * min(awake, BATCH)

    @property
    def memory_at_rest(self) -> int:
        return _BYTES_PER_TILE * (len(self.now) + len(self._before)) + self.awake.nbytes

    def tiles(self) -> Tiles:
        return self.now


class Leaps:
    """Each live or awake tile has a slot in the rounds. The last slot is empty, and stands for all others."""

    def __init__(self, tiles: Tiles, rule: Rule) -> None:
        self._rule, self._first, self._keys, self._done = rule, tiles, tiles.keys, 0
        self._rounds = np.zeros((_ROUNDS, SIDE, len(tiles) + 1), np.uint32)  # indexed [round, y, slot]
        self._rounds[0, :, :-1] = tiles.rows.T
        self.awake = distinct(tiles.nine(tiles.keys)[_touched(self._rounds[0, :, :-1], LEAP)])
        self._woken = np.ones(len(tiles) + 1, np.bool_)  # by slot, so the last says that some tile lacks one

    def advance(self) -> None:
        """Compute LEAP generations."""
        if self._woken[-1]:
            self._make_slots()
        now, oldest, next_oldest = (self._rounds[(self._done + age) % _ROUNDS] for age in range(3))
        self._done += 1
        blocks = self._blocks.compress(self._woken[:-1], axis=2)
        touched = np.empty(blocks.shape, np.bool_)
        for part in batches(len(self.awake), 2 * BATCH):
            rows, own = self._stepped(now.view(np.uint16), blocks[:, :, part]), blocks[1, 1, part]
            touched[:, :, part] = _touched(rows ^ oldest.take(own, axis=1), LEAP)
            oldest[:, own] = rows
        # The first tiles came from no earlier round, so nothing shows that they will come again.
        self._woken[:] = self._done == _ROUNDS - 1 and next_oldest.any(axis=0)
        self._woken[blocks[touched]] = True
        awake = self._keys[self._woken[:-1]]
        if self._woken[-1]:
            awake = distinct(np.concatenate((awake, self._first.nine(self.awake)[touched])))
        self.awake = awake

    def _stepped(self, halves: NDArray[np.uint16], slots: NDArray[np.intp]) -> Rows:
        """Return some tiles a round on, indexed [y, tile], given the slots of the 3x3 block around each."""
        # Each tile needs four halves: its own, and the one on either side unless a neighbor brings that.
        is_wanted = np.ones((slots.shape[2], 4), np.bool_)
        is_wanted[1:, 0] = is_wanted[:-1, 3] = slots[1, 1, 1:] != slots[1, 2, :-1]
        wanted = is_wanted.ravel().nonzero()[0]
        fours = 2 * slots.take(_TILE_OF_HALF, axis=1) + _SIDE_OF_HALF
        above, level, below = fours.swapaxes(1, 2).reshape(3, -1).take(wanted, axis=1)
        bands = halves[-LEAP:].take(above, 1), halves.take(level, 1), halves[:LEAP].take(below, 1)
        later = step_columns(self._rule, np.concatenate(bands).view(np.uint32), is_joined=True)
        # Every tile lies half a column out.
        rows: Rows = later.view(np.uint16)[:, 1:-1].view(np.uint32)
        return rows.take(np.flatnonzero(wanted & 3 == 1) >> 1, axis=1)

    def _make_slots(self) -> None:
        """Drop the empty slots, and make those that are needed. Spare ones put off the next time."""
        wanted = self._first.nine(self.awake).ravel() if len(self.awake) <= _MOST_WITH_SPARES else self.awake
        kept = np.flatnonzero(self._rounds.any(axis=(0, 1)))
        keys = self._keys.take(kept)
        self._keys = distinct(np.concatenate((keys, wanted)))
        self._blocks = find(self._keys, self._first.nine(self._keys))  # the slots around each
        # A new slot, and the last, copy the old last one, which is empty.
        self._rounds = self._rounds.take(np.append(kept, -1)[np.append(find(keys, self._keys), -1)], axis=2)
        self._woken = np.zeros(len(self._keys) + 1, np.bool_)
        self._woken[find(self._keys, self.awake)] = True

    @property
    def memory(self) -> int:
        """The rounds count three times: new slots are made beside the old, and leave holes in the heap."""
        slots, batch = max(len(self._keys), len(self.awake)), min(len(self.awake), 2 * BATCH)
        return 3 * _ROUNDS * _BYTES_PER_TILE * slots + _BYTES_PER_BATCH_TILE // 2 * batch

    def tiles(self) -> Tiles:
        return self._first.emptied().replaced(self._keys, self._rounds[self._done % _ROUNDS, :, :-1].T.copy())


def _touched(changed: Rows, border: int) -> NDArray[np.bool_]:
    """Return which tiles of each 3x3 block have a changed cell within their border, indexed [y, x, tile]."""
    ends = changed[:border], changed, changed[SIDE - border :]
    bands: Rows = np.array([np.bitwise_or.reduce(rows, keepdims=True) for rows in ends])
    left = (1 << border) - 1
    return (bands & np.array([[left], [2**SIDE - 1], [left << SIDE - border]], np.uint32)).astype(np.bool_)
