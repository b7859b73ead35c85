"""Motion between pictures, by elapsed time and in linear light."""

import math

import numpy as np

from lifeled.render.picture import Light

_TRAIL_STRENGTH = 0.25
_ROUNDING = 1e-9  # seconds, so that a fade of whole frames ends on its last one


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

    def __init__(self, picture: Light, trail_seconds: float) -> None:
        self._target = picture
        self._fade = self._dissolve = Fade(picture, -math.inf, 0)
        self._trail_seconds = trail_seconds
        self._trails = np.zeros_like(picture)
        self._trails_end = np.zeros((*picture.shape[:2], 1))
        self._last_trail_ends = -math.inf

    @property
    def still_from(self) -> float:
        """The time from which the picture no longer changes."""
        return max(self._fade.ends, self._dissolve.ends, self._last_trail_ends)

    def set_trails(self, seconds: float) -> None:
        if seconds != self._trail_seconds:
            self._trail_seconds = seconds
            self._drop_trails()

    def _drop_trails(self) -> None:
        self._trails[:] = 0
        self._last_trail_ends = -math.inf

    def fade_to(self, picture: Light, now: float, seconds: float) -> None:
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

    def light(self, now: float) -> Light:
        picture = self._fade.toward(self._target, now)
        if now < self._last_trail_ends:
            left = np.clip((self._trails_end - now) / self._trail_seconds, 0, 1).astype(np.float32)
            # A trail gives way to a newborn, and so never tints a live cell.
            room = 1 - np.minimum(1, picture.max(axis=2, keepdims=True) / np.float32(_TRAIL_STRENGTH))
            picture = picture + self._trails * (left * left * room)
        return self._dissolve.toward(picture, now)
