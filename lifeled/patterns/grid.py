"""Plaintext (.cells), and any other grid drawn with one character a cell."""

import itertools
import re

from lifeled.errors import LifeledError, quoted
from lifeled.patterns.draft import LABELED, Draft
from lifeled.patterns.prose import (
    DEAD,
    LIVE,
    SEPARATORS,
    WITHOUT_CELLS,
    WRAPPING,
    cells_only,
    check_beside_grid,
    is_prose,
    is_row,
)
from lifeled.patterns.remarks import read_remark
from lifeled.patterns.size_lines import without_size_lines

_ADVICE = "draw dead cells as . and live ones as O, and start comments with !"

_WRAPPER = re.compile(f"[{re.escape(WRAPPING)}]")
_RULED = re.compile(r"[\s|]*+[-_][-_\s|]*+")
_DECIMALS = r"\.0++(?:[eE]\+00)?"
_DECIMAL_ROW = re.compile(rf"\s*+[01]{_DECIMALS}(?:[\s,;]++[01]{_DECIMALS})++[\s,;]*+")
_BLOCK = "\u2588"
_Rows = dict[int, str]  # by line number


def read_grid(lines: list[str], draft: Draft) -> None:
    lines = without_size_lines(_with_whole_numbers(lines), draft)
    rows = _without_ruled_lines(_find_rows(lines, draft), draft)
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
    if live == _BLOCK:
        _check_blocks_are_cells(rows, draft)
    for draft.line, row in rows.items():
        for run in runs.finditer(row):
            draft.add(run.start(), draft.line - top, len(run[0]))
    if draft.board:
        draft.position = -(draft.board[0] // 2), -(draft.board[1] // 2)


def _with_whole_numbers(lines: list[str]) -> list[str]:
    """Return 0 and 1 in place of the 0.0 and 1.0 that numpy and spreadsheets write."""
    if not any("1.0" in line and _DECIMAL_ROW.fullmatch(line) for line in lines):
        return lines
    return [re.sub(_DECIMALS, "", line) if _DECIMAL_ROW.fullmatch(line) else line for line in lines]


def _find_rows(lines: list[str], draft: Draft) -> _Rows:
    # Word processors turn three dots into one character.
    rows = {
        number: row.rstrip()
        for number, row in enumerate((line.replace("\u2026", "...") for line in lines), 1)
        if is_row(row)
    }
    # Beside another symbol for live cells, a line of # is a comment.
    plain = set().union(*(row for row in rows.values() if not row.lstrip().startswith("#")))
    if "#" not in plain and plain.intersection(LIVE):
        rows = {number: row for number, row in rows.items() if "#" not in row}
    prose, has_tags = _read_other_lines(lines, rows, draft)
    if not rows or (prose and not _first_uses(rows).keys() - set(DEAD)):
        raise draft.error("the text ends with no cells in it; copy the whole pattern.")
    if prose:
        check_beside_grid(prose, rows, _first_uses(rows), draft)
    lengths = {len(row.strip()) for row in rows.values()}
    is_among_comments = lengths == {1} or "".join(lines[max(rows) :][:1]).lstrip().startswith("#")
    for draft.line in (min(rows), max(rows)):
        if has_tags and (len(lengths) > 1 or is_among_comments) and not rows[draft.line].strip("# "):
            raise draft.error(f"{quoted(rows[draft.line])} may be a comment or live cells; {_ADVICE}.")
    # An empty line is a dead row, but whoever draws the dead cells that end a row would draw those too.
    is_drawn_in_full = len(lengths) == 1 and any(row[-1] in f"{DEAD}0" for row in rows.values())
    if is_drawn_in_full and len(rows) > 2 and all(b - a == 2 for a, b in itertools.pairwise(rows)):
        draft.line = min(rows) + 1
        raise draft.error("every other line is empty; delete those lines, or draw dead rows with dots.")
    return rows


def _read_other_lines(lines: list[str], rows: _Rows, draft: Draft) -> tuple[_Rows, bool]:
    """Give the draft the comments. Return those in plain words, and whether any came after a #."""
    first, last = min(rows, default=0), max(rows, default=0)
    hash_is_live = any("#" in row for row in rows.values())
    prose, has_tags = {}, False
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if draft.line in rows or not line.strip(f" \t{WRAPPING}"):
            continue
        is_comment = line[0] == "!" or (line[0] == "#" and (not hash_is_live or is_prose(line)))
        if is_comment and first < draft.line < last:
            raise draft.error("a comment splits the picture in two; move it above, or keep one pattern.")
        if not is_comment and not rows and is_prose(line):
            raise draft.error(
                f"{quoted(line)} starts no pattern that lifeled knows; "
                "use a format such as RLE, or a grid of . and O."
            )
        is_apart = draft.line < first or (draft.line > last + 1 and len(rows) > 1)
        if not is_comment and not (is_apart and is_prose(line)):
            raise draft.unexpected(line.translate(WITHOUT_CELLS)[:1], "a picture of cells", _ADVICE)
        if not is_comment:
            prose[draft.line] = line
        if line[0] == "#":
            has_tags = True
            draft.tag(line)
        elif line.startswith("!!") and LABELED.match(line[2:]):
            draft.comment(line[2:])
        else:
            read_remark(line, draft)
    return prose, has_tags


def _without_ruled_lines(rows: _Rows, draft: Draft) -> _Rows:
    """Drop the dashes that frame a grid or underline its title. Refuse such a line if it may be a row."""
    others = {number: row for number, row in rows.items() if not _RULED.fullmatch(row)}
    if others and len(others) < len(rows) and (marks := set().union(*others.values())).isdisjoint("-_"):
        for draft.line in range(min(others), max(others)):
            if draft.line in rows and draft.line not in others and marks.intersection(f"{DEAD}0|"):
                raise _may_be_ruled(rows[draft.line], draft)
        rows = {number: row for number, row in rows.items() if min(others) <= number <= max(others)}
    for draft.line in (min(rows), max(rows)):
        if set(edge := rows[draft.line].strip()) in ({"*"}, {"#"}):
            rest = [row.strip() for row in rows.values() if row.strip() != edge]
            is_drawn_in_full = len(set(map(len, rest))) == 1 and any(row[-1] in DEAD for row in rest)
            if is_drawn_in_full and len(rest) > 1 and len(edge) != len(rest[0]):
                raise _may_be_ruled(edge, draft)
    return rows


def _may_be_ruled(row: str, draft: Draft) -> LifeledError:
    return draft.error(
        f"{quoted(row.strip())} may be cells or only a ruled line; delete it, or draw it like the other rows."
    )


def _first_uses(rows: _Rows) -> dict[str, int]:
    """Return the line on which each symbol for a cell first shows, in that order."""
    uses: dict[str, int] = {}
    for number, row in rows.items():
        for symbol in sorted(set(row).intersection(f"{DEAD}{LIVE}0").difference(uses), key=row.index):
            uses[symbol] = number
    return uses


def _live_symbols(symbols: dict[str, int], draft: Draft) -> str:
    live = [symbol for symbol in symbols if symbol not in DEAD]
    has_dots = len(live) < len(symbols)
    if not live and len(symbols) > 1:
        first, second, *_ = symbols
        draft.line = symbols[second]
        raise draft.error(f"both {quoted(first)} and {quoted(second)} stand for dead cells; {_ADVICE}.")
    if "0" in live and "1" in live:
        if "." in symbols:
            draft.line = max(symbols[symbol] for symbol in "01.")
            raise draft.error(f"beside both dots and ones, zeros may be dead cells or live ones; {_ADVICE}.")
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
    for draft.line, row in rows.items():
        if len(parts := _WRAPPER.split(row)) > 1:
            groups = [cells for cells in map(cells_only, parts) if cells]
            if len(groups) > 1 and max(map(len, groups)) > 1:
                raise draft.error("this line may hold several rows; put each row on a line of its own.")
    unwrap = str.maketrans("", "", WRAPPING)
    rows = {number: row.translate(unwrap) for number, row in rows.items()}
    inner = "\n".join(row.strip(f" {SEPARATORS}") for row in rows.values())
    if separator := next((each for each in SEPARATORS if each in inner), None):
        return {number: _join_fields(number, row, separator, draft) for number, row in rows.items()}
    indents = {number: row[: len(row) - len(row.lstrip(" \t|"))] for number, row in rows.items()}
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


def _check_blocks_are_cells(rows: _Rows, draft: Draft) -> None:
    """Programs often print two blocks for a cell, to make it square."""
    ends = (end for row in rows.values() for run in re.finditer(f"{_BLOCK}+", row) for end in run.span())
    if len({end % 2 for end in ends}) == 1:
        draft.line = min(rows)
        raise draft.error(f"a cell may be one block wide here, or two; {_ADVICE}.")


def _check_table_has_no_gap(rows: _Rows, draft: Draft) -> None:
    filled = {number: row for number, row in rows.items() if row.strip(" ,;")}
    if len(set(map(len, filled.values()))) == 1:
        for draft.line in range(min(filled), max(filled)):
            if draft.line not in filled:
                raise draft.error("this empty row may be dead cells or a gap; delete it, or fill it with 0.")
