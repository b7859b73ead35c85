"""Plaintext (.cells), and any other picture drawn with one character a cell."""

import itertools
import re

from lifeled.errors import quoted
from lifeled.patterns.draft import LABELED, Draft

_DEAD = ".-_\u00b7\u25a1\u2591\u2b1c"
_LIVE = "Oo*Xx#@1\u25a0\u2588\u25cf\u2022\u2b1b"
_SEPARATORS = ",;|\t"
_WRAPPING = "[]{}\"'"  # of rows copied from a program
_PICTURE = str.maketrans("", "", f"{_DEAD}{_LIVE}0 {_SEPARATORS}{_WRAPPING}")
_ROW_START = re.compile(r"(?=.*[.O])(?=.*[Oo*X#])[.Oo*X#]{2,}")
_ADVICE = "draw dead cells as . and live ones as O, and start comments with !"

_Rows = dict[int, str]  # by line number


def is_prose(line: str) -> bool:
    """Return whether a line is words. A row of cells with a typo or a remark beside it is not."""
    words = re.findall(rf"[^\s{_SEPARATORS}]+", line[:1000])
    lone_cells = sum(len(word) == 1 and word in f".0{_LIVE}" for word in words)
    if not words or lone_cells >= max(2, len(words) / 2) or _ROW_START.fullmatch(words[0]):
        return False
    # Most of the line, or of one of its words, cannot be cells.
    parts = ["".join(words), *(word for word in words if len(word) > 2 and word.isalpha())]
    return any(len(part.translate(_PICTURE)) > len(part) / 2 for part in parts)


def read_picture(lines: list[str], draft: Draft) -> None:
    rows = _find_rows(lines, draft)
    symbols = _first_uses(rows)
    live = _live_symbols(symbols, draft)
    draft.line = 0
    draft.check_size(sum(row.count(symbol) for row in rows.values() for symbol in live))
    dead_is_drawn = len(symbols) > len(live)
    top = min(rows)
    runs = re.compile(f"[{re.escape(live)}]+" if live else "(?!)")
    if {"0", "1"} <= symbols.keys():
        _check_table_has_no_gap(rows, draft)
    rows = _one_character_a_cell(rows, dead_is_drawn, draft)
    for draft.line, row in rows.items():
        for run in runs.finditer(row):
            draft.add(run.start(), draft.line - top, len(run[0]))
    if draft.board:
        draft.position = -(draft.board[0] // 2), -(draft.board[1] // 2)


def _find_rows(lines: list[str], draft: Draft) -> _Rows:
    # Word processors turn three dots into one character.
    rows = {
        number: row.rstrip()
        for number, row in enumerate((line.replace("\u2026", "...") for line in lines), 1)
        if not row.translate(_PICTURE) and row.strip(f" \t{_WRAPPING}")
    }
    # Beside another symbol for live cells, a line of # is a comment.
    plain = set().union(*(row for row in rows.values() if not row.lstrip().startswith("#")))
    if "#" not in plain and plain.intersection(_LIVE):
        rows = {number: row for number, row in rows.items() if "#" not in row}
    has_prose, has_tags = _read_other_lines(lines, rows, draft)
    if not rows or (has_prose and not _first_uses(rows).keys() - set(_DEAD)):
        raise draft.error("the text ends with no cells in it; copy the whole pattern.")
    lengths = {len(row.strip()) for row in rows.values()}
    for draft.line in (min(rows), max(rows)):
        if has_tags and len(lengths) > 1 and not rows[draft.line].strip("# "):
            raise draft.error(f"{quoted(rows[draft.line])} may be a comment or live cells; {_ADVICE}.")
    # An empty line is a dead row, but whoever draws the dead cells that end a row would draw those too.
    is_drawn_in_full = len(lengths) == 1 and any(row[-1] in f"{_DEAD}0" for row in rows.values())
    if is_drawn_in_full and len(rows) > 2 and all(b - a == 2 for a, b in itertools.pairwise(rows)):
        draft.line = min(rows) + 1
        raise draft.error("every other line is empty; delete those lines, or draw dead rows with dots.")
    return rows


def _read_other_lines(lines: list[str], rows: _Rows, draft: Draft) -> tuple[bool, bool]:
    """Give the draft the comments. Return whether there were any in plain words, and any after a #."""
    first, last = min(rows, default=0), max(rows, default=0)
    hash_is_live = any("#" in row for row in rows.values())
    has_prose = has_tags = False
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if draft.line in rows or not line.strip(f" \t{_WRAPPING}"):
            continue
        is_comment = line[0] == "!" or (line[0] == "#" and (not hash_is_live or is_prose(line)))
        if is_comment and first < draft.line < last:
            raise draft.error("a comment splits the picture in two; move it above, or keep one pattern.")
        if not is_comment and not rows and is_prose(line):
            raise draft.error(
                f"{quoted(line)} starts no pattern that lifeled knows; "
                "use RLE, plaintext, Life 1.05, Life 1.06 or macrocell."
            )
        is_apart = draft.line < first or (draft.line > last + 1 and len(rows) > 1)
        if not is_comment and not (is_apart and is_prose(line)):
            raise draft.unexpected(line.translate(_PICTURE)[:1], "a picture of cells", _ADVICE)
        has_prose, has_tags = has_prose or not is_comment, has_tags or line[0] == "#"
        if line[0] == "#":
            draft.tag(line)
        elif line.startswith("!!") and LABELED.match(line[2:]):
            draft.comment(line[2:])
        else:
            draft.note(line.removeprefix("!"))
    return has_prose, has_tags


def _first_uses(rows: _Rows) -> dict[str, int]:
    """Return the line on which each symbol for a cell first shows, in that order."""
    uses: dict[str, int] = {}
    for number, row in rows.items():
        for symbol in sorted(set(row).intersection(f"{_DEAD}{_LIVE}0").difference(uses), key=row.index):
            uses[symbol] = number
    return uses


def _live_symbols(symbols: dict[str, int], draft: Draft) -> str:
    live = [symbol for symbol in symbols if symbol not in _DEAD]
    has_dots = len(live) < len(symbols)
    if "0" in live and "1" in live:
        live.remove("0")
    elif live == ["0"] and not has_dots:
        draft.line = symbols["0"]
        raise draft.error(f"these zeros may be dead cells or live ones; {_ADVICE}.")
    for symbol in live[1:]:
        if not has_dots or symbol.lower() != live[0].lower():
            draft.line = symbols[symbol]
            raise draft.error(f"both {quoted(live[0])} and {quoted(symbol)} could be live cells; {_ADVICE}.")
    return "".join(live)


def _one_character_a_cell(rows: _Rows, dead_is_drawn: bool, draft: Draft) -> _Rows:
    """Return the rows without their indentation and whatever separates their cells."""
    unwrap = str.maketrans("", "", _WRAPPING)
    rows = {number: row.translate(unwrap) for number, row in rows.items()}
    inner = "\n".join(row.strip(f" {_SEPARATORS}") for row in rows.values())
    if separator := next((each for each in _SEPARATORS if each in inner), None):
        return {number: _join_fields(number, row, separator, draft) for number, row in rows.items()}
    indents = {number: row[: len(row) - len(row.lstrip())] for number, row in rows.items()}
    if not dead_is_drawn:
        _check_blanks_are_cells(rows, indents, inner, draft)
        return rows
    rows = dict(zip(rows, inner.split("\n"), strict=True))
    if " " in inner:
        for draft.line, row in rows.items():
            if re.search(r"\S\S", row):
                raise draft.error(f"the picture has spaces between some cells and not others; {_ADVICE}.")
        rows = {number: row.replace(" ", "") for number, row in rows.items()}
    if len(set(map(len, rows.values()))) > 1:
        usual = next(iter(indents.values()))
        for draft.line, indent in indents.items():
            if indent != usual:
                raise draft.error("this row is indented unlike the first; use . for dead cells at the left.")
    return rows


def _join_fields(number: int, row: str, separator: str, draft: Draft) -> str:
    """Return a spreadsheet's row, in which an empty field is a dead cell."""
    fields = [field.strip() or "." for field in row.split(separator)]
    if long := next((field for field in fields if len(field) > 1), None):
        draft.line = number
        raise draft.error(
            f"{quoted(long)} is more than one cell between {quoted(separator)} marks; {_ADVICE}."
        )
    return "".join(fields)


def _check_blanks_are_cells(rows: _Rows, indents: _Rows, inner: str, draft: Draft) -> None:
    draft.line = min(rows)
    if len({indent.count("\t") for indent in indents.values()}) > 1:
        raise draft.error(f"the rows are indented with tabs, which may be cells or not; {_ADVICE}.")
    spaced_evenly = (
        not re.search(r"\S(?:  )*\S", inner) and len({len(each) % 2 for each in indents.values()}) == 1
    )
    if " " in inner and spaced_evenly:
        raise draft.error(f"the spaces may be dead cells or only gaps between cells; {_ADVICE}.")


def _check_table_has_no_gap(rows: _Rows, draft: Draft) -> None:
    filled = {number: row for number, row in rows.items() if row.strip(" ,;")}
    if len(set(map(len, filled.values()))) == 1:
        for draft.line in range(min(filled), max(filled)):
            if draft.line not in filled:
                raise draft.error("this empty row may be dead cells or a gap; delete it, or fill it with 0.")
