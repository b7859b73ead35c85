"""Generations: a rule of another family, under which cells take a while to die. Star Wars is 345/2/4.

Beside the plane of live cells, a board keeps a few planes that count, in binary, how many generations each
cell has been dying. That is its state less one, and 0 for a cell that is alive or dead.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lifeled.life.families import isotropic, mapped, totalistic
from lifeled.life.families.base import Impossible, Rule

MAX_STATES = 256

_MAP = "|".join(f".{{{length}}}" for length in mapped.NEIGHBORHOOD_BY_LENGTH)
_SPELLINGS = (
    rf"(?P<rule>map(?:{_MAP})(?:==)?)/(?P<states>\d+)(?P<letter>)",
    r"(?!map)(?P<rule>[^/_]*[/_][^/_]*|b.*s.*|s.*b.*)[/_][cg]?(?P<states>\d+)(?P<letter>[hv]?)",
    r"(?P<rule>[bs].*)g(?P<states>\d+)(?P<letter>[hv]?)",
    r"[cg](?P<states>\d+)/?(?P<rule>[bs].*)(?P<letter>)",
)


def read(text: str) -> Rule | None:
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, text, re.ASCII | re.IGNORECASE):
            plain = match["rule"] + match["letter"]
            if rule := totalistic.read(plain) or isotropic.read(plain) or mapped.read(plain, has_states=True):
                return _with_states(rule, int(match["states"]))
    return None


def _with_states(rule: Rule, states: int) -> Rule:
    if not 2 <= states <= MAX_STATES:
        raise Impossible(f"ends in {states}, which is its number of states; use 2 to {MAX_STATES}.")
    if rule.lives(0):
        raise Impossible("gives birth with 0 neighbors, which no Generations rule may; leave out that 0.")
    if halves := re.fullmatch("B(.*)/S(.*?)([HV]?)", rule.text):
        return replace(rule, text=f"{halves[2]}/{halves[1]}/{states}{halves[3]}", states=states)
    return replace(rule, text=f"{rule}/{states}", states=states)


def dying_planes(rule: Rule) -> int:
    """Return how many planes it takes to count a cell through the rule's dying states."""
    return (rule.states - 2).bit_length()


def fade(live: Any, stepped: Any, planes: Sequence[Any], states: int) -> list[Any]:
    """Return the next live plane, and then the next dying planes. Planes are ints or arrays of words.

    `stepped` is what the rule's table makes of `live`, with no regard to dying cells.
    """
    dying = planes[0]
    for plane in planes[1:]:
        dying = dying | plane
    # No count is higher than the last, so only the last has all of its bits.
    last = planes[-1]
    for bit, plane in enumerate(planes[:-1]):
        if states - 2 >> bit & 1:
            last = last & plane
    after = [stepped ^ stepped & dying]
    carry = counting = dying ^ last | live ^ live & stepped
    for plane in planes:
        after.append((plane ^ carry) & counting)
        carry = carry & plane
    return after
