"""A strip on one of the Pi's own pins, through Adafruit's neopixel and Blinka."""

import ctypes
import logging
import os
import time
from contextlib import ExitStack

from lifeled.displays.device import DeviceDisplay
from lifeled.displays.neopixel.checks import check_interference, check_needs, check_pin
from lifeled.displays.neopixel.drivers import data_pin, strip_fps, wire_seconds
from lifeled.displays.strip.encoder import black_frame
from lifeled.errors import LifeledError
from lifeled.pi.claim import driver_errors, open_pins_lock
from lifeled.pi.computer import this_computer
from lifeled.pi.findings import check_model, log_troubles, refuse_faults
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

_QUEUE_SECONDS = 0.002  # from a write's return until its first bit is surely out


class NeoPixelDisplay(DeviceDisplay):
    def __init__(self, settings: Settings) -> None:
        self._computer = computer = this_computer()
        self._settings = settings
        refuse_faults([check_model(computer, "neopixel")])
        refuse_faults([check_pin(computer, settings)], LifeledError)
        refuse_faults(check_needs(computer, settings))
        self.max_fps = fps = strip_fps(computer, settings)
        self._period, self._settling = 1 / fps, wire_seconds(settings) + _QUEUE_SECONDS
        black = black_frame(settings.led_count, settings.color_order)
        # Blinka restarts DMA whenever it sees another buffer, so pixels.show() and deinit() are never used.
        self._buffer = bytearray(black.leds)
        super().__init__(f"the LEDs on GPIO {data_pin(settings)}", black)
        log_troubles(log, check_interference(computer, settings))

    def open(self, held: ExitStack) -> int:
        return open_pins_lock(self._computer, held)

    def prepare(self, held: ExitStack) -> None:
        # Otherwise importing Blinka on a terminal offers to run pip.
        os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
        with driver_errors(f"cannot open {self.device}"):
            import board
            import neopixel
            import neopixel_write

            if self._computer.generation < 5:
                _let_other_threads_run()
            pin = getattr(board, f"D{data_pin(self._settings)}")
            self._pixels = neopixel.NeoPixel(pin, self._settings.led_count, auto_write=False)
            held.callback(self._release)
            self._transmit = neopixel_write.neopixel_write
            # The device opens at the first write. If that fails, a second would crash the process.
            self.write(self.black.leds)

    def write(self, leds: bytes) -> None:
        free_at = time.monotonic() + self._period
        self._buffer[:] = leds
        self._transmit(self._pixels.pin, self._buffer)
        self.closing.wait(free_at - time.monotonic())

    def write_last(self) -> None:
        # The frame before may still be on the wire, and black would run on from it.
        time.sleep(self._settling)
        super().write_last()

    def _release(self) -> None:
        time.sleep(self._settling)  # a released pin is an input, which would cut the last frame off
        self._pixels.pin.deinit()


def _let_other_threads_run() -> None:
    """Make Blinka call rpi_ws281x's render through ctypes, which lets go of the GIL.

    Its own wrapper keeps the GIL for a whole SPI transfer, and a short press of a button would go unseen.
    """
    import _rpi_ws281x

    render = ctypes.CDLL(_rpi_ws281x.__file__).ws2811_render
    _rpi_ws281x.ws2811_render = lambda strip: render(ctypes.c_void_p(int(strip)))
