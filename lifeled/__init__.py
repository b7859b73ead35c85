"""Conway's Game of Life on an LED matrix. The names below are the whole public Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from lifeled.errors import LifeledError

__all__ = ["Board", "LifeledError", "connect", "read_pattern"]

if TYPE_CHECKING:
    from lifeled.connection import connect
    from lifeled.library.resolve import read_pattern
    from lifeled.life.board import Board
else:
    # Every command imports this package, and loads only what it needs.
    _MODULES = {
        "Board": "lifeled.life.board",
        "read_pattern": "lifeled.library.resolve",
        "connect": "lifeled.connection",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__():
        return [*globals(), *_MODULES]
