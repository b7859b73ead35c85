"""Catagolue's names for objects, such as xq4_153: strips five rows high, one character a column."""

import re

import numpy as np

from lifeled.errors import quoted
from lifeled.patterns.draft import Draft
from lifeled.patterns.pattern import one_line

APGCODE = r"(?ai:(?:x[spq]|yl|zz|ov)\d{0,18}_\w{0,100000}+)"
_SKIPS = {"w": 2, "x": 3}


def read_apgcode(code: str, draft: Draft) -> None:
    prefix, _, strips = code.lower().partition("_")
    kind, number = prefix[:2], prefix[2:]
    if kind[0] != "x":
        raise draft.error(f"the apgcode {quoted(code)} holds no cells", "use one that starts xs, xp or xq")
    if not number or not strips or "_" in strips or "y" in re.sub("y.", "", strips):
        raise draft.error(f"{quoted(code)} is not a whole two-state apgcode", "a glider's is xq4_153")
    x = top = 0
    cells: list[int] = []
    for symbol in re.findall("y.|.", strips):
        if symbol == "z":
            x, top = 0, top + 5
        elif symbol[0] in "wxy":
            x += _SKIPS.get(symbol) or 4 + int(symbol[1], 36)
        else:
            cells += (each for row in range(5) if int(symbol, 32) >> row & 1 for each in (x, top + row))
            x += 1
    draft.points = np.array(cells, np.int64).reshape(-1, 2)
    if kind == "xs" and len(draft.points) != int(number):
        cause = f"the apgcode {quoted(code)} promises {int(number)} cells and holds {len(draft.points)}"
        raise draft.error(cause, "copy it again")
    draft.name = draft.name or one_line(code.lower())
