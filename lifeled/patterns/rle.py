"""Run-length encoded patterns: `#` lines, `x = W, y = H, rule = R`, then runs such as `bo$2bo$3o!`.

Under a Generations rule the states are `.`, then `A` to `X`, then `pA` to `pX`, `qA` and so on. Every format
that draws rows is turned into those letters and read by `decode`, which works on whole arrays of characters,
so that no reader has a loop over cells.
"""

import re

import numpy as np

from lifeled.errors import quoted
from lifeled.life.board import Cell
from lifeled.patterns.draft import LABELED, Draft
from lifeled.patterns.pattern import narrowed

HEADER = re.compile(r"\s*+(x\s*+=\s*+-?\d++[\s,;]*+y|y\s*+=\s*+-?\d++[\s,;]*+x)\s*+=", re.I | re.ASCII)
ONLY_RUNS = re.compile(r"(?=[0-9boBOAxyz.$ \t]++(?:!|$))(?=[^!oOA]*+[oOA])(?:[^$!b]*+.|.*[0-9]o).*")
_SIZE = re.compile(r"[\s,;]*+([xy])\s*+=\s*+(-?\d{1,18})(?!\d)" * 2, re.I | re.ASCII)
_RULE = re.compile(r"rule\s*+[=:]?\s*+(.*)", re.I)
_TWO_STATES = {"bB.": ".", "oOaAxXyYzZ*": "A"}
_MARKED_STATES = {
    7: _TWO_STATES | {"dDfF": ".", "cCeE": "A"},
    26: {"bBDFHJLNPRTVX.": ".", "oACEGIKMOQSUW": "A"},
}
# Whole runs, few enough that their arrays stay in the processor's cache.
_CHUNK = re.compile(r".{0,32768}[0-9p-y]{0,99}+.")
_LONGEST_COUNT = 10  # digits; one that has more is past every limit
_STATE_OF = np.zeros(128, np.int16)
_STATE_OF[ord("A") : ord("X") + 1] = range(1, 25)
_STATE_OF[ord("p") : ord("y") + 1] = range(24, 241, 24)


def state_letters(state: int) -> str:
    """Return how RLE writes a state under a rule that has more than two."""
    group, letter = divmod(state - 1, 24)
    return " pqrstuvwxy"[group].strip() + chr(ord("A") + letter) if state else "."


def decode(runs: str, draft: Draft) -> Cell:
    """Give the draft the cells of whole runs of `$`, `.` and state letters. Return where they end."""
    all_points, all_states = [draft.points[:0]], [np.zeros(0, np.uint8)]
    x = y = population = 0
    for chunk in _CHUNK.finditer(runs):
        codes = np.frombuffer(chunk[0].encode(), np.uint8)
        is_prefix = codes >= ord("p")
        if chunk[0][-1].isdigit():  # a count too long to have its letter in the chunk
            draft.check_size(extent=10**_LONGEST_COUNT)
        values = _STATE_OF.take(codes)
        if is_prefix.any():
            values[1:] += values[:-1] * is_prefix[:-1]
            codes, values = codes[~is_prefix], values[~is_prefix]
        ends = np.flatnonzero((codes < ord("0")) | (codes > ord("9")))
        digits = np.diff(ends, prepend=-1) - 1
        counts = np.where(digits > _LONGEST_COUNT, np.int64(10**_LONGEST_COUNT), digits == 0)
        for place in range(min(digits.max(), _LONGEST_COUNT)):
            at = np.flatnonzero(digits > place)
            counts[at] += (codes.take(ends.take(at) - 1 - place) - ord("0")).astype(np.int64) * 10**place
        live = np.flatnonzero(values.take(ends))
        population += int(counts.take(live).sum())
        draft.check_size(population, int(counts.max()))
        lengths = counts.take(live).astype(np.intp)  # a 32-bit Pi repeats by nothing wider
        # A run's place is the sum of the counts before it: of the $ signs for y, and since the last for x.
        is_break = codes.take(ends) == ord("$")
        ys, xs = y + (counts * is_break).cumsum(), x + counts.cumsum()
        xs -= np.maximum.accumulate(xs * is_break)
        x, y = int(xs[-1]), int(ys[-1])
        columns = np.repeat(xs.take(live) - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        all_points.append(narrowed(np.stack([columns, np.repeat(ys.take(live), lengths)], axis=1)))
        all_states.append(np.repeat(values.take(ends.take(live)).astype(np.uint8), lengths))
    draft.points, draft.states = np.concatenate(all_points), np.concatenate(all_states)
    return x, y


def read_runs(rows: list[str], start: int, draft: Draft, is_ended: bool) -> Cell:
    """Check the runs of the lines from the index `start` on, and decode them. A line may break anywhere."""
    text = "".join(rows).replace(" ", "").replace("\t", "")
    count = draft.rule.states if draft.rule else 2
    letters = _MARKED_STATES.get(draft.marked_states, _TWO_STATES if count == 2 else {"b": ".", "o": "A"})
    fix = "use b for dead, o for live, $ between rows and ! at the end, or give a rule with more states"
    if count > 2:
        last = state_letters(count - 1)
        fix = f"use . for dead, A for live and up to {last} for dying, or fix the rule"
        stranger = rf"[^0-9$.boA-{last}]"
        if count > 25:
            stranger = rf"[^0-9$.boA-Xp-{last[0]}]|[p-y](?![A-X]).?|{last[0]}[^A-{last[1]}]"
    else:
        text = text.replace("pA", "A") if draft.marked_states == 26 else text
        # B alone is an upper-case b, but beside A or a dot it is a third state.
        is_third = not draft.marked_states and ("A" in text or "." in text)
        stranger = f"[^0-9${''.join(letters).replace('B', '' if is_third else 'B')}]"
    found = re.search(stranger, text) or re.search(r"0(?<![0-9]0)[0-9]*+.?", text)  # no count starts with 0
    if found:
        ends = np.cumsum([len(row) - row.count(" ") - row.count("\t") for row in rows])
        draft.line = start + 1 + int(ends.searchsorted(found.start(), "right"))
        raise draft.unexpected(found[0], f"RLE under {draft.rule}" if count > 2 else "two-state RLE", fix)
    whole = text.rstrip("0123456789")
    if whole != text and not is_ended:
        raise draft.error(f"the count {text[len(whole) :][:20]} has no b, o or $ after it", "copy all of it")
    return decode(whole.translate({ord(old): new for each, new in letters.items() for old in each}), draft)


def read_rle(lines: list[str], start: int, draft: Draft) -> None:
    """Read the RLE whose header, or else whose first runs, are at `lines[start]`."""
    body, size = lines[start:], None
    draft.line = start + 1
    if HEADER.match(body[0]):
        size, body[0] = _read_header(body[0], draft)
    rows, afterwords = _split_at_end(body, start, draft)
    written = [index for index, row in enumerate(rows) if row]
    if not written and not afterwords:
        raise draft.error("no cells follow the header", "copy the whole pattern, up to its !")
    draft.line = start + 1 + max(written, default=0)
    x, y = read_runs(rows, start, draft, bool(afterwords))
    if len(written) > 1 and not y and not (size[1] == 1 if size else afterwords):
        raise draft.error(
            "these lines have no $ between them, so they may be one row or several",
            "end each row with $, or draw them with . and O and no header",
        )
    if y and not any(row.strip("01$") for row in rows):
        raise draft.error("these look like rows of 0 and 1, not runs", "give each a line, with no header")
    if afterwords:
        _read_afterwords(afterwords, start + len(rows), draft, may_go_on=not size or y + 1 < size[1])
    elif size:
        _check_not_cut(rows[written[-1]], (x, y), size, draft, draft.line == len(lines))
    if draft.board and not draft.position:
        # Golly centers the header's box on the board.
        sides = zip(size or (0, 0), draft.board[:2], strict=True)
        width, height = (stated if 0 < stated <= side else side for stated, side in sides)
        draft.position = -(width // 2), -(height // 2)


def _read_header(line: str, draft: Draft) -> tuple[Cell, str]:
    """Return the stated size, and any runs that follow on the line, as they do when line breaks get lost."""
    if not (size := _SIZE.match(line)):
        raise draft.error(f"the header {quoted(line.strip())} is damaged", "write it as x = 3, y = 3")
    sides = {size[1].lower(): int(size[2]), size[3].lower(): int(size[4])}
    rest = line[size.end() :].strip(" \t,;")
    if rule := _RULE.match(rest):
        runs = re.search(r"\s[^\s$!]*+[$!]", rule[1])
        spelled, rest = (rule[1][: runs.start()], rule[1][runs.start() :]) if runs else (rule[1], "")
        if spelled:
            draft.set_rule(spelled)
    elif rest and not ONLY_RUNS.fullmatch(rest):
        raise draft.unexpected(rest, "an RLE header", "write it as x = 3, y = 3, rule = B3/S23")
    return (sides["x"], sides["y"]), rest


def _split_at_end(body: list[str], start: int, draft: Draft) -> tuple[list[str], list[str]]:
    """Return the runs of each line up to the closing !, and the lines from that ! on."""
    rows, has_runs = [""] * len(body), False
    for index, line in enumerate(map(str.strip, body)):
        draft.line = start + index + 1
        if line[:1] == "#" and has_runs:
            _keep_as_comment(line, draft)
        elif line[:1] == "#" or (not has_runs and LABELED.match(line)):
            draft.remark(line)
        elif "=" in line and HEADER.match(line):
            raise draft.two_patterns()
        elif line:
            (rows[index], end, afterword), has_runs = line.partition("!"), True
            if end:
                return rows[: index + 1], [afterword, *body[index + 1 :]]
    return rows, []


def _keep_as_comment(line: str, draft: Draft) -> None:
    draft.remark("#C " + re.sub(r"^(#+([CcDd]\b)?|!+)", "", line))


def _read_afterwords(lines: list[str], first_line: int, draft: Draft, may_go_on: bool) -> None:
    """Keep all that follows the ! as comments, unless it looks like the rest of the pattern."""
    for draft.line, line in enumerate(map(str.strip, lines), first_line):
        if HEADER.match(line):  # some of Golly's own files show a second pattern here
            draft.warn("a second pattern starts here", "only the first was read")
            break
        if may_go_on and ONLY_RUNS.fullmatch(line[:1000]):
            raise draft.error("more cells follow the ! that ends the pattern", "keep one pattern, with one !")
        if line:
            _keep_as_comment(line, draft)


def _check_not_cut(last: str, end: Cell, size: Cell, draft: Draft, is_last_line: bool) -> None:
    """With no !, only the header's size can show that the pattern is whole."""
    (x, y), (width, height) = end, size
    if last.isalpha() and 0 < width < x:
        raise draft.error(f"{quoted(last)} may be cells or only the end of this text", "end the cells with !")
    if y + (x >= width) < height:
        doubt = f"the pattern stops in row {y + 1:,} of {height:,} with no !, so it may be cut short"
        fix = "copy all of it, or add the ! if this is all"
        # Headers are often too large, and a whole last row often ends early, but never with dead cells.
        if is_last_line and draft.stops_mid_line and (y + 1 < height or last[-1] in "bB.$"):
            raise draft.error(doubt, fix)
        draft.warn(doubt, fix)
