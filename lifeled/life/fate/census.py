"""Count and name the objects in a final cycle, such as "4 beehives, 4 blocks".

An object is known by its apgcode, which is the same however it is turned and in whatever phase.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lifeled.life.fate.motion import Cells, Motion, alone, shape_of
from lifeled.life.geometry import Box, turns_of
from lifeled.life.rule import Rule
from lifeled.life.work import Work

_MOST_LISTED = 14

# The commonest objects in the debris of random fills, and the classics.
NAMES = {
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_35ac": "long ship",
    "xs8_25ak8": "long barge",
    "xs8_3pm": "shillelagh",
    "xs8_178k8": "tub with tail",
    "xs8_312ko": "canoe",
    "xs9_31ego": "integral sign",
    "xs9_4aar": "hat",
    "xs9_25ako": "very long boat",
    "xs9_178ko": "trans-boat with tail",
    "xs10_g8o652z01": "boat-tie",
    "xs12_g8o653z11": "ship-tie",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs14_g88b96z123": "big S",
    "xs16_g88m996z1221": "bipond",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp4_37bkic": "mold",
    "xp4_gg0g88bbgz11078c9a7066zy033": "pinwheel",
    "xp5_idiidiz01w1": "octagon 2",
    "xp5_3pmwmp3zx11": "fumarole",
    "xp6_ccb7w66z066": "unix",
    "xp8_4b23021eaz57840c4d2": "galaxy",
    "xp8_gk2gb3z11": "figure eight",
    "xp14_j9d0d9j": "tumbler",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp30_w33z8kqrqk8zzzw33": "queen bee shuttle",
    "xp30_w33z8kqrqk8zzzx33": "queen bee shuttle",
    "xp46_033y133zzzckgsxsgkczz0cc": "twin bees shuttle",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    "xq7_3nw17862z6952": "loafer",
    "xq7_7dfxg88gxfd7zw123u2222u321": "weekender",
    "xq10_o5995ozes88sezw33": "copperhead",
}
_PLURALS = {
    "loaf": "loaves",
    "half-bakery": "half-bakeries",
    "tub with tail": "tubs with tails",
    "trans-boat with tail": "trans-boats with tails",
    "big S": "big S's",
    "galaxy": "galaxies",
    "unix": "unixes",
}
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_LARGEST_SIDE = 40
_LONGEST_PERIOD = 256


class Species(NamedTuple):
    """A kind of object. `cells` counts its smallest phase, and `code` is its apgcode if it is small enough.

    `kind` is "still life", "oscillator" or "spaceship"; or "other" for cells that lean on a board's edges.
    """

    kind: str
    period: int
    cells: int
    code: str | None = None
    most_cells: int = 0  # in its largest phase

    @property
    def name(self) -> str | None:
        return NAMES.get(self.code or "")

    def counted(self, count: int) -> str:
        """Return "1 loaf", "2 loaves" or "1 period-5 oscillator of 20 cells"."""
        if self.kind == "other":
            return f"{self.cells:,} other {'cell' if self.cells == 1 else 'cells'}"
        noun = self.name or (self.kind if self.kind == "still life" else f"period-{self.period} {self.kind}")
        cells = f"{self.cells:,}" + (f" to {self.most_cells:,}" if self.most_cells > self.cells else "")
        size = "" if self.name else f" of {cells} {'cell' if cells == '1' else 'cells'}"
        return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}{size}"


def describe(census: Iterable[tuple[Species, int]]) -> str:
    """Return a census in words. Species that read alike are counted together, and a long tail is cut."""
    alike: dict[str, tuple[Species, int]] = {}
    for species, count in census:
        words = species.counted(1)
        alike[words] = species, count + alike.get(words, (species, 0))[1]
    listed = [species.counted(count) for species, count in alike.values()]
    if len(listed) > _MOST_LISTED + 1:
        listed[_MOST_LISTED:] = [f"and {len(listed) - _MOST_LISTED:,} other kinds"]
    return ", ".join(listed)


def take_census(objects: Counter[Motion], rule: Rule) -> Work[list[tuple[Species, int]]]:
    """Count the objects by species, the commonest first."""
    counts: Counter[Species] = Counter()
    for motion, count in objects.items():
        kind = "spaceship" if motion.moves else "oscillator" if motion.period > 1 else "still life"
        code = yield from _apgcode(motion, rule)
        counts[Species(kind, motion.period, min(motion.populations), code, max(motion.populations))] += count
    return sorted(counts.items(), key=lambda entry: (-entry[1], not entry[0].name, entry[0].counted(1)))


def _apgcode(motion: Motion, rule: Rule) -> Work[str | None]:
    """Return the shortest, and then the alphabetically first, spelling of the object. None if it is large."""
    if motion.period > _LONGEST_PERIOD or min(motion.populations) > _LARGEST_SIDE**2:
        return None
    engine, spellings = alone(motion.shape, rule), []
    for _ in range(motion.period):
        cells = engine.cells()
        _, _, width, height = Box.around(cells)
        if max(width, height) <= _LARGEST_SIDE:
            for turn in turns_of(rule):
                spellings.append(_spelled(shape_of([turn.of(x, y) for x, y in cells])))
                yield 1
        yield from engine.step_in_slices()
    if not spellings:
        return None
    best = min(spellings, key=lambda spelling: (len(spelling), spelling))
    if motion.moves:
        return f"xq{motion.period}_{best}"
    return f"xp{motion.period}_{best}" if motion.period > 1 else f"xs{len(motion.shape)}_{best}"


def _spelled(shape: Cells) -> str:
    """Spell strips of five rows, a digit for each column, with runs of empty columns shortened."""
    _, _, width, height = Box.around(shape)
    strips = [[0] * width for _ in range((height + 4) // 5)]
    for x, y in shape:
        strips[y // 5][x] |= 1 << y % 5
    text = "z".join("".join(_DIGITS[column] for column in strip).rstrip("0") for strip in strips)
    return re.sub("0{2,39}", lambda run: _gap(len(run[0])), text)


def _gap(columns: int) -> str:
    return {2: "w", 3: "x"}.get(columns) or "y" + _DIGITS[columns - 4]
