"""The state that survives a restart, and its format. Every later lifeled must read what this one writes."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from lifeled.errors import LifeledError, quoted
from lifeled.life.fills.fill import parse_fill_code
from lifeled.patterns.packing import MAX_PACKED_CELLS
from lifeled.patterns.pattern import one_line
from lifeled.render.renderer import Look
from lifeled.settings import values
from lifeled.settings.definitions import SPECS
from lifeled.show.history import Moment, Run
from lifeled.show.schedule import Laws
from lifeled.world.base import World
from lifeled.world.make import Worlds, camera_of

VERSION = 1


@dataclass(frozen=True)
class Snapshot:
    """`asked` is what the settings asked for at the time."""

    size: tuple[int, int]
    moment: Moment
    look: Look
    laws: Laws
    asked: dict[str, object]


def encode_snapshot(snapshot: Snapshot) -> bytes:
    moment, run = snapshot.moment, snapshot.moment.run
    if moment.world.population > MAX_PACKED_CELLS:  # only a long jump gets there
        moment = Moment(run.start, 0, run)
    document = {
        "version": VERSION,
        "size": snapshot.size,
        "generation": moment.generation,
        **snapshot.look._asdict(),
        "fills": {"rule": str(snapshot.laws.rule), "edges": snapshot.laws.edges},
        "asked": snapshot.asked,
        "board": _encode_world(moment.world),
        "run": {
            "name": run.name,
            "soup": run.soup and run.soup.code,
            "chosen": run.chosen,
            "start": _encode_world(run.start),
        },
    }
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def _encode_world(world: World) -> dict[str, Any]:
    camera = camera_of(world)
    cells = sorted(world.cells())
    return {
        "rule": str(world.rule),
        "edges": world.edges,
        "camera": camera and asdict(camera),
        "cells": cells,
    }


def decode_snapshot(data: bytes, worlds: Worlds) -> Snapshot:
    """Return the snapshot, or raise LifeledError with what follows "the file" in saying why not."""
    try:
        document = json.loads(data)
        if _typed(document["version"], int) > VERSION:
            raise LifeledError(f"is from a newer lifeled (format {quoted(document['version'])})")
        size = values.size(document["size"])
        if size != (worlds.width, worlds.height):
            raise LifeledError(f"is of a {size[0]}x{size[1]} matrix")
        return _decode(document, size, worlds)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        raise LifeledError("is damaged") from None


def _decode(document: Any, size: tuple[int, int], worlds: Worlds) -> Snapshot:
    try:
        about = document["run"]
        soup = None if about["soup"] is None else parse_fill_code(about["soup"])
        start, name = _decode_world(about["start"], worlds), one_line(_typed(about["name"], str))
        run = Run(start, _typed(about["chosen"], bool), soup, name)
        generation = values.whole(0, 10**30)(document["generation"])
        moment = Moment(_decode_world(document["board"], worlds), generation, run)
        chosen = {name: SPECS[name].read(document[name]) for name in Look._fields if name != "paused"}
        look = Look(**chosen, paused=_typed(document["paused"], bool))
        laws = _decode_laws(document["fills"])
        worlds.of_cells((), *laws)
    except LifeledError as error:
        raise LifeledError(f"cannot be used ({str(error).partition(';')[0]})") from None
    return Snapshot(size, moment, look, laws, _typed(document["asked"], dict))


def _decode_laws(saved: Any) -> Laws:
    return Laws(SPECS["rule"].read(saved["rule"]), SPECS["edges"].read(saved["edges"]))


def _decode_world(saved: Any, worlds: Worlds) -> World:
    camera = None
    if saved["camera"] is not None:
        from lifeled.world.camera import CameraState, check_zoom

        left, top, zoom = (_typed(saved["camera"][key], int) for key in ("left", "top", "zoom"))
        check_zoom(zoom)
        camera = CameraState(
            left - left % zoom, top - top % zoom, zoom, _typed(saved["camera"]["following"], bool)
        )
    cells = [(_typed(x, int), _typed(y, int)) for x, y in saved["cells"]]
    return worlds.of_cells(cells, *_decode_laws(saved), camera)


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value
