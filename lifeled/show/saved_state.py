"""The state that survives a restart, and its format. Every later lifeled must read what this one writes.

Settings are saved by key, and only those that were set live, so adding a setting never changes the format.
"""

import base64
import json
import zlib
from collections.abc import Collection, Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lifeled.errors import LifeledError, quoted
from lifeled.life.board import Cell
from lifeled.life.engines.tiles import Tiles
from lifeled.life.fills.fill import parse_fill_code
from lifeled.life.work import finish
from lifeled.patterns.packing import pack_tiles, unpack_tiles
from lifeled.patterns.pattern import MAX_CELLS, one_line
from lifeled.settings import values
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.store import Given
from lifeled.show.lesson import CHOICES, ROWS
from lifeled.show.old_states import from_version_1, from_version_2
from lifeled.show.program import Turn
from lifeled.show.runs import ClockFace, Drawing, LessonRow, Loaded, Moment, Origin, Run, Words
from lifeled.world.base import CameraState, World
from lifeled.world.make import world_of_cells

VERSION = 3
_SUBJECTS = {"pattern": Loaded, "drawing": Drawing, "text": Words, "clock": ClockFace, "lesson": LessonRow}
_CELL_BYTES = 16
# Room for three boards, each as large as a pattern may be, even if none could be compressed.
MAX_STATE_BYTES = 5 * MAX_CELLS * _CELL_BYTES


class State(NamedTuple):
    """Nothing in it changes afterward, so another thread may write it.

    Once read, its run's turn has only a number, since the program must be read under the present settings.
    """

    size: tuple[int, int]
    moment: Moment
    paused_by: Origin | None
    is_on: bool
    live: Mapping[str, Any]  # values as written, by key
    program: Mapping[str, Any] | None  # the same for what names the program, unless that is the usual one
    set_aside: Mapping[str, Any] | None  # and for what that replaced, if the timetable chose it
    given: Given
    plan: str | None  # the digest of what the flags and the file asked to be shown
    lesson: Mapping[str, Any] | None
    hidden: Collection[str] = ()  # live keys that had given way to a later scene, in version 2


def encode_state(state: State) -> bytes:
    moment, run, spawned = state.moment, state.moment.run, state.moment.spawned
    if moment.world.population > MAX_CELLS:  # only a long jump gets there
        moment = Moment(run.start, 0, run)
    document = {
        "version": VERSION,
        "size": state.size,
        "generation": moment.generation,
        "paused_by": state.paused_by and state.paused_by.value,
        "on": state.is_on,
        "live": state.live,
        "program": state.program,
        "set_aside": state.set_aside,
        "given": state.given,
        "plan": state.plan,
        "lesson": state.lesson,
        "board": _encode_world(moment.world),
        "run": {
            "subject": next((word for word in _SUBJECTS if _SUBJECTS[word] is type(run.subject)), "fill"),
            "details": [run.code] if run.code else run.subject,
            "origin": run.origin.value,
            "is_replay": run.is_replay,
            "tended": moment.tended,
            "turn": run.turn.number,
            "start": _encode_world(run.start),
            "spawned": _encode_world(spawned) if spawned and spawned.population <= MAX_CELLS else None,
        },
    }
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def _encode_world(world: World) -> dict[str, Any]:
    common: dict[str, Any] = {"rule": str(world.rule), "edges": world.edges, "camera": None}
    if camera := world.camera:
        return common | {"camera": camera._asdict(), "tiles": finish(pack_tiles(world.tiles()))}
    cells, dying = world.cells(), world.dying().items()
    points = np.fromiter(chain.from_iterable(cells), "<i8", 2 * len(cells)).reshape(-1, 2)
    # In order, the steps from cell to cell are small, and compress well.
    steps = np.diff(points[np.lexsort(points.T)], axis=0, prepend=0).astype("<i8")
    return common | {
        "steps": base64.b64encode(zlib.compress(steps.tobytes())).decode(),
        # Only a board has dying cells, so x, y and the state each fit a byte.
        "dying": base64.b64encode(bytes(chain.from_iterable((*at, state) for at, state in dying))).decode(),
    }


def decode_state(data: bytes, given: Given) -> State:
    """Return the state, or raise LifeledError with the words that follow "the file" in saying why not.

    `given` is what the config file and the flags ask for now.
    """
    try:
        document = json.loads(data)
        version = _typed(document["version"], int)
        document = from_version_1(document, given) if version == 1 else document
        document = from_version_2(document) if version <= 2 else document
        if version <= VERSION:
            return _decode(document)
    except (ArithmeticError, LifeledError, LookupError, RecursionError, TypeError, ValueError, zlib.error):
        raise LifeledError("is damaged") from None
    raise LifeledError(f"is from a newer lifeled (format {quoted(version)})")


def _decode(document: Any) -> State:
    run, size = document["run"], values.size(document["size"])
    turn = Turn(number=values.whole(0, 10**9)(run["turn"]))
    name, *more = run["details"]
    name, start = one_line(_typed(name, str)), _decode_world(run["start"], size)
    subject = parse_fill_code(name) if run["subject"] == "fill" else _SUBJECTS[run["subject"]](name, *more)
    moment = Moment(
        _decode_world(document["board"], size),
        values.whole(0, 10**30)(document["generation"]),
        Run(start, subject, Origin(run["origin"]), turn, bool(run.get("is_replay"))),
        _decode_world(run["spawned"], size) if run["spawned"] else None,
        _typed(run.get("tended", 0), int),
    )
    return State(
        size=size,
        moment=moment,
        paused_by=None if document["paused_by"] is None else Origin(document["paused_by"]),
        is_on=_typed(document["on"], bool),
        live=_typed(document["live"], dict),
        hidden=_typed(document.get("hidden", []), list),
        program=None if document["program"] is None else _typed(document["program"], dict),
        set_aside=None if document.get("set_aside") is None else _typed(document["set_aside"], dict),
        given={source: _typed(document["given"][source], dict) for source in ("file", "flag")},
        plan=document["plan"],
        lesson=None if document["lesson"] is None else _decode_question(document["lesson"]),
    )


def _decode_question(saved: Any) -> dict[str, Any]:
    return {
        "row": values.whole(ROWS[0], ROWS[-1])(saved["row"]),
        "speed": SPECS["speed"].read(saved["speed"]) if "speed" in saved else None,
        "guess": saved["guess"] if saved["guess"] in CHOICES else None,
        "is_answered": _typed(saved["is_answered"], bool),
        "id": _typed(saved.get("id", ""), str),
    }


def _decode_world(saved: Any, size: tuple[int, int]) -> World:
    camera = None
    if saved["camera"] is not None:
        left, top, zoom = (_typed(saved["camera"][key], int) for key in ("left", "top", "zoom"))
        camera = CameraState(left, top, zoom, _typed(saved["camera"]["following"], bool))
    cells: Collection[Cell] | Tiles
    if "tiles" in saved and saved["edges"] == "infinite":
        cells = unpack_tiles(saved["tiles"])
    elif "steps" in saved:
        cells = _cells_of_steps(saved["steps"])
    else:  # version 1 listed them
        cells = [(_typed(x, int), _typed(y, int)) for x, y in saved["cells"]]
    data = base64.b64decode(saved.get("dying", ""), validate=True)
    dying = {(x, y): state for x, y, state in zip(data[0::3], data[1::3], data[2::3], strict=True)}
    rule, edges = SPECS["rule"].read(saved["rule"]), SPECS["edges"].read(saved["edges"])
    return world_of_cells(Settings(size=size), cells, rule, edges, camera, dying)


def _cells_of_steps(text: str) -> list[Cell]:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(text, validate=True), (MAX_CELLS + 1) * _CELL_BYTES)
    if not unpacker.eof:
        raise ValueError
    columns, rows = np.frombuffer(data, "<i8").reshape(-1, 2).cumsum(axis=0).T.tolist()
    return list(zip(columns, rows, strict=True))


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value
