"""A rule's own small spaceship, found by running a few likely shapes under it, and the courses it can fly."""

from functools import lru_cache
from typing import NamedTuple

from lifeled.life.board import Board, Cell, cells_in
from lifeled.life.geometry import Turn, turns_of
from lifeled.life.rule import LIFE, Rule

# Rows of states: A is alive, and from B on a cell is dying. The first that flies is the rule's ship.
_GLIDER = ".A. ..A AAA"
_SHAPES = (
    "AA BB",  # Brian's Brain, Star Wars and their like, in which it grows a longer tail
    _GLIDER,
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
_SIDE = 48  # of the board on which they are tried
_GENERATIONS = 20  # too few to reach its edge
_MOST_CELLS = 40
_LONGEST_SIDE = 10

LONGEST_FLIGHT = 16  # generations


class Form(NamedTuple):
    """One phase of a ship in one direction, moved to the top left. In a period it moves `dx` and `dy`."""

    rule: Rule
    cells: frozenset[Cell]
    dying: frozenset[tuple[Cell, int]]  # cells with their states
    dx: int
    dy: int

    @property
    def size(self) -> tuple[int, int]:
        columns, rows = zip(*self.cells, *dict(self.dying), strict=True)
        return max(columns) + 1, max(rows) + 1


class Ship(NamedTuple):
    name: str
    period: int
    forms: tuple[Form, ...]


@lru_cache(maxsize=64)
def ship_for(rule: Rule) -> Ship | None:
    """Return a spaceship that has been seen to fly under the rule, or None if we know of none."""
    if rule.lives(0):
        return None
    ships = (_ship_from(shape, rule) for shape in _SHAPES if rule.states > 2 or "B" not in shape)
    return next(filter(None, ships), None)


def _ship_from(shape: str, rule: Rule) -> Ship | None:
    states = {
        (x + _GENERATIONS, y + _GENERATIONS): ".ABC".index(letter)
        for y, row in enumerate(shape.split())
        for x, letter in enumerate(row)
    }
    board = Board.from_cells(
        _SIDE, _SIDE, (cell for cell in states if states[cell] == 1), rule, "dead", states
    )
    boards: list[Board] = []
    seen: dict[int, int] = {}
    while len(boards) <= _GENERATIONS and 0 < board.population <= _MOST_CELLS:
        # Wherever a shape is, its bits are the same once the zeros below them are gone.
        first = seen.setdefault(board.bits >> _first_bit(board), len(boards))
        if first < len(boards):
            name = "glider" if shape == _GLIDER and not first else "spaceship"
            return _ship_of(boards[first:], board, name)
        boards.append(board)
        board = board.step()
    return None


def _first_bit(board: Board) -> int:
    return (board.bits & -board.bits).bit_length() - 1


def _ship_of(phases: list[Board], again: Board, name: str) -> Ship | None:
    (y, x), (later_y, later_x) = (divmod(_first_bit(board), _SIDE) for board in (phases[0], again))
    move = later_x - x, later_y - y
    forms = dict.fromkeys(_form_of(board, move, turn) for board in phases for turn in turns_of(again.rule))
    is_small = max(max(form.size) for form in forms) <= _LONGEST_SIDE
    return Ship(name, len(phases), tuple(forms)) if any(move) and is_small else None


def _form_of(board: Board, move: Cell, turn: Turn) -> Form:
    places = {cell: turn.of(*cell) for cell in (*board.cells, *board.dying)}
    left, top = map(min, zip(*places.values(), strict=True))
    places = {cell: (x - left, y - top) for cell, (x, y) in places.items()}
    dying = frozenset((places[cell], state) for cell, state in board.dying.items())
    return Form(board.rule, frozenset(places[cell] for cell in board.cells), dying, *turn.of(*move))


class Course(NamedTuple):
    """`path` has the live cells at each generation. All cells are counted from the middle of the start."""

    path: tuple[tuple[Cell, ...], ...]
    dying: tuple[tuple[Cell, int], ...]
    reach: int  # how far from there any cell gets
    rule: Rule  # under which it flies so


def forms_for(rule: Rule, longest_side: int) -> tuple[Form, ...]:
    """Return the rule's own ship in all its forms, or Life's glider if it has none that is small enough."""
    ship = ship_for(rule)
    if ship is None or max(max(form.size) for form in ship.forms) > longest_side:
        ship = ship_for(LIFE)
    assert ship is not None
    return ship.forms


@lru_cache(maxsize=128)
def course_of(form: Form) -> Course:
    margin = LONGEST_FLIGHT  # nothing outruns a cell a generation
    width, height = (side + 2 * margin for side in form.size)
    cells = [(x + margin, y + margin) for x, y in form.cells]
    dying = {(x + margin, y + margin): state for (x, y), state in form.dying}
    board = Board.from_cells(width, height, cells, form.rule, "dead", dying)
    left, top = (width - 1) // 2, (height - 1) // 2
    path = []
    for _ in range(LONGEST_FLIGHT + 1):
        path.append(tuple(cells_in(board.live, width, -left, -top)))
        board = board.step()
    trail = tuple(((x - left, y - top), state) for (x, y), state in dying.items())
    reach = max(abs(distance) for cells in path for cell in cells for distance in cell)
    return Course(tuple(path), trail, reach, form.rule)
