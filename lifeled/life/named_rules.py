"""The rules that have names, and the density at which each one fills best.

A density is near the one whose fills last longest on wrapped boards of 16x16 and 32x32. A rule that floods
the board from any fill gets a low one, so that it can be seen to grow.
"""

from typing import NamedTuple

USUAL_DENSITY = 37.5  # percent


class NamedRule(NamedTuple):
    name: str
    text: str  # as Golly spells it
    density: float = USUAL_DENSITY
    aliases: tuple[str, ...] = ()


NAMED = (
    NamedRule(
        "Life",
        "B3/S23",
        aliases=("Conway", "Conway Life", "Conway's Life", "Game of Life", "Conway's Game of Life"),
    ),
    NamedRule("HighLife", "B36/S23"),
    NamedRule("Day & Night", "B3678/S34678", 50),
    NamedRule("Seeds", "B2/S", 5),
    NamedRule("Maze", "B3/S12345", 8),
    NamedRule("Mazectric", "B3/S1234", 8),
    NamedRule("Life without Death", "B3/S012345678", 6, ("Flakes",)),
    NamedRule("2x2", "B36/S125", 45),
    NamedRule("34 Life", "B34/S34", 22),
    NamedRule("Amoeba", "B357/S1358", 25),
    NamedRule("Anneal", "B4678/S35678", 50),
    NamedRule("Coral", "B3/S45678", 45),
    NamedRule("Diamoeba", "B35678/S5678", 50),
    NamedRule("DryLife", "B37/S23"),
    NamedRule("EightLife", "B3/S238"),
    NamedRule("Fredkin", "B1357/S02468", 2),
    NamedRule("Gnarl", "B1/S1", 4),
    NamedRule("Live Free or Die", "B2/S0", 4),
    NamedRule("Long Life", "B345/S5"),
    NamedRule("Morley", "B368/S245", 45, ("Move",)),
    NamedRule("Pedestrian Life", "B38/S23"),
    NamedRule("Replicator", "B1357/S1357", 2),
    NamedRule("Serviettes", "B234/S", 4, ("Persian Rug",)),
    NamedRule("Walled Cities", "B45678/S2345", 25),
    NamedRule("Hex Life", "B2/S34H", 45),
    NamedRule("Just Friends", "B2-a/S12", 30),
    NamedRule("LeapLife", "B2n3/S23-q"),
    NamedRule("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", 20),
    NamedRule("tlife", "B3/S2-i34q", 45),
    NamedRule("Brian's Brain", "/2/3", 20),
    NamedRule("Star Wars", "345/2/4", 45),
    NamedRule("Banners", "2367/3457/5", 30),
    NamedRule("Bloomerang", "234/34678/24", 30),
    NamedRule("Burst", "0235678/3468/9", 70),
    NamedRule("Caterpillars", "124567/378/4", 45),
    NamedRule("Cooties", "23/2/8", 10),
    NamedRule("Fireworks", "2/13/21", 2),
    NamedRule("Frogs", "12/34/3", 30),
    NamedRule("Lava", "12345/45678/8", 22),
    NamedRule("Lines", "012345/458/3", 30),
    NamedRule("Spirals", "2/234/5", 7),
    NamedRule("Sticks", "3456/2/6"),
    NamedRule("Swirl", "23/34/8"),
    NamedRule("Transers", "345/26/5", 30),
    NamedRule("Xtasy", "1456/2356/16", 5),
)
