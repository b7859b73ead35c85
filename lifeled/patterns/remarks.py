"""The lines of words beside a pattern's cells. A rule or cells among them are never dropped silently."""

import contextlib
import re

from lifeled.errors import LifeledError
from lifeled.life.rule import LIFE, parse_rule
from lifeled.patterns.draft import LABELED, PAIR, Draft
from lifeled.patterns.limits import MAX_COMMENTS
from lifeled.patterns.prose import DEAD, LIVE, is_row

# Only with its letters: 23/3 may be a date, and Maze a title.
_SPELLED = r"(?:B(?:\d[-\w]{0,60})?/S|S\d{1,9}/B)(?:[\d/][-\w/]{0,60})?|B\d{1,9}S\d{1,9}"
LONE_RULE = re.compile(rf"(?:rule\w*+[\s:=]++)?((?:{_SPELLED})(?::\S++)?)", re.I | re.ASCII)
_END_OF_HEADER = re.compile(r"[=:]\s*+\d++\s*+,\s*+rule\s*+[=:]\s*+(.+)", re.I)
_MENTION = re.compile(
    rf"\b({_SPELLED})\b|\brules?[\s:=]++(?:is\s++)?([-\w/]++)|^(\d*+/\d++(?:/\d++)?)$", re.I | re.ASCII
)
_LONGEST = 1000  # characters of a line that are looked at


def read_remark(line: str, draft: Draft) -> None:
    """Record a ! comment, or a line of words."""
    line = line.strip()
    draft.note(line.removeprefix("!"))
    if not line or line[0] == "!" or LABELED.match(line):
        return
    line = line[:_LONGEST]
    if PAIR.fullmatch(line) or (is_row(line) and set(line) & set(LIVE) and set(line) & set(f"{DEAD}0")):
        draft.skipped_cells = draft.skipped_cells or draft.line
    elif not draft.rule:
        if stated := LONE_RULE.fullmatch(line) or _END_OF_HEADER.search(line):
            draft.set_rule(stated[1])
        elif not draft.mentioned_rule and len(draft.comments) < MAX_COMMENTS:
            _look_for_rule(line, draft)


def _look_for_rule(line: str, draft: Draft) -> None:
    for groups in _MENTION.findall(line)[:3]:
        with contextlib.suppress(LifeledError):
            if (rule := parse_rule("".join(groups))) != LIFE:
                draft.mentioned_rule = draft.line, rule
