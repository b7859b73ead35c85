"""Life 1.05, which is blocks of . and * placed by `#P x y`, and Life 1.06, which is `x y` lines."""

import re

from lifeled.patterns.draft import PAIR, Draft
from lifeled.patterns.remarks import read_remark

HEADER = re.compile(r"\s*+#\s*+life\s*+1\.0[56]", re.I)
BLOCK = re.compile(r"\s*+#P(?![a-z])", re.I)
_ROW = re.compile(r"[.*Oo]+")
_LIVE = re.compile(r"[*Oo]+")


def read_lif(lines: list[str], start: int, draft: Draft) -> None:
    """Read either version, from `lines[start]` on. Golly too lets one file mix them."""
    left = y = 0
    has_cells = False
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if not line:
            continue
        if HEADER.match(line):
            if has_cells:
                raise draft.two_patterns()
        elif BLOCK.match(line):
            corner = PAIR.fullmatch(line[2:].strip() or "0 0")
            if not corner:
                raise draft.unexpected(line, "a Life 1.05 file", "place a block with #P x y")
            left, y = int(corner[1]), int(corner[2])
        elif line.upper() == "#N":
            draft.set_rule("Life")
        elif line[0] == "#":
            draft.tag(line)
        elif draft.line <= start:
            read_remark(line, draft)
        elif cell := PAIR.fullmatch(line.replace("\u2212", "-")):
            draft.add(int(cell[1]), int(cell[2]))
            has_cells = True
        elif _ROW.fullmatch(line):
            for run in _LIVE.finditer(line):
                draft.add(left + run.start(), y, len(run[0]))
            y += 1
            has_cells = True
        else:
            advice = "use two whole numbers, x y, or a row of . and *, and start comments with #D"
            raise draft.unexpected(line, "a Life 1.05 or 1.06 file", advice)
    if not has_cells:
        raise draft.error("no cells follow the header; copy the whole pattern.")
    draft.position = 0, 0
