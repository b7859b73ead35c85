"""Frames onto the SPI bus, through spidev itself.

luma.led_matrix would take RPi.GPIO, and reaches only half of an APA102's 5-bit levels.
"""

from contextlib import ExitStack

from lifeled.displays.device import DeviceDisplay
from lifeled.displays.frame import Frame
from lifeled.displays.spi.kind import SpiKind
from lifeled.pi.claim import driver_errors
from lifeled.pi.computer import this_computer
from lifeled.pi.spi import SPI_DEVICE
from lifeled.settings.definitions import Settings


class SpiDisplay(DeviceDisplay):
    def __init__(self, settings: Settings, kind: SpiKind, black: Frame) -> None:
        kind.refuse_unready(this_computer(), settings)
        self._hz, self.max_fps = kind.clock_hz(settings), kind.wire_fps(settings)
        super().__init__(SPI_DEVICE, black)

    def open(self, held: ExitStack) -> int:
        with driver_errors(f"cannot open {self.device}"):
            from spidev import SpiDev
        self.bus = SpiDev()
        held.callback(self.bus.close)
        self.bus.open(0, 0)
        return int(self.bus.fileno())

    def prepare(self, held: ExitStack) -> None:
        # The kernel keeps these from whatever used the bus before.
        self.bus.mode, self.bus.bits_per_word, self.bus.max_speed_hz = 0, 8, self._hz

    def write(self, leds: bytes) -> None:
        self.bus.writebytes2(leds)
