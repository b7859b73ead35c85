"""Rules as people write and read them: by spelling, by name and in plain words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from lifeled.errors import LifeledError, guess_or, one_of, quoted
from lifeled.life.families import READERS, Impossible, rule_of
from lifeled.life.rule_table import BLOCKS, CENTER, HEXAGONAL, VON_NEUMANN
from lifeled.life.rule_table import Rule as Rule

USUAL_DENSITY = 37.5  # percent


class NamedRule(NamedTuple):
    """`density` is near the one whose fills last longest on wrapped boards of 16x16 and 32x32.

    A rule that floods the board from any fill gets a low one, so that it can be seen to grow.
    """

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


LIFE = rule_of({3}, {2, 3})

NAMED_RULES = {named.name: named.text for named in NAMED}

_FEWEST_CELLS = 8  # in a thin fill, on average, so that it is hardly ever empty
_OTHER_FAMILIES = {r"r\d+,c\d+,.*": "a Larger than Life rule", r"w\d+": "a one-dimensional Wolfram rule"}
_OTHER_SURFACES = {
    r"k.*": "a Klein bottle",
    r"c.*": "a cross-surface",
    r"s.*": "a sphere",
    r"t.*[-+].*": "a shifted torus",
    r"[tp](0+,0*[1-9]\d*|0*[1-9]\d*,0+)": "an endless tube or strip",
}
_ADVICE = "use a rule such as B3/S23, B2-a/S12 or 345/2/4, or a name such as HighLife"


def name_words(name: str) -> list[str]:
    """Return a name's words in lower case. Accents and vowel signs count, but not an emoji's style."""
    spelled = unicodedata.normalize("NFC", name).lower().replace("&", " and ").replace("\ufe0f", "")
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in spelled).split()


def name_key(name: str) -> str:
    """Return a name without the case, spaces and punctuation in which its spellings differ."""
    return "".join(name_words(name))


_BY_NAME = {name_key(name): named.text for named in NAMED for name in (named.name, *named.aliases)}


def parse_rule(text: str | Rule) -> Rule:
    """Return the rule that `text` spells or names. Other families of rule are refused by name."""
    if isinstance(text, Rule):
        return text
    if not isinstance(text, str) or len(text) > 200:
        raise LifeledError(f"{quoted(text)} is not a rule", _ADVICE)
    # Golly's LifeHistory and its like only add colors that show where cells have been.
    plain = re.sub(r"(?i)(?<=.)(history|super)\s*$", "", text)
    spelled = "".join(_BY_NAME.get(name_key(plain), plain).split())
    try:
        for read in READERS:
            rule = read(spelled)
            if rule and rule.states > 2 and plain != text:
                raise Impossible("has both dying states and marked ones", "leave out History or Super")
            if rule:
                return rule
    except Impossible as error:
        raise LifeledError(f"the rule {quoted(text)} {error.cause}", error.fix) from None
    if ":" in spelled:
        raise LifeledError(
            f"the rule {quoted(text)} names a surface",
            "leave out the colon and what follows it, and use --size and --edges",
            "leave out the colon and what follows it",
        )
    for pattern, kind in _OTHER_FAMILIES.items():
        if re.fullmatch(pattern, spelled.lower()):
            raise LifeledError(f"{quoted(text)} is {kind}, which lifeled does not run", _ADVICE)
    advice = guess_or(_ADVICE, text.title(), NAMED_RULES, cutoff=0.7)
    raise LifeledError(f"{quoted(text)} is not a rule that lifeled runs", advice)


def split_surface(text: str) -> tuple[str, tuple[int, int, str] | None]:
    """Split a file's "B3/S23:T16,8" into the rule's text and the board's width, height and edges."""
    rule, _, suffix = (part.strip() for part in text.partition(":"))
    surface = re.sub(r"\s", "", suffix[:200].lower())
    if re.fullmatch(r"([tp]0+(,0+)?)?", surface):
        return rule, None
    if match := re.fullmatch(r"([tp])([1-9]\d{0,9})(?:[,x]([1-9]\d{0,9}))?", surface, re.ASCII):
        return rule, (int(match[2]), int(match[3] or match[2]), "wrap" if match[1] == "t" else "dead")
    kinds = (kind for pattern, kind in _OTHER_SURFACES.items() if re.fullmatch(pattern, surface))
    raise LifeledError(
        f"{quoted(':' + suffix)} is {next(kinds, 'an unknown surface')}, which lifeled does not run",
        "use :T16,16 for wrapped edges, :P16,16 for dead ones, or nothing",
    )


def rule_name(rule: Rule) -> str:
    """Return "HighLife", or the spelling of a rule with no name."""
    return next((name for name, text in NAMED_RULES.items() if text == str(rule)), str(rule))


def density_for(rule: Rule, cells: int) -> float:
    """Return the share of live cells, in percent, that suits the rule's fills on a board of so many."""
    density = next((named.density for named in NAMED if named.text == str(rule)), USUAL_DENSITY)
    return max(density, min(USUAL_DENSITY, 100 * _FEWEST_CELLS / cells))


_NEIGHBORS = {
    HEXAGONAL: " A cell has six neighbors: not those to its upper right and lower left.",
    VON_NEUMANN: " A cell has four neighbors: above, below, left and right.",
}


@lru_cache(maxsize=8)
def rule_in_words(rule: Rule) -> str:
    if rule.text.startswith("MAP") and not rule.is_totalistic:
        words = "A table says which arrangements of live neighbors give birth, and which let a cell survive."
    else:
        birth, survival = _counts(rule, 0), _counts(rule, CENTER)
        born = f"A cell is born with {birth} live neighbors" if birth else "No cell is born"
        words = f"{born}, and {f'survives with {survival}' if survival else 'none survives'}."
        if "*" in words:
            words += " A * means only in some arrangements."
    if rule.states > 2:
        time = "1 generation" if rule.states == 3 else f"{rule.states - 2} generations"
        words += f" A cell that dies fades for {time}, and meanwhile is no neighbor and cannot be born."
    return words + _NEIGHBORS.get(rule.neighborhood, "")


def _counts(rule: Rule, center: int) -> str:
    blocks = (block for block in BLOCKS if block & CENTER == center)
    not_always = {rule.neighborhood.count(block) for block in blocks if not rule.lives(block)}
    counts = sorted(rule.survival if center else rule.birth)
    return one_of(f"{count}{'*' * (count in not_always)}" for count in counts) if counts else ""
