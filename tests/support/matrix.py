"""A matrix as it is soldered, and somebody who answers setup's questions only by looking at it.

Neither uses lifeled's own layout code.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from lifeled.displays.base import Frame
from lifeled.displays.encoder import to_channels

COLOR_WORDS = {"R": "red", "G": "green", "B": "blue", "W": "white"}


def walk(width, height, wiring, corner, direction):
    """Return the places of a grid in the order that a strip, or a chain of panels, visits them."""
    length, lines = (width, height) if direction == "rows" else (height, width)
    places = []
    for line in range(lines):
        for step in range(length):
            along = length - 1 - step if wiring == "serpentine" and line % 2 else step
            x, y = (along, line) if direction == "rows" else (line, along)
            places.append(
                (width - 1 - x if "right" in corner else x, height - 1 - y if "bottom" in corner else y)
            )
    return places


@dataclass
class Matrix:
    panel: tuple = (8, 8)
    route: tuple = ("serpentine", "top-left", "rows")
    order: str = "GRB"
    grid: tuple = (1, 1)
    chain: tuple = ("progressive", "top-left", "rows")
    turns: tuple = ()  # quarter turns clockwise

    @property
    def size(self):
        return self.panel[0] * self.grid[0], self.panel[1] * self.grid[1]

    def places(self):
        found = []
        for number, (column, row) in enumerate(walk(*self.grid, *self.chain)):
            for x, y in walk(*self.panel, *self.route):
                wide, high = self.panel
                for _ in range(self.turns[number] if self.turns else 0):
                    x, y, wide, high = high - 1 - y, x, high, wide
                found.append((column * wide + x, row * high + y))
        return found

    def light(self, data):
        """Return the lit channels at each lit place. An LED takes its bytes and passes on the rest."""
        step, lit = len(self.order), {}
        for place, start in zip(self.places(), range(0, len(data) - step + 1, step), strict=False):
            channels = {
                name for name, level in zip(self.order, data[start : start + step], strict=True) if level
            }
            if channels:
                lit[place] = "W" if channels == set("RGB") else "".join(sorted(channels))
        return lit


def corner_of(place, width, height):
    x, y = place
    assert x in (0, width - 1), "not in a corner"
    assert y in (0, height - 1), "not in a corner"
    return " ".join(
        ["top" if y == 0 else "bottom"] * (height > 1) + ["left" if x == 0 else "right"] * (width > 1)
    )


def answer(matrix, data, question):
    """Return what somebody would type, who sees `data` on the matrix."""
    lit = matrix.light(data)
    wide, high = matrix.panel
    if "across and down" in question:
        whole = "{}x{}".format(*matrix.size)
        return whole if matrix.grid == (1, 1) else f"{whole} of {wide}x{high}"
    if "rating" in question:
        return "5V 10A"
    if "should show" in question:
        return "yes" if _looks_as_described(matrix, lit, question) else "no"
    if "ribbons" in question:
        return "1"
    if "unbroken N" in question:
        return "yes" if _is_an_n_on_each_panel(matrix, lit) else "no"
    if "Every LED" in question:
        return "every" if len(lit) == len(matrix.places()) else "some" if lit else "nothing"
    if "just one LED" in question:
        return "yes" if len(lit) == 1 else "no"
    if "What color" in question:
        assert len(lit) == (2 if "two LEDs" in question else 1)
        return " ".join(COLOR_WORDS[color] for color in lit.values())
    if "Where is it?" in question or "Where in that panel" in question:
        ((x, y),) = [place for place, color in lit.items() if color == "R"]
        return corner_of((x % wide, y % high), wide, high)
    things = {(x // wide, y // high) for x, y in lit} if "panel" in question else set(lit)
    if "whole matrix" in question:
        (place,) = things
        return corner_of(place, *matrix.grid)
    (x1, y1), (x2, y2) = things
    if "How do they lie" in question:
        assert abs(x1 - x2) + abs(y1 - y2) == 1
        return "side by side" if y1 == y2 else "one above the other"
    lined_up = {"column": x1 == x2, "row": y1 == y2}[re.search(r"in the same (\w+)", question)[1]]
    return "yes" if lined_up else "no"


def _is_an_n_on_each_panel(matrix, lit):
    (wide, high), lines = matrix.panel, {}
    for x, y in lit:
        lines.setdefault((x // wide, y // high), []).append(
            (x % wide, y % high)[:: 1 if wide >= high else -1]
        )

    length, breadth = max(wide, high), min(wide, high)
    edges = {(along, across) for along in (0, length - 1) for across in range(breadth)}

    def is_whole(places):
        slope = sorted(set(places) - edges)
        steps = {after[1] - before[1] for before, after in pairwise(slope)}
        is_joined = [along for along, _ in slope] == list(range(1, length - 1))
        spans = is_joined and abs(slope[0][1] - slope[-1][1]) >= breadth - 3
        return edges <= set(places) and spans and (steps <= {0, 1} or steps <= {0, -1})

    return len(lines) == matrix.grid[0] * matrix.grid[1] and all(map(is_whole, lines.values()))


def _looks_as_described(matrix, lit, question):
    width, height = matrix.size
    rows = [line.split() for line in question.splitlines() if re.fullmatch(r"  [RGB#. ]+", line)]
    if rows:
        drawn = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."}
        return lit == {place: mark.replace("#", "W") for place, mark in drawn.items()}
    corners = {(0, height - 1): "B", (width - 1, 0): "G", (0, 0): "R"}
    return all(lit.get(place) == color for place, color in corners.items())


def strip_frame(rgb, color_order):
    """Return a frame with no picture behind it, for colors that are already in strip order."""
    return Frame(to_channels(rgb, color_order).tobytes(), len, rgb)
