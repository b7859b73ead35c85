"""MCell: `#GAME`, `#RULE`, `#BOARD` and `#WRAP` lines, `#D` comments, and runs in `#L` lines."""

import re

from lifeled.errors import quoted
from lifeled.patterns.draft import Draft
from lifeled.patterns.remarks import read_remark
from lifeled.patterns.rle import Runs

HEADER = re.compile(r"\s*+#MCell\b", re.I)
_GAMES = ("life", "generations")
_FOR_SHOW = ("SPEED", "CCOLORS", "COLORING", "PALETTE")
_AS_RLE = str.maketrans("abcdefghij", "pqrstuvwxy")  # the first letter of a state above 24
_KIND = "an MCell file"


def read_mcell(lines: list[str], start: int, draft: Draft) -> None:
    tags: dict[str, tuple[int, str]] = {}
    cell_lines = []
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        word, text = [*line[1:].split(None, 1), "", ""][:2]
        tag = word.upper()
        if not line or draft.line == start + 1 or (line[0] == "#" and tag in _FOR_SHOW):
            continue
        if draft.line <= start:
            read_remark(line, draft)
        elif HEADER.match(line):
            raise draft.two_patterns()
        elif line[0] != "#" or tag not in ("L", "D", "N", "GAME", "RULE", "GOLLY", "BOARD", "WRAP"):
            raise draft.unexpected(line, _KIND, "start cells with #L and comments with #D")
        elif tag == "L":
            cell_lines.append((draft.line, text))
        elif tag in ("D", "N"):
            draft.comment(text)
        else:
            tags.setdefault(tag, (draft.line, text))
    if not cell_lines:
        raise draft.error("no #L line holds cells; copy the whole pattern.")
    _read_rule(tags, draft)
    runs = Runs(draft, None)
    for draft.line, text in cell_lines:
        # Under a rule with two states, MCell's other letters are only colors.
        has_two_states = not draft.rule or draft.rule.states == 2
        runs.read(re.sub("[a-j]?[A-X]", "o", text) if has_two_states else text.translate(_AS_RLE))
    runs.check_no_run_is_cut()
    _read_board(tags, draft)


def _read_rule(tags: dict[str, tuple[int, str]], draft: Draft) -> None:
    draft.line, game = tags.get("GAME", (0, "Life"))
    if game.lower() not in _GAMES and "GOLLY" not in tags:
        raise draft.error(f"{quoted(game)} is a game that lifeled does not run; use Life or Generations.")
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
