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


class Recording(LoopHook):
    needs_every_frame = True  # with no file too, so that a simulation is the same whatever it writes

    def __init__(
        self, daemon: Daemon, report: Callable[[int], None], trace: BinaryIO | None, gif: BinaryIO | None
    ) -> None:
        self._daemon, self._report, self._trace = daemon, report, trace
        self._gif = GifWriter(gif) if gif else None
        self._filmed = b""
        self._next = self._time = 0  # in hundredths of a second

    def saw_frame(self, now: float) -> None:
        self._report(int(now))
        if self._trace:
            self._trace.write(json.dumps(self._trace_line(now)).encode() + b"\n")
        leds, self._time = self._daemon.output.frame.leds, round(now * 100)
        if self._gif and self._time >= self._next and leds != self._filmed:
            self._gif.add(photo_of(self._daemon), self._time)
            self._filmed, self._next = leds, self._time + MIN_DELAY

    def finish(self) -> None:
        if self._gif:
            self._gif.finish(self._time)

    def _trace_line(self, now: float) -> dict[str, object]:
        table, frame = self._daemon.table, self._daemon.output.frame
        line: dict[str, object] = {
            "t": round(now, 6),
            "run": table.game.number,
            "generation": table.game.generation,
            "paused": table.paused,
            "scene": table.scene,
            "rows": table.view.rows(),
            "leds": frame.leds.hex(),
            "milliamps": frame.milliamps,
        }
        if states := table.view.state_rows():
            line["states"] = states
        return line
