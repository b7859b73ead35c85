"""Choose among launches: for a press of the button, to revive a settled board, or to stir a quiet part."""

import random
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeled.life.aim.launches import GOOD_FLIGHT, SHORT_FLIGHT, Launch, LaunchFinder, LaunchGroup
from lifeled.life.arrays import to_array, to_bits
from lifeled.life.board import Board, Cell
from lifeled.life.fate.endings import find_ending
from lifeled.life.fills.audition import Race
from lifeled.life.fills.sliced import LANES_PER_WORD, Lanes, pack_lanes, unpack_lanes
from lifeled.life.ships import LONGEST_FLIGHT
from lifeled.life.work import Work, collect

_FINALISTS = 3
_MAX_SLICED_CELLS = 128 * 64  # on a larger board one bit-sliced step is too long for a slice

# Scores, in busy generations.
_ONE_WILL_DO = 300
_TWO_WILL_DO = 700
_BARELY_REVIVED = 150

_PAIR_ROUNDS = 4
_FIRSTS_PER_ROUND = 16

_TILE, _WINDOW = 8, 32  # cells a side
_BUSY_ENOUGH = 0.65  # of the tiles
_WINDOWS_TRIED = 8
_WINDOW_BORDER = 2  # what lies outside a window could touch a ship that is nearer
_COUNTED_AT = (64, 128)  # the generations whose busy tiles score a glider


class Aim:
    """The search for one ship. Once `best` is not None, the work may be cut short."""

    def __init__(self, finder: LaunchFinder, chance: random.Random, is_random: bool = False) -> None:
        self._finder, self._chance, self._is_random = finder, chance, is_random
        self._race: Race | None = None
        self._groups: dict[int, LaunchGroup] = {}
        self._first: Launch | None = None

    @property
    def best(self) -> Launch | None:
        return self._groups[self._race.leader][0] if self._race else self._first

    def search(self) -> Work[None]:
        finder, chance = self._finder, self._chance
        count = 1 if self._is_random else _lanes(finder, 1 << 16)
        flights = (SHORT_FLIGHT,) if self._is_random else (LONGEST_FLIGHT, GOOD_FLIGHT, SHORT_FLIGHT)
        launches = yield from finder.clear_launches(flights, count, chance)
        if not launches:
            launches = yield from finder.patched_launches(1, chance)
            self._first = launches[0]
            if not self._is_random:
                launches += yield from finder.patched_launches(min(count, LANES_PER_WORD), chance)
        launches = yield from _easiest_to_see(finder, launches)
        # Some are left out, so that the same board does not always get the same glider.
        launches = launches[: len(launches) - len(launches) // 8]
        self._first = launches[0]
        if launches[1:]:
            self._groups = yield from _by_board(finder, zip(launches))
            self._race = Race(finder.board, list(self._groups), finder.draw)
            yield from self._race.run(_FINALISTS, _generations(finder))


def find_revival(finder: LaunchFinder, chance: random.Random) -> Work[LaunchGroup | None]:
    """Return a ship that brings a settled board back to life, or two, or None. Nothing is cleared."""
    count, flights = _lanes(finder, 1 << 18), (GOOD_FLIGHT, SHORT_FLIGHT, 4, 0)
    launches = yield from finder.clear_launches(flights, count, chance)
    if not launches:
        return None
    score, best = yield from _liveliest(finder, zip(launches))
    for _ in range(0 if score >= _ONE_WILL_DO else _PAIR_ROUNDS):
        pairs: list[LaunchGroup] = []
        for first in chance.sample(launches, min(_FIRSTS_PER_ROUND, len(launches))):
            beside = finder.after_launch(first)
            seconds = yield from beside.clear_launches(flights, -(-count // _FIRSTS_PER_ROUND), chance)
            pairs += [(first, second) for second in seconds]
        if pairs:
            score, best = max((score, best), (yield from _liveliest(finder, pairs)), key=lambda each: each[0])
        if score >= _TWO_WILL_DO:
            break
    return best if score >= _BARELY_REVIVED else None


def find_stirring(board: Board, chance: random.Random) -> Work[list[Cell] | None]:
    """Return the cells of a glider that stirs a quiet part of a large board, or None if all is busy enough.

    Launches are tried in one window on the board, so that a glider costs the same on a board of any size.
    """
    width, height, wraps = board.width, board.height, board.edges == "wrap"
    changed = to_array(board.bits ^ board.step(2).bits, width, height)  # so that blinkers count as quiet
    if _by_tile(changed).mean() >= _BUSY_ENOUGH:
        return None
    windows = [(_span(height, wraps, chance), _span(width, wraps, chance)) for _ in range(_WINDOWS_TRIED)]
    yield 0
    rows, columns = min(windows, key=lambda window: np.count_nonzero(changed[window[0]].take(window[1], 1)))
    yield 0
    cells = to_array(board.bits, width, height)[rows].take(columns, 1)
    finder = LaunchFinder(Board(len(columns), len(rows), to_bits(cells), board.rule, "dead"), _WINDOW_BORDER)
    launches = yield from finder.clear_launches((GOOD_FLIGHT, SHORT_FLIGHT), LANES_PER_WORD, chance)
    if not launches:
        return None
    by_board = yield from _by_board(finder, zip(launches))
    boards = pack_lanes(finder.draw(list(by_board)))
    yield 0
    field = Lanes(boards, board.rule, "dead")
    busy_tiles = np.zeros(LANES_PER_WORD, np.intp)
    for generation in range(1, _COUNTED_AT[-1] + 1):
        yield 1
        field.step()
        if generation + 2 in _COUNTED_AT:
            earlier = field.boards.copy()
        elif generation in _COUNTED_AT:
            busy_tiles += unpack_lanes(_by_tile(field.boards ^ earlier)).sum(axis=(0, 1), dtype=np.intp)
    (best,) = list(by_board.values())[busy_tiles[: len(by_board)].argmax()]
    return [(columns[x], rows[y]) for x, y in finder.cells(best)]


def _span(length: int, wraps: bool, chance: random.Random) -> list[int]:
    """Return the rows or the columns of a random window. It never reaches across a dead edge."""
    side = _WINDOW if wraps else min(_WINDOW, length)
    first = chance.randrange(length if wraps else length - side + 1)
    return [at % length for at in range(first, first + side)]


def _by_tile(changed: NDArray[Any]) -> NDArray[Any]:
    """Return whether anything has changed in each tile of an array that is indexed [y, x, ...]."""
    for axis in (0, 1):
        changed = np.bitwise_or.reduceat(changed, range(0, changed.shape[axis], _TILE), axis)
    return changed


def _easiest_to_see(finder: LaunchFinder, launches: list[Launch]) -> Work[list[Launch]]:
    """Leave out ships that start split by a wrapped edge, unless that leaves too little choice."""
    are_split = yield from collect(map(finder.is_split, launches), 64)
    whole = [launch for launch, is_split in zip(launches, are_split, strict=True) if not is_split]
    return whole if 3 * len(whole) >= len(launches) else launches


def _liveliest(finder: LaunchFinder, groups: Iterable[LaunchGroup]) -> Work[tuple[int, LaunchGroup]]:
    """Return the best score and its launches. Those after which the board dies out are a last resort."""
    by_board = yield from _by_board(finder, groups)
    race, generations = Race(finder.board, list(by_board), finder.draw), 2 * _generations(finder)
    yield from race.run(2 * _FINALISTS, generations, scores_all=True)
    ranked = sorted(race.scores, key=lambda each: -each[0])
    for score, bits in ranked:
        ending = yield from find_ending(finder.board.with_bits(bits), 4 * generations)
        if ending is None or ending.population:
            return score, by_board[bits]
    return min(ranked[0][0], _BARELY_REVIVED), by_board[race.leader]


def _by_board(finder: LaunchFinder, groups: Iterable[LaunchGroup]) -> Work[dict[int, LaunchGroup]]:
    """Return the groups by the bits of the board that each leaves."""
    return dict((yield from collect(((finder.after(group).bits, group) for group in groups), 16)))


def _lanes(finder: LaunchFinder, cells: int) -> int:
    """Return how many boards to race, so that together they have about that many cells."""
    each = finder.board.width * finder.board.height
    if each > _MAX_SLICED_CELLS:
        return _FINALISTS
    return max(1, cells // max(each, 256) // LANES_PER_WORD) * LANES_PER_WORD


def _generations(finder: LaunchFinder) -> int:
    """Return how far to look. A large board outlives any search, and so gets a short one."""
    return max(_ONE_WILL_DO, min(2000, (1 << 22) // (finder.board.width * finder.board.height)))
