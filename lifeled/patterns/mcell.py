"""MCell: `#GAME`, `#RULE`, `#BOARD` and `#WRAP` lines, `#D` comments, and runs in `#L` lines."""

import re

from lifeled.errors import quoted
from lifeled.patterns.draft import Draft
from lifeled.patterns.rle import read_runs

HEADER = re.compile(r"\s*+#MCell\b", re.I)
_GAMES = ("life", "generations")
_BOARD = re.compile(r"([1-9]\d{0,8}) ?x ?([1-9]\d{0,8})", re.I | re.ASCII)
_FIX = "start cells with #L and comments with #D, and write a board as #BOARD 60x40 and #WRAP 0 or 1"
_AS_RLE = str.maketrans("abcdefghij", "pqrstuvwxy")  # the first letter of a state above 24
_WITHOUT_COLORS = str.maketrans("BCDEFGHIJKLMNOPQRSTUVWX", "A" * 23, "abcdefghij")


def read_mcell(lines: list[str], start: int, draft: Draft) -> None:
    rows, size, edges = [""] * len(lines), None, "dead"
    # A #GOLLY line replaces the game and its rule.
    has_golly = any(line.lstrip()[:6].upper() == "#GOLLY" for line in lines[start:])
    for draft.line, line in enumerate(map(str.strip, lines[start + 1 :]), start + 2):
        tag, text = [*line[1:].split(None, 1), "", ""][:2] if line[:1] == "#" else ("", "")
        tag = tag.upper()
        if tag == "L":
            rows[draft.line - 1] = text
        elif tag in ("D", "N"):
            draft.comment(text)
        elif tag == ("GOLLY" if has_golly else "RULE"):
            draft.set_rule(text)
        elif tag == "GAME" and text.lower() not in _GAMES and not has_golly:
            raise draft.error(f"{quoted(text)} is a game that lifeled lacks", "use Life or Generations")
        elif tag == "BOARD" and (sides := _BOARD.fullmatch(text)):
            size = int(sides[1]), int(sides[2])
        elif tag == "WRAP" and text in ("0", "1"):
            edges = "wrap" if text == "1" else "dead"
        elif line and tag not in ("GAME", "RULE", "SPEED", "CCOLORS", "COLORING", "PALETTE"):
            raise draft.unexpected(line, "an MCell file", _FIX)
    if not any(rows):
        raise draft.error("no #L line holds cells", "copy the whole pattern")
    if size:
        draft.board = *size, edges
    # Under a rule with two states, MCell's other letters are only colors.
    letters = _AS_RLE if draft.rule and draft.rule.states > 2 else _WITHOUT_COLORS
    draft.line = len(lines)
    lines.clear()  # a Pi needs the room
    read_runs("\n".join(rows).translate(letters).split("\n"), 0, draft, is_ended=False)
