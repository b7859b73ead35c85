"""The open plane as a world: an engine, and a camera through which the matrix sees it."""

import copy
from collections.abc import Collection, Iterable
from typing import Self

import numpy as np

from lifeled.errors import LifeledError
from lifeled.life.board import NO_DYING, Cell, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import OPEN_PLANE, Box, Engine, Outgrown
from lifeled.life.fate.endings import Ending, Work
from lifeled.life.fate.open_endings import search_open_plane
from lifeled.life.rule import Rule
from lifeled.render.view import View
from lifeled.world.camera import Camera, CameraState

__all__ = ["CameraState", "OpenWorld"]

# The most live cells is this plus one for each LED, so that any fill can start.
MAX_POPULATION = 5000
# Far below an engine's own limit, since the table keeps copies to rewind from. A bitboard's copies are
# as large as its bounding box, however few cells it has.
MAX_ENGINE_BYTES = 16_000_000
MAX_BITBOARD_BYTES = 4_000_000
LOOK_AHEAD_LIMIT = 100_000
_FARTHEST = 1 << 62  # the camera holds positions in 64 bits


class OpenWorld:
    edges = "infinite"

    def __init__(
        self,
        cells: Iterable[Cell],
        rule: Rule,
        width: int,
        height: int,
        engine: str | None = None,
        camera: CameraState | None = None,
    ) -> None:
        self._start(create_engine(engine, cells, rule, OPEN_PLANE), rule, width, height, camera)

    @classmethod
    def from_engine(cls, engine: Engine, rule: Rule, width: int, height: int) -> Self:
        """Return a world that takes over `engine`."""
        world = object.__new__(cls)
        world._start(engine, rule, width, height, None)
        return world

    def _start(self, engine: Engine, rule: Rule, width: int, height: int, camera: CameraState | None) -> None:
        self._adopt(engine)
        self.rule, self._width, self._height = rule, width, height
        self.max_population = MAX_POPULATION + width * height
        self._camera = Camera(width, height, camera or CameraState(0, 0, 1, following=True))
        box = None if camera else engine.bounds()
        if box and not (0 <= box.left <= width - box.width and 0 <= box.top <= height - box.height):
            self._camera.frame(box)

    def _adopt(self, engine: Engine) -> None:
        box = engine.bounds()
        if box and max(abs(box.left) + box.width, abs(box.top) + box.height) > _FARTHEST:
            raise LifeledError(f"cells cannot lie over {_FARTHEST:.1e} from the start; zoom in or pan back.")
        engine.memory_limit = MAX_BITBOARD_BYTES if engine.name == "bitboard" else MAX_ENGINE_BYTES
        self._engine = engine

    @property
    def population(self) -> int:
        return self._engine.population

    @property
    def camera(self) -> CameraState:
        return self._camera.state

    def step(self) -> None:
        """Move on one generation, and let the camera follow. Past the limit, raise Outgrown and stay."""
        self._check_size()
        self._engine.step()
        self._camera.track(self._engine)

    def copy(self) -> Self:
        world = copy.copy(self)
        world._engine, world._camera = self._engine.copy(), copy.copy(self._camera)
        return world

    def cells(self) -> frozenset[Cell]:
        return self._engine.cells()

    def dying(self) -> Dying:
        return NO_DYING

    def view(self) -> View:
        left, top, zoom = self.camera.left, self.camera.top, self.camera.zoom
        counts = self._engine.window(left - zoom, top - zoom, self._width + 2, self._height + 2, zoom)
        # Half full is as crowded as Life stays, and the root keeps a lone glider in a large block visible.
        crowding = counts if zoom == 1 else np.sqrt(np.minimum(counts * (2 / zoom**2), 1))
        return View(np.ceil(255 * crowding).astype(np.uint8), left, top, zoom)

    def bounds(self) -> Box | None:
        return self._engine.bounds()

    def close_up(self, box: Box) -> View:
        """Return any part of the plane cell by cell, whatever the camera shows."""
        counts = self._engine.window(box.left - 1, box.top - 1, box.width + 2, box.height + 2)
        return View((255 * counts).astype(np.uint8), box.left, box.top)

    def edit(self, add: Collection[Cell], remove: Collection[Cell], dying: Dying = NO_DYING) -> None:
        left, top = self.camera.left, self.camera.top
        if self.population > 2 * self.max_population:
            self._check_size()
        cells = self.cells() - {(left + x, top + y) for x, y in remove} | {
            (left + x, top + y) for x, y in add
        }
        engine = create_engine(self._engine.name, cells, self.rule, OPEN_PLANE)
        engine.generation = self._engine.generation
        self._adopt(engine)
        self._camera.forget()

    def look_ahead(self) -> Work[Ending | None]:
        # The copy is taken now: a generator's own body would not run until its first slice.
        return _find_ending(self._engine.copy(), self.rule, self.max_population)

    def pan(self, dx: int, dy: int) -> None:
        """Fix the camera, and move it by so many LEDs."""
        self._camera.follow(False)
        self._camera.pan(dx, dy)

    def zoom_to(self, zoom: int) -> None:
        """Fix the camera, with each LED standing for zoom x zoom cells around the same center."""
        self._camera.zoom_to(zoom)
        self._camera.follow(False)

    def follow(self, on: bool) -> None:
        self._camera.follow(on)

    def find_action(self) -> None:
        """Take the camera to the action at once, as following would in time."""
        if self.population <= self.max_population:
            self._camera.find(self._engine)

    def _check_size(self) -> None:
        if self.population > self.max_population:
            raise Outgrown(
                f"the pattern has grown to {self.population:,} cells, past the limit of "
                f"{self.max_population:,} for this matrix; lifeled evolve can take it further."
            )


def _find_ending(engine: Engine, rule: Rule, max_population: int) -> Work[Ending | None]:
    if engine.population > max_population:
        return None
    return (yield from search_open_plane(engine, rule, LOOK_AHEAD_LIMIT, max_population)).ending
