"""Parse a pattern from text or bytes. The content decides the format, never the file's name."""

import itertools
import re
from collections.abc import Callable

from lifeled.errors import printable, quoted
from lifeled.life.board import Cell
from lifeled.patterns import columns, dblife, lif, macrocell, mcell, rle
from lifeled.patterns.apgcode import APGCODE, read_apgcode
from lifeled.patterns.draft import PAIR, Draft
from lifeled.patterns.grid import read_grid
from lifeled.patterns.json_cells import read_json
from lifeled.patterns.limits import MAX_CELLS
from lifeled.patterns.pattern import Pattern
from lifeled.patterns.prose import (
    check_above_counted_rows,
    check_above_runs,
    check_pairs,
    is_prose,
    is_row,
)
from lifeled.patterns.remarks import LONE_RULE, read_remark
from lifeled.patterns.size_lines import MOST_NUMBERS
from lifeled.patterns.text import cut_block, find_fence, lines_of, unpacked

_Reader = Callable[[list[str], int, Draft], None]
_HEADERS: dict[re.Pattern[str], _Reader] = {
    rle.HEADER: rle.read_rle,
    lif.HEADER: lif.read_lif,
    macrocell.HEADER: macrocell.read_macrocell,
    mcell.HEADER: mcell.read_mcell,
}
_IMAGE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|P[4-6]\s+(#[^\n]*\s+)*+\d+\s+\d",
    re.S,
)
_PLAIN_IMAGE = re.compile(r"P[123](\s|$)", re.I)
_SPREADSHEET_ERROR = re.compile(r'\s*+"?(#(?:DIV/0!|N/A|[A-Z]{3,6}[!?]))"?[,;\t]')
_SIZE = re.compile(r"\d++(\s*+x\s*+\d++)?", re.I | re.ASCII)


def parse_pattern(data: bytes | str, origin: str, max_cells: int = MAX_CELLS) -> Pattern:
    """Return the pattern in `data`, which errors call `origin`. One over `max_cells` is never built."""
    draft = Draft(printable(origin), max_cells)
    data = unpacked(data, draft)
    if isinstance(data, bytes) and _IMAGE.match(data[:4096]):
        from lifeled.patterns.image import read_image

        read_image(data, draft)
        return draft.finish()
    lines = _unfenced(lines_of(data, draft), draft)
    if header := _find_header(lines):
        reader, start = header
        reader(lines, start, draft)
    elif not read_json(lines, draft):
        _read_without_header(lines, draft)
    return draft.finish()


def _find_header(lines: list[str]) -> tuple[_Reader, int] | None:
    for index, line in enumerate(lines):
        if line.lstrip()[:1] in "xXyY#[":
            for header, reader in _HEADERS.items():
                if header.match(line):
                    return reader, index
    return None


def _unfenced(lines: list[str], draft: Draft) -> list[str]:
    """Return only the code block of a forum post or a Markdown page, if it is one."""
    fence = find_fence(lines)
    if not fence or _find_header(lines[: fence[0]]):
        return lines
    block = cut_block(lines, *fence)
    other = find_fence(lines, len(block))
    header = _find_header([""] * len(block) + lines[len(block) :])
    if other or header:
        draft.line = 1 + (other[0] if other else header[1] if header else 0)
        raise draft.two_patterns()
    for draft.line, line in enumerate(lines[: fence[0]], 1):
        if not line.lstrip().startswith("#"):
            read_remark(line, draft)
    return block


def _read_without_header(lines: list[str], draft: Draft) -> None:
    """Go by the first line that is neither a comment nor words."""
    for draft.line, line in enumerate(lines, 1):
        if error := _SPREADSHEET_ERROR.match(line):  # it would pass for a comment
            raise draft.unexpected(error[1], "a table of cells", "mend that cell of the spreadsheet")
    has_blocks = False
    prose: dict[int, str] = {}
    for index, line in enumerate(map(str.strip, lines)):
        has_blocks = has_blocks or bool(lif.BLOCK.match(line))
        if not line or _is_comment(line) or LONE_RULE.fullmatch(line):
            continue
        draft.line = index + 1
        if columns.NAMES.fullmatch(line):
            return columns.read_columns(lines, index, draft)
        if _SIZE.fullmatch(line) and _is_above_pairs(lines[index : index + MOST_NUMBERS + 2]):
            prose[draft.line] = line
        elif code := APGCODE.fullmatch(line):
            return _read_lone_apgcode(code, lines, draft)
        elif _PLAIN_IMAGE.match(line) and _has_image_size(lines[index:]):
            from lifeled.patterns.image import read_plain_image

            return read_plain_image(lines[index:], draft)
        elif rle.looks_like_runs(line) and re.search("[$!]|[0-9][bo]", line):
            check_above_runs(prose, lines, index, draft)
            return rle.read_rle(lines, index, draft)
        elif PAIR.fullmatch(line) and (cells := _coordinates(lines[index:], draft)):
            if index and columns.NAMES.fullmatch(lines[index - 1]):  # numpy writes them as a comment
                return columns.read_columns(lines, index - 1, draft)
            check_pairs(prose, cells, lines, index, draft)
            return lif.read_lif(lines, index, draft)
        elif re.match(r"[\d.O@hjkl]++!?$", line) and not line.isdecimal() and dblife.is_dblife(lines[index:]):
            check_above_counted_rows(prose, draft)
            return dblife.read_dblife(lines, index, draft)
        elif rle.looks_like_runs(line) or not is_prose(line):
            if any(rle.looks_like_runs(later) and "$" in later for later in lines[index:]):
                raise draft.error(
                    f"{quoted(line)} may be a title or the start of the RLE; "
                    "put #N before a title, or join the line to the next."
                )
            if re.fullmatch("[bo]+", line) and "b" in line:
                check_above_runs(prose, lines, index, draft)
                return rle.read_rle(lines, index, draft)
            if has_blocks:
                return lif.read_lif(lines, index, draft)
            break
        else:
            prose[draft.line] = line
    return read_grid(lines, draft)


def _is_comment(line: str) -> bool:
    return line[:1] == "!" or (line[:1] == "#" and bool(line.strip("#. ")))


def _is_above_pairs(lines: list[str]) -> bool:
    """Return whether these lines are numbers such as a size or a count, and then two pairs."""
    rest = list(itertools.dropwhile(_SIZE.fullmatch, filter(None, map(str.strip, lines))))
    return len(rest) > 1 and all(map(PAIR.fullmatch, rest[:2]))


def _has_image_size(lines: list[str]) -> bool:
    """Return whether two numbers follow "P1", which may otherwise be a title that gives a period."""
    words = " ".join(line.partition("#")[0] for line in lines[:50]).split(None, 3)
    return len(words) > 2 and all(re.fullmatch("[1-9][0-9]*", word) for word in words[1:3])


def _read_lone_apgcode(code: re.Match[str], lines: list[str], draft: Draft) -> None:
    own_line = draft.line
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            draft.tag(line)
        elif draft.line < own_line:
            read_remark(line, draft)
        elif line and draft.line > own_line:
            raise draft.unexpected(line, "a file that holds an apgcode", "keep one pattern in a file")
    draft.line = own_line
    read_apgcode(code, draft)


def _coordinates(lines: list[str], draft: Draft) -> list[Cell]:
    """Return the pairs of numbers that start these lines, or none if the first is a size above a grid."""
    content = [line.replace("\u2212", "-") for line in map(str.strip, lines) if line and line[0] != "#"]
    pairs = list(itertools.takewhile(bool, map(PAIR.fullmatch, content)))
    if len(content) > 1 and is_row(content[1]) and len(pairs) == 1:
        return []
    if not any(re.search("[-2-9]|[0-9]{2}", line) for line in content):
        raise draft.error(
            "pairs of 0 and 1 may be coordinates or a picture two cells wide; "
            "put #Life 1.06 above coordinates, or draw with . and O."
        )
    return [(int(pair[1]), int(pair[2])) for pair in pairs if pair]
