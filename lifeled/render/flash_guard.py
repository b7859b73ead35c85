"""Keeps the light from strobing, whatever the cause: a rule, a speed, a held button or a flood of commands.

The measure is that of WCAG 2.3.1: an LED flashes if it turns, from rising to falling or back, more than six
times in a second. Fades only lead from one still picture to the next, so the guard counts the turns of those
pictures, and costs nothing in the frames between. Until too many LEDs would flash it changes nothing. From
then on it shows four of the pictures a second, and fades slowly between them. Blending all of them would be
as calm, but a blur.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeled.render.picture import SCREEN_GAMMA, Light, Picture
from lifeled.render.renderer import Fade

# Each is a little stricter than the measure, since bytes are rounded and frames come at their own times.
_SWING = 0.08  # of the brightest LED, for a turn
_WINDOW_SECONDS = 1.05
_MOST_FLASHING = 0.2  # of the LEDs

_MOST_TURNS = 6
_CALM = 0.1  # of the LEDs: the guard lets go once fewer than these would flash, for a while
_CALM_SECONDS = 1.0
_HOP_SECONDS = 0.25  # from one of the pictures that it shows to the next
_NEARLY = 0.8  # as bright as the brightest
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_DIMMEST = 4 / 255  # the light of a full cell at the lowest brightness


def _gain(brightness: float) -> float:
    return _DIMMEST + (1 - _DIMMEST) * (brightness / 100) ** SCREEN_GAMMA if brightness else 0.0


def _luminance(picture: Picture) -> Light:
    luminance: Light = picture.light.reshape(-1, 3).dot(_LUMINANCE * _gain(picture.brightness))
    return luminance


class Turns(NamedTuple):
    """How each LED's light has gone up and down lately."""

    extreme: Light  # the farthest that it has gone since it last turned
    rising: NDArray[np.bool_]
    counts: NDArray[np.uint16]
    recent: tuple[tuple[float, float, NDArray[np.bool_]], ...] = ()  # time, brightest LED, which ones turned

    @property
    def flashing(self) -> float:
        return int(np.count_nonzero(self.counts > _MOST_TURNS)) / len(self.counts)

    def after(self, light: Light, now: float) -> "Turns":
        counts, recent, peak = self.counts, self.recent, float(light.max())
        while recent and recent[0][0] < now - _WINDOW_SECONDS:
            counts, recent = counts - recent[0][2], recent[1:]
        is_wide = abs(light - self.extreme) > _SWING * max([peak, *(each[1] for each in recent)])
        goes_back = (light > self.extreme) ^ self.rising
        reverses = is_wide & goes_back
        turned = reverses | is_wide & (counts == 0)  # after a rest, a move either way counts
        extreme = np.where(goes_back ^ reverses, self.extreme, light)
        return Turns(extreme, self.rising ^ reverses, counts + turned, (*recent, (now, peak, turned)))


class FlashGuard:
    def __init__(self, first: Picture) -> None:
        self._goal = self._shown = first
        light = _luminance(first)
        self._turns = Turns(light, light > 0, np.zeros(len(light), np.uint16))  # of the light that goes out
        self._slow: _SlowShow | None = None

    @property
    def is_acting(self) -> bool:
        return self._slow is not None

    def passed(self, picture: Picture, goal: Light, now: float) -> Picture:
        """Return what may be shown of a picture that is fading toward `goal`."""
        is_jump = picture.brightness != self._goal.brightness  # which does not wait for a fade to end
        if is_jump or goal is not self._goal.light:
            self._goal = Picture(goal, picture.brightness, picture.speed)
            stills = (picture, self._goal) if is_jump else (self._goal,)
            if not self._slow and not all(self._admit(still, now) for still in stills):
                self._slow = _SlowShow(self._shown, self._turns, now)
            if self._slow:
                self._slow.offer(self._goal, now)
        if self._slow and now >= self._slow.hop.ends:
            self._hop(self._slow, now)
        return self._slow.picture(now) if self._slow else picture

    def _hop(self, slow: "_SlowShow", now: float) -> None:
        slow.offer(self._goal, now)
        if now > slow.calm_from + _CALM_SECONDS and self._admit(self._goal, now):
            self._slow = None
        else:
            self._admit(slow.choice(), now)
            slow.hop_to(self._shown, now)

    def _admit(self, still: Picture, now: float) -> bool:
        """Let a still picture go out, unless too many LEDs would then flash."""
        turns = self._turns.after(_luminance(still), now)
        if turns.flashing > _MOST_FLASHING:
            return False
        self._turns, self._shown = turns, still
        return True


class _SlowShow:
    """What goes out while the guard acts. Brightness is folded into the light, so that it fades too."""

    def __init__(self, shown: Picture, turns: Turns, now: float) -> None:
        self._unguarded, self.calm_from = turns, now
        self._offers: list[tuple[float, Picture]] = []
        self._target, self.hop = shown, Fade(shown.light, now, 0)

    def offer(self, still: Picture, now: float) -> None:
        luminance = _luminance(still)
        self._offers.append((float(luminance.sum()), still))
        self._unguarded = self._unguarded.after(luminance, now)
        if self._unguarded.flashing > _CALM:
            self.calm_from = now

    def choice(self) -> Picture:
        """Return the newest of the brighter offers, so that a strobe becomes a steady light."""
        enough = _NEARLY * max(total for total, _ in self._offers)
        return next(still for total, still in reversed(self._offers) if total >= enough)

    def hop_to(self, still: Picture, now: float) -> None:
        brightness = max(self._target.brightness, still.brightness)
        start, end = (
            each.light * (_gain(each.brightness) / _gain(brightness or 1)) for each in (self._target, still)
        )
        self.hop = Fade(start, now, _HOP_SECONDS)
        self._target = Picture(end, brightness, still.speed or self._target.speed)
        del self._offers[:-1]

    def picture(self, now: float) -> Picture:
        return self._target._replace(light=self.hop.toward(self._target.light, now))
