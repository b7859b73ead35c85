"""Run-length encoded patterns: `#` lines, `x = W, y = H, rule = R`, then runs such as `bo$2bo$3o!`.

Under a Generations rule the states are `.`, then `A` to `X`, then `pA` to `pX`, `qA` and so on.
"""

import re
from functools import cache

from lifeled.errors import quoted
from lifeled.patterns.draft import LABELED, Draft
from lifeled.patterns.limits import MAX_EXTENT
from lifeled.patterns.remarks import read_remark

HEADER = re.compile(r"\s*+(x\s*+=\s*+-?\d++[\s,;]*+y|y\s*+=\s*+-?\d++[\s,;]*+x)\s*+=", re.I | re.ASCII)
_SIDE = re.compile(r"[\s,;]*+([xy])\s*+=\s*+(-?\d{1,18})(?!\d)", re.I | re.ASCII)
_RULE = re.compile(r"rule\s*+[=:]?\s*+(.*)", re.I)
_RUN = re.compile(r"([0-9]*+)([^0-9])")
_RUN_WITH_STATES = re.compile(r"([0-9]*+)([p-y]?[A-X]|[^0-9])")
_RUN_CHARACTERS = str.maketrans("", "", "0123456789boBOAxyz.$! \t")
_STATES = {"b": 0, ".": 0, "*": 1} | dict.fromkeys("oaxyz", 1)
_HISTORY_STATES = _STATES | {"c": 1, "d": 0, "e": 1, "f": 0}


def state_letters(state: int) -> str:
    """Return how RLE writes a state under a rule that has more than two."""
    group, letter = divmod(state - 1, 24)
    return " pqrstuvwxy"[group].strip() + chr(ord("A") + letter) if state else "."


@cache
def _many_states(count: int) -> dict[str, int]:
    return {"b": 0, "o": 1} | {state_letters(state): state for state in range(count)}


def looks_like_runs(line: str) -> bool:
    """Return whether a line is RLE, perhaps damaged, and neither prose nor a row of a picture."""
    runs, end, _ = line.strip().partition("!")
    if not runs or runs[0] == "#":
        return False
    strangers = len(runs.translate(_RUN_CHARACTERS))
    if "$" in runs:
        return strangers < len(runs) / 3
    if end or "b" in runs or re.search("[0-9]o", runs):
        return not strangers and bool(re.search("[oO]|[0-9.]A", runs))
    return False


def _is_only_runs(text: str) -> bool:
    runs = text.partition("!")[0]
    return looks_like_runs(text) and not runs.translate(_RUN_CHARACTERS) and bool(re.search("[oOA]", runs))


def read_rle(lines: list[str], start: int, draft: Draft) -> None:
    """Read the RLE whose header, or else whose first runs, are at `lines[start]`."""
    for draft.line, line in enumerate(map(str.strip, lines[:start]), 1):
        if line.startswith("#"):
            draft.tag(line)
        elif "$" in line and _is_only_runs(line):
            draft.line = start + 1
            raise draft.two_patterns()
        else:
            read_remark(line, draft)
    body, size = lines[start:], None
    if HEADER.match(body[0]):
        draft.line = start + 1
        size, body[0] = _read_header(body[0], draft)
    runs = Runs(draft, size)
    for draft.line, line in enumerate(map(str.strip, body), start + 1):
        if HEADER.match(line):
            if not runs.ended:
                raise draft.two_patterns()
            # All that follows the ! is comment, and some of Golly's own files show a second pattern there.
            draft.warn("a second pattern starts here; only the first was read.")
            break
        if line.startswith("#"):
            if runs.lines:
                draft.comment(re.sub(r"^#+([CcDd]\b)?", "", line))
            else:
                draft.tag(line)
        elif runs.ended:
            runs.read_afterword(line)
        elif not runs.lines and LABELED.match(line):
            draft.note(line)
        elif line:
            written, end, afterword = line.partition("!")
            runs.read(written)
            runs.ended = bool(end)
            runs.read_afterword(afterword)
    runs.check_whole(lines)
    if draft.board and not draft.position:
        # Golly centers the header's box on the board.
        width, height = (
            stated if 0 < stated <= side else side
            for stated, side in zip(size or (0, 0), draft.board[:2], strict=True)
        )
        draft.position = -(width // 2), -(height // 2)


def _read_header(line: str, draft: Draft) -> tuple[tuple[int, int], str]:
    """Return the stated size, and any runs that follow on the line, as they do when line breaks get lost."""
    first = _SIDE.match(line)
    second = first and _SIDE.match(line, first.end())
    if not first or not second:
        raise draft.error(f"the header {quoted(line.strip())} is damaged; write it as x = 3, y = 3.")
    sides = {side[1].lower(): int(side[2]) for side in (first, second)}
    rest = line[second.end() :].strip(" \t,;")
    if rule := _RULE.match(rest):
        runs = re.search(r"\s[^\s$!]*+[$!]", rule[1])
        spelled, rest = (rule[1][: runs.start()], rule[1][runs.start() :]) if runs else (rule[1], "")
        if spelled:
            draft.set_rule(spelled)
    elif rest and not looks_like_runs(rest):
        raise draft.unexpected(rest, "an RLE header", "write it as x = 3, y = 3, rule = B3/S23")
    return (sides["x"], sides["y"]), rest


class Runs:
    """Reads runs a line at a time."""

    def __init__(self, draft: Draft, size: tuple[int, int] | None) -> None:
        self.draft = draft
        self.size = size  # as the header states it
        self.x = self.y = 0
        self.lines: list[int] = []
        self.ended = False
        self._count = ""  # digits at the end of a line belong to the next line's first run
        self._letters: set[str] = set()

    def read(self, text: str) -> None:
        draft, x, y = self.draft, self.x, self.y
        self.lines.append(draft.line)
        text = self._count + text.replace(" ", "").replace("\t", "")
        count_of_states = 26 if draft.marked_states == 26 else draft.rule.states if draft.rule else 2
        # The first letter of a state's two may end a line too.
        whole = (text[:-1] if count_of_states > 25 and "p" <= text[-1:] <= "y" else text).rstrip("0123456789")
        self._count = text[len(whole) :]
        if len(self._count) > 18:
            draft.check_size(extent=MAX_EXTENT + 1)
        states = (
            self._states_in(whole) if count_of_states == 2 else self._many_states_in(whole, count_of_states)
        )
        # Each live letter is at least one cell, so an overfull line is refused without being decoded.
        draft.check_size(draft.population + sum(map(whole.count, {key[-1] for key in states if states[key]})))
        for run in (_RUN if count_of_states == 2 else _RUN_WITH_STATES).finditer(whole):
            digits, letter = run.groups()
            count = int(digits[:19]) if digits else 1
            if not 0 < count <= MAX_EXTENT:
                draft.check_size(population=count if states.get(letter) else 0, extent=count)
                raise draft.unexpected(run[0], "RLE", "a run has 1 cell or more")
            if letter == "$":
                x, y = 0, y + count
            else:
                if states[letter]:
                    draft.add(x, y, count, states[letter])
                x += count
        self.x, self.y = x, y

    def _states_in(self, text: str) -> dict[str, int]:
        """Return the state of each letter of `text`, or refuse one that is no state of this rule."""
        draft = self.draft
        known = _HISTORY_STATES if draft.marked_states else _STATES
        letters = set(text).difference("0123456789$")
        self._letters |= letters
        strangers = [letter for letter in letters if letter.lower() not in known]
        # B alone is an upper-case b, but beside A or a dot it is a third state.
        if not draft.marked_states and "B" in self._letters and self._letters & {"A", "."}:
            strangers += letters & {"A", "B"} or letters & {"."}
        if strangers:
            advice = "use b for dead, o for live, $ between rows and ! at the end"
            if all("A" <= letter <= "X" for letter in strangers):
                advice += ", or give the header a rule with more states"
            raise draft.unexpected(min(strangers, key=text.index), "two-state RLE", advice)
        return {letter: known[letter.lower()] for letter in letters}

    def _many_states_in(self, text: str, count: int) -> dict[str, int]:
        """Return the state of each letter or pair in `text`, or refuse one that the rule does not have."""
        known = _many_states(count)
        used = dict.fromkeys(found[0] for found in re.finditer("[p-y]?[A-X]|[^0-9$]", text))
        if stranger := next((letters for letters in used if letters not in known), None):
            advice = (
                f"use . for dead, A for live and up to {state_letters(count - 1)} for dying, or fix the rule"
            )
            raise self.draft.unexpected(
                stranger, f"RLE under {self.draft.rule}, which has {count} states", advice
            )
        return {
            letters: known[letters] % 2 if self.draft.marked_states else known[letters] for letters in used
        }

    def read_afterword(self, text: str) -> None:
        """Keep the text after the closing ! as a comment, or refuse it if it looks like more cells."""
        if (not self.size or self.y + 1 < self.size[1]) and _is_only_runs(text):
            raise self.draft.error(
                "more cells follow the ! that ends the pattern; keep one pattern, with one !."
            )
        self.draft.comment(text.lstrip("!"))

    def check_no_run_is_cut(self) -> None:
        if self._count[-1:].isalpha():
            raise self.draft.error(
                f"{quoted(self._count)} lacks its state's second letter; copy the whole pattern."
            )
        if self._count and not self.ended:
            raise self.draft.error(
                f"the count {self._count} has no b, o or $ after it; copy the whole pattern."
            )

    def check_whole(self, lines: list[str]) -> None:
        draft, size = self.draft, self.size
        if not self.lines:
            raise draft.error("no cells follow the header; copy the whole pattern, up to its !.")
        draft.line = self.lines[-1]
        self.check_no_run_is_cut()
        meant_one_row = size[1] == 1 if size else self.ended
        if len(self.lines) > 1 + self.ended and not self.y and not meant_one_row:
            raise draft.error(
                "these lines have no $ between them, so they may be one row or several; "
                "end each row with $, or draw them with . and O and no header."
            )
        last = lines[draft.line - 1].strip()
        if not self.ended and len(self.lines) > 1 and last.isalpha() and size and 0 < size[0] < self.x:
            raise draft.error(
                f"{quoted(last)} may be cells or only the end of this text; put a ! after the last cell."
            )
        if not self.ended and size and self.y + 1 < size[1]:
            doubt = (
                f"the pattern stops in row {self.y + 1:,} of {size[1]:,} with no !, so it may be cut short; "
                "copy all of it, or add the ! if this is all."
            )
            # Headers are often too large, but a text that stops in the middle of a line was likely cut.
            if draft.line == len(lines) and draft.stops_mid_line:
                raise draft.error(doubt)
            draft.warn(doubt)
