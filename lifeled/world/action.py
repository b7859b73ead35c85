"""Where the action is: the cells that the camera should show, as against spaceships that are leaving.

A square of 8x8 cells is traffic if all its cells were alive 4 generations ago, displaced as a glider or a
half-speed spaceship would displace them. The rest is the main mass, so a gun outweighs its stream.

A tile has 4x4 squares, so a set of squares is one 16-bit number for each tile.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.engines.tiles import BATCH, SIDE, Rows, Tiles, batches, count_cells
from lifeled.life.geometry import Box
from lifeled.life.work import Work

Squares: TypeAlias = NDArray[np.uint16]

LAP = 4  # generations
# How far the common spaceships go in a lap.
_GLIDERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_HALF_SPEED = ((2, 0), (-2, 0), (0, 2), (0, -2))
_TRIES = ((0, 0), *_GLIDERS, *_HALF_SPEED)
_STILL = 0
_BORDER = 2
_SQUARE = 8
_ESCORT_REACH = 12
_FRINGE = 0.1  # the share of cells on each side that may be out of sight
_MIDDLES = np.arange(_SQUARE // 2, SIDE, _SQUARE)
_COLUMN_BITS = np.array([1, 2, 4, 8], np.uint16)


class Action(NamedTuple):
    """`whole` holds all of it, and `core` all but a fringe. Spaceships go `heading` in a lap."""

    whole: Box
    core: Box
    heading: tuple[int, int] = (0, 0)
    has_rivals: bool = False  # only spaceships are left, and some go other ways


def find_action(before: Tiles, now: Tiles, seen: Box) -> Work[Action | None]:
    """Return the action, or None if there is none to be told. The two generations are a lap apart.

    Among spaceships alone it is a large fleet, and of those the nearest to the box `seen`.
    """
    if not now.population or not before.population:
        return None
    before, now = before.like(now), now.like(before)
    live, unchanged, fits, found = yield from _try_motions(before, now)
    # A ship's corner alone in a square can fit several tries, and the one that fits most of the pattern wins.
    # But a square that is just as it was is still, since a row of blinkers fits a fleet's motion too.
    unexplained, traffic = live & ~unchanged, {}
    for index in sorted(range(1, len(_TRIES)), key=lambda index: -found[index]):
        if (squares := unexplained & fits[index]).any():
            traffic[_TRIES[index]] = squares
            unexplained = unexplained & ~squares
    mass = yield from _cells_in(now, unexplained | unchanged)
    yield 1
    if not (whole := mass.bounds()):
        misfits = {heading: live & ~fits[_TRIES.index(heading)] for heading in traffic}
        return (yield from _nearest_fleet(now, live, misfits, seen))
    # Half-speed ships right beside the mass are pulling it, as they do a puffer.
    if ships := [traffic[heading] for heading in _HALF_SPEED if heading in traffic]:
        yield 1
        escort = np.bitwise_or.reduce(ships) & _squares_within(now, whole.grown(_ESCORT_REACH))
        yield 1
        mass = yield from _cells_in(now, unexplained | unchanged | escort)
        yield 1
        whole = mass.bounds() or whole
    yield 1
    return Action(whole, mass.bounds(int(mass.population * _FRINGE)) or whole)


def _try_motions(before: Tiles, now: Tiles) -> Work[tuple[Squares, Squares, Squares, list[int]]]:
    """Return the live squares, the unchanged ones, and the squares and cells that each try explains."""
    sets, found = np.empty((3 + len(_TRIES), len(now)), np.uint16), np.zeros(len(_TRIES), np.int64)
    for part in batches(len(now), BATCH // 8):
        rows, earlier = now.rows[part], before.with_borders(now.keys[part], _BORDER).T
        layers = np.empty((len(sets), *rows.shape), np.uint32)
        layers[0], tries = rows, layers[3:]
        for moved, (dx, dy) in zip(tries, _TRIES, strict=True):
            moved[:] = earlier[:, _BORDER - dy :][:, :SIDE] >> np.uint64(_BORDER - dx)
        layers[1], layers[2] = tries[_STILL] ^ rows, _all_but_one_cell(rows)
        found += count_cells((tries & rows).reshape(len(_TRIES), -1))
        tries[:] = rows & ~tries
        sets[:, part] = _squares_of(layers.reshape(-1, SIDE)).reshape(len(sets), -1)
        yield 1
    live, changed, several = sets[:3]
    return live, several & ~changed, ~sets[3:], found.tolist()


def _all_but_one_cell(rows: Rows) -> Rows:
    """Return the rows with one cell less in each square. A lone cell is too little to call still."""
    lines = rows.view(np.uint8).reshape(-1, 4, _SQUARE, 4)
    words = np.ascontiguousarray(lines.transpose(0, 1, 3, 2)).view(np.uint64)
    words &= words - np.uint64(1)
    return np.ascontiguousarray(words.view(np.uint8).transpose(0, 1, 3, 2)).view(np.uint32).reshape(-1, SIDE)


def _squares_of(rows: Rows) -> Squares:
    """Return the squares that have a live cell."""
    lines = rows.ravel()
    for _ in range(3):
        lines = lines[::2] | lines[1::2]
    return np.packbits(lines.view(np.uint8), bitorder="little").view(np.uint16)


def _rows_of(squares: Squares) -> Rows:
    """Return the tiles in which just these squares are full."""
    lines = np.unpackbits(squares.view(np.uint8), bitorder="little") * np.uint8(255)
    return lines.view(np.uint32).repeat(_SQUARE).reshape(-1, SIDE)


def _cells_in(tiles: Tiles, squares: Squares) -> Work[Tiles]:
    chosen = squares.nonzero()[0]
    rows, counts = np.empty((len(chosen), SIDE), np.uint32), tiles.counts[chosen]
    for part in batches(len(chosen), 2 * BATCH):
        rows[part] = tiles.rows[chosen[part]] & _rows_of(squares[chosen[part]])
        counts[part] = count_cells(rows[part])
        yield 1
    return (yield from tiles.emptied().replace(tiles.keys[chosen], rows, counts))


def _squares_within(tiles: Tiles, box: Box) -> Squares:
    """Return the squares whose middles are in the box."""
    xs, ys = (places[:, None] * SIDE + _MIDDLES for places in tiles.places())
    across = (xs >= box.left) & (xs < box.left + box.width)
    down = (ys >= box.top) & (ys < box.top + box.height)
    squares: Squares = across.dot(_COLUMN_BITS) * down.dot(_COLUMN_BITS**4)
    return squares


def _nearest_fleet(
    now: Tiles, live: Squares, misfits: dict[tuple[int, int], Squares], seen: Box
) -> Work[Action | None]:
    fleets = {}
    for heading, squares in misfits.items():
        # A square beside one that goes another way may be the corner of another ship.
        fleets[heading] = yield from _cells_in(now, live & ~(yield from _with_neighbors(now, squares)))
    largest = max(fleet.population for fleet in fleets.values())
    if not largest:
        return None
    middle = float(seen.left + seen.width // 2), float(seen.top + seen.height // 2)
    choices = []
    for heading, fleet in fleets.items():
        if 2 * fleet.population > largest:
            choices.append((_distance(fleet, *middle), heading))
            yield 1
    _, heading = min(choices)
    whole = fleets[heading].bounds() or seen
    return Action(whole, whole, heading, has_rivals=largest < now.population)


def _with_neighbors(tiles: Tiles, squares: Squares) -> Work[Squares]:
    if not squares.any():
        return squares
    full = tiles.emptied().replaced(tiles.keys, _rows_of(squares))
    grown = np.empty_like(squares)
    for part in batches(len(tiles)):
        lines = full.with_borders(tiles.keys[part], _SQUARE)[::_SQUARE]
        lines = lines | lines >> np.uint64(_SQUARE) | lines >> np.uint64(2 * _SQUARE)
        rows = np.ascontiguousarray((lines[:-2] | lines[1:-1] | lines[2:]).T, np.uint32)
        grown[part] = np.packbits(rows.view(np.uint8), bitorder="little").view(np.uint16)
        yield 1
    return grown


def _distance(fleet: Tiles, x: float, y: float) -> float:
    """Return how far the point is from the nearest cell of the few nearest tiles."""
    xs, ys = (places.astype(np.float64) * SIDE + SIDE / 2 for places in fleet.places())
    nearest = np.maximum(abs(xs - x), abs(ys - y)).argsort(kind="stable")[:4]
    return float(np.abs(np.array(fleet.points(nearest), np.float64).T - (x, y)).max(axis=1).min())
