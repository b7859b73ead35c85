"""The unfinished pattern that every format's reader fills in. It enforces the size limits."""

import logging
import re
from array import array
from functools import partial

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import Cell
from lifeled.life.rule import Rule, parse_rule, split_surface
from lifeled.patterns.limits import MAX_COMMENTS, MAX_EXTENT
from lifeled.patterns.pattern import Grid, Pattern, one_line

log = logging.getLogger(__name__)

LABELED = re.compile(r"(name|author|rule)\s*[:=]\s*(.*)", re.I)
PAIR = re.compile(r"\(?([-+]?\d{1,15})(?:\s*[,;]\s*|\s+)([-+]?\d{1,15})\)?,?", re.ASCII)
_MARKED_STATES = {"history": 7, "super": 26}


class Draft:
    """A pattern being read. Cells are held as runs until the end, so refusing a file takes little memory."""

    def __init__(self, origin: str, max_cells: int) -> None:
        self.origin = origin
        self.max_cells = max_cells
        self.is_picture = False
        self.line = 0  # the one being read, from 1; errors name it
        self.stops_mid_line = False  # the text does not end with a line break
        self.name = self.author = ""
        self.comments: list[str] = []
        self.doubts: list[str] = []
        self.rule: Rule | None = None
        self.marked_states = 0  # how many LifeHistory or LifeSuper has. The odd ones are alive
        self.board: tuple[int, int, str] | None = None
        # Where the file's (0, 0) lies if the middle of the board is the origin, as in Golly.
        self.position: Cell | None = None
        self.skipped_cells = 0  # the first line of words that may be cells
        self.mentioned_rule: tuple[int, Rule] | None = None  # a line of words, and the rule in it
        self.population = 0
        self._runs = array("q")
        self._states = bytearray()  # of each run

    def error(self, cause: str) -> LifeledError:
        return LifeledError(
            f"{self.origin}, line {self.line}: {cause}" if self.line else f"{self.origin}: {cause}"
        )

    def warn(self, cause: str) -> None:
        self.doubts.append(str(self.error(cause)))
        log.warning("%s", self.doubts[-1])

    def two_patterns(self) -> LifeledError:
        return self.error("a second pattern starts here; keep one pattern in a file.")

    def check_size(self, population: int = 0, extent: int = 0) -> None:
        if population > self.max_cells:
            raise self.error(f"the pattern has more than {self.max_cells:,} live cells; use a smaller one.")
        if extent > MAX_EXTENT:
            raise self.error(f"the pattern is more than {MAX_EXTENT:,} cells across; use a smaller one.")

    def add(self, x: int, y: int, length: int = 1, state: int = 1) -> None:
        """Add `length` cells, from (x, y) to the right. State 1 is alive, and the higher ones are dying."""
        self.population += length
        if self.population > self.max_cells:
            self.check_size(self.population)
        self._runs.extend((x, y, length))
        self._states.append(state)

    def set_rule(self, text: str) -> None:
        try:
            spelled, self.board = split_surface(text.strip(" \t,;\"'"))
            self.rule = parse_rule(spelled)
            marks = (count for suffix, count in _MARKED_STATES.items() if spelled.lower().endswith(suffix))
            self.marked_states = next(marks, 0)
        except LifeledError as error:
            raise self.error(str(error)) from None

    def comment(self, text: str) -> None:
        if len(self.comments) < MAX_COMMENTS and text.strip():
            self.comments.append(one_line(text))

    def note(self, text: str) -> None:
        """Record a line of free text, which may be labeled as the name, the author or the rule."""
        labeled = LABELED.match(text.strip())
        label = labeled[1].lower() if labeled else ""
        if labeled and label == "rule":
            self.set_rule(labeled[2])
        elif labeled and not getattr(self, label):
            setattr(self, label, one_line(labeled[2]))
        else:
            self.comment(text)

    def tag(self, line: str) -> None:
        """Record a line that starts with #, such as "#N name"."""
        word, text = [*line[1:].split(None, 1), "", ""][:2]
        letter = "" if line[1:2].isspace() else word.upper()
        if letter == "N" and not self.name:
            self.name = one_line(text)
        elif letter == "O" and not self.author:
            self.author = one_line(text)
        elif letter == "CXRLE":
            if position := re.search(r"pos\s*=\s*(-?\d{1,15})\s*,\s*(-?\d{1,15})", text, re.I | re.ASCII):
                self.position = int(position[1]), int(position[2])
        elif letter in ("R", "RULE") and text[:1] not in ":=":
            if not PAIR.fullmatch(text):  # XLife's #R is a position
                self.set_rule(text)
        elif re.fullmatch(r"R[BS]?\d*/[BS]?\d*", letter):
            self.set_rule(line[2:])
        elif letter in ("C", "D", "N", "O"):
            self.comment(text)
        elif letter not in ("P", "G"):
            self.note(line.lstrip("#"))

    def unexpected(self, text: str, kind: str, advice: str) -> LifeledError:
        return self.error(f"{quoted(text)} does not belong in {kind}; {advice}.")

    def _warn_of_words(self) -> None:
        if self.skipped_cells:
            self.line = self.skipped_cells
            self.warn("this line may hold cells, but only the pattern below it was read.")
        if self.mentioned_rule and not self.rule:
            self.line, rule = self.mentioned_rule
            self.warn(
                f'these words mention the rule {rule}; to use it, write "Rule: {rule}" on its own line.'
            )

    def finish(self) -> Pattern:
        self._warn_of_words()
        self.line = 0
        xs, ys, lengths = self._runs[0::3], self._runs[1::3], self._runs[2::3]
        left, top = min(xs, default=0), min(ys, default=0)
        width = max(map(int.__add__, xs, lengths), default=0) - left
        height = max(ys, default=-1) + 1 - top
        self.check_size(extent=max(width, height))
        runs = partial(zip, xs, ys, lengths, self._states, strict=True)
        cells = frozenset(
            (x, y - top)
            for start, y, length, state in runs()
            if state == 1
            for x in range(start - left, start - left + length)
        )
        dying = {
            (x, y - top): state
            for start, y, length, state in runs()
            if state > 1
            for x in range(start - left, start - left + length)
        }
        grid = self._grid(left, top, width, height)
        comments, doubts = tuple(self.comments), tuple(self.doubts)
        return Pattern(
            cells, self.rule, self.name, self.author, comments, grid, dying, self.is_picture, doubts
        )

    def _grid(self, left: int, top: int, width: int, height: int) -> Grid | None:
        if self.board is None:
            return None
        across, down, _ = self.board
        if not width:
            return Grid(*self.board, (0, 0))
        if self.position:
            x, y = self.position[0] + left + across // 2, self.position[1] + top + down // 2
            if 0 <= x <= across - width and 0 <= y <= down - height:
                return Grid(*self.board, (x, y))
        return Grid(*self.board)
