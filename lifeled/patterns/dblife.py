"""dblife: `!` comments, a position such as `1k1h@!`, then rows in which a number repeats the next . or O."""

import re

from lifeled.patterns.draft import Draft
from lifeled.patterns.limits import MAX_EXTENT
from lifeled.patterns.remarks import read_remark

_POSITION = re.compile(r"(?:\d{0,9}[hjkl])++@!?|@!", re.ASCII)
_ROW = re.compile(r"(?:(?:[1-9]\d{0,8})?[.O])*+", re.ASCII)
_RUN = re.compile(r"(\d*+)([.O])")


def is_dblife(lines: list[str]) -> bool:
    """Return whether a position starts these lines, or they are all rows and one of them has a count."""
    if _POSITION.fullmatch(lines[0].strip()):
        return True
    has_count = has_cell = False
    for line in map(str.strip, lines):
        if not line.startswith("!"):
            if not _ROW.fullmatch(line):
                return False
            has_count, has_cell = has_count or bool(line.strip(".O")), has_cell or "O" in line
    return has_count and has_cell


def read_dblife(lines: list[str], start: int, draft: Draft) -> None:
    y = 0
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("!") or draft.line <= start:
            read_remark(line, draft)
        elif _ROW.fullmatch(line):
            x = 0
            for run in _RUN.finditer(line):
                count = int(run[1] or 1)
                if run[2] == "O":
                    draft.add(x, y, count)
                x += count
                if x > MAX_EXTENT:
                    draft.check_size(extent=x)
            y += 1
        elif draft.line > start + 1:
            raise draft.unexpected(line, "a dblife file", "use one position, then rows such as 2.3O")
    if not draft.population:
        raise draft.error("no cells follow the position; copy the whole pattern.")
