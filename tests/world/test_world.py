import pytest

from lifeled import Board
from lifeled.errors import LifeledError
from lifeled.life.engines import ENGINES_FOR_EDGES
from lifeled.life.engines.base import Outgrown
from lifeled.life.fate.endings import Ending
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.jump import jump
from lifeled.life.rule import LIFE
from lifeled.life.work import finish
from lifeled.world.base import CameraState, FixedWorld
from lifeled.world.open_plane import OpenWorld
from tests.life.engines.plane import GLIDER, moved
from tests.life.fate.asking import cells_of
from tests.world.making import open_world


def run_out(world, generations):
    for _ in range(generations):
        world.step()


def test_cells_on_the_matrix_stay_where_they_are_and_others_are_centered():
    assert open_world({(0, 0), (3, 1)}, LIFE, 4, 2).view().rows() == ["O...", "...O"]
    assert open_world(cells_of("block", -70, 9), LIFE, 4, 4).view().rows() == ["....", ".OO.", ".OO.", "...."]


def test_the_views_border_shows_what_lies_beyond():
    view = open_world({(-1, -1), (2, 0)}, LIFE, 2, 1, camera=CameraState(0, 0, 1, False)).view()
    assert view.padded.tolist() == [[255, 0, 0, 0], [0, 0, 0, 255], [0, 0, 0, 0]]


def test_zoomed_out_an_led_is_brighter_the_more_crowded_and_never_dark_for_a_cell():
    cells = {
        (64 * block + n % 64, n // 64)
        for block, count in enumerate((0, 1, 50, 500, 4096))
        for n in range(count)
    }
    [row] = open_world(cells, LIFE, 5, 1, camera=CameraState(0, 0, 64, False)).view().density.tolist()
    assert 0 == row[0] < row[1] < row[2] < row[3] < row[4] == 255


def test_pan_counts_leds_and_zoom_keeps_the_center():
    world = open_world(GLIDER, LIFE, 16, 16)
    world.zoom_to(4)
    assert world.camera == CameraState(-24, -24, 4, False)
    world.follow(True)
    world.pan(2, -1)
    assert world.camera == CameraState(-16, -28, 4, False)
    world.zoom_to(1)
    assert world.camera == CameraState(8, -4, 1, False)


@pytest.mark.parametrize("zoom", [0, -2, 3, 2**61])
def test_a_bad_zoom_changes_nothing(zoom):
    world = open_world(GLIDER, LIFE, 16, 16)
    with pytest.raises(LifeledError, match="power of two"):
        world.zoom_to(zoom)
    assert world.camera == CameraState(0, 0, 1, True)


def test_an_edit_is_in_matrix_positions_and_spares_what_is_out_of_sight():
    world = open_world({(100, 50), (101, 50), (0, 0)}, LIFE, 8, 8, camera=CameraState(100, 50, 1, True))
    world.edit(add=[(0, 0), (3, 4)], remove=[(0, 0), (1, 0)])
    assert world.cells() == {(100, 50), (103, 54), (0, 0)}


def test_zoomed_out_an_edit_is_still_counted_in_cells():
    world = open_world({(47, 47), (48, 48)}, LIFE, 16, 16, camera=CameraState(32, 32, 8, False))
    world.edit(moved(GLIDER, 3, 3), [(15, 15)])
    assert world.cells() == moved(GLIDER, 35, 35) | {(48, 48)}


def test_an_edit_beyond_all_reach_is_refused_and_the_camera_comes_back():
    world = open_world(GLIDER, LIFE, 16, 16)
    world.zoom_to(2**60)
    world.pan(1000, 1000)
    with pytest.raises(LifeledError, match="zoom in or pan back"):
        world.edit(GLIDER, ())
    world.follow(True)
    run_out(world, 80)
    assert (world.camera.zoom, world.view().alive.sum()) == (1, 5)


def test_an_empty_plane_runs_and_has_ended():
    world = open_world((), LIFE, 16, 16)
    run_out(world, 20)
    assert not world.view().alive.any()
    assert finish(world.look_ahead()) == Ending(0, 1, 0)


def test_looking_ahead_counts_from_when_it_was_asked():
    world = open_world(cells_of("r-pentomino"), LIFE, 16, 16)
    run_out(world, 100)
    work = world.look_ahead()
    run_out(world, 5)
    world.edit(GLIDER, ())
    assert finish(work) == Ending(1003, 4, 116)


@pytest.mark.parametrize("engine", ["bitboard", "hashlife"])
def test_a_spacefiller_meets_the_limit_and_stays_whole(engine):
    world = open_world(cells_of("spacefiller"), LIFE, 16, 16, engine)
    assert finish(world.look_ahead()) is None
    with pytest.raises(Outgrown, match="limit of 5,256; the default engine"):
        run_out(world, 300)
    cells = world.cells()
    with pytest.raises(Outgrown):
        world.step()
    assert world.cells() == cells
    assert 5256 < len(cells) < 6000


def test_a_bitboard_meets_a_limit_when_gliders_stretch_it():
    world = open_world(moved(GLIDER, 920, 920) | cells_of("block"), LIFE, 16, 16, "bitboard")
    with pytest.raises(Outgrown, match="4 MB"):
        run_out(world, 400)


def test_a_world_too_large_to_step_or_edit_can_still_be_seen():
    world = OpenWorld(jump(cells_of("gosper-glider-gun"), LIFE, OPEN_PLANE, 10**9), 16, 16)
    assert world.view().alive.diagonal().sum() >= 8
    assert finish(world.look_ahead()) is None
    for refused in (world.step, lambda: world.edit(GLIDER, ())):
        with pytest.raises(Outgrown, match="166,666,713 cells"):
            refused()


def test_after_a_long_jump_the_camera_leaves_the_gliders_for_the_debris():
    world = OpenWorld(jump(cells_of("r-pentomino"), LIFE, OPEN_PLANE, 10**18), 64, 32)
    run_out(world, 80)
    assert world.camera.zoom <= 4
    assert world.view().alive.sum() >= 20


@pytest.mark.parametrize("engine", ENGINES_FOR_EDGES["wrap"])
def test_an_edit_of_a_board_reaches_its_engine_and_no_copy(engine):
    board = Board.from_cells(9, 7, GLIDER)
    world = FixedWorld(board, engine)
    run_out(world, 4)
    twin = world.copy()
    world.edit(add=[(5, 5), (6, 5), (7, 5)], remove=moved(GLIDER, 1, 1))
    for each in (world, twin):
        each.step()
    assert (world.cells(), twin.board) == ({(6, 4), (6, 5), (6, 6)}, board.step(5))
