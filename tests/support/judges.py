"""Two judges of a Life step that share no code with lifeled: a naive stepper and Golly."""

import re
import subprocess
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

from tests.support.system import need


def naive_step(cells, width, height, rule="B3/S23", edges="wrap"):
    birth, survival = (half[1:] for half in str(rule).split("/"))
    around = [(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    counts = Counter([(x % width, y % height) for x, y in around] if edges == "wrap" else around)
    board = product(range(width), range(height))
    return {cell for cell in board if str(counts.get(cell, 0)) in (survival if cell in cells else birth)}


def golly_file(cells, width, height, rule, edges):
    """Return the whole board as RLE. Golly centers a bounded grid on the origin."""
    rows = ("".join("o" if (x, y) in cells else "b" for x in range(width)) for y in range(height))
    surface = f"{'T' if edges == 'wrap' else 'P'}{width},{height}"
    return (
        f"#CXRLE Pos={-(width // 2)},{-(height // 2)}\nx = {width}, y = {height}, rule = {rule}:{surface}\n"
        + "$\n".join(rows)
        + "!\n"
    )


def golly_step(cells, width, height, rule="B3/S23", edges="wrap", generations=1):
    """Step a fixed board in bgolly. Not for B0 rules, whose boards Golly stores inverted."""
    left, top = -(width // 2), -(height // 2)
    with tempfile.TemporaryDirectory() as folder:
        board, script = Path(folder, "in.rle"), Path(folder, "script")
        board.write_text(golly_file(cells, width, height, rule, edges))
        script.write_text(
            "step 1\n" * generations + f"copy {left} {top} {left + width - 1} {top + height - 1}\nshowcut\n"
        )
        command = [need("bgolly", "golly"), "--exec", script, board]
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    pairs = (line.split() for line in output.splitlines())
    return {(int(pair[0]), int(pair[1])) for pair in pairs if len(pair) == 2 and "".join(pair).isdigit()}


def golly_evolve(text, generations=0, algorithm="QuickLife"):
    """Return the rule as bgolly spells it, and the state of each cell that is not dead, cropped."""
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "in.rle"), Path(folder, "out.rle")
        before.write_text(text)
        options = ["-a", algorithm, "-q", "-q", "-i", "1", "-m", str(generations), "-o", after]
        subprocess.run(
            [need("bgolly", "golly"), *options, before], capture_output=True, check=True, timeout=60
        )
        header, body = after.read_text().split("\n", 1)
    return header.split("rule = ")[1].partition(":")[0], states_in_rle(body)


def states_in_rle(body):
    states, x, y = {}, 0, 0
    for digits, prefix, letter in re.findall(r"(\d*)([p-y]?)([.bo$A-X])", body.replace("\n", "")):
        count = int(digits or 1)
        if letter == "$":
            x, y = 0, y + count
            continue
        if letter not in ".b":
            state = 1 if letter == "o" else 24 * " pqrstuvwxy".index(prefix or " ") + ord(letter) - 64
            states |= {(x + offset, y): state for offset in range(count)}
        x += count
    return states


def cropped(cells, dying=()):
    """Return the state of each cell, moved to the top left as `golly_evolve` has it."""
    states = dict.fromkeys(cells, 1) | dict(dying)
    left, top = (min((cell[axis] for cell in states), default=0) for axis in (0, 1))
    return {(x - left, y - top): state for (x, y), state in states.items()}
