"""Rules as people write and read them: by name, in four notations, and in plain words.

Each notation's reader returns a Rule, or None if the text is not in its notation.
"""

import base64
import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from lifeled.errors import LifeledError, guess_or, one_of, quoted
from lifeled.life.rule_table import (
    BLOCKS,
    CENTER,
    HEXAGONAL,
    MOORE,
    RING,
    VON_NEUMANN,
    Neighborhood,
    table_of,
)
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

_ORDERS = (
    "b(?P<birth>{0})[/_]?s(?P<survival>{0})",
    "s(?P<survival>{0})[/_]?b(?P<birth>{0})",
    "s?(?P<survival>{0})[/_]b?(?P<birth>{0})",
    "b(?P<birth>{0})/?(?P<survival>(?<=/){0}|)",
)

# One arrangement for each letter, as places in the ring. Those of 5 to 7 are the gaps in 3 to 1.
_ARRANGEMENTS = (
    "c1 e0 a01 c13 e02 i04 k03 n15 a012 c135 e024 i017 j016 k025 n013 q015 r014 y035 "
    "a0123 c1357 e0246 i0134 j0146 k0136 n0137 q0125 r0124 t0147 w0156 y0135 z0145"
)

_Choice = dict[int, set[str]]  # the chosen letters for each number of neighbors

_NEIGHBORHOOD_BY_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}

MAX_STATES = 256

_MAP = "|".join(f".{{{length}}}" for length in _NEIGHBORHOOD_BY_LENGTH)
_SPELLINGS = (
    rf"(?P<rule>map(?:{_MAP})(?:==)?)/(?P<states>\d+)(?P<letter>)",
    r"(?!map)(?P<rule>[^/_]*[/_][^/_]*|b.*s.*|s.*b.*)[/_][cg]?(?P<states>\d+)(?P<letter>[hv]?)",
    r"(?P<rule>[bs].*)g(?P<states>\d+)(?P<letter>[hv]?)",
    r"[cg](?P<states>\d+)/?(?P<rule>[bs].*)(?P<letter>)",
)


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
    if text == LIFE.text:  # which most starts read, and so need no table or regular expression built
        return LIFE
    if not isinstance(text, str) or len(text) > 200:
        raise LifeledError(f"{quoted(text)} is not a rule", _ADVICE)
    # Golly's LifeHistory and its like only add colors that show where cells have been.
    plain = re.sub(r"(?i)(?<=.)(history|super)\s*$", "", text)
    spelled = "".join(_BY_NAME.get(name_key(plain), plain).split())
    try:
        for read in _READERS:
            rule = read(spelled)
            if rule and rule.states > 2 and plain != text:
                raise _Impossible("has both dying states and marked ones", "leave out History or Super")
            if rule:
                return rule
    except _Impossible as error:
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


class _Impossible(LifeledError):
    """The text is in a family's notation, but is no rule. The cause goes on from "the rule X"."""


def _split_halves(text: str, half: str) -> tuple[str, str, Neighborhood] | None:
    """Return the birth half, the survival half and the neighborhood. `half` is a half's expression."""
    for order in _ORDERS:
        if match := re.fullmatch(order.format(half) + "(?P<letter>[hv]?)", text.lower(), re.ASCII):
            neighborhood = {"h": HEXAGONAL, "v": VON_NEUMANN}.get(match["letter"], MOORE)
            return match["birth"], match["survival"], neighborhood
    return None


def _read_totalistic(text: str) -> Rule | None:
    """Read a rule that only counts neighbors: all eight (B3/S23), six (B2/S34H) or four (B2/S013V)."""
    if not (halves := _split_halves(text, r"\d*")):
        return None
    birth, survival, neighborhood = halves
    _check_counts(birth + survival, neighborhood)
    return rule_of(set(map(int, birth)), set(map(int, survival)), neighborhood)


def _check_counts(text: str, neighborhood: Neighborhood) -> None:
    most, largest = neighborhood.cells.bit_count(), max(map(int, re.findall(r"\d", text)), default=0)
    if largest > most:
        where = "" if neighborhood == MOORE else f" in the {neighborhood.name} neighborhood"
        raise _Impossible(f"counts {largest} neighbors", f"a cell has 0 to {most}{where}")


def rule_of(birth: Collection[int], survival: Collection[int], neighborhood: Neighborhood = MOORE) -> Rule:
    table = table_of(lambda block: neighborhood.alive_in(block) in (survival if block & CENTER else birth))
    born, survives = ("".join(map(str, sorted(counts))) for counts in (birth, survival))
    return Rule(table, f"B{born}/S{survives}{neighborhood.letter}", neighborhood)


@cache
def _letters() -> dict[int, str]:
    """Return the letter of each block of neighbors. That of none and of all eight is empty."""
    letters = {0: "", MOORE.cells: ""}
    for arrangement in _ARRANGEMENTS.split():
        letter, places = arrangement[0], arrangement[1:]
        for turn in range(0, 8, 2):
            for way in (1, -1):
                block = sum(RING[(turn + way * int(place)) % 8] for place in places)
                letters[block] = letter
                if len(places) < 4:
                    letters[block ^ MOORE.cells] = letter
    return letters


@cache
def _letters_for(count: int) -> frozenset[str]:
    return frozenset(letter for block, letter in _letters().items() if block.bit_count() == count)


def _read_isotropic(text: str) -> Rule | None:
    """Read Alan Hensel's notation, as in B3/S2-i34q.

    A letter stands for one arrangement of neighbors, however it is turned or mirrored. "2a" is only that
    arrangement of two neighbors, and "2-a" is all the others.
    """
    if not (halves := _split_halves(text, r"(?:\d[-acefgi-rtuw-z]*)*")):
        return None
    if halves[2] != MOORE:
        raise _Impossible(
            f"has letters on the {halves[2].name} neighborhood, which lifeled runs only on all eight "
            "neighbors",
            "leave them out, or write the rule as a MAP",
        )
    # Golly reads the C4 of B2/S345C4 as a letter and a count, but whoever typed it meant 4 states.
    if (end := re.fullmatch(r"(?i)b\d*/?s\d*(\d)(c)(\d+)", text)) and (end[2] == "C" or end[3] <= end[1]):
        raise _Impossible(
            "may end in states or in neighbors",
            "put a / before the number of states, as in B2/S345/C4, or write the numbers in rising order "
            "with a small c",
        )
    birth, survival = map(_read_half, halves[:2])

    def lives(block: int) -> bool:
        chosen = survival if block & CENTER else birth
        return _letters()[block & MOORE.cells] in chosen.get(MOORE.alive_in(block), ())

    return Rule(table_of(lives), f"B{_spell(birth)}/S{_spell(survival)}")


def _read_half(half: str) -> _Choice:
    _check_counts(half, MOORE)
    chosen: _Choice = {}
    for digit, minus, letters in re.findall(r"(\d)(-?)(\D*)", half):
        count = int(digit)
        if minus and not letters:
            raise _Impossible(f"has {digit}- with no letter", "write out every number of a range, as in S234")
        possible = _letters_for(count)
        if strangers := [letter for letter in letters if letter not in possible]:
            fix = f"takes {one_of(sorted(possible))}" if any(possible) else "takes no letter"
            raise _Impossible(
                f"has {digit}{strangers[0]}, which is no arrangement of neighbors", f"{digit} {fix}"
            )
        picked = set(possible.difference(letters) if minus or not letters else letters)
        if chosen.setdefault(count, picked) != picked:
            raise _Impossible(f"has {digit} twice in one half", f"put all its letters after one {digit}")
    return chosen


def _spell(chosen: _Choice) -> str:
    """Return the shortest spelling, with no minus if there is a tie."""
    parts = []
    for count, letters in sorted(chosen.items()):
        others = _letters_for(count) - letters
        if letters:
            spellings = ("".join(sorted(letters)), "-" + "".join(sorted(others)))
            parts.append(f"{count}{min(spellings, key=len) if others else ''}")
    return "".join(parts)


def _read_map(text: str, has_states: bool = False) -> Rule | None:
    """Read a MAP rule, which spells out its whole table in base64 and need not be the same all ways round."""
    match = re.fullmatch(r"(?i:map)([A-Za-z0-9+/]*)(?:==)?", text, re.ASCII)
    if not match or len(match[1]) < min(_NEIGHBORHOOD_BY_LENGTH):
        return None
    if not (neighborhood := _NEIGHBORHOOD_BY_LENGTH.get(len(match[1]))):
        raise _Impossible(f"has {len(match[1])} characters after MAP", "copy all of it, which is 86, 22 or 6")
    data = base64.b64decode(match[1] + "==")
    cells = neighborhood.cells | CENTER
    # There is one digit for each block of the neighborhood's own cells, in rising order.
    own_blocks = (block for block in BLOCKS if block & cells == block)
    digits = dict(zip(own_blocks, "".join(f"{byte:08b}" for byte in data), strict=True))
    if neighborhood == HEXAGONAL and not has_states:
        # Golly reads these, and only these, with the two cells below in the place of the two above.
        digits = {block: digits[(block & 3) << 7 | block & 56 | block >> 7] for block in digits}
    table = sum(int(digits[block & cells]) << block for block in BLOCKS)
    return Rule(table, "MAP" + base64.b64encode(data).decode().rstrip("="), neighborhood)


def _read_generations(text: str) -> Rule | None:
    """Read a rule of another family with a number of states. Star Wars is 345/2/4."""
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, text, re.ASCII | re.IGNORECASE):
            plain = match["rule"] + match["letter"]
            if rule := _read_totalistic(plain) or _read_isotropic(plain) or _read_map(plain, has_states=True):
                return _with_states(rule, int(match["states"]))
    return None


def _with_states(rule: Rule, states: int) -> Rule:
    if not 2 <= states <= MAX_STATES:
        raise _Impossible(f"ends in {states}, which is its number of states", f"use 2 to {MAX_STATES}")
    if rule.lives(0):
        raise _Impossible("gives birth with 0 neighbors, which no Generations rule may", "leave out that 0")
    if halves := re.fullmatch("B(.*)/S(.*?)([HV]?)", rule.text):
        return replace(rule, text=f"{halves[2]}/{halves[1]}/{states}{halves[3]}", states=states)
    return replace(rule, text=f"{rule}/{states}", states=states)


_READERS = (_read_totalistic, _read_isotropic, _read_generations, _read_map)
LIFE = rule_of({3}, {2, 3})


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
    counts, not_always = sorted(rule.counts(center)), rule.counts(center, lives=False)
    return one_of(f"{count}{'*' * (count in not_always)}" for count in counts) if counts else ""
