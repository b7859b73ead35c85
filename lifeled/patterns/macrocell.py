"""Golly's macrocell format: a quadtree, one node a line, in which equal squares are written once.

A few lines can describe more cells than any computer holds, so each node's population and bounds are worked
out from its children's, and nothing is expanded until the root is known to be within the limits.
"""

import re
from typing import NamedTuple

from lifeled.life.board import Cell
from lifeled.patterns.draft import Draft
from lifeled.patterns.limits import MAX_LEVEL

HEADER = re.compile(r"\s*+\[M2\]", re.I)
_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,8}[.*]{0,8}")
_BRANCH = re.compile(r"\d{1,9}(?:\s++\d{1,9}){4}", re.ASCII)
_KIND = "a two-state macrocell file"


class _Square(NamedTuple):
    level: int  # its side is 2 ** level
    population: int
    bounds: tuple[int, int, int, int]  # the first and last live column, then row
    children: tuple[int, ...] = ()  # node numbers, or 0 for empty: top left, top right, bottom left and right
    bits: int = 0  # of a leaf, 8 to a row


def read_macrocell(lines: list[str], start: int, draft: Draft) -> None:
    nodes = [_Square(0, 0, (0, 0, 0, 0))]
    unused: set[int] = set()
    for draft.line, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            if line.upper().startswith("#FRAME"):
                raise draft.error("this file is a timeline of many generations; save just one in Golly.")
            draft.tag(line)
        elif draft.line <= start:
            draft.note(line)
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
        rows = enumerate(line.split("$"))
        return _leaf(3, [(x, y) for y, row in rows for x, symbol in enumerate(row) if symbol == "*"])
    if not _BRANCH.fullmatch(line):
        raise draft.unexpected(line, _KIND, "a node is 8 rows of . and *, or a level and four node numbers")
    level, *children = map(int, line.split())
    if level > MAX_LEVEL:
        raise draft.error(f"the tree is more than {MAX_LEVEL} levels deep; use a smaller pattern.")
    if level == 1:
        # Golly's algorithms for many states write squares of four states in place of leaves.
        if max(children) > max(draft.marked_states - 1, 1):
            raise draft.unexpected(line, _KIND, "a cell is 0 or 1")
        return _leaf(1, [(at % 2, at // 2) for at, state in enumerate(children) if state % 2])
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


def _leaf(level: int, cells: list[Cell]) -> _Square:
    return _Square(level, len(cells), _bounds(cells), bits=sum(1 << 8 * y + x for x, y in cells))


def _bounds(cells: list[Cell]) -> tuple[int, int, int, int]:
    xs, ys = zip(*cells or [(0, 0)], strict=True)
    return min(xs), max(xs), min(ys), max(ys)


def _expand(nodes: list[_Square], node: _Square, left: int, top: int, draft: Draft) -> None:
    bits = node.bits
    while bits:
        at = bits.bit_length() - 1
        draft.add(left + at % 8, top + at // 8)
        bits ^= 1 << at
    for at, child in enumerate(node.children):
        if nodes[child].population:
            half = 1 << node.level - 1
            _expand(nodes, nodes[child], left + at % 2 * half, top + at // 2 * half, draft)
