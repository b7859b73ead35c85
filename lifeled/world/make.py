"""Make worlds from cells, fills and patterns. The open plane is imported only when it is used."""

from collections.abc import Collection
from typing import TYPE_CHECKING, cast

from lifeled.errors import LifeledError
from lifeled.life.arrays import to_array
from lifeled.life.board import NO_DYING, Board, Cell, Dying
from lifeled.life.fills.fill import Fill
from lifeled.life.geometry import Box
from lifeled.life.rule import Rule
from lifeled.life.work import Report, Work
from lifeled.patterns.packing import MAX_PACKED_CELLS
from lifeled.patterns.pattern import Pattern, pattern_of
from lifeled.patterns.place import place, place_dying
from lifeled.settings.definitions import Settings
from lifeled.world.base import World
from lifeled.world.fixed import FixedWorld

if TYPE_CHECKING:
    from lifeled.life.engines.tiles import Tiles
    from lifeled.world.camera import CameraState
    from lifeled.world.open_plane import OpenWorld


def world_of_cells(
    settings: Settings,
    cells: "Collection[Cell] | Tiles",
    rule: Rule,
    edges: str,
    camera: "CameraState | None" = None,
    dying: Dying = NO_DYING,
) -> World:
    if edges != "infinite":
        listed = cells if isinstance(cells, Collection) else cells.cells()
        return FixedWorld(Board.from_cells(*settings.size, listed, rule, edges, dying), settings.engine)
    from lifeled.world.open_plane import OpenWorld

    world = OpenWorld(cells, rule, *settings.size, settings.engine, camera)
    return world if camera else _with_camera_setting(settings, world)


def empty_world(settings: Settings) -> World:
    """Return an empty world under the table's own rule and edges. It refuses those that cannot run."""
    return world_of_cells(settings, (), settings.rule, settings.edges)


def world_of_fill(settings: Settings, fill: Fill) -> World:
    width, height = size = fill.recipe.width, fill.recipe.height
    if size != settings.size:
        raise LifeledError(
            f"the fill {fill.code} is {width}x{height} and the matrix is "
            f"{settings.size[0]}x{settings.size[1]}; replay it with --size {width}x{height}."
        )
    if settings.edges == "infinite":
        from lifeled.life.engines.tiles import Tiles

        tiles = Tiles.of_array(to_array(fill.bits, *size))
        return world_of_cells(settings, tiles, settings.rule, settings.edges)
    return FixedWorld(Board(*size, fill.bits, settings.rule, settings.edges), settings.engine)


def world_of_pattern(settings: Settings, pattern: Pattern, edges: str | None = None) -> World:
    """Return the pattern under its own rule and edges, unless a flag or the config file fixes them.

    `edges`, which somebody has asked for with this pattern, overrule both.
    """
    width, height = settings.size
    rule, grid = settings.fixed_rule or pattern.rule or settings.rule, pattern.grid
    if not edges and grid and (grid.width, grid.height) == settings.size and not settings.is_fixed("edges"):
        edges = grid.edges
    edges = edges or settings.edges
    if edges == "infinite" and (pattern.width > width or pattern.height > height):
        return world_of_cells(settings, pattern.cells, rule, edges)
    cells, dying = place(pattern, width, height), place_dying(pattern, width, height)
    return world_of_cells(settings, cells, rule, edges, dying=dying)


def world_under(settings: Settings, world: World, rule: Rule, edges: str) -> World:
    """Return the same cells under another rule or edges. Leaving the open plane keeps only those in view."""
    width, height = settings.size
    if not (camera := world.camera):
        return world_of_cells(settings, world.cells(), rule, edges, dying=world.dying())
    if edges == "infinite":
        return world_of_cells(settings, open_plane(world).tiles(), rule, edges, camera)
    left = camera.left + width * (camera.zoom - 1) // 2
    top = camera.top + height * (camera.zoom - 1) // 2
    return world_of_cells(
        settings, open_plane(world).board_of(Box(left, top, width, height)).cells, rule, edges
    )


def world_later(settings: Settings, world: World, generations: int, report: Report) -> World:
    from lifeled.life.jump import jump

    engine = jump(
        world.cells(), world.rule, world.surface, generations, settings.engine, report, world.dying()
    )
    if not world.is_open:
        return world_of_cells(settings, engine.cells(), world.rule, world.edges, dying=engine.dying())
    from lifeled.world.open_plane import MAX_POPULATION, OpenWorld

    # hashlife makes the jump, but the default engine takes single steps faster.
    if not settings.engine and engine.population <= MAX_POPULATION:
        return world_of_cells(settings, engine.tiles(), world.rule, world.edges)
    return _with_camera_setting(settings, OpenWorld.from_engine(engine, world.rule, *settings.size))


def as_pattern(settings: Settings, world: World, name: str = "") -> Work[Pattern]:
    """Return the world's cells. It must not change meanwhile."""
    if not world.is_open:
        return pattern_of(world.cells(), world.rule, name, (*settings.size, world.edges), dying=world.dying())
    from lifeled.patterns.packed_tiles import pattern_of_tiles

    return (yield from pattern_of_tiles(open_plane(world).tiles(), pattern_of((), world.rule, name)))


def check_listable(world: World, instead: str) -> None:
    """Refuse a job that needs each cell by itself, if they would take too much of a small Pi's memory."""
    if world.population > MAX_PACKED_CELLS:
        raise LifeledError(
            f"the pattern has {world.population:,} cells, and the table does that for at most "
            f"{MAX_PACKED_CELLS:,}; use {instead}."
        )


def open_plane(world: World) -> "OpenWorld":
    """Return the world as an open plane, or refuse a camera command on a fixed board."""
    if not world.is_open:
        raise LifeledError("only the open plane has a camera; use infinite edges.")
    return cast("OpenWorld", world)


def keep_fixed_camera(present: World, past: World) -> None:
    """Aim the past's camera like the present's, if somebody has fixed that one."""
    camera = present.camera
    if camera and not camera.following and past.is_open:
        plane, zoom = open_plane(past), camera.zoom
        plane.zoom_to(zoom)
        plane.pan((camera.left - plane.camera.left) // zoom, (camera.top - plane.camera.top) // zoom)


def _with_camera_setting(settings: Settings, world: "OpenWorld") -> "OpenWorld":
    world.follow(settings.camera == "follow")
    return world
