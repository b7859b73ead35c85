"""A pattern as the library lists it."""

from typing import NamedTuple

from lifeled.patterns.pattern import Pattern

OWN_KIND = "yours"  # the kind of every pattern in the user's folders


class Entry(NamedTuple):
    """A pattern and what is known of it under Life on the open plane.

    `lifetime` is the generation at which it dies or settles, apart from gliders that fly away. `period` is
    that of its final cycle, or of a gun's or a puffer's engine. `speed` is such as "c/4 diagonal".
    """

    name: str
    title: str
    kind: str
    description: str
    pattern: Pattern
    discoverer: str = ""
    period: int | None = None
    speed: str | None = None
    lifetime: int | None = None
    aliases: tuple[str, ...] = ()
