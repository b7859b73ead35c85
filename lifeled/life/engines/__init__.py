"""The classic ways of computing Life, each in a module of its name, loaded when asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from lifeled.life.board import NO_DYING, Dying
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule

if TYPE_CHECKING:
    from lifeled.life.engines.base import Engine
    from lifeled.life.engines.tiles import AnyCells

ENGINE_NAMES = ("bitboard", "naive", "scholes", "abrash", "stafford", "sparse", "quicklife", "hashlife")
ENGINES_FOR_EDGES = {
    "wrap": ENGINE_NAMES[:5],
    "dead": ENGINE_NAMES[:5],
    "infinite": ("bitboard", *ENGINE_NAMES[5:]),
}


def create_engine(
    name: str | None, cells: "AnyCells", rule: Rule, surface: Surface, dying: Dying = NO_DYING
) -> "Engine":
    """Return the named engine, or the surface's default, holding `cells`."""
    name = name or ("quicklife" if surface.is_open else "bitboard")
    engine: type[Engine] = getattr(import_module(f"{__name__}.{name}"), name.title())
    return engine(cells, rule, surface, dying)
