"""The lesson: a row of cells, a guess at how it ends, and an answer that waits until the board gets there."""

import os
from collections import deque
from functools import cache
from typing import Any, NamedTuple

from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.rule import LIFE
from lifeled.life.work import finish
from lifeled.patterns.behaves import behaves_on_board
from lifeled.patterns.pattern import pattern_of
from lifeled.settings.definitions import Settings
from lifeled.show.game import Game
from lifeled.show.program import Turn
from lifeled.show.runs import LessonRow, Origin, Run
from lifeled.world.base import CameraState
from lifeled.world.make import world_of_cells

ROWS = range(4, 11)
ROOM_FOR_ROWS = 19  # cells across and down, which no row ever outgrows
CHOICES = {"dies": "It dies out", "still life": "It stands still", "oscillator": "It repeats"}
READABLE_SPEED = 2.0  # generations a second
_REMEMBERED = 16  # questions that undo can come back to


class Answer(NamedTuple):
    fate: str
    generation: int
    summary: str


class Question:
    """Its `id` is new at each asking, and the same after a restart, so that a class's votes can go by it."""

    def __init__(
        self, game: Game, row: int, id: str = "", guess: str | None = None, is_answered: bool = False
    ) -> None:
        self.number, self.start = game.number, game.run.start
        self.row, self.answer = row, _answer_for(row)
        self.id, self.guess, self.is_answered = id or os.urandom(6).hex(), guess, is_answered


class Lesson:
    """A question belongs to its row's board, so it comes and goes with that board as the history does."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._asked: deque[Question] = deque(maxlen=_REMEMBERED)
        self._last_seen: tuple[Question, int] | None = None  # with the game's number then
        self.speed = READABLE_SPEED

    @property
    def on_board(self) -> Question | None:
        """The question whose row is in play, unchanged but by the rule."""
        for question in self._asked:
            if question.start is self._game.origin:
                return question
        return None

    @property
    def question(self) -> Question | None:
        """The question on the board, or the one that an edit has spoiled and undo would bring back."""
        if self.on_board or not self._last_seen:
            return self.on_board
        (question, number), game = self._last_seen, self._game
        return question if number == game.number and game.history.remembers(question.start) else None

    @property
    def hides_answer(self) -> bool:
        return (question := self.on_board) is not None and not question.is_answered

    def saved(self) -> dict[str, Any] | None:
        """Return the arguments with which `ask` takes the question up again."""
        if not (question := self.on_board):
            return None
        progress = {"guess": question.guess, "is_answered": question.is_answered, "id": question.id}
        return {"row": question.row, "speed": self.speed, **progress}

    def ask(self, settings: Settings, row: int, speed: float | None, **progress: Any) -> None:
        """Ask about the run in play, which must be that row's."""
        self.speed = speed or min(READABLE_SPEED, settings.speed)
        self._asked.append(Question(self._game, row, **progress))
        self.follow()

    def follow(self) -> bool:
        """Take note of the board, and return whether it stands exactly at the answer."""
        question, game = self.on_board, self._game
        if not question:
            return False
        self._last_seen = question, game.number
        question.is_answered |= game.generation >= question.answer.generation
        return game.generation == question.answer.generation


def run_of_row(settings: Settings, row: int, origin: Origin, turn: Turn) -> Run:
    """Return the row under Life's own rule. If the table's edges would disturb it, it has the open plane."""
    (width, height), name = settings.size, f"Row of {row}"
    cells = [((width - row) // 2 + x, (height - 1) // 2) for x in range(row)]
    has_room = finish(behaves_on_board(pattern_of(cells, LIFE), width, height, LIFE, settings.edges))
    close_up = CameraState(0, 0, 1, following=False)  # zoomed out, the LEDs would show a blur
    edges = settings.edges if has_room else "infinite"
    world = world_of_cells(settings.changed(engine=None), cells, LIFE, edges, close_up)
    return Run(world, LessonRow(name), origin, turn)


@cache
def _answer_for(row: int) -> Answer:
    from lifeled.life.fate.search import find_fate

    fate = finish(find_fate([(x, 0) for x in range(row)], LIFE, OPEN_PLANE))
    assert fate.ending  # every row of the lesson settles
    return Answer(fate.kind, fate.ending.settles_at, fate.summary())
