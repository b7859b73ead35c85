"""JSON, or a list copied from a program, that holds a grid of cells or their coordinates.

A list of rows would take a hundred bytes a value as Python objects. So each such table is cut out of the
text and read as text, and only what is left goes to the JSON parser.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from lifeled.errors import quoted
from lifeled.patterns.draft import Draft
from lifeled.patterns.grid import ROW, read_grid
from lifeled.patterns.lif import numbers_in
from lifeled.patterns.pattern import MAX_LINES
from lifeled.patterns.rle import ONLY_RUNS, decode

# C and Python have other brackets, and allow a last comma.
_VALUES = r"""(?:[-+0-9\s,.:"']++|[Tt]rue|[Ff]alse|[xy]|row|col(?:umn)?)*+"""
_TABLE = re.compile(rf"[\[{{(]\s*+((?:[\[{{(]{_VALUES}[\]}})][\s,]*+)++)[\]}})]")
_VARIABLE = r"\s*+(?:(?:[\w:<>*]++ ++){0,3}(\w++)(?:\[\w*+\])*+ *+= *+)?"
_START = re.compile(rf"{_VARIABLE}(?:[a-zA-Z_][\w.]*+\(\s*+)*+(?=[\[{{(])", re.ASCII)
_END = re.compile(r"(?:,[\w .=]++)*+[\s);]*+")
_GRID = re.compile(r"""(?:[\[{(](?:[\s"']*+[01](?![0-9])[\s"']*+,?)*+\s*+[\]})][\s,]*+)++""")
_NUMBER = r"""\s*+["']?[-+]?[0-9]{1,15}["']?\s*+"""
_AXES = {"": "", '"x":': '"y":', '"col":': '"row":', '"column":': '"row":'}
_COORDINATE_KEYS = re.compile("coord|point|position|live", re.I)
_GRID_KEYS = re.compile("grid|row|board|matrix", re.I)
_RULE_KEYS = re.compile("rule(s|[-_ ]?(string|set))?|birth|born|survival|survive", re.I)
_FIX = "use rows of 0 and 1 such as [[0,1,0],[0,0,1],[1,1,1]], or cells such as [[1,0],[2,1]]"
_MOST_TABLES = 1000


def read_json(lines: list[str], draft: Draft) -> bool:
    """Read the text if it is JSON or a program's list, and return whether it was."""
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if not (start := _START.match(lines[first])):
        return False
    draft.line = first + 1
    text, tables = "\n".join(lines[first:])[start.end() :], []
    if sum(map(text.count, "[{(")) > sum(map(text.count, "]})")) + MAX_LINES:
        return False  # the search for tables would try each of those brackets
    if (table := _TABLE.match(text)) and _END.fullmatch(text, table.end()):
        _read_table(start[1] or "", table[1], draft)
        return True

    def cut_out(table: re.Match[str]) -> str:
        tables.append(table[1])
        return f"[[{len(tables) - 1}]]" + "\n" * table[0].count("\n")

    text = _TABLE.sub(cut_out, text, _MOST_TABLES).rstrip().removesuffix(";")
    is_object = re.match(r'[\[\s]*+\{\s*+"[^"]*+"\s*+:', text)
    try:
        if len(tables) == _MOST_TABLES or sum(map(text.count, ",:[{")) > MAX_LINES:
            raise ValueError
        document = json.loads(text)
    except (RecursionError, ValueError) as error:
        if not is_object:
            return False  # rows in brackets are read as a grid
        draft.line = first + getattr(error, "lineno", 1)
        cause = getattr(error, "msg", "too many values")
        raise draft.error(f"this JSON is damaged ({cause})", "mend it") from None
    match list(_lists_in(document, start[1] or "", draft, depth=4)):
        case []:
            raise draft.error("this JSON holds no cells", _FIX)
        case [(key, _), (other, _), *_]:
            raise draft.error(f"both {quoted(key)} and {quoted(other)} may hold the cells", "keep one")
        case [(key, [[int(number)]])] if number < len(tables):
            _read_table(key, tables[number], draft)
        case [(_, rows)] if all(map(_is_row, rows)):
            read_grid("\n".join(row.rstrip() for row in rows), first, draft)
        case [(key, _)]:
            raise draft.error(f"{quoted(key) if key else 'this list'} is neither a grid nor cells", _FIX)
    return True


def _is_row(item: object) -> bool:
    return isinstance(item, str) and bool(re.fullmatch(f"{ROW}|", item.strip()))


def _lists_in(value: Any, key: str, draft: Draft, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Yield all that could hold cells, as a list with its key, and give the draft what the other keys say."""
    if _RULE_KEYS.fullmatch(key) and value is not None:
        if not isinstance(value, str) or not key.lower().startswith("rule"):
            raise draft.error(f"{quoted(key)} is not a rule that lifeled reads", 'write "rule": "B3/S23"')
        draft.set_rule(value)
    elif isinstance(value, str) and key.lower() in ("name", "title", "author"):
        draft.note(f"{key.lower().replace('title', 'name')}: {value}")
    elif isinstance(value, str) and "$" in value and ONLY_RUNS.fullmatch(value):
        yield key, [value]
    elif isinstance(value, dict) and depth:
        for inner_key, inner in value.items():
            yield from _lists_in(inner, inner_key, draft, depth - 1)
    elif isinstance(value, list) and value and not re.search("dead|size", key, re.I):
        if len(value) == 1 and isinstance(value[0], dict):
            yield from _lists_in(value[0], key, draft, depth - 1)
        elif isinstance(value[0], list | dict) or _is_flat_grid(value):
            yield key, value


def _is_flat_grid(items: list[Any]) -> bool:
    """Return whether these are rows of text, or more 0s and 1s than a place or a color has."""
    first = next((item for item in items if not isinstance(item, str) or item.strip()), None)
    return _is_row(first) or (len(items) > 4 and all(item in (0, 1) for item in items))


def _read_table(key: str, rows: str, draft: Draft) -> None:
    """Read the text of some rows, each in its brackets."""
    rows = rows.lower().replace("true", "1").replace("false", "0").replace("'", '"')
    for zeros in (".000", ".00", ".0"):
        for after in ',]}) "':
            rows = rows.replace(zeros + after, after)
    across, down = next(((x, y) for x, y in _AXES.items() if x and x in rows), ("", ""))
    is_swapped = rows.find(down) < rows.find(across)
    first, second = (down, across) if is_swapped else (across, down)
    is_list = re.fullmatch(rf"(?:[\[{{(]\s*+{first}{_NUMBER},\s*+{second}{_NUMBER}[\]}})][\s,]*+)++", rows)
    is_grid = _GRID.fullmatch(rows)
    count = sum(map(rows.count, "[{("))
    if is_list and is_grid and count <= 4 and not _GRID_KEYS.search(key):  # more pairs would repeat a cell
        if _COORDINATE_KEYS.search(key):
            is_grid = None
        elif len({tuple(pair) for pair in numbers_in(rows, 2)}) == count:
            fix = 'write {"coordinates": [...]} or {"grid": [...]}'
            raise draft.error("pairs of 0 and 1 may be coordinates or a grid two cells wide", fix)
    if is_grid:
        runs = rows.translate(str.maketrans("01]})", ".A$$$", '[{(,"+- \t\n'))
        decode(re.sub(r"\s", "", runs), draft)
    elif is_list and not _GRID_KEYS.search(key):
        draft.check_size(count)
        draft.points = numbers_in(rows, 2)[:, :: -1 if is_swapped else 1]
    else:
        raise draft.error(f"{quoted(key) if key else 'this list'} is neither a grid nor cells", _FIX)
