"""lifeled simulate: the daemon on a virtual clock."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import click
import numpy as np
from numpy.typing import NDArray

from lifeled.cli.options import DISPLAY_SETTINGS, TABLE_SETTINGS, setting_options
from lifeled.cli.progress import progress
from lifeled.daemon.clocks import VirtualClock, stopped_by_signals
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.loop import Loop, LoopHook
from lifeled.displays.base import Display
from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError
from lifeled.files import cannot_write, replacing
from lifeled.inputs import ScriptedButtons, read_press
from lifeled.render.photo import MIN_DELAY, GifWriter, diffused, write_png
from lifeled.settings import values
from lifeled.settings.spec import read_value
from lifeled.show.opening import Opening
from lifeled.system.config import load_store

MAX_SECONDS = 10**8
MAX_GIF_SECONDS = 3600


@click.command("simulate")
@click.option("--seconds", default="10", metavar="S", help="How long to simulate. Default: 10.")
@click.option(
    "--press",
    "presses",
    multiple=True,
    metavar="TIME:BUTTON[:HELD]",
    help="Press fill, pause, glider or any other button, for 0.1 seconds unless said. Repeatable.",
)
@click.option("--gif", type=Path, metavar="FILE", help="Write the whole run as an animated picture.")
@click.option("--png", type=Path, metavar="FILE", help="Write the last frame as a picture.")
@click.option("--trace", type=Path, metavar="FILE", help="Write a JSON line a frame; - is standard output.")
@click.option("--time-of-day", default="12:00", metavar="HH:MM", help="When the run starts. Default: 12:00.")
@click.option(
    "--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="Its day. Default: today."
)
@setting_options([*DISPLAY_SETTINGS, *TABLE_SETTINGS])
def command(
    seconds: str,
    presses: tuple[str, ...],
    gif: Path | None,
    png: Path | None,
    trace: Path | None,
    time_of_day: str,
    date: datetime | None,
    config: Path | None,
    **flags: Any,
) -> None:
    """Run the table on a virtual clock, and record it. The same --seed gives the same bytes.

    The trace has the bytes of the chosen --display, but no device is opened.
    """
    length = read_value(values.number(0, MAX_GIF_SECONDS if gif else MAX_SECONDS), seconds, "--seconds")
    clock = VirtualClock(length, read_value(values.time_of_day, time_of_day, "--time-of-day"), date)
    inputs = [ScriptedButtons([read_press(press) for press in presses])] if presses else []
    store = load_store(config, flags)
    folders = PatternFolders(store.settings)
    opening = Opening(store, folders)
    outputs = [os.path.realpath(path) for path in (gif, png, trace) if path]
    if len(set(outputs)) < len(outputs):
        raise LifeledError("two of --gif, --png and --trace name the same file", "give each its own")
    with contextlib.ExitStack() as stack:
        gif_file, png_file, trace_file = (
            stack.enter_context(_output(path)) if path else None for path in (gif, png, trace)
        )
        encoder = kind_of(store.settings).encoder()
        daemon = Daemon(opening.table(clock.cost_of, progress, clock.local_time), encoder, Display())
        stack.callback(folders.close)
        report = stack.enter_context(progress("Simulating", int(length)))
        recording = Recording(daemon, report, trace_file, gif_file)
        with stopped_by_signals(clock):
            Loop(daemon, clock, inputs, [recording]).run()
        recording.finish()
        if png_file:
            write_png(png_file, photo_of(daemon))
    if not outputs:
        last = daemon.status()
        click.echo("\n".join(last["rows"]))
        click.echo(f"run {last['run']}, generation {last['generation']}, {last['population']} alive")


@contextlib.contextmanager
def _output(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of an older one only once it is whole."""
    try:
        if path == Path("-"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with replacing(path) as file:
                yield file
    except BrokenPipeError:  # the reader has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit from None
    except OSError as error:
        raise cannot_write(path, error) from None


def photo_of(daemon: Daemon) -> NDArray[np.uint8]:
    """Return the matrix behind its diffuser, decoded from the bytes, so that it shows what LEDs would."""
    frame = daemon.output.frame
    return diffused(daemon.output.encoder.decode(frame) * np.float32(frame.exposure))


class Recording(LoopHook):
    """What a simulation writes as it goes: a trace, a GIF, and its progress."""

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
