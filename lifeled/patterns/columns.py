"""A spreadsheet's list of cells, under the names of its two columns."""

import re

from lifeled.patterns.draft import Draft
from lifeled.patterns.remarks import read_remark

_ACROSS, _DOWN = "(?:x|c|col|column)", "(?:y|r|row)"
# The group is there if the row comes first.
NAMES = re.compile(rf'[#",;\s]*+(?:{_ACROSS}\W+{_DOWN}|({_DOWN}\W+{_ACROSS}))[",;\s]*+', re.I)
_NUMBER = re.compile(r"([-+]?\d{1,15})(?:\.0*+)?", re.ASCII)


def read_columns(lines: list[str], start: int, draft: Draft) -> None:
    """Read the cells below `lines[start]`, which has the names."""
    names = NAMES.fullmatch(lines[start])
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            draft.tag(line)
        elif draft.line <= start:
            read_remark(line, draft)
        elif draft.line > start + 1 and (fields := _fields(line)):
            pair = [int(number[1]) for number in map(_NUMBER.fullmatch, fields[:2]) if number]
            if not len(pair) == len(fields) == 2:
                raise draft.unexpected(line, "a list of cells", "give each line two whole numbers")
            draft.add(*(reversed(pair) if names and names[1] else pair))
    if not draft.population:
        raise draft.error("no cells follow the columns' names; copy the whole list.")
    draft.position = 0, 0


def _fields(line: str) -> list[str]:
    # Parentheses around one number alone are a spreadsheet's minus sign, and stay.
    inner = re.sub(r"^\(([^()]*)\),?$", r"\1", line)
    return re.findall(r'[^\s",;]+', inner.replace("\u2212", "-"))
