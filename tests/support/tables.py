"""The daemon on a virtual clock, inside the test's process."""

import contextlib
import json
import tempfile
from pathlib import Path

import numpy as np

from lifeled.cli.simulate import command as simulate_command
from lifeled.daemon.clocks import VirtualClock
from lifeled.daemon.daemon import Table
from lifeled.daemon.loop import Attendant, Loop
from lifeled.daemon.opening import Opening
from lifeled.displays.recorder import Recorder
from lifeled.inputs.scripted import ScriptedButtons, read_press
from lifeled.render.frame import decode
from lifeled.settings.load import load_settings
from lifeled.show.commands import read_command


def trace(options):
    """Return the trace of `lifeled simulate OPTIONS`. Unless the options say otherwise, fills are plain."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace")
        arguments = ["--seed", "1", "--audition", "off", *options.split(), "--trace", str(path)]
        simulate_command.main(arguments, standalone_mode=False)
        return [json.loads(line) for line in path.read_text().splitlines()]


def cells_of(rows):
    return {(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "O"}


class VirtualTable(Attendant):
    """Run it a stretch at a time, and command it in between. `seen(table, now)` gets each frame."""

    needs_every_frame = True

    def __init__(self, presses=(), saved=None, attend=lambda table: (), seen=None, **flags):
        self.settings = load_settings(None, {"seed": 1, "audition": False} | flags)
        self.clock, self.opening, self.seen = VirtualClock(0), Opening(self.settings), seen
        self.player = self.opening.player(saved, self.clock.cost_of, lambda *_: contextlib.nullcontext(None))
        self.table = Table(self.settings, self.player, Recorder())
        self.timeline = self.player.timeline
        panels = [ScriptedButtons([read_press(press) for press in presses])] if presses else []
        self._loop = Loop(self.table, self.clock, panels, [self, *attend(self.table)])
        self.run(0)

    def saw_frame(self, now):
        if self.seen:
            self.seen(self, now)

    def run(self, seconds):
        self.clock.end += seconds
        self.clock.stopped = self.clock.now() > self.clock.end + 1e-9
        self._loop.run()
        return self

    def do(self, name, **arguments):
        answer = self.table.obey(read_command({"command": name, **arguments}))
        while self.table.tasks.work():
            pass
        return answer and answer.result(10)

    @property
    def status(self):
        return self.table.status()

    @property
    def cells(self):
        return cells_of(self.status["rows"])

    @property
    def light(self):
        """The LEDs' levels, indexed [y, x, RGB]."""
        return decode(self.table.frame.leds, self.settings.layout, self.settings.color_order).astype(np.int64)
