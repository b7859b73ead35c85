"""The proof of an ending for a large pattern, without listing all its cells.

Nearly all of it is debris, which is the same two generations later. That is shown by tiles. Only the cells
around whatever else there is, and along the paths of spaceships, are listed and split into parts.
"""

from dataclasses import replace

import numpy as np

from lifeled.life.board import Cell
from lifeled.life.engines.base import Engine
from lifeled.life.engines.tiles import SIDE, Keys, Tiles, batches, distinct
from lifeled.life.fate.motion import Motions
from lifeled.life.fate.parts import Paths, Split, split_for_good
from lifeled.life.work import Work

_FEW_CELLS = 2000
_MOST_LISTED = 50_000
_NEAR = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3)]


def split_beside_debris(engine: Engine, motions: Motions, lists_all: bool) -> Work[Split | None]:
    """Split the engine's cells into debris and parts that never meet, or return None.

    With `lists_all`, or if there are few cells, the debris is split into parts too.
    """
    if lists_all or engine.population <= _FEW_CELLS:
        return (yield from split_for_good((yield from engine.list_cells()), motions))
    later, phases = engine.copy(), [engine.tiles()]
    for _ in range(2):
        yield from later.step_in_slices()
        phases.append(later.tiles())
    now, then, again = (tiles.like(max(phases, key=lambda each: each.span)) for tiles in phases)
    changed = np.concatenate([(yield from keys_beyond(now, again)), (yield from keys_beyond(again, now))])
    wanted = now.nine(changed).ravel()
    while listed := (yield from _listed(now, then, distinct(wanted))):
        taken, cells = listed
        if not (split := (yield from split_for_good(cells, motions))):
            break
        debris = now.edited(taken, now.emptied()), then.edited(taken, now.emptied())
        met, apart_for = yield from _tiles_met(split, debris[0])
        if not len(met):
            blinks = debris[0].population != debris[1].population or len((yield from keys_beyond(*debris)))
            return replace(split, apart_for=apart_for, debris=debris if blinks else debris[:1])
        wanted = np.concatenate((wanted, met))
    return None


def keys_beyond(tiles: Tiles, others: Tiles) -> Work[Keys]:
    """Return the keys of the tiles that have a cell which `others` lack."""
    found = [tiles.keys[:0]]
    for part in batches(len(tiles), 1024):
        found.append(tiles.keys[part][(tiles.rows[part] & ~others.rows_at(tiles.keys[part])).any(axis=1)])
        yield 1
    return np.concatenate(found)


def _listed(now: Tiles, then: Tiles, keys: Keys) -> Work[tuple[Tiles, frozenset[Cell]] | None]:
    """List the cells in some tiles, with all that they might act on in either generation.

    Return the places of both generations, and the cells of the first; or None if they are too many.
    """
    opened: set[Cell] = set()
    first: set[Cell] = set()
    unseen: set[Cell] = set()

    def open_tile(x: int, y: int) -> None:
        if (x, y) not in opened:
            opened.add((x, y))
            cells = now.cells_in(x, y)
            first.update(cells)
            unseen.update(cells, then.cells_in(x, y))

    for place in zip(*(axis.tolist() for axis in now.places(keys)), strict=True):
        open_tile(*place)
        if len(unseen) > _MOST_LISTED:
            return None
        yield 1
    waiting, cells = list(unseen), []
    taken: dict[Cell, int] = {}
    unseen.clear()
    for count, (x, y) in enumerate(waiting):
        place = x // SIDE, y // SIDE
        taken[place] = taken.get(place, 0) | 1 << y % SIDE * SIDE + x % SIDE
        cells += [(x, y)] * ((x, y) in first)
        for dx, dy in ((-2, -2), (2, -2), (-2, 2), (2, 2)):
            open_tile((x + dx) // SIDE, (y + dy) // SIDE)
        near = unseen.intersection([(x + dx, y + dy) for dx, dy in _NEAR])
        unseen -= near
        waiting += near
        if len(waiting) > _MOST_LISTED:
            return None
        if count % 20 == 0:
            yield 1
    return Tiles.of_squares(taken, SIDE), frozenset(cells)


def _tiles_met(split: Split, debris: Tiles) -> Work[tuple[Keys, float]]:
    """Return the tiles that a part may touch from now on, and how long ago anything last could have touched.

    A part that stays put with period 1 or 2 was already seen to keep clear of them.
    """
    lively = [part for part in split.parts if part.motion.moves or part.motion.period > 2]
    met, apart_for = [debris.keys[:0]], split.apart_for
    if not lively:
        return met[0], apart_for
    paths = yield from Paths.of(lively)
    places = zip(debris.places(), paths.origin, strict=True)
    corners = np.stack([axis * SIDE - start for axis, start in places], axis=1).astype(np.float64)
    paths = replace(paths, touching=paths.touching + float(np.abs(corners).max(initial=0)) * 2.0**-48)
    for index in range(len(lively)):
        for part in batches(len(debris), 1024):
            # In its other phase, a tile's debris may reach one cell beyond it.
            will_touch, ago = paths.touches(index, corners[part] - 1, corners[part] + SIDE, np.zeros((1, 2)))
            met.append(debris.keys[part][will_touch])
            apart_for = min(apart_for, ago)
            yield 1
    return np.concatenate(met), apart_for
