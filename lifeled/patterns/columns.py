"""A spreadsheet's list of cells, under the names of its two columns."""

import re

from lifeled.patterns.draft import Draft

# The group is there if the row comes first.
NAMES = re.compile(r'[",;\s]*+(?:(?:x|col|column)\W+(?:y|row)|((?:y|row)\W+(?:x|col|column)))[",;\s]*+', re.I)
_NUMBER = re.compile(r"([-+]?\d{1,15})(?:\.0*+)?", re.ASCII)


def read_columns(lines: list[str], start: int, draft: Draft) -> None:
    """Read the cells below `lines[start]`, which has the names."""
    names = NAMES.fullmatch(lines[start])
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            draft.tag(line)
        elif draft.line <= start:
            draft.note(line.removeprefix("!"))
        elif draft.line > start + 1 and (fields := re.findall(r'[^\s",;()]+', line.replace("\u2212", "-"))):
            pair = [int(number[1]) for number in map(_NUMBER.fullmatch, fields[:2]) if number]
            if not len(pair) == len(fields) == 2:
                raise draft.unexpected(line, "a list of cells", "give each line two whole numbers")
            draft.add(*(reversed(pair) if names and names[1] else pair))
    if not draft.population:
        raise draft.error("no cells follow the columns' names; copy the whole list.")
    draft.position = 0, 0
