"""The palettes, as colors on a screen."""

from typing import NamedTuple

SCHEMES = ("lineage", "age", "forecast", "plain")


class Palette(NamedTuple):
    wheel: str  # the hues of lineage, in a ring
    ages: str  # from newborn to old
    forecast: str = "e8e8ff ff3010 20ff60"  # staying, dying, being born
    plain: str = "30e0c0"
    dying: str = "ff38b0 a040ff 4030ff"  # under a Generations rule, from the first dying state to the last


PALETTES = {
    "aurora": Palette("10ff90 00e0ff 3070ff a040ff ff38b0 ff9030 c0ff30", "a0ffb0 00d8e0 2878ff 9040ff"),
    "rainbow": Palette(
        "ff0000 ffa000 ffff00 00ff00 00ffff 0050ff ff00ff",
        "ffffff ffe000 ff3000 c000ff 0050ff",
        plain="ffffff",
        dying="00c0ff 00ff80",
    ),
    "ember": Palette(
        "ff2810 ff7800 ffd040 ff9870 ff2878",
        "fff0b0 ffa010 ff5000 ff2010",
        plain="ff9020",
        dying="ff10b0 a020ff",
    ),
    "ocean": Palette(
        "1060ff 00c0ff 10ffc0 c0f0ff 7060ff",
        "e0ffff 20e0ff 0090ff 2040ff",
        plain="20a0ff",
        dying="10ffa0 10ff50",
    ),
    # Blue, white and orange stay apart without red or without green cones.
    "colorblind": Palette(
        "0060ff 70c8ff ffffff ffe030 ff8000 ffffff",
        "ffffff ffc020 70c8ff 0060ff",
        "ffffff ff9000 0070ff",
        "70c8ff",
        "ff8000",
    ),
}
