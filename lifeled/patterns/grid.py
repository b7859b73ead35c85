"""Plaintext (.cells), and any other grid drawn with one character a cell.

A grid does not say which symbol is alive, or whether a space is a cell. Both are worked out from the whole
grid, and a grid that could be taken in two ways is refused.
"""

import re

from lifeled.errors import LifeledError, quoted
from lifeled.patterns.draft import DEAD, LIVE, Draft
from lifeled.patterns.rle import decode

SYMBOLS = f"{DEAD}{LIVE}0"
SEPARATORS = ",;|\t"
WRAPPING = "[]{}\"'$!"
# Its cells may be between the brackets and quotes of a program, or end with the $ of RLE if they are digits.
ROW = rf"[\[{{\s]*+[{re.escape(SYMBOLS)}{SEPARATORS} \"']++[\]}}\s,;]*+|[01]++[$!]{{1,2}}"
_FIX = "draw dead cells as . and live ones as O, and start comments with !"


class _Rows:
    """The text of a grid, in which every change keeps each row on its line, so that errors can name it."""

    def __init__(self, text: str, start: int, draft: Draft) -> None:
        self.text, self.start, self.draft = text, start, draft

    def replace(self, symbols: str, new: str) -> None:
        for symbol in symbols:
            self.text = self.text.replace(symbol, new)

    def error(self, at: int, cause: str, fix: str = _FIX) -> LifeledError:
        self.draft.line = self.start + 1 + self.text.count("\n", 0, at)
        return self.draft.error(cause, fix)

    def forbid(self, regex: str, cause: str, fix: str = _FIX) -> None:
        if found := re.search(regex, self.text):
            raise self.error(found.end() - 1, cause, fix)


def read_grid(text: str, start: int, draft: Draft) -> str:
    """Read the rows that begin at the line with the index `start`, and return the symbols that they use."""
    rows = _Rows(text, start, draft)
    rows.replace(WRAPPING, " ")
    symbols = "".join(sorted((each for each in SYMBOLS if each in rows.text), key=rows.text.index))
    if stranger := re.search(rf"[^{re.escape(SYMBOLS)}{SEPARATORS} \n]", rows.text):
        raise rows.error(stranger.start(), f"{quoted(stranger[0])} does not belong in a picture of cells")
    live = _live_symbols(symbols, rows)
    rows.replace(live, "A")
    rows.replace(symbols, ".")
    draft.check_size(rows.text.count("A"))
    separators = (each for each in SEPARATORS if each in rows.text)
    if used := next((each for each in separators if _is_between_cells(each, rows.text)), None):
        _join_fields(rows, used)
    elif len(live) < len(symbols):
        _drop_spaces(rows)
    else:
        _take_spaces_as_cells(rows)
    _check_empty_rows(rows, is_table={"0", "1"} <= set(symbols))
    # Programs often print two blocks for a cell, to make it square.
    if live == "\u2588" and "A" not in rows.text.replace("AA", "") and not _has_odd_gap(rows.text):
        raise rows.error(0, "a cell may be one block wide here, or two")
    decode(rows.text.replace("\n", "$"), draft)
    if draft.board:
        draft.position = -(draft.board[0] // 2), -(draft.board[1] // 2)
    return symbols


def _live_symbols(symbols: str, rows: _Rows) -> str:
    live = "".join(symbol for symbol in symbols if symbol not in DEAD)
    has_dots = len(live) < len(symbols)
    if not live and len(symbols) > 1:
        both = f"both {quoted(symbols[0])} and {quoted(symbols[1])}"
        raise rows.error(rows.text.index(symbols[1]), f"{both} stand for dead cells")
    if ("0" in live and "1" in live and "." in symbols) or symbols == "0":
        raise rows.error(rows.text.index("0"), "these zeros may be dead cells or live ones")
    live = live.replace("0", "") if "1" in live else live
    for symbol in live[1:]:
        if not has_dots or symbol.lower() != live[0].lower():
            both = f"both {quoted(live[0])} and {quoted(symbol)}"
            raise rows.error(rows.text.index(symbol), f"{both} could be live cells")
    return live


def _join_fields(rows: _Rows, separator: str) -> None:
    """In a spreadsheet's row, an empty field is a dead cell."""
    rows.replace(f" {SEPARATORS}".replace(separator, ""), "")
    rows.forbid("[A.][A.]", f"there is more than one cell between two {quoted(separator)} marks")
    rows.text = rows.text.replace(f"A{separator}", "A").replace(f".{separator}", ".")
    rows.text = re.sub(rf"\n[{separator}]++(?=\n)", "\n", rows.text).replace(separator, ".")


def _drop_spaces(rows: _Rows) -> None:
    """Where dead cells are drawn, spaces only indent the rows or stand between all their cells."""
    if _is_between_cells(" ", rows.text):
        rows.forbid("[A.][A.]", "the picture has spaces between some cells and not others")
    bare = rows.text.translate(str.maketrans("", "", f" {SEPARATORS}"))
    if bare != rows.text and len(_widths(bare)) > 1 and (indent := re.match(r"\n*+([ \t|]*+)", rows.text)):
        unlike = rf"(?m)^(?!{re.escape(indent[1])}[A.])[ \t|]*+[A.]"
        rows.forbid(unlike, "this row is indented unlike the first", "use . for dead cells")
    rows.text = bare


def _take_spaces_as_cells(rows: _Rows) -> None:
    indents = {found[1] for found in re.finditer(r"\n([ \t|]*+)A", f"\n{rows.text}")}
    if len({indent.count("\t") for indent in indents}) > 1:
        raise rows.error(0, "the rows are indented with tabs, which may be cells or not")
    is_spaced = "A " in rows.text and not re.search("A(?:  )*+A", rows.text)
    rows.replace(f" {SEPARATORS}", ".")
    if is_spaced and _has_odd_gap(rows.text) and len({len(indent) % 2 for indent in indents}) == 1:
        raise rows.error(0, "the spaces may be dead cells or only gaps between cells")


def _check_empty_rows(rows: _Rows, is_table: bool) -> None:
    """An empty line is a dead row, but whoever draws the dead cells that end a row would draw it too."""
    inner = rows.text.strip("\n")
    if "\n\n" in inner and len(_widths(inner)) == 1:
        is_every_other = inner.count("\n\n") > 1 and not re.search(r"[A.]\n[A.]|\n\n\n", inner)
        if is_table or (is_every_other and ".\n" in f"{inner}\n"):
            fix = "delete such lines, or draw their cells"
            rows.forbid(r"[A.]\n\n", "this empty row may be dead cells or only a gap", fix)


def _is_between_cells(mark: str, text: str) -> bool:
    return mark in text and bool(re.search(rf"(?m)^[^A.\n]*+[A.][^{mark}\n]*+[{mark}][^A.\n]*+[A.]", text))


def _has_odd_gap(text: str) -> bool:
    return bool(re.search(r"A\.(?:\.\.)*+A", text))


def _widths(text: str) -> set[int]:
    return set(map(len, text.split("\n"))) - {0}
