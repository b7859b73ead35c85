"""The places on a board from which a ship flies untouched.

The board's own future is known. A ship stays whole for as long as none of its cells comes within two of a
cell of that future, and shifts and masks test this for every starting place at once.
"""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.arrays import to_array, to_bits
from lifeled.life.board import Board, Cell, cells_in
from lifeled.life.fate.endings import slice_length
from lifeled.life.geometry import Box, Surface
from lifeled.life.ships import LONGEST_FLIGHT, Course, courses_for
from lifeled.life.work import Work, collect

SHORT_FLIGHT = 8  # generations in which a glider is seen to move two cells
GOOD_FLIGHT = 12
_ENOUGH_LAUNCHES = 32  # with fewer to choose from, a shorter flight will do
_CLEARANCE = 2  # nearer cells would touch the ship's neighbors
_TRIES_PER_PATCH = 3
_BITS_OF_A_BYTE = (1 << np.arange(8)).astype(np.uint8)[:, None]


class Launch(NamedTuple):
    """`cleared` has the bits of the cells that must make way, on a board too crowded to fly in."""

    course: Course
    x: int
    y: int
    cleared: int = 0

    def place(self, cells: Iterable[Cell]) -> list[Cell]:
        """Return where some cells of its course lie."""
        return [(self.x + x, self.y + y) for x, y in cells]


LaunchGroup: TypeAlias = tuple[Launch, ...]  # ships that are launched together


class LaunchFinder:
    """Finds launches on one board, and tries them. Ships keep `border` cells away from a dead edge."""

    def __init__(self, board: Board, border: int = 0) -> None:
        self.board, self._border = board, border
        self._width, self._height = board.width, board.height
        self._surface = Surface(board.edges, board.width, board.height)
        self._size, self._planes = board.width * board.height, 1 + board.rule.dying_planes

    def clear_launches(self, flights: Sequence[int], count: int, chance: random.Random) -> Work[list[Launch]]:
        """Return up to `count` random launches that fly free.

        They fly for the first of the `flights`, in generations, that leaves enough choice, or for the last.
        """
        yield from self._survey()
        for flight in flights:
            launches = yield from self._sample([barred[flight] for barred in self._barred], count, chance)
            if len(launches) >= (count if flight > GOOD_FLIGHT else min(count, _ENOUGH_LAUNCHES)):
                break
        return launches

    def _survey(self) -> Work[None]:
        board, border = self.board, self._border
        room = min(self._width, self._height) - 2 * border - _CLEARANCE
        self._courses = yield from collect(courses_for(board.rule, room))
        padding = self._padding = max(course.reach for course in self._courses) + _CLEARANCE
        stride = self._width + 2 * padding
        rows, columns = (np.arange(-padding, side + padding) for side in (self._height, self._width))

        def inside(margin: int) -> int:
            down = (margin <= rows) & (rows < self._height - margin)
            return to_bits(down[:, None] & (margin <= columns) & (columns < self._width - margin))

        whole = (1 << stride * len(rows)) - 1
        real, outside = (whole, 0) if board.edges == "wrap" else (inside(0), whole ^ inside(border))
        crowds = []
        for _ in range(LONGEST_FLIGHT + 1):
            cells = to_array(self._occupied(board.bits), self._width, self._height)
            near = real & to_bits(cells.take(rows, 0, mode="wrap").take(columns, 1, mode="wrap"))
            for shift in (1, stride) * _CLEARANCE:
                near |= near << shift | near >> shift
            crowds.append(near | outside)
            board = board.step()
            yield 1
        # For each course and length of flight, the starting places that are too near anything, or an edge.
        self._barred, self._cramped = [], []
        for course in self._courses:
            shifts = [[(y + padding) * stride + x + padding for x, y in cells] for cells in course.path]
            self._barred.append(_places_that_meet(crowds, shifts))
            self._cramped.append(_places_that_meet([outside] * len(crowds), shifts))
            yield 0

    def patched_launches(self, count: int, chance: random.Random) -> Work[list[Launch]]:
        """After `clear_launches` has found none, return some in the emptiest places, with a patch cleared."""
        flight = SHORT_FLIGHT
        while flight and all(self._places(cramped[flight]).all() for cramped in self._cramped):
            flight -= 1
        barred = [cramped[flight] for cramped in self._cramped]
        tries = yield from self._sample(barred, _TRIES_PER_PATCH * max(8, count), chance)
        per_slice = max(1, slice_length(self.board) // 4)
        patched = yield from collect((self._patched(each, flight, _CLEARANCE) for each in tries), per_slice)
        emptiest = sorted(patched, key=lambda launch: launch.cleared.bit_count())[: max(8, count)]
        flying: list[Launch] = []
        grounded = emptiest
        for margin in range(_CLEARANCE, SHORT_FLIGHT + 1):
            trying, grounded = grounded, []
            for launch in trying:
                wider = self._patched(launch, flight, margin)
                (flying if self.flies(wider, flight) else grounded).append(wider)
                yield flight
            if 2 * len(flying) >= min(count, len(emptiest)):
                break
        return (flying or emptiest)[:count]  # under some rules nothing flies

    def cells(self, launch: Launch, generation: int = 0) -> list[Cell]:
        return self._surface.fit(launch.place(launch.course.path[generation]))

    def is_split(self, launch: Launch) -> bool:
        """Whether the ship starts across an edge."""
        return self.cells(launch) != launch.place(launch.course.path[0])

    def dying(self, launch: Launch) -> dict[Cell, int]:
        trail = launch.course.dying.items()
        return {at: state for cell, state in trail for at in self._surface.fit(launch.place([cell]))}

    def cleared(self, launch: Launch) -> list[Cell]:
        return cells_in(launch.cleared, self._width)

    def after(self, group: LaunchGroup) -> Board:
        bits = self.board.bits
        for launch in group:
            for plane in range(self._planes):
                bits &= ~(launch.cleared << plane * self._size)
            bits |= self._bits(self.cells(launch))
            for cell, state in self.dying(launch).items():
                for plane in range(1, self._planes):
                    bits |= (state - 1 >> plane - 1 & 1) * self._bits([cell]) << plane * self._size
        return self.board.with_bits(bits)

    def after_launch(self, launch: Launch) -> "LaunchFinder":
        """Return the finder for a second ship, which must keep clear of this one."""
        return LaunchFinder(self.after((launch,)), self._border)

    def draw(self, boards: Sequence[int]) -> NDArray[np.bool_]:
        """Return boards' bits as cells, indexed [y, x, board]. Dying planes follow the live one."""
        count = self._planes * self._size
        packed = b"".join(bits.to_bytes((count + 7) // 8, "little") for bits in boards)
        columns = np.frombuffer(packed, np.uint8).reshape(len(boards), 1, -1).T.copy()
        cells: NDArray[np.bool_] = (columns & _BITS_OF_A_BYTE) > 0
        return cells.reshape(-1, len(boards))[:count].reshape(-1, self._width, len(boards))

    def flies(self, launch: Launch, flight: int) -> bool:
        """Whether the ship is whole after so many generations, with nothing in the box around it."""
        later = self.after((launch,)).step(flight).live
        box = self._box(launch, launch.course.path[flight], 1)
        return later & box == self._bits(self.cells(launch, flight))

    def _sample(self, barred: list[int], count: int, chance: random.Random) -> Work[list[Launch]]:
        maps = [self._places(bits) for bits in barred]
        yield 0
        places = np.flatnonzero(np.stack(maps) == 0)
        yield 0
        launches: list[Launch] = []
        for taken in range(min(count, len(places))):  # a shuffle that stops early
            pick = chance.randrange(taken, len(places))
            number, place = divmod(int(places[pick]), self._size)
            places[pick] = places[taken]
            launches.append(Launch(self._courses[number], place % self._width, place // self._width))
            if taken % 32 == 31:
                yield 0
        return launches

    def _places(self, bits: int) -> NDArray[np.uint8]:
        return to_array(bits, self._width + 2 * self._padding, self._height)[:, : self._width]

    def _patched(self, launch: Launch, flight: int, margin: int) -> Launch:
        path = launch.course.path
        patch = self._box(launch, path[0] + path[flight], margin)
        return launch._replace(cleared=patch & self._occupied(self.board.bits))

    def _box(self, launch: Launch, cells: Sequence[Cell], margin: int) -> int:
        """Return the bits of the box around some of a launch's cells."""
        left, top, width, height = Box.around(launch.place(cells)).grown(margin)
        row = self._bits(self._surface.fit((x, 0) for x in range(left, left + width)))
        return row * self._bits(self._surface.fit((0, y) for y in range(top, top + height)))

    def _occupied(self, bits: int) -> int:
        """Return the cells that are alive or dying."""
        for _ in range(1, self._planes):
            bits = bits & (1 << self._size) - 1 | bits >> self._size
        return bits

    def _bits(self, cells: Iterable[Cell]) -> int:
        return sum(1 << y * self._width + x for x, y in set(cells))


def _places_that_meet(obstacles: list[int], shifts: list[list[int]]) -> list[int]:
    """Return, for each generation, the starting places from which the ship has met an obstacle by then."""
    met, by_generation = 0, []
    for bits, offsets in zip(obstacles, shifts, strict=True):
        for offset in offsets if bits else ():
            met |= bits >> offset
        by_generation.append(met)
    return by_generation
