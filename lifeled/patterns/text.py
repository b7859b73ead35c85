"""Turn a pattern's bytes into lines of text, whether they were gzipped, quoted in mail or pasted."""

import gzip
import io
import re
import zlib

from lifeled.patterns.draft import Draft
from lifeled.patterns.limits import MAX_BYTES, MAX_LINES
from lifeled.text import to_text

_AS_TEXT = "save the pattern as plain text, such as RLE"
_OTHER_FILES = {
    rb"%PDF-": f"a PDF document, not a pattern; {_AS_TEXT}",
    rb"\{\\rtf": f"a rich text (RTF) document; {_AS_TEXT}",
    rb"PK\x03\x04": "a zip archive or an office document; unpack it, or save the pattern as plain text",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "an archive other than gzip; unpack it first",
    rb"(?s:.{257})ustar[ \0]": "a tar archive; unpack it first",
}
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\ufe0f]|\u00ef\u00bb\u00bf")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\f]")
_WEB_PAGE = re.compile(r"<(!doctype|!--|\?xml|html|head|body|meta|title|div|h1|svg|script)", re.I)
_FENCE = re.compile(
    r"\[code(=[^\]]{0,30})?\]|^(`{3,}|~{3,})(\s*[\w-]{1,20}$)?|^`(?=[^`]+`$)|^<pre>(<code>)?", re.I
)
_FENCE_END = re.compile(r"\[/code\]|(?<!`)`{3,}$|(?<=!)`$|^~{3,}$|(</code>)?</pre>", re.I)


def unpacked(data: bytes | str, draft: Draft) -> bytes | str:
    """Return the content of a file that may be gzipped, if it is within the limit."""
    if len(data) > MAX_BYTES:
        raise draft.error(f"it is larger than {MAX_BYTES // 10**6} MB; use a smaller pattern.")
    return data if isinstance(data, str) else _unpack(data, draft)


def lines_of(data: bytes | str, draft: Draft) -> list[str]:
    """Return the text's lines, with their indentation."""
    text = data if isinstance(data, str) else _decode(data, draft)
    # Ctrl-Z ends a file from DOS.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\0\x1a")
    draft.stops_mid_line = not text.endswith("\n")
    text = text.rstrip("\n")
    if not text.isascii():
        text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)).replace("\u2028", "\n")
    if not text or text.isspace():
        raise draft.error("it is empty; save or download the pattern again.")
    if text.count("\n") >= MAX_LINES:
        raise draft.error(f"it has more than {MAX_LINES:,} lines; use a smaller pattern, or save it as RLE.")
    if (at := text.find("\0")) >= 0:
        draft.line = text.count("\n", 0, at) + 1
        raise draft.error(f"this is binary data or damaged text, not a pattern; {_AS_TEXT}, in UTF-8.")
    start = len(text) - len(text.lstrip())
    if _WEB_PAGE.match(text, start):
        draft.line = text.count("\n", 0, start) + 1
        raise draft.error(
            "this is a web page (HTML), not a pattern; the download may have failed. "
            "Save the raw file, or copy the pattern's text from the page."
        )
    # A quotation in an e-mail has > before each line.
    return [line.lstrip(">") for line in text.split("\n")]


def _unpack(data: bytes, draft: Draft) -> bytes:
    # Some web servers compress a .gz file once more.
    for _ in range(2):
        if data.startswith(b"\x1f\x8b"):
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
            except (OSError, EOFError, zlib.error):
                raise draft.error("this gzip file is damaged or cut short; download it again.") from None
            if len(data) > MAX_BYTES:
                raise draft.error(f"it unpacks to more than {MAX_BYTES // 10**6} MB; use a smaller pattern.")
    return data


def _decode(data: bytes, draft: Draft) -> str:
    """Return the text, or refuse a file of a kind that people mistake for a pattern."""
    for signature, kind in _OTHER_FILES.items():
        if re.match(signature, data[:512]):
            draft.line = 1
            raise draft.error(f"this is {kind}.")
    return to_text(data)


def find_fence(lines: list[str], start: int = 0) -> tuple[int, int] | None:
    """Return the line and column at which the next forum or Markdown code block starts."""
    for index in range(start, len(lines)):
        line = lines[index].strip()
        if line[:1] not in "#!" and (fence := _FENCE.search(line)):
            return index, lines[index].index(line) + fence.end()
    return None


def cut_block(lines: list[str], first: int, column: int) -> list[str]:
    """Return the lines up to the end of a code block, blank before it so that line numbers hold."""
    block = [""] * first
    for line in [lines[first][column:], *lines[first + 1 :]]:
        if end := _FENCE_END.search(line.strip()):
            return [*block, line[: line.index(line.strip()) + end.start()]]
        block.append(line)
    return block
