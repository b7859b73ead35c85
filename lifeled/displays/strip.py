"""The base of every kind whose LEDs form one addressable strip."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lifeled.displays.base import Encoder, LevelFormat
from lifeled.displays.kind import DisplayKind, PowerModel
from lifeled.settings.definitions import Settings

if TYPE_CHECKING:
    from lifeled.displays.layout import Cells

_TYPICAL_SHARE_LIT = 0.375  # of a new fill
MILLIAMPS_PER_CHANNEL = 20  # at full level; the highest figure in common use
IDLE_MILLIAMPS = 1  # for each LED, lit or not


def milliamps(total_level: int, leds: int) -> int:
    """Return the draw, rounded up, of `leds` LEDs whose bytes add up to `total_level`."""
    return leds * IDLE_MILLIAMPS - (-total_level * MILLIAMPS_PER_CHANNEL // 255)


def frame_bytes(settings: Settings) -> int:
    return settings.led_count * len(settings.color_order)


def strip_seconds(byte_count: int) -> float:
    """Return how long a frame takes to pass into a WS2812 strip."""
    return byte_count * 10e-6


class StripKind(DisplayKind):
    """A kind with one strip. Setup finds its color order and wiring by lighting single LEDs."""

    fixed_grid = False
    default_wiring = "serpentine"
    level_format = LevelFormat()

    def encoder(self, settings: Settings) -> Encoder:
        from lifeled.displays.encoder import LevelEncoder

        return LevelEncoder(settings, self, self.level_format, self.cell_of_led, settings.color_order)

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
