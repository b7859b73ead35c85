"""Rules that only count neighbors: all eight (B3/S23), six (B2/S34H) or four (B2/S013V)."""

import re
from collections.abc import Collection

from lifeled.life.families.base import CENTER, MOORE, NEIGHBORHOODS, Impossible, Neighborhood, Rule, table_of

_ORDERS = (
    "b(?P<birth>{0})[/_]?s(?P<survival>{0})",
    "s(?P<survival>{0})[/_]?b(?P<birth>{0})",
    "s?(?P<survival>{0})[/_]b?(?P<birth>{0})",
    "b(?P<birth>{0})/?(?P<survival>(?<=/){0}|)",
)


def split_halves(text: str, half: str) -> tuple[str, str, Neighborhood] | None:
    """Return the birth half, the survival half and the neighborhood. `half` is a half's expression."""
    for order in _ORDERS:
        if match := re.fullmatch(order.format(half) + "(?P<letter>[hv]?)", text.lower(), re.ASCII):
            neighborhood = next(each for each in NEIGHBORHOODS if each.letter == match["letter"].upper())
            return match["birth"], match["survival"], neighborhood
    return None


def read(text: str) -> Rule | None:
    if not (halves := split_halves(text, r"\d*")):
        return None
    birth, survival, neighborhood = halves
    check_counts(birth + survival, neighborhood)
    return rule_of(set(map(int, birth)), set(map(int, survival)), neighborhood)


def check_counts(text: str, neighborhood: Neighborhood) -> None:
    most, largest = neighborhood.cells.bit_count(), max(map(int, re.findall(r"\d", text)), default=0)
    if largest > most:
        where = "" if neighborhood == MOORE else f" in the {neighborhood.name} neighborhood"
        raise Impossible(f"counts {largest} neighbors; a cell has 0 to {most}{where}.")


def rule_of(birth: Collection[int], survival: Collection[int], neighborhood: Neighborhood = MOORE) -> Rule:
    table = table_of(lambda block: neighborhood.count(block) in (survival if block & CENTER else birth))
    born, survives = ("".join(map(str, sorted(counts))) for counts in (birth, survival))
    return Rule(table, f"B{born}/S{survives}{neighborhood.letter}", neighborhood)
