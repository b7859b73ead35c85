"""The LEDs during setup: still pictures, always at low power."""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.base import Display, Encoder, Frame
from lifeled.displays.registry import kind_of
from lifeled.displays.strip import StripKind
from lifeled.errors import DeviceError
from lifeled.render.picture import SCREEN_GAMMA, Picture
from lifeled.settings.definitions import Settings

LEVEL = 48  # plain to see, and dim enough that colors do not look white
_BRIGHTNESS = 45  # the percentage that gives about that level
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
        if kind_of(before).frame_form(before) != kind_of(settings).frame_form(settings):
            self.close()
        self.display = self.display or self._open_display(settings)

    def show(self, levels: NDArray[np.uint8]) -> None:
        """Show a picture, indexed [y, x, RGB] with LEVEL for fully lit, as the table itself would."""
        if kind_of(self.settings).one_bit:
            levels = np.sign(levels) * np.uint8(LEVEL)
        picture = Picture((levels / LEVEL).astype(np.float32), _BRIGHTNESS, 0)
        self._send(self._encoder().encode(picture, 0))

    def show_black(self) -> None:
        self._send(self._encoder().black())

    def dark_strip(self) -> NDArray[np.uint8]:
        """Return a color for each LED in strip order, to be filled in and given to `show_strip`."""
        return np.zeros((self.settings.led_count, 3), np.uint8)

    def show_strip(self, rgb: NDArray[np.uint8]) -> None:
        """Light an addressable strip whose wiring is not known yet."""
        kind = kind_of(self.settings)
        assert isinstance(kind, StripKind)
        self._send(kind.encoder(self._at_low_power()).probe(rgb))

    def _encoder(self) -> Encoder:
        return kind_of(self.settings).encoder(self._at_low_power())

    def _at_low_power(self) -> Settings:
        kind = kind_of(self.settings)
        low = kind.power(self.settings).idle + MOST_MILLIAMPS
        budget = min(low, kind.power_budget(self.settings) or low)
        return self.settings.changed(max_milliamps=budget, gamma=SCREEN_GAMMA)

    def _send(self, frame: Frame) -> None:
        assert self.display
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
