"""Rules in Alan Hensel's notation, where letters pick arrangements of the neighbors: B3/S2-i34q.

A letter stands for one arrangement, however it is turned or mirrored. "2a" is only that arrangement of two
neighbors, and "2-a" is all the others.
"""

import re
from functools import cache

from lifeled.errors import one_of
from lifeled.life.families.base import CENTER, MOORE, NE, NW, SE, SW, E, Impossible, N, Rule, S, W, table_of
from lifeled.life.families.totalistic import check_counts, split_halves

_RING = (N, NE, E, SE, S, SW, W, NW)
# One arrangement for each letter, as places in the ring. Those of 5 to 7 are the gaps in 3 to 1.
_ARRANGEMENTS = (
    "c1 e0 a01 c13 e02 i04 k03 n15 a012 c135 e024 i017 j016 k025 n013 q015 r014 y035 "
    "a0123 c1357 e0246 i0134 j0146 k0136 n0137 q0125 r0124 t0147 w0156 y0135 z0145"
)

_Choice = dict[int, set[str]]  # the chosen letters for each number of neighbors


@cache
def _letters() -> dict[int, str]:
    """Return the letter of each block of neighbors. That of none and of all eight is empty."""
    letters = {0: "", MOORE.cells: ""}
    for arrangement in _ARRANGEMENTS.split():
        letter, places = arrangement[0], arrangement[1:]
        for turn in range(0, 8, 2):
            for way in (1, -1):
                block = sum(_RING[(turn + way * int(place)) % 8] for place in places)
                letters[block] = letter
                if len(places) < 4:
                    letters[block ^ MOORE.cells] = letter
    return letters


@cache
def _letters_for(count: int) -> frozenset[str]:
    return frozenset(letter for block, letter in _letters().items() if block.bit_count() == count)


def read(text: str) -> Rule | None:
    if not (halves := split_halves(text, r"(?:\d[-acefgi-rtuw-z]*)*")):
        return None
    if halves[2] != MOORE:
        raise Impossible(
            f"has letters on the {halves[2].name} neighborhood, which lifeled runs only on all eight "
            "neighbors; leave them out, or write the rule as a MAP."
        )
    # Golly reads the C4 of B2/S345C4 as a letter and a count, but whoever typed it meant 4 states.
    if (end := re.fullmatch(r"(?i)b\d*/?s\d*(\d)(c)(\d+)", text)) and (end[2] == "C" or end[3] <= end[1]):
        raise Impossible(
            "may end in states or in neighbors; put a / before the number of states, as in B2/S345/C4, "
            "or write the numbers in rising order with a small c."
        )
    birth, survival = map(_read_half, halves[:2])

    def lives(block: int) -> bool:
        chosen = survival if block & CENTER else birth
        return _letters()[block & MOORE.cells] in chosen.get(MOORE.count(block), ())

    return Rule(table_of(lives), f"B{_spell(birth)}/S{_spell(survival)}")


def _read_half(half: str) -> _Choice:
    check_counts(half, MOORE)
    chosen: _Choice = {}
    for digit, minus, letters in re.findall(r"(\d)(-?)(\D*)", half):
        count = int(digit)
        if minus and not letters:
            raise Impossible(f"has {digit}- with no letter; write out every number of a range, as in S234.")
        possible = _letters_for(count)
        if strangers := [letter for letter in letters if letter not in possible]:
            fix = f"takes {one_of(sorted(possible))}" if any(possible) else "takes no letter"
            raise Impossible(
                f"has {digit}{strangers[0]}, which is no arrangement of neighbors; {digit} {fix}."
            )
        picked = set(possible.difference(letters) if minus or not letters else letters)
        if chosen.setdefault(count, picked) != picked:
            raise Impossible(f"has {digit} twice in one half; put all its letters after one {digit}.")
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
