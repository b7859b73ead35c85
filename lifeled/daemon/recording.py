"""What a simulation writes as it goes: a trace, a GIF, and its progress."""

import json
from collections.abc import Callable
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from lifeled.daemon.daemon import Table
from lifeled.daemon.loop import Attendant
from lifeled.render.diffuser import diffused
from lifeled.render.frame import as_seen


def picture_of(table: Table) -> NDArray[np.uint8]:
    return diffused(as_seen(table.frame, table.settings.layout, table.settings.color_order))


class Tracer(Attendant):
    needs_every_frame = True

    def __init__(self, table: Table, file: BinaryIO) -> None:
        self._table, self._file = table, file

    def saw_frame(self, now: float) -> None:
        player, frame = self._table.player, self._table.frame
        line = {
            "t": round(now, 6),
            "run": player.timeline.number,
            "generation": player.timeline.generation,
            "paused": player.look.paused,
            "rows": player.timeline.view.rows(),
            "leds": frame.leds.hex(),
            "milliamps": frame.milliamps,
        }
        self._file.write(json.dumps(line).encode() + b"\n")


class Filmer(Attendant):
    needs_every_frame = True

    def __init__(self, table: Table, file: BinaryIO) -> None:
        from lifeled.render.gif import MIN_DELAY, GifWriter

        self._table, self._gif, self._gap = table, GifWriter(file), MIN_DELAY
        self._filmed = b""
        self._next = self._time = 0

    def saw_frame(self, now: float) -> None:
        self._time = round(now * 100)
        if self._time >= self._next and self._table.frame.leds != self._filmed:
            self._gif.add(picture_of(self._table), self._time)
            self._filmed, self._next = self._table.frame.leds, self._time + self._gap

    def finish(self) -> None:
        self._gif.finish(self._time)


class Reporter(Attendant):
    needs_every_frame = True  # so that a simulation is the same whatever it writes

    def __init__(self, report: Callable[[int], None]) -> None:
        self._report = report

    def saw_frame(self, now: float) -> None:
        self._report(int(now))
