"""A rule's own small spaceship, found by running a few likely shapes under it, and the courses it can fly."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from lifeled.life.board import Board, Cell, Dying, cells_in
from lifeled.life.geometry import Turn, turns_of
from lifeled.life.rule import LIFE, Rule

# Rows of states: A is alive, and from B on a cell is dying. The first that flies is the rule's ship.
_SHAPES = (
    "AA BB",  # Brian's Brain, Star Wars and their like, in which it grows a longer tail
    ".A. ..A AAA",  # Life
    ".AA. A..A",  # Seeds
    "A. .. AA",  # Just Friends
    "AAAA .AA.",  # 34 Life
    "A.A AAA",  # Snowflakes
    ".AA. A..A A..A",  # Frogs
    ".BB. CAAC AAAA .AA.",  # Caterpillars
    ".A.. A... .A.A ..A.",  # Morley
    "A... A..A A.A. .... ..A.",  # 2x2
    ".AAA. ..A.. AAAAA .AAA. ..A..",  # Day & Night
    ".A. AAA ... A.A ... .A. .A. .A.",  # Amoeba
)
_SIDE, _MIDDLE = 48, 23  # of the board on which they fly
_GENERATIONS = 20  # too few to reach its edge
_MOST_CELLS = 40
_LONGEST_SIDE = 10

LONGEST_FLIGHT = 16  # generations

Form: TypeAlias = frozenset[tuple[Cell, int]]  # cells with their states, counted from their middle


class Course(NamedTuple):
    """`path` has the live cells at each generation. All cells are counted from the middle of the start."""

    path: tuple[list[Cell], ...]
    dying: Dying
    reach: int  # how far from there any cell gets
    rule: Rule  # under which it flies so


def courses_for(rule: Rule, longest_side: int) -> Iterator[Course]:
    """Return the courses of the rule's own ship, or of Life's glider if it has none that is small enough."""
    flown = rule if 0 < _longest_side(ship_for(rule)) <= longest_side else LIFE
    return (_course_of(form, flown) for form in ship_for(flown))


@lru_cache(maxsize=64)
def ship_for(rule: Rule) -> tuple[Form, ...]:
    """Return each phase and direction of a spaceship that has been seen to fly under the rule, if any has."""
    for shape in _SHAPES:
        if rule.lives(0) or (rule.states == 2 and "B" in shape):
            continue
        rows = enumerate(shape.split())
        states = {(x, y): ".ABC".index(letter) for y, row in rows for x, letter in enumerate(row)}
        phases = _flight(_board_of(_centered(states), rule))
        forms = tuple(dict.fromkeys(_form_of(board, turn) for board in phases for turn in turns_of(rule)))
        if 0 < _longest_side(forms) <= _LONGEST_SIDE:
            return forms
    return ()


def _flight(board: Board) -> list[Board]:
    """Return the phases of the spaceship that a board soon becomes, or none."""
    boards: list[Board] = []
    seen: dict[int, int] = {}
    while len(boards) <= _GENERATIONS and 0 < board.population <= _MOST_CELLS:
        # Wherever a shape is, its bits are the same once the zeros below them are gone.
        first = seen.setdefault(board.bits // (board.bits & -board.bits), len(boards))
        if first < len(boards):
            return [] if board == boards[first] else boards[first:]
        boards.append(board)
        board = board.step()
    return []


@lru_cache(maxsize=128)
def _course_of(form: Form, rule: Rule) -> Course:
    board, path = _board_of(form, rule), []
    for _ in range(LONGEST_FLIGHT + 1):
        path.append(cells_in(board.live, _SIDE, -_MIDDLE, -_MIDDLE))
        board = board.step()
    reach = max(abs(distance) for cells in path for cell in cells for distance in cell)
    return Course(tuple(path), {cell: state for cell, state in form if state > 1}, reach, rule)


def _board_of(form: Form, rule: Rule) -> Board:
    states = {(x + _MIDDLE, y + _MIDDLE): state for (x, y), state in form}
    live = (cell for cell, state in states.items() if state == 1)
    return Board.from_cells(_SIDE, _SIDE, live, rule, "dead", states)


def _form_of(board: Board, turn: Turn) -> Form:
    states = dict.fromkeys(board.cells, 1) | dict(board.dying)
    return _centered({turn.of(*cell): state for cell, state in states.items()})


def _centered(states: dict[Cell, int]) -> Form:
    left, top = ((min(axis) + max(axis)) // 2 for axis in zip(*states, strict=True))
    return frozenset(((x - left, y - top), state) for (x, y), state in states.items())


def _longest_side(forms: tuple[Form, ...]) -> int:
    axes = (axis for form in forms for axis in zip(*dict(form), strict=True))
    return max((max(axis) - min(axis) + 1 for axis in axes), default=0)
