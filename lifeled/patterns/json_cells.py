"""JSON that holds a grid of cells or a list of coordinates, alone or in an object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lifeled.errors import quoted
from lifeled.patterns.draft import Draft
from lifeled.patterns.grid import read_grid
from lifeled.patterns.prose import is_row
from lifeled.patterns.rle import looks_like_runs

# It may have been copied from a program, with its variable.
_DOCUMENT = re.compile(r"\s*+(?:(?:\w++ ){0,2}(\w++) ?= ?)?(?=[\[{])", re.ASCII)
_ONLY_NUMBERS = re.compile(r"[-\d\s,()\[\]{}]*+", re.ASCII)
_COORDINATE_KEYS = re.compile("coord|point|position|live", re.I)
_GRID_KEYS = re.compile("grid|row|board|matrix", re.I)
_OTHER_KEYS = re.compile("dead|size", re.I)
_RULE_KEYS = re.compile("rule(s|[-_ ]?(string|set))?|birth|born|survival|survive", re.I)
_AXES = ({"x": 0, "y": 1}, {"col": 0, "row": 1}, {"column": 0, "row": 1})
_ADVICE = "use rows of 0 and 1 such as [[0,1,0],[0,0,1],[1,1,1]], or cells such as [[1,0],[2,1]]"


def read_json(lines: list[str], draft: Draft) -> bool:
    """Read the text if it is JSON, and return whether it was."""
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if not (start := _DOCUMENT.match(lines[first])):
        return False
    text = "\n".join(lines[first:])[start.end() :].rstrip().removesuffix(";")
    if _ONLY_NUMBERS.fullmatch(text):  # C and Python have other brackets, and allow a last comma
        text = re.sub(r",\s*+\]", "]", text.translate(str.maketrans("{(})", "[[]]")))
    try:
        document = json.loads(text)
    except (RecursionError, ValueError) as error:
        if not re.match(r'\{\s*"[^"]*"\s*:', " ".join(lines[first : first + 3]).lstrip()):
            return False  # rows in brackets are read as a grid
        draft.line = first + getattr(error, "lineno", 1)
        raise draft.error(f"this JSON is damaged ({getattr(error, 'msg', 'too deep')}); mend it.") from None
    draft.line = first + 1
    found = list(_lists_in(document, start[1] or "", draft, depth=4))
    if len(found) != 1:
        keys = " and ".join(quoted(key) for key, _ in found[:2])
        cause = (
            f"both {keys} may hold the cells; keep one" if found else f"this JSON holds no cells; {_ADVICE}"
        )
        raise draft.error(f"{cause}.")
    _read_list(*found[0], draft)
    return True


def _lists_in(value: Any, key: str, draft: Draft, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Yield all that could hold cells, as a list with its key, and give the draft what the other keys say."""
    if _RULE_KEYS.fullmatch(key) and value is not None:
        if not isinstance(value, str) or not key.lower().startswith("rule"):
            raise draft.error(f'{quoted(key)} is not a rule that lifeled reads; write "rule": "B3/S23".')
        draft.set_rule(value)
    elif isinstance(value, str) and key.lower() in ("name", "title", "author"):
        draft.note(f"{key.lower().replace('title', 'name')}: {value}")
    elif isinstance(value, str) and "$" in value and looks_like_runs(value):
        yield key, [value]
    elif isinstance(value, dict) and depth:
        for inner_key, inner in value.items():
            yield from _lists_in(inner, inner_key, draft, depth - 1)
    elif isinstance(value, list) and value and not _OTHER_KEYS.search(key):
        if len(value) == 1 and isinstance(value[0], dict) and not _as_cell(value[0]):
            yield from _lists_in(value[0], key, draft, depth - 1)
        elif isinstance(value[0], list | dict) or _is_flat_grid(value):
            yield key, value


def _is_flat_grid(items: list[Any]) -> bool:
    """Return whether these are rows of text, or more 0s and 1s than a place or a color has."""
    first = next((item for item in items if not isinstance(item, str) or item.strip()), "")
    return is_row(first) if isinstance(first, str) else len(items) > 4 and all(n in (0, 1) for n in items)


def _read_list(key: str, items: list[Any], draft: Draft) -> None:
    if all(isinstance(item, str) and (not item.strip() or is_row(item)) for item in items):
        return read_grid(items, draft)
    is_grid = all(isinstance(row, list) and all(value in (0, 1) for value in row) for row in items)
    cells = [cell for cell in map(_as_cell, items) if cell]
    is_list = len(cells) == len(items)
    if is_grid and is_list:
        is_grid = bool(_GRID_KEYS.search(key)) or len(set(cells)) < len(cells)
        if not is_grid and not _COORDINATE_KEYS.search(key):
            raise draft.error(
                "pairs of 0 and 1 may be coordinates or a grid two cells wide; "
                'write {"coordinates": [...]} or {"grid": [...]}.'
            )
    if is_grid:
        draft.check_size(sum(map(sum, items)))
        cells = [(x, y) for y, row in enumerate(items) for x, value in enumerate(row) if value]
    elif not is_list or _GRID_KEYS.search(key):
        raise draft.error(f"{quoted(key) if key else 'this list'} is neither a grid nor cells; {_ADVICE}.")
    for x, y in cells:
        draft.add(x, y)
    return None


def _as_cell(item: Any) -> tuple[int, int] | None:
    if isinstance(item, dict):
        axes = next((axes for axes in _AXES if axes.keys() == item.keys()), {})
        item = [item[key] for key in axes]
    is_pair = isinstance(item, list) and len(item) == 2
    return (
        (item[0], item[1])
        if is_pair and all(type(each) is int and abs(each) < 10**15 for each in item)
        else None
    )
