from lifeled.life.engines import create_engine
from lifeled.life.geometry import OPEN_PLANE
from lifeled.world.open_plane import OpenWorld


def open_world(cells, rule, width, height, engine=None, camera=None):
    return OpenWorld(create_engine(engine, cells, rule, OPEN_PLANE), width, height, camera)
