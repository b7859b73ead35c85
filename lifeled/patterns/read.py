"""Parse a pattern from text or bytes. The content decides the format, never the file's name."""

import re
from collections.abc import Callable

from lifeled.errors import printable, quoted
from lifeled.patterns import lif, macrocell, rle
from lifeled.patterns.apgcode import APGCODE, read_apgcode
from lifeled.patterns.draft import PAIR, Draft
from lifeled.patterns.grid import is_prose, read_picture
from lifeled.patterns.limits import MAX_CELLS
from lifeled.patterns.pattern import Pattern
from lifeled.patterns.text import cut_block, find_fence, lines_of

_Reader = Callable[[list[str], int, Draft], None]
_HEADERS: dict[re.Pattern[str], _Reader] = {
    rle.HEADER: rle.read_rle,
    lif.HEADER: lif.read_lif,
    macrocell.HEADER: macrocell.read_macrocell,
}
_COLUMN_NAMES = re.compile(r"x\W+y", re.I)  # above a spreadsheet's coordinates


def parse_pattern(data: bytes | str, origin: str, max_cells: int = MAX_CELLS) -> Pattern:
    """Return the pattern in `data`, which errors call `origin`. One over `max_cells` is never built."""
    draft = Draft(printable(origin), max_cells)
    lines = _unfenced(lines_of(data, draft), draft)
    if header := _find_header(lines):
        reader, start = header
        reader(lines, start, draft)
    else:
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
            draft.note(line)
    return block


def _read_without_header(lines: list[str], draft: Draft) -> None:
    """Go by the first line that is neither a comment nor words."""
    has_blocks = False
    for index, line in enumerate(map(str.strip, lines)):
        has_blocks = has_blocks or bool(lif.BLOCK.match(line))
        is_comment = line[:1] == "!" or (line[:1] == "#" and line.strip("#. "))
        if not line or is_comment or _COLUMN_NAMES.fullmatch(line):
            continue
        draft.line = index + 1
        if code := APGCODE.fullmatch(line):
            return _read_lone_apgcode(code, lines, draft)
        if rle.looks_like_runs(line) and re.search("[$!]|[0-9][bo]", line):
            return rle.read_rle(lines, index, draft)
        if PAIR.fullmatch(line) and _lists_coordinates(lines[index:], draft):
            return lif.read_lif(lines, index, draft)
        if rle.looks_like_runs(line) or not is_prose(line):
            if any(rle.looks_like_runs(later) and "$" in later for later in lines[index:]):
                raise draft.error(
                    f"{quoted(line)} may be a title or the start of the RLE; "
                    "put #N before a title, or join the line to the next."
                )
            if re.fullmatch("[bo]+", line) and "b" in line:
                return rle.read_rle(lines, index, draft)
            if has_blocks:
                return lif.read_lif(lines, index, draft)
            break
    return read_picture(lines, draft)


def _read_lone_apgcode(code: re.Match[str], lines: list[str], draft: Draft) -> None:
    own_line = draft.line
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            draft.tag(line)
        elif draft.line < own_line:
            draft.note(line.removeprefix("!"))
        elif line and draft.line > own_line:
            raise draft.unexpected(line, "a file that holds an apgcode", "keep one pattern in a file")
    draft.line = own_line
    read_apgcode(code, draft)


def _lists_coordinates(lines: list[str], draft: Draft) -> bool:
    if any(re.search("[-2-9]|[0-9]{2}", line) for line in lines if not line.lstrip().startswith("#")):
        return True
    raise draft.error(
        "pairs of 0 and 1 may be coordinates or a picture two cells wide; "
        "put #Life 1.06 above coordinates, or draw with . and O."
    )
