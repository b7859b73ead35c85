"""The LEDs during setup: still pictures, always at low power."""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.base import Display
from lifeled.displays.power import IDLE_MILLIAMPS, level_allowance
from lifeled.displays.strip import strip_frame
from lifeled.errors import DeviceError
from lifeled.settings.definitions import Settings

LEVEL = 48  # plain to see, and dim enough that colors do not look white
MOST_MILLIAMPS = 200  # above idle
LINK_SECONDS = 20.0


class Lamp:
    def __init__(self, open_display: Callable[[Settings], Display], say: Callable[[str], None]) -> None:
        self._open_display, self._say = open_display, say
        self.display: Display | None = None
        self.settings = Settings()

    def use(self, settings: Settings) -> None:
        """Take new settings. Opening a port resets its board, so only a new frame length reopens it."""
        before, self.settings = self.settings, settings
        if (before.led_count, len(before.color_order)) != (settings.led_count, len(settings.color_order)):
            self.close()
        self.display = self.display or self._open_display(settings)

    def dark(self) -> NDArray[np.uint8]:
        """Return a color for each LED in strip order, to be filled in and shown."""
        return np.zeros((self.settings.led_count, 3), np.uint8)

    def show(self, rgb: NDArray[np.uint8]) -> None:
        assert self.display
        frame = strip_frame(self._within_budget(rgb), self.settings.color_order)
        started, told = time.monotonic(), False
        self.display.show(frame)
        while (link := self.display.link) != "connected":
            waited = time.monotonic() - started
            if waited > LINK_SECONDS:
                raise DeviceError(f"gave up {link}; check the cable or the address, and run lifeled doctor.")
            if waited > 0.5 and not told:
                self._say(f"({link})")
                told = True
            time.sleep(0.02)
            self.display.show(frame)

    def close(self) -> None:
        display, self.display = self.display, None
        if display:
            display.close()

    def _within_budget(self, rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
        leds = self.settings.led_count
        low = leds * IDLE_MILLIAMPS + MOST_MILLIAMPS
        allowance = level_allowance(min(low, self.settings.power_budget or low), leds)
        levels = rgb.astype(np.int64).reshape(-1)
        total, lit = int(levels.sum()), int(np.count_nonzero(levels))
        if total > allowance:
            # What is lit stays lit, for as long as the allowance lasts.
            levels = (levels > 0) + levels * max(allowance - lit, 0) // total
            levels[levels.cumsum() > allowance] = 0
        return levels.astype(np.uint8).reshape(-1, 3)
