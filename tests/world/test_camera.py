import itertools
import random

import pytest

from lifeled.life.rule import LIFE
from tests.life.engines.plane import gliders_flying_apart, soup
from tests.life.fate.asking import cells_of
from tests.world.making import open_world

SIZES = [(16, 16), (64, 32)]


def film(world, generations):
    """Step the world, and return the camera of each generation."""
    cameras = [world.camera]
    for _ in range(generations):
        world.step()
        cameras.append(world.camera)
    return cameras


def in_sight(world, cells):
    view = world.view()
    height, width = view.density.shape
    return {
        (x, y)
        for x, y in cells
        if 0 <= x - view.left < width * view.zoom and 0 <= y - view.top < height * view.zoom
    }


def moves(cameras):
    """Return each generation's move in LEDs, apart from changes of zoom."""
    pairs = [(one, next) for one, next in itertools.pairwise(cameras) if one.zoom == next.zoom]
    return [((b.left - a.left) // a.zoom, (b.top - a.top) // a.zoom) for a, b in pairs]


def reversals(cameras):
    along = [[step for step in axis if step] for axis in zip(*moves(cameras), strict=True)]
    return sum(one * next < 0 for steps in along for one, next in itertools.pairwise(steps))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("name", ["glider", "lwss", "mwss", "hwss", "loafer"])
def test_a_spaceship_stays_wholly_in_sight_and_the_camera_never_turns_back(name, flipped, size):
    world, cameras = open_world(cells_of(name, -500, 900, flipped, flipped), LIFE, *size), []
    for _ in range(300):
        world.step()
        cameras.append(world.camera)
        assert world.view().alive.sum() == world.population
    assert {camera.zoom for camera in cameras} == {1}
    assert max(abs(step) for move in moves(cameras) for step in move) == 1
    assert reversals(cameras) == 0


@pytest.mark.parametrize("name", ["glider", "lwss"])
def test_the_camera_keeps_an_even_pace_with_a_ship(name):
    steps = [dx for dx, _ in moves(film(open_world(cells_of(name, -99), LIFE, 16, 16), 200))][100:]
    moving = [generation for generation, dx in enumerate(steps) if dx]
    assert {b - a for a, b in itertools.pairwise(moving)} == {4 if name == "glider" else 2}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", ["gosper-glider-gun", "simkin-glider-gun", "pulsar", "twin-bees-shuttle"])
def test_a_gun_or_an_oscillator_is_shown_whole_by_a_camera_that_does_not_stir(name, size):
    cells = cells_of(name, 1000, -1000)
    world = open_world(cells, LIFE, *size)
    assert len(set(film(world, 1500))) == 1
    assert in_sight(world, cells) == cells


@pytest.mark.parametrize("size", SIZES)
def test_the_camera_stays_with_the_debris_when_gliders_escape(size):
    world = open_world(cells_of("r-pentomino", -50), LIFE, *size)
    assert reversals(film(world, 1300)) <= 8
    assert len(set(film(world, 1500))) == 1
    debris = {(x, y) for x, y in world.cells() if abs(x) + abs(y) < 300}
    assert len(debris) == 86
    assert len(in_sight(world, debris)) >= 0.8 * len(debris)
    assert world.camera.zoom * size[0] <= 128


def test_one_block_outweighs_a_larger_ship_that_leaves():
    block = cells_of("block", 7, 2)
    world = open_world(block | cells_of("glider", 7, 8), LIFE, 16, 16)
    assert len(set(film(world, 300))) == 1


def test_of_ships_that_part_it_follows_one_without_zooming_out():
    world = open_world(gliders_flying_apart(), LIFE, 16, 16)
    cameras = film(world, 400)
    assert (world.camera.zoom, world.view().alive.sum(), reversals(cameras)) == (1, 5, 0)


def test_it_zooms_out_by_steps_to_keep_a_puffers_trail():
    world = open_world(cells_of("blinker-puffer"), LIFE, 16, 16)
    zooms = [zoom for zoom, _ in itertools.groupby(camera.zoom for camera in film(world, 900))]
    assert zooms == [2, 4, 8, 16, 32]
    assert len(in_sight(world, world.cells())) >= 0.8 * world.population


def test_it_zooms_in_again_on_what_is_left():
    world = open_world(cells_of("row-6", -200) | cells_of("block"), LIFE, 16, 16)
    assert world.camera.zoom == 16
    film(world, 100)
    assert (world.camera.zoom, world.view().alive.sum()) == (1, 4)


@pytest.mark.parametrize("seed", range(8))
def test_a_fill_is_filmed_calmly(seed):
    world = open_world(soup(random.Random(seed), 16, 16), LIFE, 16, 16)
    cameras = film(world, 600)
    assert max(abs(step) for move in moves(cameras) for step in move) <= 1
    assert sum(move != (0, 0) for move in moves(cameras)) <= 60
    assert len(moves(cameras)) >= 600 - 6
    assert world.view().alive.any() == (world.population > 0)


def test_following_again_finds_the_action_from_far_away():
    world = open_world(cells_of("pulsar"), LIFE, 16, 16)
    world.pan(10**6, -(10**6))
    assert len(set(film(world, 50))) == 1
    world.follow(True)
    film(world, 10)
    assert world.view().alive.sum() == world.population


@pytest.mark.parametrize("size", [(1, 1), (1, 30), (2, 2), (256, 1)])
def test_the_smallest_matrices_still_show_something(size):
    world = open_world(cells_of("r-pentomino", -1, -1), LIFE, *size)
    film(world, 150)
    assert world.view().alive.any()
    assert world.camera.zoom <= 128


def test_a_copy_replays_the_same_film_whatever_the_original_does():
    world = open_world(cells_of("acorn"), LIFE, 16, 16)
    copies, cameras = [], []
    for _ in range(7):
        copies.append(world.copy())
        cameras += film(world, 37)[1:]
    world.pan(5, 5)
    for index, copy in enumerate(copies):
        assert film(copy, len(cameras) - 37 * index)[1:] == cameras[37 * index :]


@pytest.mark.parametrize("engine", ["bitboard", "sparse", "hashlife"])
def test_the_film_does_not_depend_on_the_engine(engine):
    worlds = [open_world(cells_of("r-pentomino"), LIFE, 16, 16, name) for name in (None, engine)]
    assert film(worlds[0], 250) == film(worlds[1], 250)
    assert (worlds[0].view().padded == worlds[1].view().padded).all()
