"""Read a pattern from a file, bytes or text. The content decides the format, never the file's name.

Bytes are unpacked and decoded, and what mail and forums put around a pattern is taken off. Then a header, if
there is one, names the reader. Text that has none goes to loose.py.
"""

import gzip
import io
import os
import re
import zlib
from pathlib import Path

from lifeled.errors import LifeledError, printable
from lifeled.files import read_start, to_text
from lifeled.patterns import lif, macrocell, mcell, rle
from lifeled.patterns.draft import Draft
from lifeled.patterns.pattern import MAX_BYTES, MAX_CELLS, MAX_LINES, Pattern

_HEADERS = {
    rle.HEADER: rle.read_rle,
    lif.HEADER: lif.read_lif,
    macrocell.HEADER: macrocell.read_macrocell,
    mcell.HEADER: mcell.read_mcell,
}
_ANY_HEADER = re.compile("|".join(header.pattern for header in _HEADERS), re.I | re.ASCII)
_IMAGE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|P[4-6]\s+(#[^\n]*\s+)*+\d+\s+\d",
    re.S,
)
_PLAIN_IMAGE = re.compile(r"\s*+P[123](?:(?:\s|#.*+)++[1-9][0-9]*+){2}\s", re.I)
_AS_TEXT = "save the pattern as plain text, such as RLE"
# The kinds of file that people mistake for patterns.
_OTHER_FILES = {
    rb"%PDF-": ("a PDF document, not a pattern", _AS_TEXT),
    rb"\{\\rtf": ("a rich text (RTF) document", _AS_TEXT),
    rb"PK\x03\x04": ("a zip archive or an office document", f"unpack it, or {_AS_TEXT}"),
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": ("an archive other than gzip", "unpack it"),
    rb"(?s:.{257})ustar[ \0]": ("a tar archive", "unpack it first"),
}
# What editors, word processors and web pages put in place of plain characters, or between them.
_PLAIN = {
    "\n": ("\r\r\n", "\r\n", "\r", "\u2028"),
    "": ("\u00ef\u00bb\u00bf", *"\ufeff\u200b\u2060\u00ad\ufe0f"),
    " ": (*"\f\u00a0\u202f\u3000", *map(chr, range(0x2000, 0x200B))),
    "-": ("\u2212",),
}
_WEB_PAGE = re.compile(r"\s*+<(!doctype|!--|\?xml|html|head|body|meta|title|div|h1|svg|script)", re.I)
_FENCE = re.compile(
    r"\[code(=[^\]]{0,30})?\]|^(`{3,}|~{3,})(\s*[\w-]{1,20}$)?|^`(?=[^`]+`$)|^<pre>(<code>)?", re.I
)
_FENCE_END = re.compile(r"\[/code\]|(?<!`)`{3,}+\s*+$|(?<=!)`\s*+$|^\s*+~{3,}+\s*+$|(</code>)?</pre>", re.I)


def read_file(path: str | os.PathLike[str], max_cells: int = MAX_CELLS) -> Pattern:
    name = os.fsdecode(path)
    return parse_pattern(read_start(Path(name), MAX_BYTES, name, "check the file's name"), name, max_cells)


def parse_pattern(data: bytes | str, origin: str, max_cells: int = MAX_CELLS) -> Pattern:
    """Return the pattern in `data`, which errors call `origin`. One over `max_cells` is never built."""
    draft = Draft(printable(origin), max_cells)
    if len(data) > MAX_BYTES:
        raise draft.error(f"it is larger than {MAX_BYTES // 10**6} MB", "use a smaller pattern")
    if isinstance(data, bytes):
        data = gunzipped(data, origin, MAX_BYTES)
        if len(data) > MAX_BYTES:
            raise draft.error(f"it unpacks to more than {MAX_BYTES // 10**6} MB", "use a smaller pattern")
        for signature, (kind, fix) in _OTHER_FILES.items():
            if re.match(signature, data[:512]):
                raise draft.error(f"this is {kind}", fix)
        if _IMAGE.match(data[:4096]):
            from lifeled.patterns.image import read_image  # Pillow is slow to import

            read_image(data, draft)
            return draft.finish()
    lines = _lines_of(data, draft)
    del data  # a Pi needs the room
    try:
        _read_text(lines, draft)
    except LifeledError as error:
        raise error.with_traceback(None) from None  # its frames would keep the whole text in memory
    finally:
        lines.clear()
    return draft.finish()


def _read_text(lines: list[str], draft: Draft) -> None:
    start = _find_header(lines)
    first, rest = _find_fence(lines[: start + 1])
    if rest is not None:
        _keep_code_block(lines, first, rest, draft)
        start = _find_header(lines)
    if start < len(lines):
        draft.remarks(lines[:start])
        next(read for header, read in _HEADERS.items() if header.match(lines[start]))(lines, start, draft)
    elif _PLAIN_IMAGE.match("\n".join(line[:200] for line in lines[:50])):
        from lifeled.patterns.image import read_plain_image

        read_plain_image(lines, draft)
    else:
        from lifeled.patterns.json_cells import read_json  # their regular expressions are slow to compile
        from lifeled.patterns.loose import read_loose

        if not read_json(lines, draft):
            read_loose(lines, draft)


def _find_header(lines: list[str]) -> int:
    """Return the index of the first header, or the number of lines."""
    header = next(filter(_ANY_HEADER.match, lines), None)
    return lines.index(header) if header else len(lines)


def gunzipped(data: bytes, origin: str, limit: int) -> bytes:
    """Return the content of a file that may be gzipped, up to one byte more than `limit`."""
    for _ in range(2):  # some web servers compress a .gz file once more
        if data.startswith(b"\x1f\x8b") and len(data) <= limit:
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
            except (OSError, EOFError, zlib.error):
                cause = f"{printable(origin)}: this gzip file is damaged or cut short"
                raise LifeledError(cause, "download it again") from None
    return data


def _lines_of(data: bytes | str, draft: Draft) -> list[str]:
    """Return the text's lines, with their indentation."""
    text = data if isinstance(data, str) else to_text(data)
    if len(text) > MAX_BYTES // 4 and not text.isascii():  # one emoji would make every character four bytes
        text = re.sub("[\U00010000-\U0010ffff]++", "\ufffd", text)
    for plain, others in _PLAIN.items():
        for other in others:
            text = text.replace(other, plain)
    text = text.rstrip("\0\x1a")  # Ctrl-Z ends a file from DOS
    draft.stops_mid_line = not text.endswith("\n")
    text = text.rstrip("\n")
    if not text or text.isspace():
        raise draft.error("it is empty", "save or download the pattern again")
    if text.count("\n") >= MAX_LINES:
        raise draft.error(f"it has more than {MAX_LINES:,} lines", "use a smaller pattern, or save it as RLE")
    if "\0" in text:
        draft.line = text.count("\n", 0, text.index("\0")) + 1
        raise draft.error("this is binary data or damaged text, not a pattern", f"{_AS_TEXT}, in UTF-8")
    if page := _WEB_PAGE.match(text):
        draft.line = page[0].count("\n") + 1
        cause = "this is a web page (HTML), not a pattern, so the download may have failed"
        raise draft.error(cause, "save the raw file, or copy the pattern's text from the page")
    # A quotation in an e-mail has > before each line.
    return [line.lstrip(">") for line in text.split("\n")] if ">" in text else text.split("\n")


def _keep_code_block(lines: list[str], first: int, rest: str, draft: Draft) -> None:
    """Leave only the code block of a forum post or a Markdown page. Its lines keep their numbers."""
    draft.remarks(["" if line.lstrip().startswith("#") else line for line in lines[:first]])
    lines[: first + 1] = [""] * first + [rest]
    for last, line in enumerate(lines):
        if ("/" in line or "`" in line or "~" in line) and (end := _FENCE_END.search(line)):
            lines[last] = line[: end.start()]
            break
    after = lines[last + 1 :]
    if (other := min(_find_fence(after)[0], _find_header(after))) < len(after):
        draft.line = last + other + 2
        raise draft.two_patterns()
    del lines[last + 1 :]
    draft.is_among_words = True


def _find_fence(lines: list[str]) -> tuple[int, str | None]:
    """Return the index of the line at which a code block starts, and the rest of that line."""
    may_have_one = any(map("".join(lines).__contains__, "[`~<"))
    for index, line in enumerate(map(str.strip, lines if may_have_one else ())):
        has_mark = "[c" in line or "[C" in line or line[:1] in "`~<"  # far quicker than the search
        if has_mark and line[:1] not in "#!" and (fence := _FENCE.search(line)):
            return index, line[fence.end() :]
    return len(lines), None
