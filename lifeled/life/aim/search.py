"""Choose among launches: for a press of the button, to revive a settled board, or to stir a quiet part."""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeled.life.aim.launches import SHORT_FLIGHT, Launch, LaunchFinder, LaunchGroup
from lifeled.life.fate.endings import find_ending
from lifeled.life.fills.race import Race
from lifeled.life.fills.sliced import LANES_PER_WORD, Lanes, pack_lanes, unpack_lanes
from lifeled.life.ships import LONGEST_FLIGHT
from lifeled.life.work import Work

_GOOD_FLIGHT = 12
_ENOUGH_LAUNCHES = 32  # with fewer to choose from, a shorter flight will do
_FINALISTS = 3
_MAX_SLICED_CELLS = 128 * 64  # on a larger board one bit-sliced step is too long for a slice

# Scores, in busy generations.
_ONE_WILL_DO = 300
_TWO_WILL_DO = 700
_BARELY_REVIVED = 150

_PAIR_ROUNDS = 4
_FIRSTS_PER_ROUND = 16

_TILE = 8  # cells a side
_STIRRED_AFTER = (64, 64)  # generations until each count of the tiles that a ship has made busy


class Aim:
    """The search for one ship. Once `best` is not None, the work may be cut short."""

    def __init__(self, finder: LaunchFinder, chance: random.Random, is_random: bool = False) -> None:
        self._finder, self._chance, self._is_random = finder, chance, is_random
        self._race: Race[int] | None = None
        self._groups: dict[int, LaunchGroup] = {}
        self._first: Launch | None = None

    @property
    def best(self) -> Launch | None:
        return self._groups[self._race.leader][0] if self._race else self._first

    def search(self) -> Work[None]:
        finder, chance = self._finder, self._chance
        yield from finder.survey()
        count = 1 if self._is_random else _lanes(finder, 1 << 16)
        flights = (SHORT_FLIGHT,) if self._is_random else (LONGEST_FLIGHT, _GOOD_FLIGHT, SHORT_FLIGHT)
        launches = yield from _longest_launches(finder, flights, count, chance)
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
            self._groups = yield from _by_board(finder, [(launch,) for launch in launches])
            self._race = Race(finder.board, list(self._groups), finder.draw)
            yield from self._race.run(_FINALISTS, _generations(finder))


def find_revival(finder: LaunchFinder, chance: random.Random) -> Work[LaunchGroup | None]:
    """Return a ship that brings a settled board back to life, or two, or None. Nothing is cleared."""
    yield from finder.survey()
    count, flights = _lanes(finder, 1 << 18), (_GOOD_FLIGHT, SHORT_FLIGHT, 4, 0)
    launches = yield from _longest_launches(finder, flights, count, chance)
    if not launches:
        return None
    score, best = yield from _liveliest(finder, [(launch,) for launch in launches])
    for _ in range(0 if score >= _ONE_WILL_DO else _PAIR_ROUNDS):
        pairs: list[LaunchGroup] = []
        for first in chance.sample(launches, min(_FIRSTS_PER_ROUND, len(launches))):
            beside = finder.after_launch(first)
            yield from beside.survey()
            seconds = yield from _longest_launches(beside, flights, -(-count // _FIRSTS_PER_ROUND), chance)
            pairs += [(first, second) for second in seconds]
        if pairs:
            score, best = max((score, best), (yield from _liveliest(finder, pairs)), key=lambda each: each[0])
        if score >= _TWO_WILL_DO:
            break
    return best if score >= _BARELY_REVIVED else None


def find_stirring(finder: LaunchFinder, chance: random.Random) -> Work[LaunchGroup | None]:
    """Return the ship after which the most tiles are busy, or None if none has room. Nothing is cleared."""
    yield from finder.survey()
    launches = yield from _longest_launches(finder, (_GOOD_FLIGHT, SHORT_FLIGHT), LANES_PER_WORD, chance)
    if not launches:
        return None
    by_board = yield from _by_board(finder, [(launch,) for launch in launches])
    field = Lanes(pack_lanes(finder.draw(list(by_board))), finder.board.rule, finder.board.edges)
    scores = np.zeros(LANES_PER_WORD, np.intp)
    for generations in _STIRRED_AFTER:
        for left in range(generations, 0, -1):
            if left == 2:
                earlier = field.boards.copy()
            yield 1
            field.step()
        scores += unpack_lanes(by_tile(field.boards ^ earlier)).sum(axis=(0, 1), dtype=np.intp)
    return list(by_board.values())[scores[: len(by_board)].argmax()]


def by_tile(changed: NDArray[Any]) -> NDArray[Any]:
    """Return whether anything has changed in each tile of an array that is indexed [y, x, ...]."""
    for axis in (0, 1):
        changed = np.bitwise_or.reduceat(changed, range(0, changed.shape[axis], _TILE), axis)
    return changed


def _longest_launches(
    finder: LaunchFinder, flights: tuple[int, ...], count: int, chance: random.Random
) -> Work[list[Launch]]:
    """Return launches for the first length of flight that leaves enough to choose from, or for the last."""
    for flight in flights:
        launches = yield from finder.clear_launches(flight, count, chance)
        if len(launches) >= (count if flight > _GOOD_FLIGHT else min(count, _ENOUGH_LAUNCHES)):
            break
    return launches


def _easiest_to_see(finder: LaunchFinder, launches: list[Launch]) -> Work[list[Launch]]:
    """Leave out ships that start split by a wrapped edge, unless that leaves too little choice."""
    whole = []
    for number, launch in enumerate(launches):
        if not finder.is_split(launch):
            whole.append(launch)
        if number % 64 == 63:
            yield 0
    return whole if 3 * len(whole) >= len(launches) else launches


def _liveliest(finder: LaunchFinder, groups: list[LaunchGroup]) -> Work[tuple[int, LaunchGroup]]:
    """Return the best score and its launches. Those after which the board dies out are a last resort."""
    by_board = yield from _by_board(finder, groups)
    race, generations = Race(finder.board, list(by_board), finder.draw), 2 * _generations(finder)
    yield from race.run(2 * _FINALISTS, generations)
    ranked = sorted(race.scores, key=lambda each: -each[0])
    for score, bits in ranked:
        ending = yield from find_ending(finder.board.with_bits(bits), 4 * generations)
        if ending is None or ending.population:
            return score, by_board[bits]
    return min(ranked[0][0], _BARELY_REVIVED), by_board[race.leader]


def _by_board(finder: LaunchFinder, groups: list[LaunchGroup]) -> Work[dict[int, LaunchGroup]]:
    """Return the groups by the bits of the board that each leaves."""
    by_board = {}
    for number, group in enumerate(groups):
        by_board[finder.after(group).bits] = group
        if number % 16 == 15:
            yield 0
    return by_board


def _lanes(finder: LaunchFinder, cells: int) -> int:
    """Return how many boards to race, so that together they have about that many cells."""
    each = finder.board.width * finder.board.height
    if each > _MAX_SLICED_CELLS:
        return _FINALISTS
    return max(1, cells // max(each, 256) // LANES_PER_WORD) * LANES_PER_WORD


def _generations(finder: LaunchFinder) -> int:
    """Return how far to look. A large board outlives any search, and so gets a short one."""
    return max(_ONE_WILL_DO, min(2000, (1 << 22) // (finder.board.width * finder.board.height)))
