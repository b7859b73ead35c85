"""The numbers that programs put above a grid: its size, and sometimes a count of cells or generations."""

import re
from itertools import product

from lifeled.errors import quoted
from lifeled.patterns.draft import Draft
from lifeled.patterns.prose import DEAD, LIVE, cells_only, is_row

MOST_NUMBERS = 4
_NUMBERS = re.compile(r"[1-9]\d{0,5}(?:\s*+[x,]?\s*+(?<!\d)[1-9]\d{0,5}){0,3}", re.I | re.ASCII)


def without_size_lines(lines: list[str], draft: Draft) -> list[str]:
    """Blank out the numbers above the grid. One such as 10 could also be a row of it."""
    sizes = _find_sizes(lines)
    rows = [cells_only(line) for line in lines[max(sizes, default=len(lines)) + 1 :] if is_row(line)]
    if not rows:
        return lines
    symbols, widths = set().union(*rows), set(map(len, rows))
    doubts = {
        index: numbers[0]
        for index, numbers in sizes.items()
        if len(numbers) == 1 and _could_be_a_row(str(numbers[0]), symbols, widths)
    }
    lengths = {len(str(number)) for number in doubts.values()}
    if doubts and (symbols.isdisjoint(f"{DEAD}0") or len(widths) > 1 or lengths == widths):
        return lines  # they are no different from the other rows
    for index, number in doubts.items():
        if number not in (len(rows), *widths):
            draft.line = index + 1
            raise draft.error(f"{quoted(str(number))} may be a size or a short row; delete it, or add zeros.")
    sides = {number for numbers in sizes.values() for number in numbers}
    if len(rows) == 1 and 1 not in sides and any(a * b in widths for a, b in product(sides, sides)):
        draft.line = max(number for number, line in enumerate(lines, 1) if is_row(line))
        raise draft.error("this line may hold the whole board; put each row on a line of its own.")
    return ["" if index in sizes else line for index, line in enumerate(lines)]


def _find_sizes(lines: list[str]) -> dict[int, list[int]]:
    """Return the numbers of each line that may give a size, by the line's index."""
    last_row = next((cells_only(line) for line in reversed(lines) if is_row(line)), "")
    sizes: dict[int, list[int]] = {}
    for index, line in enumerate(map(str.strip, lines)):
        numbers = [int(each) for each in re.findall(r"\d+", line)] if _NUMBERS.fullmatch(line) else []
        is_like_the_last = "1" in last_row and len(line) == len(last_row) and len(numbers) == 1
        is_cells = is_like_the_last or set(numbers) == {1}
        if numbers and not is_cells and sum(map(len, sizes.values())) + len(numbers) <= MOST_NUMBERS:
            sizes[index] = numbers
        elif is_row(line) or (sizes and line):
            break
    return sizes


def _could_be_a_row(digits: str, symbols: set[str], widths: set[int]) -> bool:
    """Return whether these digits are cells in a grid that has these symbols and widths of row."""
    has_other_live_cells = "1" not in symbols and (
        symbols & set(LIVE) or ("0" in symbols and len(symbols) > 1)
    )
    has_other_dead_cells = "0" in digits and "0" not in symbols and symbols & set(DEAD)
    return is_row(digits) and not has_other_live_cells and (len(digits) in widths or not has_other_dead_cells)
