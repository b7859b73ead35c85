"""A guest's private board. It is no table: it has no show or settings, only cells and a short past."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, starmap
from typing import Any, NamedTuple

from lifeled.errors import LifeledError, printable
from lifeled.life.board import FIXED_EDGES, Board
from lifeled.life.fills.fill import SEED_BITS, Fill, Recipe, threshold_for
from lifeled.life.rule import LIFE, density_for, rule_in_words
from lifeled.patterns.pattern import Pattern, pattern_of
from lifeled.patterns.place import fits, place
from lifeled.patterns.read import parse_pattern
from lifeled.patterns.write import to_rle
from lifeled.render.view import text_rows
from lifeled.settings.spec import read_value
from lifeled.show.commands.boards import read_cells
from lifeled.world.base import FixedWorld

MIN_SIDE, MAX_SIDE = 8, 32  # any larger, and a finger on a phone cannot hit a cell
MAX_EDITS = 100  # that undo can take back
MAX_BACK = 1000  # generations


class Stretch(NamedTuple):
    """The life of one edit. Going back runs the board forward again from `earliest`."""

    made: Board
    earliest: Board
    earliest_generation: int = 0
    steps: int = 0  # from `earliest` to the present


def blank_for(status: Mapping[str, Any]) -> Board:
    """Return an empty board like the table's. The lesson is about Life, and the open plane has no bounds."""
    width, height = (max(MIN_SIDE, min(side, MAX_SIDE)) for side in status["size"])
    rule, edges = LIFE if status["lesson"] else status["table_rule"], status["table_edges"]
    return Board(width, height, 0, rule, edges if edges in FIXED_EDGES else "wrap")


@lru_cache(maxsize=128)  # the teacher's page asks every second
def as_pattern(board: Board, name: str = "", unwraps: bool = False) -> Pattern:
    """With `unwraps`, what lies across the edges of a board that wraps is brought together."""
    width, height, right, down = board.width, board.height, 0, 0
    states = dict.fromkeys(board.cells, 1) | dict(board.dying)
    if unwraps and board.edges == "wrap":
        right, down = _shift({x for x, _ in states}, width), _shift({y for _, y in states}, height)
    moved = {((x + right) % width, (y + down) % height): state for (x, y), state in states.items()}
    return pattern_of((), board.rule, name, (width, height, board.edges), dying=moved)


def _shift(taken: set[int], side: int) -> int:
    """Return the shift that puts the widest gap between these rows or columns at the board's edge."""
    gap, after = max(((b - a, b) for a, b in pairwise(sorted(taken))), default=(0, 0))
    return gap // 2 - after if gap > min(taken) + side - max(taken) else 0


@lru_cache(maxsize=64)
def as_file(board: Board) -> str:
    return to_rle(as_pattern(board))


@dataclass
class PrivateBoard:
    """The fields are stored, which makes each stretch a plain list."""

    past: list[Stretch]  # it ends with the present
    undone: list[Stretch] = field(default_factory=list)
    paused: bool = True
    edits: int = 0  # goes up whenever the board changes other than by its rule

    def __post_init__(self) -> None:
        self.past, self.undone = list(starmap(Stretch, self.past)), list(starmap(Stretch, self.undone))
        self.now = self.past[-1].earliest.step(self.past[-1].steps)
        self._gesture: object = None

    @property
    def made(self) -> Board:
        """The board as the guest made it, and not what it has since become."""
        return self.past[-1].made

    @property
    def generation(self) -> int:
        return self.past[-1].earliest_generation + self.past[-1].steps

    def obey(self, asked: Mapping[str, Any], blank: Board | None) -> None:
        """Carry out a command. A new start is made on `blank`, if the table has said what that is by now."""
        blank = blank or self.now.with_bits(0)
        match asked["command"]:
            case "toggle":
                self.paused = not self.paused
            case "step":
                self.play()
                self.paused = True
            case "rewind" if self.past[-1].steps:
                self.paused = True
                self._go_to(self.past[-1]._replace(steps=self.past.pop().steps - 1))
            case "undo" if len(self.past) > 1:
                self.undone.append(self.past.pop())
                self._go_to(self.past.pop())
            case "redo" if self.undone:
                self._go_to(self.undone.pop())
            case "clear":
                self._edit(blank)
            case "fill":
                density = density_for(blank.rule, blank.width * blank.height)
                recipe = Recipe(blank.width, blank.height, threshold_for(density))
                self._edit(blank.with_bits(Fill(recipe, random.getrandbits(SEED_BITS)).bits))
            case "draw":
                self._draw(asked, self.now if self.now.bits else blank)
            case "open":
                self._open(parse_pattern(str(asked.get("text")), "the file", MAX_SIDE**2), blank)
            case name:
                raise LifeledError(f"your board cannot {printable(str(name), 20)} now")

    def _draw(self, asked: Mapping[str, Any], board: Board) -> None:
        """The pieces of a stroke share a gesture, and are undone as one."""
        add, erase = (set(read_value(read_cells, asked.get(key, []), key)) for key in ("add", "erase"))
        dying = {cell: state for cell, state in board.dying.items() if cell not in erase}
        cells = board.cells - erase | add
        drawn = Board.from_cells(board.width, board.height, cells, board.rule, board.edges, dying)
        generation, gesture = self.generation if board.bits else 0, asked.get("gesture")
        if gesture and gesture == self._gesture:
            self.past.pop()
        self._edit(drawn, generation)
        self._gesture = gesture

    def _open(self, pattern: Pattern, blank: Board) -> None:
        size, grid = (blank.width, blank.height), pattern.grid
        if not fits(pattern, *size):
            cause = f"that pattern is {pattern.width}x{pattern.height}, and your board is {size[0]}x{size[1]}"
            raise LifeledError(cause, "choose a smaller one")
        rule, edges = pattern.rule or blank.rule, grid.edges if grid else blank.edges
        live, dying = place(pattern, *size)
        self._edit(Board.from_cells(*size, live.cells(), rule, edges, dying))

    def _edit(self, board: Board, generation: int = 0) -> None:
        self.undone, self.paused = [], True
        self._go_to(Stretch(board, board, generation))

    def _go_to(self, stretch: Stretch) -> None:
        self.past = [*self.past[-MAX_EDITS:], stretch]
        self.now, self._gesture = stretch.earliest.step(stretch.steps), None
        self.edits += 1

    def play(self) -> None:
        """Take a generation. A board that dies out stops, so that the count says when."""
        made, earliest, generation, steps = self.past[-1]
        self.now = self.now.step()
        self.paused = not (self.now.bits or self.now.step().bits)  # under B0, an empty board comes back
        if steps < MAX_BACK:
            self.past[-1] = Stretch(made, earliest, generation, steps + 1)
        else:
            self.past[-1] = Stretch(made, earliest.step(), generation + 1, steps)

    def sight(self) -> dict[str, Any]:
        view, rule = FixedWorld(self.now).view(), self.now.rule
        return {
            "size": (self.now.width, self.now.height),
            "rows": view.rows(),
            "states": view.state_rows(),
            "neighbors": text_rows(view.neighbors(rule), b"012345678"),
            "next": text_rows(view.next_alive(rule)),
            "generation": self.generation,
            "population": self.now.population,
            "paused": self.paused,
            "rule": str(rule),
            "rule_words": rule_in_words(rule),
            "edges": self.now.edges,
            "edits": self.edits,
            "file": as_file(self.made),  # so that the page can save it even after the class has ended
            "can_rewind": self.past[-1].steps > 0,
            "can_undo": len(self.past) > 1,
            "can_redo": bool(self.undone),
        }
