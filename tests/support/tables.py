"""The daemon on a virtual clock, inside the test's process."""

import contextlib
import json
import tempfile
from concurrent.futures import Future
from pathlib import Path

import numpy as np

from lifeled.cli import group
from lifeled.daemon.clocks import VirtualClock
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.loop import Loop, LoopHook
from lifeled.daemon.queries import Queries
from lifeled.displays.base import Display
from lifeled.displays.encoder import to_rgb
from lifeled.displays.kind import kind_of
from lifeled.inputs import ScriptedButtons, read_press
from lifeled.show.commands.handlers import read_command
from lifeled.show.opening import Opening
from lifeled.system.config import load_store
from lifeled.system.state import StateFile


def trace(options):
    """Return the trace of `lifeled simulate OPTIONS`. Unless the options say otherwise, fills are plain."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace")
        arguments = ["--seed", "1", "--audition", "off", *options.split(), "--trace", str(path)]
        group.main(["simulate", *arguments], standalone_mode=False)
        return [json.loads(line) for line in path.read_text().splitlines()]


def cells_of(rows):
    return {(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "O"}


class VirtualTable(LoopHook):
    """Run it a stretch at a time, and command it in between. `seen(table, now)` gets each frame."""

    needs_every_frame = True

    def __init__(
        self, presses=(), config=None, hooks=lambda table: (), seen=None, clock=None, minute=720, **flags
    ):
        flags["clock"] = flags.pop("clock_hours", None)
        store = load_store(config, {"seed": 1, "audition": False} | flags)
        self.clock, self.seen = clock or VirtualClock(0, minute), seen
        self.opening = Opening(store, PatternFolders(store.settings))
        self.state_file = store.settings.state_dir and StateFile(store.settings.state_dir)
        if self.state_file:
            self.state_file.restore(self.opening)
        self.table = self.opening.table(
            self.clock.cost_of, lambda *_: contextlib.nullcontext(None), self.clock.local_time
        )
        self.daemon = Daemon(self.table, kind_of(store.settings).encoder(), Display())
        self.game, self.output = self.table.game, self.daemon.output
        self.queries = Queries(self.daemon)
        inputs = [ScriptedButtons([read_press(press) for press in presses])] if presses else []
        self._loop = Loop(self.daemon, self.clock, inputs, [self, *hooks(self)])
        self.run(0)

    def saw_frame(self, now):
        if self.seen:
            self.seen(self, now)

    def run(self, seconds):
        self.clock.end += seconds
        self.clock.stopped = self.clock.now() > self.clock.end + 1e-9
        self._loop.run()
        return self

    def ask(self, name, /, **arguments):
        """Send a command, and leave any long work undone."""
        return self.daemon.obey(read_command({"command": name, **arguments}))

    def do(self, name, /, **arguments):
        answer = self.ask(name, **arguments)
        while self.daemon.tasks.work():
            pass
        return answer.result(0) if isinstance(answer, Future) else answer

    def save(self):
        assert self.state_file.save(self.opening.state_of(self.table))

    @property
    def settings(self):
        return self.table.settings

    @property
    def status(self):
        return self.daemon.status()

    @property
    def cells(self):
        return cells_of(self.status["rows"])

    @property
    def light(self):
        """The LEDs' levels, indexed [y, x, RGB]."""
        settings = self.settings
        levels = np.zeros((settings.cell_count, 3), np.int64)
        levels[kind_of(settings).cell_of_led()] = to_rgb(self.output.frame.leds, settings.color_order)
        return levels.reshape(*settings.size[::-1], 3)
