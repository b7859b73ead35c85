"""The table's state, and what each command and the passing of time do to it. Nothing here reads a clock."""

import logging
import math
import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from lifeled.errors import LifeledError
from lifeled.life.board import Cell
from lifeled.life.engines.base import Outgrown
from lifeled.life.fate.endings import Work
from lifeled.life.fills.fill import Fill
from lifeled.life.rule import Rule
from lifeled.patterns.pattern import Pattern
from lifeled.render.renderer import Look
from lifeled.settings.definitions import Settings
from lifeled.show.gliders import plan_glider
from lifeled.show.history import Moment, Run
from lifeled.show.schedule import Program
from lifeled.show.showcase import Showcase
from lifeled.world.make import open_plane

log = logging.getLogger(__name__)

HANDS_OFF_SECONDS = 30.0
_SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 6, 8, 12, 16, 24, 32, 60, 120, 250, 500, 1000)
_BRIGHTNESSES = (1, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100)


def _notch(notches: Sequence[float], value: float, up: bool) -> float:
    beyond = [notch for notch in notches if (notch > value if up else notch < value)]
    return float((min if up else max)(beyond, default=value))


class Player:
    def __init__(self, settings: Settings, program: Program, showcase: Showcase, look: Look) -> None:
        self.program, self.timeline, self.showcase, self.look = program, program.timeline, showcase, look
        self.notice = ""  # why the table has stopped by itself
        self._settings = settings
        self._chance = random.Random(None if settings.seed is None else f"gliders {settings.seed}")
        self._owed = 0.0  # generations
        self.frame_seconds = 1.0  # how long generations may have to wait for a frame
        self.untouched_for = math.inf

    # Time

    def play(self, seconds: float) -> None:
        """Let time pass. The generations that fall due are then taken with `step_if_due`."""
        look, number = self.look, self.timeline.number
        self.untouched_for += seconds
        if not look.paused:
            # A computer that cannot keep up runs slower, and does not race afterward.
            self._owed = min(self._owed + seconds * look.speed, (1 + self.frame_seconds) * look.speed + 1)
        self.program.play(seconds, look.speed, look.paused, self.untouched_for >= HANDS_OFF_SECONDS)
        if self.timeline.number != number:
            self._owed = 0

    @property
    def seconds_to_next_step(self) -> float:
        return math.inf if self.look.paused else (1 - self._owed) / self.look.speed

    def step_if_due(self) -> bool:
        if self._owed < 1 - 1e-6:
            return False
        self._owed -= 1
        try:
            self.timeline.step()
        except Outgrown as error:
            self._owed = 0
            if not self.program.refills:
                self.pause()
                self.notice = str(error)
                log.warning("Paused: %s", error)
            elif self.untouched_for >= HANDS_OFF_SECONDS:
                log.info("%s", error)
                self.program.refill()
        return True

    def touch(self) -> None:
        self.untouched_for, self.notice = 0, ""

    # Commands. One that may take long returns its work, to be done in spare time.

    def pause(self) -> None:
        self.look, self._owed = self.look._replace(paused=True), 0

    def resume(self) -> None:
        self.look = self.look._replace(paused=False)

    def toggle(self) -> None:
        (self.resume if self.look.paused else self.pause)()

    def step(self, count: int = 1) -> Work[None] | None:
        self.pause()
        self.timeline.step()
        return self._step_on(count - 1) if count > 1 else None

    def _step_on(self, count: int) -> Work[None]:
        for _ in range(count):
            self.timeline.step()
            yield 1

    def back(self, count: int = 1) -> None:
        self.timeline.back(count)
        self.pause()

    def undo(self) -> None:
        self.timeline.undo()

    def fill(self, code: Fill | None = None) -> None:
        self._start(code or self.program.fills.take(), chosen=code is not None)

    def load(self, pattern: Pattern, edges: str | None = None) -> None:
        self._start(pattern, chosen=True, own_edges=edges)

    def replay(self) -> None:
        self.timeline.begin(self.timeline.run, "cut")
        self._owed = 0

    def next(self, instead_of_fill: bool = False) -> Work[None]:
        run = self.timeline.run
        pattern = yield from self.showcase.find_next(self._settings.rule, self.program.laws.edges)
        if pattern is None:
            raise LifeledError("no pattern of the library behaves on this board.")
        if instead_of_fill and run is self.timeline.run and run.soup and not run.chosen:
            self.program.fills.give_back(run.soup)
            self.timeline.undo()
        self._start(pattern, chosen=True)

    def _start(self, source: Fill | Pattern, chosen: bool, own_edges: str | None = None) -> None:
        self.program.start(source, chosen, own_edges=own_edges)
        self._owed = 0

    def glider(self) -> None:
        world = self.timeline.world
        launch = plan_glider(self.timeline.view, world.rule, world.edges == "wrap", self._chance)
        self.timeline.add_glider(launch.cells, launch.cleared)

    def clear(self) -> None:
        world = self.timeline.world
        empty = self.program.worlds.of_cells((), world.rule, world.edges)
        self.timeline.alter(Moment(empty, 0, Run(empty, chosen=True)), "cut")

    def draw(self, add: Collection[Cell] = (), erase: Collection[Cell] = ()) -> None:
        width, height = self._settings.size
        for x, y in (*add, *erase):
            if not (0 <= x < width and 0 <= y < height):
                raise LifeledError(
                    f"the cell ({x}, {y}) is off the {width}x{height} matrix; (0, 0) is the top left."
                )
        if self.timeline.view.zoom > 1:
            raise LifeledError("zoomed out, an LED is many cells; zoom to 1 to draw.")
        world = self.timeline.world.copy()
        world.edit(add, erase)
        self.timeline.alter(Moment(world, self.timeline.generation, Run(world, chosen=True)), "edit")

    def rule(self, value: Rule) -> None:
        self._change_laws(rule=value)

    def edges(self, value: str) -> None:
        self._change_laws(edges=value)

    def _change_laws(self, **change: Any) -> None:
        program, earlier = self.program, self.program.laws
        laws = earlier._replace(**change)
        program.worlds.of_cells((), *laws)  # refuses what no fill could run under
        present = self.timeline.moment()
        amended = program.worlds.amended(present, **change)
        if amended is not present or laws != earlier:
            self.timeline.alter(replace(amended, on_undo=lambda: program.set_laws(earlier)), "edit")
        program.set_laws(laws)

    def speed(self, value: float) -> None:
        self.look, self._owed = self.look._replace(speed=value), min(self._owed, 1)

    def faster(self) -> None:
        self.speed(_notch(_SPEEDS, self.look.speed, up=True))

    def slower(self) -> None:
        self.speed(_notch(_SPEEDS, self.look.speed, up=False))

    def brightness(self, value: float) -> None:
        self.look = self.look._replace(brightness=value)

    def brighter(self) -> None:
        self.brightness(_notch(_BRIGHTNESSES, self.look.brightness, up=True))

    def dimmer(self) -> None:
        self.brightness(_notch(_BRIGHTNESSES, self.look.brightness, up=False))

    def colors(self, value: str) -> None:
        self.look = self.look._replace(colors=value)

    def palette(self, value: str) -> None:
        self.look = self.look._replace(palette=value)

    def pan(self, dx: int = 0, dy: int = 0) -> None:
        open_plane(self.timeline.world).pan(dx, dy)
        self.timeline.camera_moved()

    def zoom(self, value: int | str) -> None:
        plane = open_plane(self.timeline.world)
        relative = {"in": max(1, plane.camera.zoom // 2), "out": plane.camera.zoom * 2}
        plane.zoom_to(relative[value] if isinstance(value, str) else value)
        self.timeline.camera_moved()

    def follow(self, value: bool = True) -> None:
        open_plane(self.timeline.world).follow(value)
        self.timeline.camera_moved()
