"""Telling words from cells in a text that has no header, so that no line with cells is dropped as a title."""

import re
from collections.abc import Collection, Mapping
from typing import TypeAlias

from lifeled.errors import LifeledError, quoted
from lifeled.patterns.draft import LABELED, Draft

DEAD = ".-_\u00b7\u25a1\u2591\u2b1c\u25cb"
LIVE = "Oo*Xx#@1\u25a0\u2588\u25cf\u2022\u2b1b"
SEPARATORS = ",;|\t"
WRAPPING = "[]{}\"'"  # of rows copied from a program
WITHOUT_CELLS = str.maketrans("", "", f"{DEAD}{LIVE}0 {SEPARATORS}{WRAPPING}")
_WITHOUT_MARKS = str.maketrans("", "", f" {SEPARATORS}{WRAPPING}")
_ROW_START = re.compile(r"(?=.*[.O])(?=.*[Oo*X#])[.Oo*X#]{2,}")
_RUNS = re.compile(
    r"(?<![a-z0-9])(?:\d*+[bo.A])++\d*+\$|(?<![a-z0-9])(?:[bo]*+\d++[bo]++)++$", re.I | re.ASCII
)
_ENDS_IN_PAIR = re.compile(r"(?<![\w.-])-?\d++[,; \t]++-?\d++[\s,;)\]]*+$", re.ASCII)
_LONGEST = 1000  # characters of a line that are looked at

Lines: TypeAlias = Mapping[int, str]  # by line number


def is_row(line: str) -> bool:
    """Return whether a line has cells, and nothing else but the marks between and around them."""
    return not line.translate(WITHOUT_CELLS) and bool(line.strip(f" \t{WRAPPING}"))


def cells_only(line: str) -> str:
    return line.translate(_WITHOUT_MARKS)


def is_prose(line: str) -> bool:
    """Return whether a line is words. A row of cells with a typo or a remark beside it is not."""
    words = re.findall(rf"[^\s{SEPARATORS}]+", line[:_LONGEST])
    lone_cells = sum(len(word) == 1 and word in f".0{LIVE}" for word in words)
    if not words or lone_cells >= max(2, len(words) / 2) or _ROW_START.fullmatch(words[0]):
        return False
    # Most of the line, or of one of its words, cannot be cells.
    parts = ["".join(words), *(word for word in words if len(word) > 2 and word.isalpha())]
    return any(len(part.translate(WITHOUT_CELLS)) > len(part) / 2 for part in parts)


def check_beside_grid(prose: Lines, rows: Lines, symbols: Collection[str], draft: Draft) -> None:
    """Refuse words that may hold a row of the grid, and a grid that is only a scrap beside them."""
    width = max(len(cells_only(row)) for row in rows.values())
    symbol = f"[{re.escape(''.join(symbols))}]"
    row_within = re.compile(
        rf"(?<![^\W_])(?:{symbol}[ {SEPARATORS}\"']{{0,4}}){{{min(max(width, 2), 3)},}}(?![^\W_])"
    )
    for draft.line, line in prose.items():
        cells = cells_only(line)
        strangers = set(cells.translate(WITHOUT_CELLS))
        is_like_a_row = (
            len(cells) == width and strangers != {"="} and (len(strangers) == 1 or cells.isdecimal())
        )
        ends = (line[:_LONGEST], line[-_LONGEST:])
        has_row = any(cells_only(run).strip(DEAD) for end in ends for run in row_within.findall(end))
        if has_row or (is_like_a_row and draft.line + 1 in rows):
            raise _may_hold_cells(line, draft)
    words = {number: line for number, line in prose.items() if not LABELED.match(line)}
    if words and not _is_plainly_a_grid(rows, symbols, words):
        draft.line = min(rows)
        raise _scrap(rows[draft.line], draft, "put ! before each line of words, or draw a border of dots")


def _is_plainly_a_grid(rows: Lines, symbols: Collection[str], words: Lines) -> bool:
    """Letters and notes end in lines such as xxx, *** and 10. A grid has rows that touch, and a shape."""
    touch = any(number + 1 in rows for number in rows)
    has_shape = any(len(set(row.rstrip()) - set(SEPARATORS + WRAPPING)) > 1 for row in rows.values())
    title, *others = words.values()
    has_only_a_title = not others and len(title.split()) <= 5 and title[-1] not in ".,?"
    if set(symbols) <= {".", "O"}:
        return has_shape or has_only_a_title
    return touch and (has_shape or has_only_a_title)


def check_above_runs(prose: Lines, lines: list[str], start: int, draft: Draft) -> None:
    """Refuse words that may hold the start of the RLE, and RLE that may be a word such as "boo!"."""
    for draft.line, line in prose.items():
        if _RUNS.search(line[-_LONGEST:]):
            raise _may_hold_cells(line, draft)
    if prose and not re.search(r"\$|\d[bo]", "".join(lines[start : start + 2]), re.I):
        draft.line = start + 1
        raise _scrap(lines[start], draft, "put a header such as x = 0, y = 0 above RLE")


def check_above_counted_rows(prose: Lines, draft: Draft) -> None:
    """Refuse words that may hold the first row of a dblife pattern."""
    for draft.line, line in prose.items():
        if re.search(r"[\d.O]O|O[\d.]", line[-_LONGEST:]):
            raise _may_hold_cells(line, draft)


def check_pairs(
    prose: Lines, cells: list[tuple[int, int]], lines: list[str], start: int, draft: Draft
) -> None:
    """Refuse pairs of numbers that may not all be cells: a size, a mark for the end, or some other table."""
    advice = "put #Life 1.06 above x y lines that are all cells"
    for draft.line, line in prose.items():
        if _ENDS_IN_PAIR.search(line[-_LONGEST:]):
            raise _may_hold_cells(line, draft)
        if draft.line == start and re.fullmatch(r"[^,;\t]++[,;\t](?! )[^,;\t]++", line):
            raise draft.error(f"the columns {quoted(line)} are not x and y; {advice}.")
    draft.line = start + 1
    if prose and not _any_neighbors(set(cells[:_LONGEST])):
        raise draft.error(f"these pairs of numbers lie too far apart to be a pattern; {advice}.")
    (across, down), *others = cells
    if others and cells[-1] == (-1, -1) and min(map(min, cells[:-1])) >= 0:
        draft.line = max(number for number, line in enumerate(lines, 1) if line.strip()[:1] not in "#")
        raise draft.error(f"-1 -1 may be a cell or may mark the end; delete a mark, or {advice}.")
    if len(others) > 1 and min(map(min, others)) >= 0:
        xs, ys = zip(*others, strict=True)
        spare = max(min(across - max(xs), down - max(ys)), min(down - max(xs), across - max(ys)))
        is_alone = all(max(abs(x - across), abs(y - down)) > 2 for x, y in others)
        if min(across - max(xs), down - max(ys)) > 0 or (spare >= 0 and is_alone):
            raise draft.error(
                f"the first pair may be the board's size or a cell; delete a size, or {advice}."
            )


def _any_neighbors(cells: set[tuple[int, int]]) -> bool:
    return any((x + i, y + j) in cells for x, y in cells for i, j in ((1, 0), (-1, 1), (0, 1), (1, 1)))


def _may_hold_cells(line: str, draft: Draft) -> LifeledError:
    return draft.error(
        f"{quoted(line)} may be words or may hold cells; put cells on lines of their own, and ! before words."
    )


def _scrap(line: str, draft: Draft, advice: str) -> LifeledError:
    return draft.error(f"{quoted(line.strip())} may be cells or only the end of this text; {advice}.")
