"""Keeps frames within the power budget without pumping.

Scaling each frame to the budget would make still lifes throb in time with their neighbors. So the level
drops at once when it must, stays as low as the hungriest recent frame needed, and rises only slowly.
"""

import math

_HOLD_GENERATIONS = 64
_MIN_HOLD_SECONDS = 4.0
_RISE_PER_SECOND = 0.08


class Limiter:
    """Sets `ceiling`, the level out of `full_level` that a fully lit channel may have."""

    def __init__(self, full_level: int) -> None:
        self._highest = full_level + 1.0
        self._played_at = -math.inf
        self._settings: tuple[float | None, float] | None = None

    def follow(self, allowance: float | None, brightness: float) -> None:
        """Take the brightness, and the allowance: the most that a frame's levels add up to."""
        # Somebody who turns the brightness up is not held to an earlier board's need.
        if (allowance, brightness) != self._settings:
            self._settings, self._allowance = (allowance, brightness), allowance
            self.ceiling = self._lowest = self._lowest_before = self._safe = math.inf
            self._held_for = 0.0

    def admit(self, total: float, lit: int) -> None:
        """Take account of the next picture, whose `lit` channels add up to `total` fully lit ones."""
        if self._allowance is None:
            return
        demand = total * 1.0001  # more than the sum's own rounding error
        # Rounding adds at most half a level to a lit channel, and at most doubles it.
        room = max(self._allowance - lit / 2, self._allowance / 2)
        self._safe = min(self._highest, room / demand) if demand else self._highest
        self._lowest, self.ceiling = min(self._lowest, self._safe), min(self.ceiling, self._safe)

    def play(self, now: float, speed: float) -> None:
        """Let time pass. A paused table, whose speed is 0, keeps its level."""
        seconds, self._played_at = min(max(now - self._played_at, 0), 1), now
        if self._allowance is None or not speed:
            return
        self._held_for += seconds
        if self._held_for > max(_MIN_HOLD_SECONDS, _HOLD_GENERATIONS / speed):
            self._held_for, self._lowest_before, self._lowest = 0, self._lowest, self._safe
        rise = max(self.ceiling, 1) * _RISE_PER_SECOND * seconds if seconds else 0
        self.ceiling = min(self.ceiling + rise, self._lowest, self._lowest_before)
