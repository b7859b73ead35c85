"""The unfinished pattern that every format's reader fills in, and what the words beside its cells say.

Every format may have words above it, and those may state a rule or be cells that lost their header. Neither
is ever dropped silently. The limits are checked here too, before a reader builds what would pass them.
"""

import contextlib
import logging
import re

import numpy as np

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import Cell
from lifeled.life.rule import LIFE, Rule, parse_rule, split_surface
from lifeled.patterns.pattern import (
    MAX_COMMENTS,
    MAX_EXTENT,
    Grid,
    Pattern,
    Points,
    States,
    at_top_left,
    one_line,
)

log = logging.getLogger(__name__)

MAX_REMARKS = 20_000  # lines of words or comments
MAX_RULES = 20

DEAD = ".-_\u00b7\u25a1\u2591\u2b1c\u25cb"
LIVE = "Oo*Xx#@1\u25a0\u2588\u25cf\u2022\u2b1b"
PAIR = r"\(?[-+]?[0-9]{1,15}(?:\s*+[,;]\s*+|\s++)[-+]?[0-9]{1,15}\)?,?"
APGCODE = r"(?ai:(?:x[spq]|yl|zz|ov)\d{0,18}_\w{0,100000}+)"
LABELED = re.compile(r"(name|author|rule)\s*[:=]\s*(.*)", re.I)
# Alone, a rule needs its letters or a size before it: 23/3 may be a date, and Maze a title.
_LETTERED = r"(?:B(?:\d[-\w]{0,60})?/S|S\d{1,9}/B)(?:[\d/][-\w/]{0,60})?|B\d{1,9}S\d{1,9}"
_DIGITS = r"\d{0,9}/\d{1,9}(?:/\d{1,3})?"
LONE_RULE = rf"(?ai:(?:rule\w*+[\s:=]++)?(?:{_LETTERED})(?::\S++)?|\d++x\d++[\s,]++(?:{_LETTERED}|{_DIGITS}))"
_STATED_RULE = re.compile(
    rf"^(?={LONE_RULE}$).*?([^\s:=,]++(?::[TP]\S++)?)$|\d\s*+,\s*+rule\s*+[=:](.+)", re.I
)
_MENTION = re.compile(rf"\b({_LETTERED})\b|\brules?[\s:=]++(?:is\s++)?([-\w/]++)|(?<!\S)({_DIGITS})$", re.I)
_ROW = rf"(?=.*[{LIVE}])(?=.*[{re.escape(DEAD)}0])[{re.escape(DEAD)}{LIVE}0\s,;|\[\]{{}}\"']++"
_CELLS = re.compile(rf"{PAIR}|{_ROW}|[\dbo]*+\$[\dbo$]++!?")
_MARKED_STATES = {"history": 7, "super": 26}


class Draft:
    def __init__(self, origin: str, max_cells: int) -> None:
        self.origin = origin
        self.max_cells = max_cells
        self.line = 0  # the one being read, from 1; errors name it
        self.stops_mid_line = False  # the text does not end with a line break
        self.points: Points = np.zeros((0, 2), np.int32)
        self.states: States | None = None  # None if all are alive
        self.is_picture = self.is_among_words = False
        self.name = self.author = ""
        self.comments: list[str] = []
        self.rule: Rule | None = None
        self.marked_states = 0  # how many LifeHistory or LifeSuper has. The odd ones are alive
        self.board: tuple[int, int, str] | None = None
        # Where the file's (0, 0) lies if the middle of the board is the origin, as in Golly.
        self.position: Cell | None = None
        self._doubts: list[str] = []
        self._mentioned_rule: tuple[int, Rule] | None = None  # a line of words, and the rule in it
        self._remarks = self._rules = 0

    @property
    def place(self) -> str:
        return f"{self.origin}, line {self.line}" if self.line else self.origin

    def error(self, cause: str, fix: str) -> LifeledError:
        return LifeledError(cause, fix).at(self.place)

    def unexpected(self, text: str, kind: str, fix: str) -> LifeledError:
        return self.error(f"{quoted(text)} does not belong in {kind}", fix)

    def two_patterns(self) -> LifeledError:
        return self.error("a second pattern starts here", "keep one pattern in a file")

    def warn(self, cause: str, fix: str) -> None:
        self._doubts.append(str(self.error(cause, fix)))
        log.warning("%s", self._doubts[-1])

    def check_size(self, population: int = 0, extent: int = 0) -> None:
        if population > self.max_cells:
            raise self.error(f"the pattern has more than {self.max_cells:,} live cells", "use a smaller one")
        if extent > MAX_EXTENT:
            raise self.error(f"the pattern is more than {MAX_EXTENT:,} cells across", "use a smaller one")

    def set_rule(self, text: str) -> None:
        self._rules += 1
        if self._rules > MAX_RULES:
            raise self.error(f"it states more than {MAX_RULES} rules", "keep one")
        try:
            spelled, self.board = split_surface(text.strip(" \t,;\"'"))
            self.rule = parse_rule(spelled)
        except LifeledError as error:
            raise error.at(self.place) from None
        marks = (count for suffix, count in _MARKED_STATES.items() if spelled.lower().endswith(suffix))
        self.marked_states = next(marks, 0)

    def comment(self, text: str) -> None:
        if len(self.comments) < MAX_COMMENTS and text.strip():
            self.comments.append(one_line(text))

    def remarks(self, lines: list[str], start: int = 0) -> None:
        """Record the lines beside the cells, which begin at the index `start`."""
        for self.line, line in enumerate(map(str.strip, lines), start + 1):
            if line:
                self.remark(line)

    def remark(self, line: str) -> None:
        """Record a # tag, a ! comment, or a line of words."""
        self._remarks += 1
        if self._remarks > MAX_REMARKS:
            raise self.error(f"it has more than {MAX_REMARKS:,} lines of words", "delete some")
        line = line[:1000]
        if line[0] == "#":
            self._tag(line)
        elif line.startswith("!!") and LABELED.match(line[2:]):  # a comment that only looks labeled
            self.comment(line[2:])
        else:
            self.note(line.removeprefix("!"))
            if line[0] != "!" and not LABELED.match(line):
                self._look_into(line[:200])

    def note(self, text: str) -> None:
        """Record free text, which may be labeled as the name, the author or the rule."""
        labeled = LABELED.match(text.strip())
        label = labeled[1].lower() if labeled else ""
        if labeled and label == "rule":
            self.set_rule(labeled[2])
        elif labeled and not getattr(self, label):
            setattr(self, label, one_line(labeled[2]))
        else:
            self.comment(text)

    def _tag(self, line: str) -> None:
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
            if not re.fullmatch(PAIR, text):  # XLife's #R is a position
                self.set_rule(text)
        elif re.fullmatch(r"R[BS]?\d*/[BS]?\d*", letter):
            self.set_rule(line[2:])
        elif letter in ("C", "D", "N", "O"):
            self.comment(text)
        elif letter not in ("P", "G"):
            self.note(line.lstrip("#"))

    def _look_into(self, words: str) -> None:
        self.is_among_words = True
        if _CELLS.fullmatch(words):
            if not self._doubts:
                self.warn("this line may hold cells", "only the pattern below it was read")
        elif not self.rule and (stated := _STATED_RULE.search(words)):
            self.set_rule(stated[1] or stated[2])
        elif not self._mentioned_rule and self._remarks < MAX_COMMENTS:
            for groups in _MENTION.findall(words)[:3]:
                with contextlib.suppress(LifeledError):
                    if (rule := parse_rule("".join(groups))) != LIFE:
                        self._mentioned_rule = self.line, rule

    def finish(self) -> Pattern:
        if self._mentioned_rule and not self.rule:
            self.line, rule = self._mentioned_rule
            self.warn(f"these words mention the rule {rule}", f'to use it, give "Rule: {rule}" a line')
        self.line = 0
        cells, corner = at_top_left(self.points, self.states)
        size = cells.width, cells.height
        self.check_size(len(cells.points), max(size))
        grid = self.board and Grid(*self.board, self._offset(corner, size, self.board[:2]))
        words = self.name, self.author, tuple(self.comments)
        source = self.is_picture, tuple(self._doubts), self.is_among_words
        return Pattern(cells.points, cells.states, self.rule, *words, grid, *source)

    def _offset(self, corner: Cell, size: Cell, board: Cell) -> Cell | None:
        """Return where the pattern lies on its board, if the file says so and all of it is on the board."""
        if not size[0]:
            return 0, 0
        if not self.position:
            return None
        x, y = (self.position[axis] + corner[axis] + board[axis] // 2 for axis in (0, 1))
        return (x, y) if 0 <= x <= board[0] - size[0] and 0 <= y <= board[1] - size[1] else None
