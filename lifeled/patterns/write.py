"""Turn a pattern into RLE or plaintext, which Golly opens and which reads back as the same pattern."""

from collections.abc import Iterator

from lifeled.errors import LifeledError
from lifeled.life.rule import LIFE
from lifeled.patterns.draft import LABELED
from lifeled.patterns.limits import MAX_BYTES, MAX_LINES
from lifeled.patterns.pattern import Pattern, one_line
from lifeled.patterns.rle import state_letters

_LINE_LENGTH = 70


def to_rle(pattern: Pattern) -> str:
    lines, grid = [], pattern.grid
    if grid and grid.offset:
        # Golly heeds this only on the first line, and puts the middle of a board at the origin.
        lines.append(f"#CXRLE Pos={grid.offset[0] - grid.width // 2},{grid.offset[1] - grid.height // 2}")
    tags = [("N", pattern.name), ("O", pattern.author), *(("C", comment) for comment in pattern.comments)]
    lines += [f"#{tag} {one_line(text)}" for tag, text in tags if text.strip()]
    rule = _rule_and_surface(pattern)
    lines += [f"x = {pattern.width}, y = {pattern.height}" + (f", rule = {rule}" if rule else ""), ""]
    for count, letter in _runs(pattern):
        run = f"{count}{letter}" if count > 1 else letter * count
        if len(lines[-1]) + len(run) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += run
    return "\n".join(lines) + "\n"


def _runs(pattern: Pattern) -> Iterator[tuple[int, str]]:
    states = dict.fromkeys(pattern.cells, 1) | dict(pattern.dying)
    letters = (
        [*map(state_letters, range(pattern.rule.states))]
        if pattern.rule and pattern.rule.states > 2
        else "bo"
    )
    column = row = length = state = 0
    for y, x in sorted((y, x) for x, y in states):
        if (x, y, states[x, y]) != (column, row, state):
            yield length, letters[state]
            yield y - row, "$"
            yield x - column if y == row else x, letters[0]
            length, state = 0, states[x, y]
        column, row, length = x + 1, y, length + 1
    yield length, letters[state]
    yield 1, "!"


def _rule_and_surface(pattern: Pattern) -> str:
    if grid := pattern.grid:
        return f"{pattern.rule or LIFE}:{'T' if grid.edges == 'wrap' else 'P'}{grid.width},{grid.height}"
    return str(pattern.rule or "")


def to_plaintext(pattern: Pattern) -> str:
    """Return a picture of the pattern, or of its whole board. Golly skips the comment with the rule."""
    if pattern.dying:
        raise LifeledError(f"plaintext cannot hold the dying cells of {pattern.rule}; write it as .rle.")
    grid = pattern.grid
    width, height, (left, top) = max(pattern.width, 1), max(pattern.height, 1), (0, 0)
    if grid and grid.offset:
        width, height, (left, top) = grid.width, grid.height, grid.offset
    labels = {"Author": pattern.author, "Rule": _rule_and_surface(pattern)}
    # Golly knows the format by the ! that starts it.
    lines = [f"!Name: {one_line(pattern.name)}".rstrip()]
    lines += [f"!{label}: {one_line(text)}" for label, text in labels.items() if text]
    lines += [f"!{'!' if LABELED.match(text) else ' '}{text}" for text in map(one_line, pattern.comments)]
    heading = "\n".join(lines) + "\n"
    if (width + 1) * height + len(heading.encode()) > MAX_BYTES or height + len(lines) >= MAX_LINES:
        raise LifeledError(f"a {width:,}x{height:,} pattern is too large for plaintext; write it as .rle.")
    picture = bytearray(b"." * width + b"\n") * height
    for x, y in pattern.cells:
        picture[(y + top) * (width + 1) + x + left] = ord("O")
    return heading + picture.decode()
