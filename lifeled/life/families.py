"""The four notations for rules. Each reader returns a Rule, or None if the text is not in its notation."""

import base64
import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache

from lifeled.errors import LifeledError, one_of
from lifeled.life.rule_table import (
    BLOCKS,
    CENTER,
    HEXAGONAL,
    MOORE,
    NEIGHBORHOODS,
    RING,
    VON_NEUMANN,
    Neighborhood,
    Rule,
    table_of,
)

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


class Impossible(LifeledError):
    """The text is in a family's notation, but is no rule. The cause goes on from "the rule X"."""


def _split_halves(text: str, half: str) -> tuple[str, str, Neighborhood] | None:
    """Return the birth half, the survival half and the neighborhood. `half` is a half's expression."""
    for order in _ORDERS:
        if match := re.fullmatch(order.format(half) + "(?P<letter>[hv]?)", text.lower(), re.ASCII):
            neighborhood = next(each for each in NEIGHBORHOODS if each.letter == match["letter"].upper())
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
        raise Impossible(f"counts {largest} neighbors", f"a cell has 0 to {most}{where}")


def rule_of(birth: Collection[int], survival: Collection[int], neighborhood: Neighborhood = MOORE) -> Rule:
    table = table_of(lambda block: neighborhood.count(block) in (survival if block & CENTER else birth))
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
        raise Impossible(
            f"has letters on the {halves[2].name} neighborhood, which lifeled runs only on all eight "
            "neighbors",
            "leave them out, or write the rule as a MAP",
        )
    # Golly reads the C4 of B2/S345C4 as a letter and a count, but whoever typed it meant 4 states.
    if (end := re.fullmatch(r"(?i)b\d*/?s\d*(\d)(c)(\d+)", text)) and (end[2] == "C" or end[3] <= end[1]):
        raise Impossible(
            "may end in states or in neighbors",
            "put a / before the number of states, as in B2/S345/C4, or write the numbers in rising order "
            "with a small c",
        )
    birth, survival = map(_read_half, halves[:2])

    def lives(block: int) -> bool:
        chosen = survival if block & CENTER else birth
        return _letters()[block & MOORE.cells] in chosen.get(MOORE.count(block), ())

    return Rule(table_of(lives), f"B{_spell(birth)}/S{_spell(survival)}")


def _read_half(half: str) -> _Choice:
    _check_counts(half, MOORE)
    chosen: _Choice = {}
    for digit, minus, letters in re.findall(r"(\d)(-?)(\D*)", half):
        count = int(digit)
        if minus and not letters:
            raise Impossible(f"has {digit}- with no letter", "write out every number of a range, as in S234")
        possible = _letters_for(count)
        if strangers := [letter for letter in letters if letter not in possible]:
            fix = f"takes {one_of(sorted(possible))}" if any(possible) else "takes no letter"
            raise Impossible(
                f"has {digit}{strangers[0]}, which is no arrangement of neighbors", f"{digit} {fix}"
            )
        picked = set(possible.difference(letters) if minus or not letters else letters)
        if chosen.setdefault(count, picked) != picked:
            raise Impossible(f"has {digit} twice in one half", f"put all its letters after one {digit}")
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
        raise Impossible(f"has {len(match[1])} characters after MAP", "copy all of it, which is 86, 22 or 6")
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
        raise Impossible(f"ends in {states}, which is its number of states", f"use 2 to {MAX_STATES}")
    if rule.lives(0):
        raise Impossible("gives birth with 0 neighbors, which no Generations rule may", "leave out that 0")
    if halves := re.fullmatch("B(.*)/S(.*?)([HV]?)", rule.text):
        return replace(rule, text=f"{halves[2]}/{halves[1]}/{states}{halves[3]}", states=states)
    return replace(rule, text=f"{rule}/{states}", states=states)


READERS = (_read_totalistic, _read_isotropic, _read_generations, _read_map)
