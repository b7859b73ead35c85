"""The base of every kind whose LEDs form one addressable strip."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lifeled.displays.kind import DisplayKind, PowerModel
from lifeled.displays.strip.power import IDLE_MILLIAMPS, MILLIAMPS_PER_CHANNEL, milliamps
from lifeled.settings.definitions import Settings

if TYPE_CHECKING:
    from lifeled.displays.shape import Cells
    from lifeled.displays.strip.encoder import StripEncoder

_TYPICAL_SHARE_LIT = 0.375  # of a new fill


class StripKind(DisplayKind):
    """A kind with one strip. Setup finds its color order and wiring by lighting single LEDs."""

    default_wiring = "serpentine"

    def encoder(self, settings: Settings) -> StripEncoder:
        from lifeled.displays.strip.encoder import StripEncoder

        return StripEncoder(settings, self)

    def cell_of_led(self, settings: Settings) -> Cells:
        from lifeled.displays.strip.layout import cell_of_led

        return cell_of_led(settings, self.default_wiring)

    def power(self, settings: Settings) -> PowerModel:
        leds = settings.led_count
        idle = leds * IDLE_MILLIAMPS
        dimmest_fill = milliamps(round(3 * leds * _TYPICAL_SHARE_LIT), leds)
        return PowerModel(idle, idle + leds * 3 * MILLIAMPS_PER_CHANNEL, dimmest_fill)

    def receiver_orders_colors(self, settings: Settings) -> bool:
        """Return whether the wire carries plain RGB, so that the color order is set in the receiver."""
        return False
