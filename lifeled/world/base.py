"""What the table plays: a fixed board or the open plane, as seen through the matrix."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol, Self

from lifeled.life.board import NO_DYING, Cell, Dying
from lifeled.life.fate.endings import Ending
from lifeled.life.geometry import Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Work
from lifeled.render.view import View


@dataclass(frozen=True)
class CameraState:
    """The top left LED shows the zoom x zoom cells from (`left`, `top`), which are multiples of `zoom`."""

    left: int
    top: int
    zoom: int
    following: bool


class World(Protocol):
    rule: Rule
    edges: str
    is_open: bool  # it is the open plane

    @property
    def surface(self) -> Surface: ...

    @property
    def camera(self) -> CameraState | None:
        """Only the open plane has one."""

    @property
    def population(self) -> int: ...

    @property
    def memory(self) -> int:
        """About how many bytes a copy keeps."""

    def prepare_step(self) -> bool:
        """Do a slice of the next step's work ahead of time, or return False if none is left."""

    def step(self) -> None:
        """Move on one generation, or raise Outgrown."""

    def copy(self) -> Self: ...

    def cells(self) -> frozenset[Cell]:
        """Return every live cell, in the world's own coordinates."""

    def dying(self) -> Dying: ...

    def view(self) -> View: ...

    def edit(self, add: Collection[Cell], remove: Collection[Cell], dying: Dying = NO_DYING) -> None:
        """Remove cells, then add live and dying ones. All are counted in cells from the view's top left."""

    def look_ahead(self) -> Work[Ending | None]:
        """Find the ending, counted from now, whatever then happens to this world. None means no ending."""
