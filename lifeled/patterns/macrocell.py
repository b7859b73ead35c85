"""Golly's macrocell format: a quadtree, one node a line, in which equal squares are written once.

A few lines can describe more cells than any computer holds, so each node's population is worked out from its
children's, and nothing is expanded until the root is known to be within the limit.
"""

import re

import numpy as np

from lifeled.patterns.draft import Draft
from lifeled.patterns.lif import numbers_in
from lifeled.patterns.pattern import Points
from lifeled.patterns.rle import decode

MAX_LEVEL = 50

HEADER = re.compile(r"\s*+\[M2\]", re.I)
_NODE = re.compile(r"(\d{1,9}(?:\s++\d{1,9}){4})|(?:[.*]{0,8}+\$){0,7}+[.*]{0,8}+\$?", re.ASCII)
_KIND = "a macrocell file"
_LEAF_LEVEL = 3  # a node's side is 2 ** level


def read_macrocell(lines: list[str], start: int, draft: Draft) -> None:
    # Node 0 is the empty square. A leaf is a node with no children, and eight rows of one long picture.
    nodes, leaves, line_of = ["0 0 0 0 0"], [""], [start + 1]
    for draft.line, line in enumerate(map(str.strip, lines[start + 1 :]), start + 2):
        if line and (node := _NODE.fullmatch(line)):
            nodes.append(line if node[1] else "3 0 0 0 0")
            leaves.append("8$" if node[1] else line + "$" * (8 - line.count("$")))
            line_of.append(draft.line)
        elif line.upper().startswith("#FRAME"):
            raise draft.error("this file is a timeline of many generations", "save just one in Golly")
        elif line.startswith("#"):
            draft.remark(line)
        elif line:
            raise draft.unexpected(line, _KIND, "a node is 8 rows of . and *, or a level and four nodes")
    table = numbers_in(" ".join(nodes), 5)
    decode("8$" + "".join(leaves).replace("*", "A"), draft)
    del nodes, leaves
    levels, children = table[:, 0].astype(np.intp), table[:, 1:].astype(np.intp)
    _check_tree(levels, children, line_of, draft)
    _expand(levels, children, draft)
    # Golly's y axis points up inside the tree, which moves the origin down one row.
    half = (1 << int(levels[-1])) // 2
    draft.position = -half, 1 - half


def _check_tree(levels: Points, children: Points, line_of: list[int], draft: Draft) -> None:
    # Golly's algorithms for many states write squares of four states, at level 1, in place of leaves.
    count = draft.marked_states or (draft.rule.states if draft.rule else 2)
    holds_states, numbers = levels == 1, np.arange(len(levels))
    is_astray = (children >= numbers[:, None]) | (levels.take(children, mode="clip") != levels[:, None] - 1)
    is_unused = ~np.isin(numbers, children[~holds_states]) & (numbers < numbers[-1])
    faults = {
        f"under {draft.rule or 'Life'} a cell is 0 to {count - 1}": holds_states & (children >= count).any(1),
        "a node is made of earlier nodes, one level down": ~holds_states
        & (is_astray & (children > 0)).any(1),
        "the last node holds all the others, unless the file is cut short": is_unused,
    }
    for law, is_broken in faults.items():
        if is_broken[1:].any():
            draft.line = line_of[1 + is_broken[1:].argmax()]
            raise draft.error(f"in {_KIND}, {law}", "save it again in Golly")
    if draft.marked_states:
        children[holds_states] %= 2


def _expand(levels: Points, children: Points, draft: Draft) -> None:
    """Replace the draft's picture of all the leaves with the root's cells, a level at a time."""
    in_leaves = np.bincount(draft.points[:, 1].astype(np.intp) // 8, minlength=len(levels))
    populations = in_leaves + (levels == 1) * np.count_nonzero(children, axis=1)
    for level in range(2, min(levels[-1], MAX_LEVEL) + 1):
        at = np.flatnonzero(levels == level)
        populations[at] += populations[children[at]].sum(axis=1)
        draft.check_size(populations.max())
    if levels[-1] > MAX_LEVEL:
        raise draft.error(f"the tree is more than {MAX_LEVEL} levels deep", "use a smaller pattern")
    nodes, corners, cells = np.array([len(levels) - 1]), np.zeros((1, 2), np.int64), draft.points[:0]
    for level in range(int(levels[-1]), 0, -1):
        if level == _LEAF_LEVEL:
            counts = in_leaves[nodes]
            at = np.repeat(in_leaves.cumsum()[nodes] - counts.cumsum(), counts) + np.arange(counts.sum())
            cells = np.repeat(corners, counts, axis=0) + draft.points[at] % 8
        below = children[nodes]
        parents, quarters = np.nonzero(below if level == 1 else populations[below])
        nodes, corners = below[parents, quarters], corners[parents]
        corners[:, 0] += (quarters & 1).astype(np.int64) << level - 1
        corners[:, 1] += (quarters >> 1).astype(np.int64) << level - 1
        draft.check_size(extent=max(int(np.ptp(axis)) for axis in corners.T) // 2 if len(nodes) else 0)
    states = nodes if levels[-1] else nodes[:0]
    draft.points = np.concatenate([corners[: len(states)], cells])
    draft.states = np.concatenate([states, np.ones(len(cells), np.uint8)]).astype(np.uint8)
