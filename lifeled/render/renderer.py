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
    """`goal` is the still light that its fades are leading to."""

    def __init__(self, first: Change, look: Look) -> None:
        self._look = look
        self._shape = first.view.density.shape
        self._cell_colors = CellColors(first.view, first.rule)
        self._painted: tuple[bytes, bytes] | None = None
        self._fader = Fader(self._paint())
        self._drawn_at = -math.inf

    @property
    def at_rest(self) -> bool:
        """Whether every fade has ended."""
        return self._drawn_at >= self._fader.still_from

    def picture(self, changes: Sequence[Change], look: Look, now: float) -> Picture:
        if changes or look != self._look:
            self._retarget(changes, look, now)
        self._drawn_at = now
        return Picture(self._fader.light(now), look.brightness, 0 if look.paused else look.settings.speed)

    def _retarget(self, changes: Sequence[Change], look: Look, now: float) -> None:
        before, self._look, settings = self._look, look, look.settings
        dissolve = 0.0
        for view, rule, wraps, cause, generations in changes:
            if cause in _DISSOLVE_SECONDS:
                dissolve = _DISSOLVE_SECONDS[cause]
                self._cell_colors.start_over(view, rule)
            else:
                self._cell_colors.follow(view, rule, wraps, generations, newcomer=cause == "glider")
        # The change came about during the frame before, so this one already shows some of it.
        began = now - 1 / look.fps
        seconds = min(settings.fade / 100 / settings.speed, _LONGEST_FADE)
        if look.paused or not any(change.cause == "step" for change in changes):
            seconds = min(seconds, _QUICK_FADE)
        if look.words or before.words:  # they glide by themselves, and a fade or a trail would smear them
            self._fader.dissolve_to(self._paint(), began, 0 if look.words else dissolve or _QUICK_FADE)
        elif dissolve:
            self._fader.dissolve_to(self._paint(), began, dissolve if settings.fade else 0)
        else:
            self._fader.fade_to(self._paint(), began, seconds, settings.trails)

    def _paint(self) -> Light:
        """Return the board's light: the last one itself, if nothing differs."""
        look = self._look
        if look.words:
            color = plain_color(look.settings) * np.float32(PAUSED_STRENGTH if look.paused else 1)
            self._painted = None
            self.goal = np.frombuffer(look.words, np.float32).reshape(*self._shape, 1) * color
            return self.goal
        lit, colors, strength = self._cell_colors.paint(look.settings)
        if look.paused or look.spotlight is not None or strength is not None:
            colors = self._dimmed(lit, colors, _FULL if strength is None else strength)
        if (painted := (lit.tobytes(), colors.tobytes())) != self._painted:
            self._painted, self.goal = painted, np.zeros((*self._shape, 3), np.float32)
            self.goal.view(_PIXEL).put(lit, colors.view(_PIXEL))
        return self.goal

    def _dimmed(self, lit: NDArray[np.intp], colors: Light, strength: Light) -> Light:
        look = self._look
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


class OneBitRenderer:
    """For LEDs that are only on or off: no colors, fades, trails or dying cells.

    Every live cell is white. Zoomed out, a sparse block is as bright as a crowded one.
    """

    at_rest = True

    def __init__(self, first: Change, look: Look) -> None:
        self._view, self._look = first.view, look
        self.goal = self._paint()

    def picture(self, changes: Sequence[Change], look: Look, now: float) -> Picture:
        if changes or look != self._look:
            self._view, self._look = changes[-1].view if changes else self._view, look
            self.goal = self._paint()
        return Picture(self.goal, look.brightness, 0 if look.paused else look.settings.speed)

    def _paint(self) -> Light:
        look = self._look
        lit = self._view.alive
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
        now = max(now, self._began)
        if now >= self.ends:
            return target
        part = (now - self._began) / self._seconds
        eased = part * part * (3 - 2 * part)
        mixed: Light = self._start * (1 - eased) + target * eased
        return mixed


class Fader:
    """Cells fade from one generation to the next. Above that, one run dissolves into another."""

    def __init__(self, picture: Light) -> None:
        self._target = picture
        self._fade = self._dissolve = Fade(picture, -math.inf, 0)
        self._trail_seconds = 0.0
        self._trails = np.zeros_like(picture)
        self._trails_end = np.zeros((*picture.shape[:2], 1))
        self._last_trail_ends = -math.inf

    @property
    def still_from(self) -> float:
        """The time from which the picture no longer changes."""
        return max(self._fade.ends, self._dissolve.ends, self._last_trail_ends)

    def fade_to(self, picture: Light, now: float, seconds: float, trail_seconds: float) -> None:
        if trail_seconds != self._trail_seconds:
            self._trail_seconds = trail_seconds
            self._drop_trails()
        if picture is self._target:
            return
        if self._trail_seconds:
            died = self._target.any(axis=2) & ~picture.any(axis=2)
            if died.any():
                self._trails[died] = self._target[died] * _TRAIL_STRENGTH
                self._trails_end[died] = self._last_trail_ends = now + self._trail_seconds
        self._fade = Fade(self._fade.toward(self._target, now), now, seconds)
        self._target = picture

    def dissolve_to(self, picture: Light, now: float, seconds: float) -> None:
        self._dissolve = Fade(self.light(now), now, seconds)
        self._fade, self._target = Fade(picture, now, 0), picture
        self._drop_trails()

    def _drop_trails(self) -> None:
        self._trails[:] = 0
        self._last_trail_ends = -math.inf

    def light(self, now: float) -> Light:
        picture = self._fade.toward(self._target, now)
        if now < self._last_trail_ends:
            left = np.clip((self._trails_end - now) / self._trail_seconds, 0, 1).astype(np.float32)
            # A trail gives way to a newborn, and so never tints a live cell.
            room = 1 - np.minimum(1, picture.max(axis=2, keepdims=True) / np.float32(_TRAIL_STRENGTH))
            picture = picture + self._trails * (left * left * room)
        return self._dissolve.toward(picture, now)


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
