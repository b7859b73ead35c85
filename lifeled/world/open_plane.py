"""The open plane as a world: an engine, and a camera through which the matrix sees it."""

import copy
from collections.abc import Collection
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lifeled.errors import LifeledError
from lifeled.life.arrays import to_bits
from lifeled.life.board import NO_DYING, Board, Cell, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, Outgrown
from lifeled.life.engines.tiles import Tiles
from lifeled.life.fate.endings import Ending
from lifeled.life.geometry import OPEN_PLANE, Box
from lifeled.life.work import Work, finish
from lifeled.render.view import View
from lifeled.world.base import CameraState, World
from lifeled.world.camera import Camera

MAX_POPULATION = 500_000
# Only quicklife steps in slices. Other engines take this plus one for each LED, so that any fill starts.
MAX_UNSLICED_POPULATION = 5000
# Below an engine's own limit, since the table keeps copies to rewind from. A bitboard's copies are
# as large as its bounding box, however few cells it has.
_MAX_BYTES = {"quicklife": 40_000_000, "bitboard": 4_000_000, "sparse": 16_000_000, "hashlife": 16_000_000}
LOOK_AHEAD_LIMIT = 100_000
_FARTHEST = 1 << 62  # saved state holds positions in 64 bits
_CELLS_OF_A_DEAR_VIEW = 1000


class OpenWorld(World):
    _view: View | None = None
    _coming: Work[None] | None = None  # the work on the next generation
    _next: "OpenWorld | None" = None

    def __init__(self, engine: Engine, width: int, height: int, camera: CameraState | None = None) -> None:
        super().__init__(engine)
        box = engine.bounds()
        _check_reach(box)
        engine.memory_limit = _MAX_BYTES[engine.name]
        self._width, self._height = width, height
        is_sliced = engine.name == "quicklife"
        self.max_population = MAX_POPULATION if is_sliced else MAX_UNSLICED_POPULATION + width * height
        self._camera = Camera(width, height, camera or CameraState(0, 0, 1, following=True))
        if box and not camera and not self._camera.sees(box):
            self._camera.frame(box)

    def _changed(self) -> None:
        self._view = self._coming = self._next = None

    @property
    def camera(self) -> CameraState:
        return self._camera.state

    def prepare_step(self) -> bool:
        self._coming = self._coming or self._prepare()
        return next(self._coming, None) is not None

    def _prepare(self) -> Work[None]:
        later = self.copy()
        try:
            yield from later._step()
        except Outgrown:
            return  # `step` will meet it again, and say so
        if later.population > _CELLS_OF_A_DEAR_VIEW:
            later._view = yield from later._see()
        self._next = later

    def step(self) -> None:
        """Move on one generation, and let the camera follow. Past the limit, raise Outgrown and stay."""
        if self._coming:
            finish(self._coming)
        later = self._next
        self._changed()
        if later:
            self.engine, self._camera, self._view = later.engine, later._camera, later._view
        else:
            finish(self._step())

    def _step(self) -> Work[None]:
        self._check_size()
        yield from self.engine.step_in_slices()
        yield from self._camera.track(self.engine)

    def copy(self) -> Self:
        world = super().copy()
        world._camera = copy.copy(self._camera)
        world._changed()
        return world

    def tiles(self) -> Tiles:
        """Return the live cells, unless a long jump has left too many."""
        if self.population > 2 * MAX_POPULATION:
            self._check_size()
        return self.engine.tiles()

    def view(self) -> View:
        return self._view or finish(self._see())

    def _see(self) -> Work[View]:
        left, top, zoom = self.camera.left, self.camera.top, self.camera.zoom
        counts = np.zeros((self._height + 2, self._width + 2), np.int64)
        yield from self.engine.count_blocks(counts, left - zoom, top - zoom, zoom)
        # Half full is as crowded as Life stays, and the root keeps a lone glider in a large block visible.
        crowding = counts if zoom == 1 else np.sqrt(np.minimum(counts * (2 / zoom**2), 1))
        return View(np.ceil(255 * crowding).astype(np.uint8), left, top, zoom)

    def counts_in(self, box: Box, scale: int) -> NDArray[np.int64]:
        """Return the live cells in each square of any box. A square is scale x scale cells."""
        return self.engine.window(box.left * scale, box.top * scale, box.width, box.height, scale)

    def board_of(self, box: Box) -> Board:
        """Return a part of the plane as a board with dead edges."""
        return Board(box.width, box.height, to_bits(self.engine.window(*box) > 0), self.rule, "dead")

    def edit(self, add: Collection[Cell], remove: Collection[Cell], dying: Dying = NO_DYING) -> None:
        left, top = self.camera.left, self.camera.top
        added, removed = ([(left + x, top + y) for x, y in cells] for cells in (add, remove))
        _check_reach(Box.around(added))
        tiles = self.tiles().edited(Tiles.of_cells(removed), Tiles.of_cells(added))
        engine = create_engine(self.engine.name, tiles, self.rule, OPEN_PLANE)
        engine.generation, engine.memory_limit = self.engine.generation, self.engine.memory_limit
        self.engine = engine
        self._camera.forget()
        self._changed()

    def look_ahead(self) -> Work[Ending | None]:
        # The copy is taken now: a generator's own body would not run until its first slice.
        return _find_ending(self.engine.copy(), self.max_population)

    def pan(self, dx: int, dy: int) -> None:
        """Fix the camera, and move it by so many LEDs."""
        self.follow(False)
        self._camera.pan(dx, dy)

    def zoom_to(self, zoom: int) -> None:
        """Fix the camera, with each LED standing for zoom x zoom cells around the same center."""
        self._camera.zoom_to(zoom)
        self.follow(False)

    def follow(self, on: bool) -> None:
        self._camera.follow(on)
        self._changed()

    def find_action(self) -> Work[None]:
        """Take a following camera to the action, sooner than following would."""
        if self.population <= self.max_population:
            box = yield from self._camera.find(self.engine.copy())
            if box and self.camera.following:
                self._camera.frame(box)
                self._camera.forget()
                self._changed()

    def _check_size(self) -> None:
        if self.population > self.max_population:
            taker = "lifeled evolve" if self.population > MAX_POPULATION else "the default engine"
            raise Outgrown(
                f"the pattern has grown to {self.population:,} cells, past the limit of "
                f"{self.max_population:,}",
                f"{taker} can take it further",
                "use a smaller pattern",
            )


def _check_reach(box: Box | None) -> None:
    if box and max(abs(box.left) + box.width, abs(box.top) + box.height) > _FARTHEST:
        raise LifeledError(f"cells cannot lie over {_FARTHEST:.1e} from the start", "zoom in or pan back")


def _find_ending(engine: Engine, max_population: int) -> Work[Ending | None]:
    from lifeled.life.fate.search import fate_on_plane

    if engine.population > max_population:
        return None
    fate = yield from fate_on_plane(engine, LOOK_AHEAD_LIMIT, max_population, names_objects=False)
    return fate.ending
