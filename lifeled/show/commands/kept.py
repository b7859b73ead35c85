"""Commands for the user's own patterns."""

from lifeled.errors import LifeledError
from lifeled.life.rule import name_key
from lifeled.life.work import Work
from lifeled.patterns.pattern import Pattern
from lifeled.show.table import Table
from lifeled.world.make import as_pattern, check_listable

MAX_NAME_LENGTH = 40


def keep(table: Table, name: str | None = None) -> Work[dict[str, str]]:
    run, made = table.game.run, table.game.as_made
    if not made.population:
        raise LifeledError("this run started with no cells, so there is nothing to keep")
    title = run.title if made is run.start else f"{run.title} with gliders"
    check_listable(made, "lifeled ctl save FILE")
    return _keep(table, as_pattern(table.settings, made, name or title), bool(name))


def _keep(table: Table, listing: Work[Pattern], is_named: bool) -> Work[dict[str, str]]:
    return (yield from table.library.keep((yield from listing), is_named))


def rename(table: Table, old: str, new: str) -> Work[dict[str, str]]:
    return table.library.rename(old, new)


def delete(table: Table, name: str) -> Work[dict[str, str]]:
    return table.library.delete(name)


def restore(table: Table, name: str) -> Work[dict[str, str]]:
    return table.library.restore(name)


def read_name(value: object) -> str:
    """Return a name that somebody has chosen for a pattern."""
    name = " ".join(value.split()) if isinstance(value, str) else ""
    if not name_key(name) or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise ValueError(f"use up to {MAX_NAME_LENGTH} characters, with at least one letter or digit")
    return name
