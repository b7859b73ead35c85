"""Make worlds for one matrix from cells, fills and patterns. The open plane is imported only when used."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from lifeled.errors import LifeledError
from lifeled.life.board import Board, Cell
from lifeled.life.engines.base import OPEN_PLANE, Report, Surface
from lifeled.life.fills.fill import Fill
from lifeled.life.rule import Rule
from lifeled.patterns.packing import check_packable
from lifeled.patterns.pattern import Pattern, pattern_of
from lifeled.patterns.place import place
from lifeled.settings.definitions import Settings
from lifeled.show.history import Moment, Run
from lifeled.world.base import World
from lifeled.world.fixed import FixedWorld

if TYPE_CHECKING:
    from lifeled.world.camera import CameraState
    from lifeled.world.open_plane import OpenWorld

_HANDED_OVER_CELLS = 2000


def open_plane(world: World) -> "OpenWorld":
    if world.edges != "infinite":
        raise LifeledError("only the open plane has a camera; use infinite edges.")
    return cast("OpenWorld", world)


def camera_of(world: World) -> "CameraState | None":
    return open_plane(world).camera if world.edges == "infinite" else None


def keep_fixed_camera(present: World, past: World) -> None:
    """Going back in time does not move a camera that somebody has aimed."""
    camera = camera_of(present)
    if camera and not camera.following and past.edges == "infinite":
        plane, zoom = open_plane(past), camera.zoom
        plane.zoom_to(zoom)
        plane.pan((camera.left - plane.camera.left) // zoom, (camera.top - plane.camera.top) // zoom)


def listed_cells(world: World) -> frozenset[Cell]:
    """Return the cells, unless a long jump has left too many to list."""
    check_packable(world.population)
    return world.cells()


class Worlds:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.width, self.height = settings.size

    def of_cells(
        self, cells: Collection[Cell], rule: Rule, edges: str, camera: "CameraState | None" = None
    ) -> World:
        if edges != "infinite":
            board = Board.from_cells(self.width, self.height, cells, rule, edges)
            return FixedWorld(board, self._settings.engine)
        from lifeled.world.open_plane import OpenWorld

        world = OpenWorld(cells, rule, self.width, self.height, self._settings.engine, camera)
        return world if camera else self._aimed(world)

    def _of_soup(self, soup: Fill, rule: Rule, edges: str) -> World:
        width, height = soup.recipe.width, soup.recipe.height
        if (width, height) != (self.width, self.height):
            raise LifeledError(
                f"the fill {soup.code} is {width}x{height} and the matrix is {self.width}x{self.height}; "
                f"replay it with --size {width}x{height}."
            )
        if edges == "infinite":
            return self.of_cells(Board(width, height, soup.bits).cells, rule, edges)
        return FixedWorld(Board(width, height, soup.bits, rule, edges), self._settings.engine)

    def _of_pattern(self, pattern: Pattern, rule: Rule, edges: str, own_edges: str | None) -> World:
        """The pattern's own rule and edges take the place of those given, unless the settings fix them."""
        rule = self._settings.rule or pattern.rule or rule
        if pattern.grid and (pattern.grid.width, pattern.grid.height) == (self.width, self.height):
            edges = self._settings.edges or pattern.grid.edges
        edges = own_edges or edges
        if edges == "infinite" and (pattern.width > self.width or pattern.height > self.height):
            return self.of_cells(pattern.cells, rule, edges)
        return self.of_cells(place(pattern, self.width, self.height), rule, edges)

    def run_of(
        self, source: Fill | Pattern, rule: Rule, edges: str, chosen: bool, own_edges: str | None = None
    ) -> Run:
        """`own_edges`, which somebody has asked for with a pattern, overrule its file and the settings."""
        if isinstance(source, Fill):
            return Run(self._of_soup(source, rule, edges), chosen, soup=source)
        return Run(self._of_pattern(source, rule, edges, own_edges), chosen, name=source.name or "pattern")

    def amended(self, moment: Moment, rule: Rule | None = None, edges: str | None = None) -> Moment:
        """Return the moment, and its run's start, under another rule or edges: itself, if neither is new."""
        laws = rule or moment.world.rule, edges or moment.world.edges
        if laws == (moment.world.rule, moment.world.edges):
            return moment
        world = self._changed(moment.world, *laws)
        return Moment(
            world, moment.generation, replace(moment.run, start=self._changed(moment.run.start, *laws))
        )

    def surface_of(self, world: World) -> Surface:
        return OPEN_PLANE if world.edges == "infinite" else Surface(world.edges, self.width, self.height)

    def _changed(self, world: World, rule: Rule, edges: str) -> World:
        """Return the same cells under another rule or edges. From the open plane, only those in view."""
        if isinstance(world, FixedWorld) and edges != "infinite":
            return world.under(rule, edges)
        cells, camera = listed_cells(world), camera_of(world)
        if camera and edges != "infinite":
            left = camera.left + self.width * (camera.zoom - 1) // 2
            top = camera.top + self.height * (camera.zoom - 1) // 2
            moved = ((x - left, y - top) for x, y in cells)
            cells = frozenset((x, y) for x, y in moved if 0 <= x < self.width and 0 <= y < self.height)
        return self.of_cells(cells, rule, edges, camera)

    def later(self, world: World, generations: int, report: Report) -> World:
        from lifeled.life.jump import jump

        is_open = world.edges == "infinite"
        surface = self.surface_of(world)
        engine = jump(world.cells(), world.rule, surface, generations, self._settings.engine, report)
        # hashlife makes the jump, but the default engine takes single steps faster.
        if not is_open or (not self._settings.engine and engine.population <= _HANDED_OVER_CELLS):
            return self.of_cells(engine.cells(), world.rule, world.edges)
        from lifeled.world.open_plane import OpenWorld

        return self._aimed(OpenWorld.from_engine(engine, world.rule, self.width, self.height))

    def as_pattern(self, world: World, name: str = "", comments: tuple[str, ...] = ()) -> Pattern:
        board = None if world.edges == "infinite" else (self.width, self.height, world.edges)
        return pattern_of(listed_cells(world), world.rule, name, board, comments)

    def _aimed(self, world: "OpenWorld") -> "OpenWorld":
        if self._settings.camera == "fixed":
            world.follow(False)
        return world
