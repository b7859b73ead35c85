"""Life 1.05, which is blocks of . and * placed by `#P x y`, and Life 1.06, which is `x y` lines."""

import re

import numpy as np

from lifeled.patterns.draft import PAIR, Draft
from lifeled.patterns.pattern import Points
from lifeled.patterns.rle import decode

HEADER = re.compile(r"\s*+#\s*+life\s*+1\.0[56]", re.I)
_LINE = re.compile(
    rf"(?P<pair>{PAIR})|(?P<row>[.*Oo]++)|(?P<block>#[Pp]\s*+(?:{PAIR})?)|(?P<tag>#(?![Pp]\b).*)"
)
_ONLY_NUMBERS = bytes(code if chr(code) in "-0123456789" else ord(" ") for code in range(256))


def numbers_in(text: str, columns: int) -> Points:
    """Return the whole numbers in a text that has been checked, so many to a row."""
    numbers = text.encode().translate(_ONLY_NUMBERS).strip()
    return np.fromstring(numbers, np.int64, sep=" ").reshape(-1, columns)


def read_lif(lines: list[str], start: int, draft: Draft) -> None:
    """Read either version, from `lines[start]` on. Golly too lets one file mix them."""
    cells: list[str] = []
    rows: list[str] = []
    corners, first_rows = ["0 0"], [0]  # of each block
    for draft.line, line in enumerate(map(str.strip, lines[start:]), start + 1):
        kind = found.lastgroup if (found := _LINE.fullmatch(line)) else None
        if kind in ("pair", "row"):
            (cells if kind == "pair" else rows).append(line)
        elif kind == "block":
            corners.append(line[2:] or "0 0")
            first_rows.append(len(rows))
        elif HEADER.match(line):
            if cells or rows:
                raise draft.two_patterns()
        elif kind == "tag":
            draft.remark("#R Life" if line.upper() == "#N" else line)
        elif line:
            fix = "use two whole numbers, or #P x y above rows of . and *, and start comments with #D"
            raise draft.unexpected(line, "a Life 1.05 or 1.06 file", fix)
    if not cells and not rows:
        raise draft.error("no cells follow the header", "copy the whole pattern")
    # All the blocks are read as one, and then each is moved to its corner.
    decode("$".join(rows).translate(str.maketrans("*Oo", "AAA")), draft)
    moves = numbers_in(" ".join(corners), 2)
    moves[:, 1] -= first_rows
    blocks = np.searchsorted(first_rows, draft.points[:, 1], "right") - 1
    draft.points = np.concatenate([draft.points + moves[blocks], numbers_in(" ".join(cells), 2)])
    draft.states, draft.position = None, (0, 0)
