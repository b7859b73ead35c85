"""What a simulation writes as it goes: a trace, a GIF, and its progress."""

import json
from collections.abc import Callable
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from lifeled.daemon.daemon import Daemon
from lifeled.daemon.loop import LoopHook
from lifeled.render.photo import MIN_DELAY, GifWriter, diffused


def photo_of(daemon: Daemon) -> NDArray[np.uint8]:
    """Return the matrix behind its diffuser, decoded from the bytes, so that it shows what LEDs would."""
    frame = daemon.output.frame
    return diffused(daemon.output.encoder.decode(frame) * np.float32(frame.exposure))


class Tracer(LoopHook):
    needs_every_frame = True

    def __init__(self, daemon: Daemon, file: BinaryIO) -> None:
        self._daemon, self._file = daemon, file

    def saw_frame(self, now: float) -> None:
        table, frame = self._daemon.table, self._daemon.output.frame
        line: dict[str, object] = {
            "t": round(now, 6),
            "run": table.game.number,
            "generation": table.game.generation,
            "paused": table.paused,
            "scene": table.scene,
            "rows": table.game.view.rows(),
            "leds": frame.leds.hex(),
            "milliamps": frame.milliamps,
        }
        if states := table.game.view.state_rows():
            line["states"] = states
        self._file.write(json.dumps(line).encode() + b"\n")


class GifRecorder(LoopHook):
    needs_every_frame = True

    def __init__(self, daemon: Daemon, file: BinaryIO) -> None:
        self._daemon, self._gif = daemon, GifWriter(file)
        self._filmed = b""
        self._next = self._time = 0

    def saw_frame(self, now: float) -> None:
        self._time = round(now * 100)
        if self._time >= self._next and self._daemon.output.frame.leds != self._filmed:
            self._gif.add(photo_of(self._daemon), self._time)
            self._filmed, self._next = self._daemon.output.frame.leds, self._time + MIN_DELAY

    def finish(self) -> None:
        self._gif.finish(self._time)


class Reporter(LoopHook):
    needs_every_frame = True  # so that a simulation is the same whatever it writes

    def __init__(self, report: Callable[[int], None]) -> None:
        self._report = report

    def saw_frame(self, now: float) -> None:
        self._report(int(now))
