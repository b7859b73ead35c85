"""Text with no header: a grid, runs, pairs of numbers or an apgcode, perhaps among words.

Nothing here guesses. Each line gets one letter for its kind, so the whole text becomes a short word such as
"wc ggg". That word must have one of a few shapes, or the text is refused at the first line that no shape
takes. A shape's reader then refuses what could mean two things, above all words that may hold some of the
cells. Somebody's private format is rightly refused: add no kinds for it.
"""

import re
from collections.abc import Callable
from itertools import takewhile
from operator import attrgetter

import numpy as np

from lifeled.errors import quoted
from lifeled.patterns.draft import APGCODE, DEAD, LIVE, LONE_RULE, Draft
from lifeled.patterns.grid import ROW, SEPARATORS, WRAPPING, read_grid
from lifeled.patterns.lif import numbers_in, read_lif
from lifeled.patterns.pattern import one_line
from lifeled.patterns.rle import ONLY_RUNS, read_rle, read_runs

_NUMBER = r"[-+]?[0-9]{1,15}(?:\.0*+)?"
_DECIMALS = r"\.0++(?:[eE]\+00)?"
_ACROSS, _DOWN = "(?:x|c|col|column)", "(?:y|r|row)"
_NAMES = rf'(?i:[",;\s]*+(?:{_ACROSS}\W++{_DOWN}|{_DOWN}\W++{_ACROSS})[",;\s]*+)'
_NO_LETTER = r"[\W\d_oxOX]"  # O and X may be cells
# A line has the first of these kinds that it matches.
_KINDS = {
    " ": "",
    "p": rf'"?{_NUMBER}"?[\s,;]++"?{_NUMBER}"?,?|\({_NUMBER}[\s,]++{_NUMBER}\),?',  # a pair of numbers
    "n": r"[1-9][0-9]{0,5}(?:(?:\s*+[xX,]\s*+|\s++)[1-9][0-9]{0,5}){0,3}",  # up to four, such as a size
    "-": r"[\s|]*+[-_][-_\s|]*+|[][{}();]++",  # a ruled line or a lone bracket
    ",": r'[,;"\s]++',  # a spreadsheet's empty row
    "#": r"#[# ]*+",  # cells, or else a comment's frame
    "d": r"[.O]*+(?=[.01]*+[2-9O])(?:[1-9][0-9]{0,8}+[.O]++)++",  # a row of dblife, such as 2.3O
    "f": rf"[01]{_DECIMALS}(?:[\s,;]++[01]{_DECIMALS})++[\s,;]*+",  # a row as numpy writes it
    "g": ROW,
    "@": r"(?:[0-9]{0,9}[hjkl])++@!?|@!",  # the position of a dblife pattern
    "?": r'"?#(?:DIV/0!|N/A|[A-Z]{3,6}[!?])"?[,;\t].*',  # a spreadsheet's error would pass for a comment
    "k": _NAMES,  # of columns
    "K": f"#{_NAMES}",  # the same as numpy writes them, or a comment
    "b": r"#[Pp](?![a-zA-Z]).*",  # the corner of a Life 1.05 block
    "c": rf"!.*|#(?!#*+\.).*|{LONE_RULE}|(?i:name|author|rule)\s*+[:=].*",  # a comment, a rule or a label
    "a": APGCODE,
    "r": rf"{ONLY_RUNS.pattern}|[0-9bo]++|(?=[^$]*+\$)[0-9bop-yA-X.*$]++!?",  # runs
    # Words have two letters, or nothing that draws a cell.
    "w": rf"{_NO_LETTER}*+.{_NO_LETTER}*+..*|[^.{LIVE.replace('1', '')}]++",
    "!": ".*",  # cells with a slip in them
}
_KIND = re.compile("|".join(f"({regex})" for regex in _KINDS.values()), re.S)
_LETTERS = ["", *_KINDS]
_ALL_CELLS = "put #Life 1.06 above x y lines that are all cells"


class _Text:
    """The lines, the kind of each, and the indexes between which the cells are."""

    def __init__(self, lines: list[str], kinds: str, span: tuple[int, int], draft: Draft) -> None:
        self.lines, self.kinds, self.draft = lines, kinds, draft
        self.start, self.end = span
        beside = (found.start() for found in re.finditer("w", kinds))
        self.words = {index: lines[index].strip() for index in beside if index not in range(*span)}

    def refuse(self, index: int, doubt: str, fix: str) -> None:
        self.draft.line = index + 1
        raise self.draft.error(f"{quoted(self.lines[index].strip())} {doubt}", fix)

    def check_words(self, cells: str) -> None:
        """Refuse words that hold something which matches `cells`."""
        for index, line in self.words.items():
            if re.search(cells, line if len(line) < 200 else f"{line[:100]} ~ {line[-100:]}"):
                fix = "put cells on lines of their own, and ! before words"
                self.refuse(index, "may be words or may hold cells", fix)


def read_loose(lines: list[str], draft: Draft) -> None:
    kinds = _kinds_of(lines)
    reach = 0  # of the shape that takes the most lines
    for shape, read in _SHAPES.items():
        if (found := re.match(shape, kinds)) and found.end() == len(kinds):
            draft.remarks(lines[: found.start(1)])
            draft.remarks(lines[found.end(1) :], found.end(1))
            draft.line = found.start(1) + 1
            return read(_Text(lines, kinds, found.span(1), draft))
        reach = max(reach, found.end() if found else 0)
    fault = re.compile("[^ ]" if reach else "[^-cwKbn ]").search(kinds, reach) or re.search("w", kinds)
    draft.line = fault.end() if fault else len(lines)
    if not fault:
        raise draft.error("the text ends with no cells in it", "copy the whole pattern")
    raise draft.error(
        f"{quoted(lines[fault.start()].strip())} does not belong in any pattern that lifeled knows",
        "use one pattern, as RLE or a grid of . and O, with any comments above it after a !",
    )


def _kinds_of(lines: list[str]) -> str:
    if "\u2026" in "".join(lines):  # a word processor's three dots
        lines[:] = (line.replace("\u2026", "...") for line in lines)
    groups = map(attrgetter("lastindex"), map(_KIND.fullmatch, map(str.strip, lines)))
    # Only runs may follow runs, and their own reader checks that.
    kinds = "".join(takewhile("r".__ne__, map(_LETTERS.__getitem__, groups))).ljust(len(lines), "r")
    if "#" not in kinds:
        return kinds
    # Beside another symbol for live cells, a line of # is a comment.
    rows = "".join(line for line, kind in zip(lines, kinds, strict=True) if kind in "gdf")
    is_comment = "r" in kinds or ("#" not in rows and any(each in rows for each in LIVE))
    return kinds.replace("#", "c" if is_comment else "g")


def _read_runs(text: _Text) -> None:
    text.check_words(r"(?i)(?<![a-z0-9])(?:(?:\d*+[bo.A])++\d*+\$|(?:[bo]*+\d++[bo]++)++$)|^[bo]++$")
    if text.words and not re.search(r"(?i)\$|\d[bo]", "".join(text.lines[text.start : text.start + 2])):
        text.refuse(text.start, "may be cells or only the end of this text", "put x = 0, y = 0 above RLE")
    if text.lines[text.start].strip().isalpha() and any("$" in line for line in text.lines[text.start :]):
        text.refuse(text.start, "may be a title or the start of the RLE", "put #N before a title")
    read_rle(text.lines, text.start, text.draft)


def _read_apgcode(text: _Text) -> None:
    """Catagolue's name for an object, such as xq4_153, has strips five rows high, one character a column."""
    code = text.lines[text.start].strip().lower()
    prefix, _, strips = code.partition("_")
    kind, number = prefix[:2], prefix[2:]
    if kind[0] != "x":
        text.refuse(text.start, "is an apgcode that holds no cells", "use one that starts xs, xp or xq")
    strips = re.sub("y([^_])", lambda gap: "0" * (4 + int(gap[1], 36)), strips)
    if not number or not re.fullmatch("[^_y]++", strips):
        text.refuse(text.start, "is not a whole two-state apgcode", "a glider's is xq4_153")
    cells: list[int] = []
    for down, strip in enumerate(strips.replace("w", "00").replace("x", "000").split("z")):
        for column in re.finditer("[^0]", strip):
            rows = (row for row in range(5) if int(column[0], 32) >> row & 1)
            cells += (axis for row in rows for axis in (column.start(), 5 * down + row))
    points = text.draft.points = np.array(cells, np.int64).reshape(-1, 2)
    if kind == "xs" and len(points) != int(number):
        text.refuse(text.start, f"promises {int(number)} cells and holds {len(points)}", "copy it again")
    text.draft.name = text.draft.name or one_line(code)


def _read_dblife(text: _Text) -> None:
    """dblife has a position such as `1k1h@!`, then rows in which a number repeats the next . or O."""
    text.check_words(r"[\d.O]O|O[\d.]")
    body = zip(text.lines[text.start :], text.kinds[text.start : text.end], strict=False)
    rows = ["" if kind in "@c" else f"{line.strip()}$" for line, kind in body]
    for index, row in enumerate(rows, text.start):
        if row[-2:-1].isdigit():
            text.refuse(index, "ends with a number", "use rows such as 2.3O")
    read_runs(rows, text.start, text.draft, is_ended=True)


def _read_pairs(text: _Text) -> None:
    """Refuse pairs that may not all be cells: a size, a mark for the end, or some other table."""
    if (first := text.kinds.find("p")) < 0:
        text.refuse(text.start, "has no cells below it", "copy the whole list")
    rows = [line for line, kind in zip(text.lines, text.kinds, strict=True) if kind == "p"]
    cells = numbers_in(" ".join(re.sub(r"\.0*+", "", row) if "." in row else row for row in rows), 2)
    text.check_words(r"(?<![\w.-])-?\d++[,; \t]++-?\d++[\s,;)\]]*+$")
    text.draft.points, text.draft.position = cells, (0, 0)
    if text.kinds[text.start] in "kK":
        if re.match(rf"(?i)\W*+{_DOWN}", text.lines[text.start]):
            text.draft.points = cells[:, ::-1]
        return
    if re.fullmatch(r"[^,;\t]++[,;\t](?! )[^,;\t]++", text.words.get(first - 1, "")):
        text.refuse(first - 1, "names columns that are not x and y", _ALL_CELLS)
    if ((cells == 0) | (cells == 1)).all():
        text.refuse(first, "may be a cell or a row two cells wide", f"draw with . and O, or {_ALL_CELLS}")
    some = cells[:1000]
    if text.words and not (np.abs(some[:, None] - some).max(axis=2) == 1).any():
        text.refuse(first, "and the pairs below lie too far apart to be a pattern", _ALL_CELLS)
    if len(cells) > 1 and (cells[-1] == -1).all() and cells[:-1].min() >= 0:
        text.refuse(text.kinds.rindex("p"), "may be a cell or may mark the end", _ALL_CELLS)
    if len(cells) > 2 and cells[1:].min() >= 0:
        size, far = cells[0], cells[1:].max(axis=0)
        is_alone = np.abs(cells[1:] - size).max(axis=1).min() > 2
        if (size > far).all() or (is_alone and ((size >= far).all() or (size >= far[::-1]).all())):
            text.refuse(first, "is the first pair, which may be a size", f"delete a size, or {_ALL_CELLS}")


def _read_rows(text: _Text) -> None:
    start = _after_sizes(text)
    rows = [line.rstrip() for line in text.lines[start : text.end]]
    kinds = text.kinds[start : text.end]
    drawn = "\n".join(rows)
    # A program writes all its numbers alike.
    if "f" in kinds and (decimals := re.search(_DECIMALS, rows[kinds.index("f")])):
        drawn = drawn.replace(decimals[0], "")
    if "-" in kinds and not any(
        kind != "-" and re.search("[-_]", row) for row, kind in zip(rows, kinds, strict=True)
    ):
        text.refuse(start + kinds.index("-"), "may be cells or only a ruled line", "delete it, or use dots")
    _check_edges(text, start, rows)
    symbols = read_grid(drawn, start, text.draft)
    symbol = f"[{re.escape(symbols or '.')}]"
    live = f"[{re.escape(symbols.strip(DEAD) or 'O')}]"
    gap = f"[{SEPARATORS}\"' ]"
    text.check_words(  # a few cells together, not all dead, that are no part of a word
        rf"(?<![^\W_])(?=(?:{symbol}|{gap}){{0,9}}{live})"
        rf"(?:{symbol}{{3,}}+|{symbol}(?:{gap}{{1,4}}+{symbol})++|^{symbol}{{2}})(?![^\W_])"
    )
    # A first or last row with a slip in it would pass for words or a comment.
    for index, row in ((start - 1, rows[0]), (text.end, rows[-1])):
        line = "".join(text.lines[index : index + 1]).strip()
        is_marks = index in text.words and not re.search(r"^[^\W\d]|=", line)
        is_tag = "#" in symbols and re.match(r"#\S*+$", line)
        if (is_marks or is_tag) and len(_cells_of(line)) == len(_cells_of(row)):
            text.refuse(index, "may be words or may hold cells", "mend the row, or put ! before words")
    _check_no_scrap(text, start, rows, symbols)


def _after_sizes(text: _Text) -> int:
    """Return the index of the grid's first row. Above it may be its size, or a count of generations."""
    body = range(text.start, text.end)
    numbers = [index for index in body[:8] if not text.kinds[text.start : index + 1].strip("np ")]
    numbers = [index for index in numbers if text.kinds[index] != " " and index != body[-1]][:4]
    if not numbers:
        return text.start
    rows = _cells_of("\n".join(text.lines[numbers[-1] + 1 : text.end])).split()
    widths, used = set(map(len, rows)), "".join(rows)
    start = text.start
    for index in numbers:
        line = text.lines[index].strip()
        if "1" in used and re.fullmatch(r"[01]++|[01](?:\W++[01])++", line):  # it could be a row
            is_ragged = len(widths) > 1 or not used.strip("1")
            if is_ragged or len(line) in widths or line == "1" or not line.isdecimal():
                break
            if int(line) not in (len(rows), *widths):
                text.refuse(index, "may be a size or a short row", "delete it, or add zeros")
        elif "1" in used and len(line) in widths and line.isdecimal() and int(line) != len(rows):
            text.refuse(index, "may be a size or a row with a slip in it", "delete it, or mend it")
        start = index + 1
    sides = {int(side) for side in re.findall(r"\d+", " ".join(text.lines[text.start : start]))}
    if len(rows) == 1 and 1 not in sides and any(a * b in widths for a in sides for b in sides):
        text.refuse(body[-1], "may hold the whole board", "put each row on a line of its own")
    return start + len(text.kinds[start:]) - len(text.kinds[start:].lstrip("- "))


def _check_edges(text: _Text, start: int, rows: list[str]) -> None:
    """A first or last row of only * or # may be a ruled line, or belong to the comments."""
    for index in (start, text.end - 1):
        edge = text.lines[index].strip()
        if set(edge) in ({"*"}, {"#"}):
            rest = [row for row in map(str.strip, rows) if row and row != edge]
            widths = set(map(len, rest))
            is_drawn_in_full = len(widths) == 1 and len(rest) > 1 and any(row[-1] in DEAD for row in rest)
            has_tags = edge[0] == "#" and any(line[:2] == "# " for line in text.lines[:start])
            is_odd = widths != {len(edge)} and (bool(rest) or len(edge) == 1 or "c" in text.kinds[text.end :])
            if is_odd and (is_drawn_in_full or has_tags):
                text.refuse(index, "may be cells or only a ruled line", "delete it, or draw it like the rest")


def _check_no_scrap(text: _Text, start: int, rows: list[str], symbols: str) -> None:
    """Letters and notes end in lines such as xxx, *** and 10. A grid has rows that touch, and a shape."""
    if not text.words:
        return
    title, *others = text.words.values()
    has_only_a_title = not others and len(title.split()) <= 5 and title[-1] not in ".,?"
    has_shape = len(symbols) > 1 or any(" " in row for row in rows)
    rows_touch = set(symbols) <= {".", "O"} or re.search(r"\S\S", text.kinds[start : text.end])
    if not len(text.draft.points) or not rows_touch or not (has_shape or has_only_a_title):
        fix = "put ! before each line of words, or draw a border of dots"
        text.refuse(start, "may be cells or only the end of this text", fix)


def _cells_of(rows: str) -> str:
    return rows.translate(str.maketrans("", "", f" {SEPARATORS}{WRAPPING}"))


# The group is the cells, with their sizes or the names of their columns. All else is remarks.
_ABOVE = "[-cwKb ]*+"
_BELOW = "[-c]*+(?: [-cw ]*+)?"  # words need an empty line above them
_SHAPES: dict[str, Callable[[_Text], None]] = {
    f"{_ABOVE}(r.*)": _read_runs,
    f"{_ABOVE}(a)[c ]*+": _read_apgcode,
    "[-cwK ]*+(b.*)": lambda text: read_lif(text.lines, text.start, text.draft),
    f"[-cw, ]*+((?:k|K(?= *+p)|(?:n *+){{0,4}}+(?=p[c ]*+(?:p|$)))(?:[c ]*+[p,])*+){_BELOW}": _read_pairs,
    f"{_ABOVE}((?:@|[gc ]*+d)[dgc ]*+)": _read_dblife,
    f"{_ABOVE}([gfnp,](?:[- ]*+[gfnp,])*+){_BELOW}": _read_rows,
}
