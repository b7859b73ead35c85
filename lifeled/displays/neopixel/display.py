"""A strip on one of the Pi's own pins, through Adafruit's neopixel and Blinka."""

import ctypes
import logging
import os
import time
from contextlib import ExitStack, suppress

from lifeled.displays.neopixel.checks import check_interference, check_needs, check_pin
from lifeled.displays.neopixel.drivers import data_pin, strip_fps, wire_seconds
from lifeled.displays.strip.encoder import black_frame
from lifeled.displays.worker import ThreadedDisplay
from lifeled.errors import DeviceError, LifeledError
from lifeled.pi.claim import claim_leds, driver_error
from lifeled.pi.computer import Computer, this_computer
from lifeled.pi.findings import check_model, refuse_faults
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

RESEND_SECONDS = 1.0  # mends a glitch, and lights LEDs whose supply came on late
_QUEUE_SECONDS = 0.002  # from a write's return until its first bit is surely out


class Strip:
    """The open device. A process can have only one in its life: Blinka keeps it in a global."""

    def __init__(self, computer: Computer, settings: Settings) -> None:
        # Otherwise importing Blinka on a terminal offers to run pip.
        os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
        import board
        import neopixel
        import neopixel_write

        if computer.generation < 5:
            _let_other_threads_run()
        self._settling = wire_seconds(settings) + _QUEUE_SECONDS
        pin = getattr(board, f"D{data_pin(settings)}")
        self._pixels = neopixel.NeoPixel(pin, settings.led_count, auto_write=False)
        self._transmit = neopixel_write.neopixel_write
        # Blinka restarts DMA whenever it sees another buffer, so pixels.show() and deinit() are never used.
        self._buffer = bytearray(settings.led_count * len(settings.color_order))

    def write(self, leds: bytes) -> None:
        self._buffer[:] = leds
        self._transmit(self._pixels.pin, self._buffer)

    def write_last(self, leds: bytes) -> None:
        """Send a frame that must arrive. A write can return while the one before is still on the wire."""
        time.sleep(self._settling)
        self.write(leds)

    def release(self) -> None:
        time.sleep(self._settling)  # a released pin is an input, which would cut the last frame off
        self._pixels.pin.deinit()


def _let_other_threads_run() -> None:
    """Make Blinka call rpi_ws281x's render through ctypes, which lets go of the GIL.

    Its own wrapper keeps the GIL for a whole SPI transfer, and a short press of a button would go unseen.
    """
    import _rpi_ws281x

    render = ctypes.CDLL(_rpi_ws281x.__file__).ws2811_render
    _rpi_ws281x.ws2811_render = lambda strip: render(ctypes.c_void_p(int(strip)))


class NeoPixelDisplay(ThreadedDisplay):
    def __init__(self, settings: Settings) -> None:
        super().__init__(black_frame(settings.led_count, settings.color_order))
        computer = this_computer()
        refuse_faults([check_model(computer, "neopixel")])
        refuse_faults([check_pin(computer, settings)], LifeledError)
        refuse_faults(check_needs(computer, settings))
        self.max_fps = fps = strip_fps(computer, settings)
        self._period = 1 / fps
        with ExitStack() as held:
            try:
                held.callback(os.close, claim_leds(computer))
                self._strip = Strip(computer, settings)
                held.callback(self._strip.release)
                # The device opens at the first write. If that fails, a second would crash the process.
                self._strip.write(self.black.leds)
            except DeviceError:
                raise
            except Exception as error:
                raise driver_error(error, f"cannot open the LEDs on GPIO {data_pin(settings)}") from None
            self._held = held.pop_all()
        for finding in check_interference(computer, settings):
            if finding.level != "ok":
                log.warning("%s", finding)
        self.start()

    def carry(self) -> None:
        with self._held:
            try:
                self._send_until_closing()
                self._strip.write_last(self.black.leds)
            except Exception as error:
                with suppress(Exception):
                    self._strip.write_last(self.black.leds)
                raise driver_error(error, "writing to the LEDs failed") from None

    def _send_until_closing(self) -> None:
        sent = None
        while True:
            sent = self.newest(sent, RESEND_SECONDS)
            if self.closing.is_set():
                return
            free_at = time.monotonic() + self._period
            self._strip.write((sent or self.black).leds)
            self.closing.wait(free_at - time.monotonic())
