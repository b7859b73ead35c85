"""Judges for the open plane that share no code with lifeled, and a few patterns."""

import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.system import need


def drawn(*rows, left=0, top=0):
    return {(left + x, top + y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "O"}


GLIDER = drawn(".O.", "..O", "OOO")
R_PENTOMINO = drawn(".OO", "OO.", ".O.")
ACORN = drawn(".O.....", "...O...", "OO..OOO")


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def soup(chance, width, height, density=0.4):
    return {(x, y) for y in range(height) for x in range(width) if chance.random() < density}


def gliders_flying_apart():
    """Four gliders, one toward each corner."""
    return {(sx * (x + 3), sy * (y + 3)) for x, y in GLIDER for sx in (1, -1) for sy in (1, -1)}


def box_of(cells):
    if not cells:
        return None
    columns, rows = zip(*cells, strict=True)
    return min(columns), min(rows), max(columns) - min(columns) + 1, max(rows) - min(rows) + 1


def blocks_of(cells, left, top, width, height, zoom):
    counts = Counter(((x - left) // zoom, (y - top) // zoom) for x, y in cells)
    return [[counts[x, y] for x in range(width)] for y in range(height)]


def golly_plane_file(cells, rule="B3/S23"):
    left, top, width, height = box_of(cells)
    rows = ("".join("bo"[(left + x, top + y) in cells] for x in range(width)) for y in range(height))
    return f"#CXRLE Pos={left},{top}\nx = {width}, y = {height}, rule = {rule}\n" + "$\n".join(rows) + "!\n"


def golly_plane(cells, rule, generations):
    """Return the cells that bgolly has that many generations later, where it has them."""
    left, top, width, height = box_of(cells)
    left, top = left - generations, top - generations
    right, bottom = left + width + 2 * generations, top + height + 2 * generations
    with tempfile.TemporaryDirectory() as folder:
        pattern, script = Path(folder, "in.rle"), Path(folder, "script")
        pattern.write_text(golly_plane_file(cells, rule))
        script.write_text(f"step {generations}\ncopy {left} {top} {right} {bottom}\nshowcut\n")
        command = [need("bgolly", "golly"), "--exec", script, pattern]
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    return {(left + int(x), top + int(y)) for x, y in re.findall(r"^(\d+) (\d+)$", output, re.M)}
