"""The base of every kind whose LEDs form one addressable strip."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from lifeled.displays.kind import DisplayKind, PowerModel
from lifeled.settings.definitions import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from lifeled.displays.base import Encoder, Frame
    from lifeled.displays.layout import Cells

    class ProbingEncoder(Encoder, Protocol):
        def probe(self, rgb: NDArray[np.uint8]) -> Frame:
            """Return a frame, within the budget, for a color for each LED in the order of the wire."""


MILLIAMPS_PER_CHANNEL = 20  # at full level; the highest figure in common use
IDLE_MILLIAMPS = 1  # for each LED, lit or not


def milliamps(total_level: int, leds: int) -> int:
    """Return the draw, rounded up, of `leds` LEDs whose bytes add up to `total_level`."""
    return leds * IDLE_MILLIAMPS - (-total_level * MILLIAMPS_PER_CHANNEL // 255)


def level_allowance(max_milliamps: int, leds: int) -> int:
    """Return the most that the bytes of a frame may add up to."""
    return (max_milliamps - leds * IDLE_MILLIAMPS) * 255 // MILLIAMPS_PER_CHANNEL


_TYPICAL_SHARE_LIT = 0.375  # of a new fill


class StripKind(DisplayKind):
    """A kind with one strip. Setup finds its color order and wiring by lighting single LEDs."""

    fixed_grid = False
    default_wiring = "serpentine"

    def encoder(self, settings: Settings) -> ProbingEncoder:
        from lifeled.displays.encoder import StripEncoder

        return StripEncoder(settings, self)

    def cell_of_led(self, settings: Settings) -> Cells:
        from lifeled.displays.layout import cell_of_led

        wiring = "progressive" if self.fixed_grid else settings.wiring or self.default_wiring
        return cell_of_led(settings, wiring)

    def frame_form(self, settings: Settings) -> object:
        return settings.led_count, len(settings.color_order)

    def power(self, settings: Settings) -> PowerModel:
        leds = settings.led_count
        idle = leds * IDLE_MILLIAMPS
        dimmest_fill = milliamps(round(3 * leds * _TYPICAL_SHARE_LIT), leds)
        return PowerModel(idle, idle + leds * 3 * MILLIAMPS_PER_CHANNEL, dimmest_fill)

    def receiver_orders_colors(self, settings: Settings) -> bool:
        """Return whether the wire carries plain RGB, so that the color order is set in the receiver."""
        return False
