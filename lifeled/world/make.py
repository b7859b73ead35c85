"""Make worlds from cells, fills and patterns. The open plane is imported only when it is used."""

from typing import TYPE_CHECKING, cast

from lifeled.errors import LifeledError
from lifeled.life.arrays import to_array
from lifeled.life.board import NO_DYING, Board, Dying
from lifeled.life.engines import create_engine
from lifeled.life.engines.base import Engine, board_of
from lifeled.life.engines.tiles import AnyCells, Tiles
from lifeled.life.fills.fill import Fill
from lifeled.life.geometry import OPEN_PLANE, Box, Surface
from lifeled.life.rule import Rule
from lifeled.life.work import Report
from lifeled.patterns.pattern import Pattern, pattern_of
from lifeled.patterns.place import place
from lifeled.settings.definitions import Settings
from lifeled.world.base import CameraState, FixedWorld, World

if TYPE_CHECKING:
    from lifeled.world.open_plane import OpenWorld


def world_of_cells(
    settings: Settings,
    cells: AnyCells,
    rule: Rule,
    edges: str,
    camera: CameraState | None = None,
    dying: Dying = NO_DYING,
) -> World:
    if not (surface := Surface(edges, *settings.size)).is_open:
        return FixedWorld(board_of(cells, rule, surface, dying), settings.engine)
    return _open_world(settings, create_engine(settings.engine, cells, rule, OPEN_PLANE), camera)


def _open_world(settings: Settings, engine: Engine, camera: CameraState | None = None) -> World:
    from lifeled.world.open_plane import OpenWorld

    world = OpenWorld(engine, *settings.size, camera)
    if not camera:
        world.follow(settings.camera == "follow")
    return world


def empty_world(settings: Settings) -> World:
    """Return an empty world under the table's own rule and edges. It refuses those that cannot run."""
    return world_of_cells(settings, (), settings.rule, settings.edges)


def world_of_fill(settings: Settings, fill: Fill) -> World:
    width, height = size = fill.recipe.width, fill.recipe.height
    if size != settings.size:
        raise LifeledError(
            f"the fill {fill.code} is {width}x{height} and the matrix is "
            f"{settings.size[0]}x{settings.size[1]}",
            f"replay it with --size {width}x{height}",
            "it needs a table of that size",
        )
    tiles = Tiles.of_array(to_array(fill.bits, *size))
    return world_of_cells(settings, tiles, settings.rule, settings.edges)


def edges_for(settings: Settings, pattern: Pattern) -> str:
    """A pattern brings its own edges only from a board of this size, unless the table's are fixed."""
    grid = pattern.grid
    if grid and (grid.width, grid.height) == settings.size and not settings.is_fixed("edges"):
        return grid.edges
    return settings.edges


def world_of_pattern(settings: Settings, pattern: Pattern, edges: str | None = None) -> World:
    """Return the pattern under its own rule and edges, unless a flag or the config file fixes them.

    `edges`, which somebody has asked for with this pattern, overrule both.
    """
    width, height = settings.size
    rule = settings.fixed_rule or pattern.rule or settings.rule
    edges = edges or edges_for(settings, pattern)
    if Surface(edges).is_open and (pattern.width > width or pattern.height > height):
        return world_of_cells(settings, pattern.tiles, rule, edges)
    cells, dying = place(pattern, width, height)
    return world_of_cells(settings, cells, rule, edges, dying=dying)


def world_under(settings: Settings, world: World, rule: Rule, edges: str) -> World:
    """Return the same cells under another rule or edges. Leaving the open plane keeps only those in view."""
    camera = world.camera
    if not camera or Surface(edges).is_open:
        return world_of_cells(settings, world.tiles(), rule, edges, camera, world.dying())
    width, height = settings.size
    left = camera.left + width * (camera.zoom - 1) // 2
    top = camera.top + height * (camera.zoom - 1) // 2
    seen = open_plane(world).board_of(Box(left, top, width, height))
    return FixedWorld(Board(width, height, seen.bits, rule, edges), settings.engine)


def world_later(settings: Settings, world: World, generations: int, report: Report) -> World:
    from lifeled.life.jump import jump
    from lifeled.world.open_plane import MAX_POPULATION

    rule, dying = world.rule, world.dying()
    engine = jump(world.tiles(), rule, world.surface, generations, settings.engine, report, dying)
    if world.is_open and (settings.engine or engine.population > MAX_POPULATION):
        return _open_world(settings, engine)
    # hashlife may have made the jump, but the default engine takes single steps faster.
    return world_of_cells(settings, engine.tiles(), rule, world.edges, dying=engine.dying())


def as_pattern(world: World, name: str = "") -> Pattern:
    """Return the world's cells. It must not change meanwhile, which matters in another thread."""
    edges, width, height = world.surface
    return pattern_of(world.tiles(), world.rule, name, (width, height, edges), dying=world.dying())


def open_plane(world: World) -> "OpenWorld":
    """Return the world as an open plane, or refuse a camera command on a fixed board."""
    if not world.is_open:
        raise LifeledError("only the open plane has a camera", "use infinite edges", "choose it in Settings")
    return cast("OpenWorld", world)


def keep_fixed_camera(present: World, past: World) -> None:
    """Aim the past's camera like the present's, if somebody has fixed that one."""
    camera = present.camera
    if camera and not camera.following and past.is_open:
        plane, zoom = open_plane(past), camera.zoom
        plane.zoom_to(zoom)
        plane.pan((camera.left - plane.camera.left) // zoom, (camera.top - plane.camera.top) // zoom)
