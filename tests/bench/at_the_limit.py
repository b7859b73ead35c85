"""Files just inside the limits, each made to be as slow or as large in memory as its format allows."""

import gzip
import io

import numpy as np
from PIL import Image

from lifeled.patterns.pattern import MAX_BYTES, MAX_CELLS, MAX_LINES

HEADER = "x = 0, y = 0\n"
LINES = MAX_LINES - 10


def filled(piece, before="", after=""):
    """Return the longest file that repeats `piece`."""
    room = MAX_BYTES - len((before + after).encode())
    count = min(room // len(piece.encode()), LINES // piece.count("\n") if "\n" in piece else room)
    return (before + piece * count + after).encode()


def numbered(line, before="", after="", count=LINES):
    """Return a file of lines that differ, with their cells out of order."""
    return (before + "".join(line.format(n * 7919 % 1000, n // 1000) for n in range(count)) + after).encode()


def macrocell_of_distinct_leaves():
    lines, level = [f"{'.' * (n % 8)}*$$.*$" for n in range(4**9)], range(1, 4**9 + 1)
    for depth in range(4, 13):
        first = len(lines) + 1
        lines += [f"{depth} {at} {at + 1} {at + 2} {at + 3}" for at in level[::4]]
        level = range(first, len(lines) + 1)
    return "\n".join(["[M2]", *lines]).encode()


def macrocell_of_far_cells():
    children = ["{0} 0 0 0"] * 14 + ["{0} {0} {0} {0}"] * 9 + ["{0} {0} {0} 0"] + ["0 0 0 {0}"] * 23
    return "\n".join(
        ["[M2]", "*$", *(f"{n + 3} {each.format(n)}" for n, each in enumerate(children, 1))]
    ).encode()


def picture(pixels, kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, kind)
    return file.getvalue()


def noise(*shape):
    return np.random.default_rng(1).integers(0, 2, (2160, 2304, *shape)) * 255


AT_THE_LIMIT = {
    "RLE, a million runs": lambda: filled("b" * 15 + "o", HEADER, "!"),
    "RLE, lone cells": lambda: filled("bo", HEADER, "!"),
    "RLE, dead cells": lambda: filled("b", HEADER + "o", "!"),
    "RLE, short lines": lambda: filled("b" * 27 + "obo$\n", HEADER, "!"),
    "RLE, no header": lambda: filled("b" * 27 + "obo$\n", "", "!"),
    "RLE, long counts": lambda: filled("99999b", HEADER + "o", "!"),
    "RLE, only digits": lambda: filled("1", HEADER, "o!"),
    "RLE, 256 states": lambda: filled("." * 14 + "yA", "x = 0, y = 0, rule = /2/256\n", "!"),
    "RLE, a bad letter at the end": lambda: filled("b" * 27 + "obo$\n", HEADER, "q!"),
    "RLE, a long rule": lambda: filled("1 ", "x = 0, y = 0, rule = B", "\no!"),
    "RLE, one emoji": lambda: filled("b" * 27 + "obo$\n", "#C \U0001f680\n" + HEADER, "!"),
    "RLE, gzipped twice": lambda: gzip.compress(gzip.compress(filled("b" * 15 + "o", HEADER, "!"), 1)),
    "comments": lambda: filled("#C " + "word " * 5 + "\n", "", HEADER + "o!"),
    "rules": lambda: numbered("#R B3/S23:T1{},1{}\n", "", HEADER + "o!"),
    "prose": lambda: filled("Try the rule B36/S23 on it. " * 12 + "\n", "", ".O\nOO"),
    "prose full of cells": lambda: filled("Look " + "1 " * 200 + "here\n", "", "bo$2bo$3o!"),
    "one line of words": lambda: filled("word ", "\U0001f680\r\n", "\n.O\nOO"),
    "spaces": lambda: filled(" ", "O", "O"),
    "a forum post": lambda: filled("b" * 27 + "obo$\n", "[code]" + HEADER, "![/code]"),
    "brackets in words": lambda: filled("[see] " * 5 + "\n", "```\n", "```"),
    "plaintext, short rows": lambda: filled("." * 28 + "O.O\n"),
    "plaintext, one row": lambda: filled("." * 15 + "O"),
    "plaintext, squares": lambda: filled("\u2b1c" * 8 + "\u2b1b\u2b1b\n", "Title\n"),
    "plaintext, blanks": lambda: filled(" " * 29 + "##\n", "# Title\n"),
    "CSV grid": lambda: filled("0," * 14 + "1,1\n", "10\n"),
    "CSV, one row": lambda: filled("," * 15 + "1", "0,0,"),
    "numpy's floats": lambda: filled("0.0 " * 7 + "1.0\n"),
    "pairs": lambda: numbered("{}, {}\n", "A title\n"),
    "pairs as floats": lambda: numbered("{}.000000,{}.000000\n", "x,y\n"),
    "Life 1.06": lambda: numbered("{} {}\n", "#Life 1.06\n"),
    "Life 1.05": lambda: numbered("#P {}0 {}\n*.*.*.*\n", "#Life 1.05\n", count=LINES // 2),
    "dblife": lambda: filled("2." * 13 + "O3.O\n"),
    "MCell": lambda: filled("#L " + "." * 24 + "A.A$\n", "#MCell 4.20\n"),
    "macrocell, many nodes": macrocell_of_distinct_leaves,
    "macrocell, far cells": macrocell_of_far_cells,
    "macrocell, loose nodes": lambda: filled("4 1 1 1 1\n", "[M2]\n*$\n"),
    "apgcode": lambda: filled("v", "xp2_"),
    "JSON, tiny rows": lambda: filled("[0],", "[", "[1]]"),
    "JSON, empty rows": lambda: filled("[],", '{"grid":[', "[1]]}"),
    "JSON, one row": lambda: filled("0,", "[[", "1]]"),
    "JSON, floats": lambda: filled("0.0,", '{"title":"\U0001f680","grid":[[', "1.0]]}"),
    "JSON, pairs": lambda: numbered("[{},{}],", "[", "[5,5]]", MAX_CELLS - 1),
    "JSON, objects": lambda: numbered('{{"x":{},"y":{}}},', '{"cells":[', '{"x":5,"y":5}]}', 880_000),
    "JSON, other objects": lambda: filled('{"a":1},', "[", "{}]"),
    "JSON, many keys": lambda: numbered('"{}-{}":"a",', "{", '"grid":[[1,1,1]]}', 240_000),
    "JSON, many tables": lambda: filled("[[1]],", "[", "1]"),
    "JSON, rows of text": lambda: numbered('"' + "." * 26 + 'O.O",', "[", '"O"]'),
    "JSON, open brackets": lambda: filled("["),
    "PBM as text": lambda: b"P1 2304 2160\n" + b"0 1 " * (2304 * 1080),
    "PGM as text": lambda: b"P2 2304 2160 99\n" + b"10 99 " * (2304 * 1080),
    "PNG of noise": lambda: picture(noise()),
    "PNG with a clear margin": lambda: picture(
        np.pad(noise(4)[1:, 1:] | [0, 0, 0, 255], [(1, 0), (1, 0), (0, 0)])
    ),
    "PNG, nearly all dark": lambda: picture(
        np.pad(noise()[2:, 2:] & noise()[:-2, :-2], 1, constant_values=255)
    ),
}
