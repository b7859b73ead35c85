"""The max7219 display: a chain of 8x8 modules with one bit a pixel, on the Pi's SPI bus."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lifeled.displays.kind import Changes, Connection, PowerModel
from lifeled.displays.max7219 import chip
from lifeled.displays.spi.kind import SpiKind
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import block_of
from lifeled.settings.values import Size

if TYPE_CHECKING:
    from lifeled.displays.base import Display
    from lifeled.displays.max7219.encoder import Max7219Encoder

_FASTEST_HZ = 10_000_000


def module_count(settings: Settings) -> int:
    return -(-settings.led_count // chip.LEDS)


class Max7219Kind(SpiKind):
    """Each module is a panel, through which the chip's registers run like a progressive strip."""

    usual_hz = 1_000_000
    fixed_grid = True
    one_bit = True

    def defaults(self, settings: Settings) -> Changes:
        """They describe the common board of four FC-16 modules, with its input on the right."""
        block = block_of(settings)
        module = Size(max(chip.SIDE // block.width, 1), max(chip.SIDE // block.height, 1))
        board = (
            Size(module.width, 4 * module.height)
            if settings.rotate % 180
            else Size(4 * module.width, module.height)
        )
        return {"size": board, "panel_size": module, "panel_first_corner": "top-right"}

    def check_settings(self, settings: Settings) -> None:
        block, (wide, high) = block_of(settings), settings.panel_size or settings.size
        if chip.SIDE % block.width or chip.SIDE % block.height:
            raise LifeledError(f"{block} cells do not fit an 8x8 module; use 1, 2, 4 or 8 LEDs a side.")
        if any(side % chip.SIDE for side in settings.grid_size):
            raise LifeledError(
                f"{settings.grid_size} LEDs are not whole MAX7219 modules; "
                "set matrix.size (--size) to multiples of 8, such as 32x8."
            )
        if (wide * block.width, high * block.height) != (chip.SIDE, chip.SIDE):
            raise LifeledError("on the max7219 display each 8x8 module is a panel; remove panels.size.")
        if self.clock_hz(settings) > _FASTEST_HZ:
            raise LifeledError(f"a MAX7219 takes at most {_FASTEST_HZ:,} Hz; lower display.spi_hz.")

    def encoder(self, settings: Settings) -> Max7219Encoder:
        from lifeled.displays.max7219.encoder import Max7219Encoder

        return Max7219Encoder(settings, self)

    def open(self, settings: Settings) -> Display:
        from lifeled.displays.max7219.display import Max7219Display

        return Max7219Display(settings, self)

    def frame_bytes(self, settings: Settings) -> int:
        return chip.TRANSFERS * 2 * module_count(settings)

    def power(self, settings: Settings) -> PowerModel:
        modules, leds = module_count(settings), settings.led_count
        white = chip.milliamps(modules, leds, chip.INTENSITIES - 1)
        return PowerModel(chip.milliamps(modules, 0, 0), white, chip.milliamps(modules, leds // 2, 0))

    def connections(self, computer: Computer, settings: Settings) -> Sequence[Connection]:
        return [Connection("to SPI on this Pi: MAX7219 modules of 8x8")]


KIND = Max7219Kind()
