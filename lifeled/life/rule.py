"""Read a rule of any family from its spelling or its name."""

import re

from lifeled.errors import LifeledError, guess_or, quoted
from lifeled.life.families import generations, isotropic, mapped, totalistic
from lifeled.life.families.base import Impossible
from lifeled.life.families.base import Rule as Rule
from lifeled.life.named_rules import NAMED, USUAL_DENSITY

LIFE = totalistic.rule_of({3}, {2, 3})

NAMED_RULES = {named.name: named.text for named in NAMED}

_FEWEST_CELLS = 8  # in a thin fill, on average, so that it is hardly ever empty
_FAMILIES = (totalistic, isotropic, generations, mapped)
_OTHER_FAMILIES = {
    r"r\d+,c\d+,.*": "a Larger than Life rule",
    r"w\d+": "a one-dimensional Wolfram rule",
}
_OTHER_SURFACES = {
    r"k.*": "a Klein bottle",
    r"c.*": "a cross-surface",
    r"s.*": "a sphere",
    r"t.*[-+].*": "a shifted torus",
    r"[tp](0+,0*[1-9]\d*|0*[1-9]\d*,0+)": "an endless tube or strip",
}
_ADVICE = "use a rule such as B3/S23, B2-a/S12 or 345/2/4, or a name such as HighLife"


def name_key(name: str) -> str:
    """Return a name without the case, spaces and punctuation in which its spellings differ."""
    return re.sub(r"[\W_]", "", name.lower().replace("&", "and"))


_BY_NAME = {name_key(name): named.text for named in NAMED for name in (named.name, *named.aliases)}


def parse_rule(text: str | Rule) -> Rule:
    """Return the rule that `text` spells or names. Other families of rule are refused by name."""
    if isinstance(text, Rule):
        return text
    if not isinstance(text, str) or len(text) > 200:
        raise LifeledError(f"{quoted(text)} is not a rule; {_ADVICE}.")
    # Golly's LifeHistory and its like only add colors that show where cells have been.
    plain = re.sub(r"(?i)(?<=.)(history|super)\s*$", "", text)
    spelled = "".join(_BY_NAME.get(name_key(plain), plain).split())
    try:
        for family in _FAMILIES:
            rule: Rule | None = family.read(spelled)
            if rule and rule.states > 2 and plain != text:
                raise Impossible("has both dying states and marked ones; leave out History or Super.")
            if rule:
                return rule
    except Impossible as cause:
        raise LifeledError(f"the rule {quoted(text)} {cause}") from None
    if ":" in spelled:
        raise LifeledError(
            f"the rule {quoted(text)} names a surface; leave out the colon and what follows it, "
            "and use --size and --edges."
        )
    for pattern, kind in _OTHER_FAMILIES.items():
        if re.fullmatch(pattern, spelled.lower()):
            raise LifeledError(f"{quoted(text)} is {kind}, which lifeled does not run; {_ADVICE}.")
    advice = guess_or(f"{_ADVICE}.", text.title(), NAMED_RULES, cutoff=0.7)
    raise LifeledError(f"{quoted(text)} is not a rule that lifeled runs; {advice}")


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
        f"{quoted(':' + suffix)} is {next(kinds, 'an unknown surface')}, which lifeled does not run; "
        "use :T16,16 for wrapped edges, :P16,16 for dead ones, or nothing."
    )


def rule_name(rule: Rule) -> str:
    """Return "B36/S23 (HighLife)", or only the spelling of a rule with no name."""
    return next((f"{rule} ({name})" for name, text in NAMED_RULES.items() if text == str(rule)), str(rule))


def density_for(rule: Rule, cells: int) -> float:
    """Return the share of live cells, in percent, that suits the rule's fills on a board of so many."""
    density = next((named.density for named in NAMED if named.text == str(rule)), USUAL_DENSITY)
    return max(density, min(USUAL_DENSITY, 100 * _FEWEST_CELLS / cells))
