"""Conway's Game of Life on an LED matrix. The names below are the whole public Python interface."""

from typing import TYPE_CHECKING

from lifeled.errors import LifeledError
from lifeled.life.board import Board

__all__ = ["Board", "LifeledError", "read_pattern"]

if TYPE_CHECKING:
    from lifeled.library.resolve import read_pattern
else:

    def __getattr__(name):
        # Every command imports this package, and most never read a pattern.
        if name == "read_pattern":
            from lifeled.library.resolve import read_pattern

            return read_pattern
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
