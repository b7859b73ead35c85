"""MCell: `#GAME`, `#RULE`, `#BOARD` and `#WRAP` lines, `#D` comments, and runs in `#L` lines."""

import re

from lifeled.errors import quoted
from lifeled.patterns.draft import Draft
from lifeled.patterns.rle import read_runs

HEADER = re.compile(r"\s*+#MCell\b", re.I)
_GAMES = ("life", "generations")
_SETTINGS = ("GAME", "RULE", "GOLLY", "BOARD", "WRAP", "SPEED", "CCOLORS", "COLORING", "PALETTE")
_AS_RLE = str.maketrans("abcdefghij", "pqrstuvwxy")  # the first letter of a state above 24
_WITHOUT_COLORS = str.maketrans("BCDEFGHIJKLMNOPQRSTUVWX", "A" * 23, "abcdefghij")


def read_mcell(lines: list[str], start: int, draft: Draft) -> None:
    tags: dict[str, tuple[int, str]] = {}
    rows = [""] * len(lines)
    for draft.line, line in enumerate(map(str.strip, lines[start + 1 :]), start + 2):
        tag, text = [*line[1:].split(None, 1), "", ""][:2] if line[:1] == "#" else ("", "")
        if tag.upper() == "L":
            rows[draft.line - 1] = text
        elif tag.upper() in ("D", "N"):
            draft.comment(text)
        elif tag.upper() in _SETTINGS:
            tags.setdefault(tag.upper(), (draft.line, text))
        elif line:
            raise draft.unexpected(line, "an MCell file", "start cells with #L and comments with #D")
    if not any(rows):
        raise draft.error("no #L line holds cells", "copy the whole pattern")
    _read_rule(tags, draft)
    # Under a rule with two states, MCell's other letters are only colors.
    letters = _AS_RLE if draft.rule and draft.rule.states > 2 else _WITHOUT_COLORS
    draft.line = len(lines)
    lines.clear()  # a Pi needs the room
    read_runs("\n".join(rows).translate(letters).split("\n"), 0, draft, is_ended=False)
    _read_board(tags, draft)


def _read_rule(tags: dict[str, tuple[int, str]], draft: Draft) -> None:
    draft.line, game = tags.get("GAME", (0, "Life"))
    if game.lower() not in _GAMES and "GOLLY" not in tags:
        raise draft.error(f"{quoted(game)} is a game that lifeled does not run", "use Life or Generations")
    if stated := tags.get("GOLLY") or tags.get("RULE"):
        draft.line, rule = stated
        draft.set_rule(rule)


def _read_board(tags: dict[str, tuple[int, str]], draft: Draft) -> None:
    draft.line, wraps = tags.get("WRAP", (0, "0"))
    if wraps not in ("0", "1"):
        raise draft.unexpected(wraps, "a #WRAP line", "use 0 or 1")
    if "BOARD" in tags:
        draft.line, text = tags["BOARD"]
        if not (size := re.fullmatch(r"([1-9]\d{0,8}) ?x ?([1-9]\d{0,8})", text.lower(), re.ASCII)):
            raise draft.unexpected(text, "a #BOARD line", "write it as #BOARD 60x40")
        draft.board = int(size[1]), int(size[2]), "wrap" if wraps == "1" else "dead"
