"""The apa102 display: DotStar, APA102 or SK9822 LEDs on the Pi's SPI bus."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lifeled.displays.apa102.wire import START, end_of
from lifeled.displays.kind import Changes, Connection, Questions
from lifeled.displays.spi.kind import SpiKind
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings

if TYPE_CHECKING:
    from lifeled.displays.apa102.encoder import Apa102Encoder
    from lifeled.displays.base import Display


class Apa102Kind(SpiKind):
    usual_hz = 4_000_000

    def defaults(self, settings: Settings) -> Changes:
        return {"color_order": "BGR"}

    def check_settings(self, settings: Settings) -> None:
        if "W" in settings.color_order:
            raise LifeledError('APA102 LEDs have no white channel; set matrix.color_order, mostly to "BGR".')

    def encoder(self, settings: Settings) -> Apa102Encoder:
        from lifeled.displays.apa102.encoder import Apa102Encoder

        return Apa102Encoder(settings, self)

    def open(self, settings: Settings) -> Display:
        from lifeled.displays.spi.display import SpiDisplay

        # Made of the length alone, since `off` must work whatever else is wrong with the settings.
        return SpiDisplay(settings, self, self.encoder(Settings(size=(settings.led_count, 1))).black())

    def frame_bytes(self, settings: Settings) -> int:
        return len(START) + 4 * settings.led_count + len(end_of(settings.led_count))

    def connections(self, computer: Computer, settings: Settings) -> Sequence[Connection]:
        return [Connection("to SPI on this Pi, with a clock wire: APA102, SK9822 or DotStar LEDs")]

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        return {**super().ask(dialog, computer, before, chosen), **self.defaults(chosen)}


KIND = Apa102Kind()
