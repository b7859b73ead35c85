"""From what happened on the board to a picture: colors first, then fades.

Fades go by elapsed time and mix linear light, so they look the same at every frame rate and brightness.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeled.life.board import Cell
from lifeled.life.rule import Rule
from lifeled.render.colors import CellColors, plain_color
from lifeled.render.picture import SCREEN_GAMMA, Light, Picture
from lifeled.render.view import View
from lifeled.settings.definitions import Settings

Cause: TypeAlias = Literal["step", "edit", "glider", "cut", "refill"]

_LONGEST_FADE = 0.25
_QUICK_FADE = 0.1
_DISSOLVE_SECONDS = {"cut": 0.15, "refill": 0.8}
_PIXEL = np.dtype("V12")  # three floats as one item, which numpy moves four times as fast
_FULL = np.ones(1, np.float32)
_UNLIT_STRENGTH = 0.15  # outside a spotlight
PAUSED_STRENGTH = 0.4
_PAUSED_PALLOR = 0.25
_TRAIL_STRENGTH = 0.25
_ROUNDING = 1e-9  # seconds, so that a fade of whole frames ends on its last one


class Change(NamedTuple):
    """The board after something happened. Both "cut" and "refill" start a run; somebody asked for a cut."""

    view: View
    rule: Rule
    wraps: bool
    cause: Cause
    generations: int = 0


class Look(NamedTuple):
    """All that a picture depends on besides the board."""

    settings: Settings
    paused: bool
    brightness: float  # the setting's, or less at night
    faintest: float = 0  # the weakest light that the display can show at that brightness
    fps: float = 60
    spotlight: frozenset[Cell] | None = None  # the LEDs that stay bright while the rest are dimmed
    words: bytes = b""  # in front of the board: how much of each LED they cover, as float32
    gauge: float | None = None  # the share of the bottom edge that a held button's bar covers


class Renderer:
    """Cells fade from one generation to the next. Above that, one run dissolves into another.

    `goal` is the still light that the fades are leading to. It is the same array until it changes.
    """

    def __init__(self, first: Change, look: Look) -> None:
        self.look, self._shape = look, first.view.density.shape
        self._cell_colors = CellColors(first.view, first.rule)
        self._painted: tuple[bytes, bytes] | None = None
        self.goal = self._paint()
        self._fade = self._dissolve = Fade(self.goal, -math.inf, 0)
        self._trails = _Trails(self._shape, look.settings.trails)
        self.is_idle = False  # whether it is paused, and the last picture was the end of every fade

    def picture(self, now: float) -> Picture:
        look = self.look
        self.is_idle = look.paused and now >= max(self._fade.ends, self._dissolve.ends, self._trails.ends)
        return Picture(self._light(now), look.brightness, 0 if look.paused else look.settings.speed)

    def _light(self, now: float) -> Light:
        light = self._fade.toward(self.goal, now)
        if now < self._trails.ends:
            light = self._trails.behind(light, now)
        return self._dissolve.toward(light, now)

    def follow(self, changes: Sequence[Change], look: Look, now: float) -> None:
        """Take in what has happened, for the picture at `now` and those after it."""
        before, self.look, settings = self.look, look, look.settings
        dissolve, is_step = 0.0, False
        for view, rule, wraps, cause, generations in changes:
            is_step |= cause == "step"
            if cause in _DISSOLVE_SECONDS:
                dissolve = _DISSOLVE_SECONDS[cause]
                self._cell_colors.start_over(view, rule)
            else:
                self._cell_colors.follow(view, rule, wraps, generations, newcomer=cause == "glider")
        # The change came about during the frame before, so this one already shows some of it.
        began = now - 1 / look.fps
        if look.words or before.words:  # they glide by themselves, and a fade or a trail would smear them
            self._dissolve_over(0 if look.words else dissolve or _QUICK_FADE, began)
        elif dissolve:
            self._dissolve_over(dissolve if settings.fade else 0, began)
        else:
            longest = _LONGEST_FADE if is_step and not look.paused else _QUICK_FADE
            self._fade_over(min(settings.fade / 100 / settings.speed, longest), began)

    def _fade_over(self, seconds: float, began: float) -> None:
        if self._trails.seconds != self.look.settings.trails:
            self._trails = _Trails(self._shape, self.look.settings.trails)
        before, self.goal = self.goal, self._paint()
        if self.goal is not before:
            self._trails.add(before, self.goal, began)
            self._fade = Fade(self._fade.toward(before, began), began, seconds)

    def _dissolve_over(self, seconds: float, began: float) -> None:
        self._dissolve = Fade(self._light(began), began, seconds)
        self.goal = self._paint()
        self._fade, self._trails = Fade(self.goal, began, 0), _Trails(self._shape, self.look.settings.trails)

    def _paint(self) -> Light:
        """Return the board's light: the last one itself, if nothing differs."""
        look = self.look
        if look.words:
            color = plain_color(look.settings) * np.float32(PAUSED_STRENGTH if look.paused else 1)
            self._painted = None
            return np.frombuffer(look.words, np.float32).reshape(*self._shape, 1) * color
        lit, colors, strength = self._cell_colors.paint(look.settings)
        if look.paused or look.spotlight is not None or strength is not None:
            colors = self._dimmed(lit, colors, _FULL if strength is None else strength)
        if (painted := (lit.tobytes(), colors.tobytes())) == self._painted:
            return self.goal
        self._painted, light = painted, np.zeros((*self._shape, 3), np.float32)
        light.view(_PIXEL).put(lit, colors.view(_PIXEL))
        return light

    def _dimmed(self, lit: NDArray[np.intp], colors: Light, strength: Light) -> Light:
        look = self.look
        floors = self._cell_colors.alive.take(lit) * np.float32(_floor_of_living(look))
        if look.spotlight is not None:
            beam = _beam_of(look.spotlight, self._shape).take(lit)
            strength, floors = strength * beam, floors * beam
        if look.paused:
            strength = strength * np.float32(PAUSED_STRENGTH)
            # Frosted, except where the color itself is the message.
            if look.settings.colors in ("lineage", "age"):
                colors = colors * np.float32(1 - _PAUSED_PALLOR) + np.float32(_PAUSED_PALLOR)
        colors *= np.maximum(np.maximum(strength, floors), np.float32(look.faintest))[:, None]
        return colors


class OneBitRenderer(Renderer):
    """For LEDs that are only on or off: no colors, fades, trails or dying cells.

    Every live cell is white. Zoomed out, a sparse block is as bright as a crowded one.
    """

    def follow(self, changes: Sequence[Change], look: Look, now: float) -> None:
        if changes:
            self._cell_colors.see(changes[-1].view, changes[-1].rule)
        self.look = look
        self.goal = self._paint()

    def _paint(self) -> Light:
        look, lit = self.look, self._cell_colors.alive
        if look.words:
            lit = np.frombuffer(look.words, np.float32).reshape(lit.shape) > 0.5
        strength = lit * np.float32(PAUSED_STRENGTH if look.paused else 1)
        if look.spotlight is not None:
            strength *= _beam_of(look.spotlight, strength.shape)
        return strength[..., None].repeat(3, axis=2)


class Fade:
    """A fade away from a still picture."""

    def __init__(self, start: Light, began: float, seconds: float) -> None:
        self._start, self._began, self._seconds = start, began, seconds
        self.ends = began + seconds - _ROUNDING

    def toward(self, target: Light, now: float) -> Light:
        if now >= self.ends or not self._seconds:
            return target
        part = max(now - self._began, 0) / self._seconds
        mixed: Light = target - self._start
        mixed *= part * part * (3 - 2 * part)
        mixed += self._start
        return mixed


class _Trails:
    """The glow that cells leave for some `seconds` after they die. The last one is gone when it `ends`."""

    def __init__(self, shape: tuple[int, ...], seconds: float) -> None:
        self.seconds, self.ends = seconds, -math.inf
        self._glow, self._each_ends = np.zeros((*shape, 3), np.float32), np.zeros((*shape, 1))

    def add(self, before: Light, after: Light, now: float) -> None:
        if not self.seconds:
            return
        died = before.any(axis=2) & ~after.any(axis=2)
        if died.any():
            self._glow[died] = before[died] * _TRAIL_STRENGTH
            self._each_ends[died] = self.ends = now + self.seconds

    def behind(self, light: Light, now: float) -> Light:
        left = np.clip((self._each_ends - now) / self.seconds, 0, 1).astype(np.float32)
        # A trail gives way to a newborn, and so never tints a live cell.
        room = 1 - np.minimum(1, light.max(axis=2, keepdims=True) / np.float32(_TRAIL_STRENGTH))
        glowing: Light = light + self._glow * (left * left * room)
        return glowing


def _floor_of_living(look: Look) -> float:
    """Return the least strength of a live cell, so that dim light still tells things apart.

    It is four of the display's faintest steps, which keeps hues, and half that while paused. Other lit cells,
    such as the unborn, may have just one.
    """
    twice: float = 2 ** (SCREEN_GAMMA / look.settings.gamma)  # the light that doubles an LED's level
    return min(1, look.faintest * twice**2) / (twice if look.paused else 1)


def _beam_of(spotlight: frozenset[Cell], shape: tuple[int, ...]) -> Light:
    beam = np.full(shape, _UNLIT_STRENGTH, np.float32)
    for x, y in spotlight:
        if 0 <= y < shape[0] and 0 <= x < shape[1]:
            beam[y, x] = 1
    return beam
