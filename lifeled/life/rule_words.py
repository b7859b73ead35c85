"""A rule in plain words, for a class to read."""

from functools import lru_cache

from lifeled.errors import one_of
from lifeled.life.families.base import BLOCKS, CENTER, HEXAGONAL, VON_NEUMANN, Rule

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
