"""Files past each limit, and the words that refuse them."""

import gzip

from lifeled.patterns.pattern import MAX_BYTES, MAX_LINES


def quadtree(levels, node):
    return "[M2]\n**$**$\n" + "".join(f"{n} {node.format(n - 3)}\n" for n in range(4, levels + 1))


OVERSIZE = {
    "999999999o!": ("999999999o!", "1,000,000 live cells"),
    "a count of 5,000 digits": ("9" * 5000 + "o!", "1,000,000 live cells"),
    "many long runs": ("9999o$" * 200 + "!", "1,000,000 live cells"),
    "a wide gap": ("o999999999bo!", "100,000,000 cells across"),
    "many tall gaps": ("o" + "99999999$" * 3 + "o!", "100,000,000 cells across"),
    "far coordinates": ("#Life 1.06\n0 0\n-999999999999 0", "100,000,000 cells across"),
    "a full 60-level macrocell": (quadtree(60, "{0} {0} {0} {0}"), "1,000,000 live cells"),
    "a sparse 60-level macrocell": (quadtree(60, "{0} 0 0 0"), "50 levels"),
    "a wide macrocell": (quadtree(39, "{0} 0 0 0") + "40 37 0 0 37", "100,000,000 cells across"),
    "too many lines": ("\n" * MAX_LINES + "o!", "500,000 lines"),
}


def gzip_bomb():
    return gzip.compress(b"b" * (MAX_BYTES // 4), 1) * 256
