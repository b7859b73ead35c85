"""Golly's macrocell format: a quadtree, one node a line, in which equal squares are written once.

A few lines can describe more cells than any computer holds, so each node's population and bounds are worked
out from its children's, and nothing is expanded until the root is known to be within the limits.
"""

import re
from typing import NamedTuple

from lifeled.life.board import Cell
from lifeled.patterns.draft import Draft
from lifeled.patterns.limits import MAX_LEVEL
from lifeled.patterns.remarks import read_remark

HEADER = re.compile(r"\s*+\[M2\]", re.I)
_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,8}[.*]{0,8}")
_BRANCH = re.compile(r"\d{1,9}(?:\s++\d{1,9}){4}", re.ASCII)
_KIND = "a macrocell file"


class _Square(NamedTuple):
    level: int  # its side is 2 ** level
    population: int
    bounds: tuple[int, int, int, int]  # the first and last live column, then row
    children: tuple[int, ...] = ()  # node numbers, or 0 for empty: top left, top right, bottom left and right
    states: bytes = b""  # of a leaf's cells, row by row


def read_macrocell(lines: list[str], start: int, draft: Draft) -> None:
    nodes = [_Square(0, 0, (0, 0, 0, 0))]
    unused: set[int] = set()
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            if line.upper().startswith("#FRAME"):
                raise draft.error("this file is a timeline of many generations; save just one in Golly.")
            draft.tag(line)
        elif draft.line <= start:
            read_remark(line, draft)
        elif line and draft.line > start + 1:
            if HEADER.match(line):
                raise draft.two_patterns()
            node = _read_node(line, nodes, draft)
            draft.check_size(node.population)
            unused.difference_update(node.children)
            unused.add(len(nodes))
            nodes.append(node)
    if len(unused) > 1:
        raise draft.error(
            "the last node does not hold all the others, so the file is cut short; get it again."
        )
    left, right, top, bottom = nodes[-1].bounds
    draft.check_size(extent=max(right - left, bottom - top) + 1)
    _expand(nodes, nodes[-1], 0, 0, draft)
    # Golly's y axis points up inside the tree, which moves the origin down one row.
    half = (1 << nodes[-1].level) // 2
    draft.position = -half, 1 - half


def _read_node(line: str, nodes: list[_Square], draft: Draft) -> _Square:
    if _LEAF.fullmatch(line) and line.rstrip("$").count("$") < 8:
        rows = "".join(row.ljust(8, ".") for row in line.split("$"))
        return _leaf(3, bytes(symbol == "*" for symbol in rows[:64]))
    if not _BRANCH.fullmatch(line):
        raise draft.unexpected(line, _KIND, "a node is 8 rows of . and *, or a level and four node numbers")
    level, *children = map(int, line.split())
    if level > MAX_LEVEL:
        raise draft.error(f"the tree is more than {MAX_LEVEL} levels deep; use a smaller pattern.")
    if level == 1:
        # Golly's algorithms for many states write squares of four states in place of leaves.
        count = draft.marked_states or (draft.rule.states if draft.rule else 2)
        if max(children) >= count:
            cells = f"under {draft.rule} a cell is 0 to {count - 1}" if count > 2 else "a cell is 0 or 1"
            raise draft.unexpected(line, _KIND, cells)
        return _leaf(1, bytes(state % 2 if draft.marked_states else state for state in children))
    if not level or any(
        child and (child >= len(nodes) or nodes[child].level != level - 1) for child in children
    ):
        raise draft.unexpected(line, _KIND, "a node is made of earlier nodes, one level down")
    half = 1 << level - 1
    parts = [(nodes[child], at % 2 * half, at // 2 * half) for at, child in enumerate(children)]
    corners = [
        (x + part.bounds[end], y + part.bounds[2 + end])
        for part, x, y in parts
        if part.population
        for end in (0, 1)
    ]
    return _Square(level, sum(part.population for part, _, _ in parts), _bounds(corners), tuple(children))


def _leaf(level: int, states: bytes) -> _Square:
    cells = [(x, y) for x, y, _ in _cells_of(level, states)]
    return _Square(level, len(cells), _bounds(cells), states=states)


def _cells_of(level: int, states: bytes) -> list[tuple[int, int, int]]:
    """Return the x, y and state of each cell of a leaf that is not dead."""
    return [(at % (1 << level), at >> level, state) for at, state in enumerate(states) if state]


def _bounds(cells: list[Cell]) -> tuple[int, int, int, int]:
    xs, ys = zip(*cells or [(0, 0)], strict=True)
    return min(xs), max(xs), min(ys), max(ys)


def _expand(nodes: list[_Square], node: _Square, left: int, top: int, draft: Draft) -> None:
    for x, y, state in _cells_of(node.level, node.states):
        draft.add(left + x, top + y, state=state)
    for at, child in enumerate(node.children):
        if nodes[child].population:
            half = 1 << node.level - 1
            _expand(nodes, nodes[child], left + at % 2 * half, top + at // 2 * half, draft)
