"""Frames into the registers of a chain of MAX7219s."""

import math
import time

from lifeled.displays.max7219 import Max7219Kind, chip, module_count
from lifeled.displays.spi.display import SpiDisplay
from lifeled.settings.definitions import Settings

_MODES = ((chip.TEST, 0), (chip.DECODE, 0), (chip.SCAN_LIMIT, chip.SIDE - 1))
_SET_UP_SECONDS = 0.9  # so that each resending of a still picture has them


class Max7219Display(SpiDisplay):
    def __init__(self, settings: Settings, kind: Max7219Kind) -> None:
        self._modules = module_count(settings)
        self._intensity = chip.INTENSITIES
        self._set_up_at = -math.inf
        # Made of the length alone, since `off` must work whatever else is wrong with the settings.
        chain = Settings(size=(chip.SIDE * self._modules, chip.SIDE))
        super().__init__(settings, kind, kind.encoder(chain).black())

    def write(self, leds: bytes) -> None:
        # Noise and a late supply upset the modes, so they are set again and again.
        if sets_up := time.monotonic() - self._set_up_at >= _SET_UP_SECONDS:
            self._set_up_at = time.monotonic()
            for register, value in _MODES:
                self._tell_all(register, value)
        # A chip takes a register when it is deselected, so each needs a transfer of its own.
        length = 2 * self._modules
        intensity, *rows = (leds[at : at + length] for at in range(0, len(leds), length))
        # The old rows are never shown brighter, nor the new ones, so that the budget holds in between.
        for transfer in [*rows, intensity] if intensity[1] > self._intensity else [intensity, *rows]:
            self.bus.writebytes2(transfer)
        self._intensity = intensity[1]
        if sets_up:
            self._tell_all(chip.ON, 1)  # last, since the rows hold anything at power-up

    def write_last(self) -> None:
        self._set_up_at = -math.inf  # a chip in its test mode lights every LED, even when it is off
        self.write(self.black.leds)
        self._tell_all(chip.ON, 0)

    def _tell_all(self, register: int, value: int) -> None:
        self.bus.writebytes2(bytes((register, value)) * self._modules)
