"""A strip on one of the Pi's own pins, through Adafruit's neopixel and Blinka."""

import fcntl
import logging
import os
import time
from contextlib import ExitStack, suppress

from lifeled.displays.neopixel.checks import check_interference, check_needs, check_pin
from lifeled.displays.neopixel.drivers import data_pin, strip_fps
from lifeled.displays.strip.encoder import black_frame
from lifeled.displays.worker import ThreadedDisplay
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.pi.computer import Computer, this_computer
from lifeled.pi.findings import check_model, refuse_faults
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

RESEND_SECONDS = 1.0  # mends a glitch, and lights LEDs whose supply came on late
LATCH_SECONDS = 0.002  # a Pi 5 is still sending when its writer returns


class Strip:
    """The open device. A process can have only one in its life: Blinka keeps it in a global."""

    def __init__(self, settings: Settings) -> None:
        # Otherwise importing Blinka on a terminal offers to run pip.
        os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
        import board
        import neopixel
        import neopixel_write

        pin = getattr(board, f"D{data_pin(settings)}")
        self._pixels = neopixel.NeoPixel(pin, settings.led_count, auto_write=False)
        self._transmit = neopixel_write.neopixel_write
        # Blinka restarts DMA whenever it sees another buffer, so pixels.show() and deinit() are never used.
        self._buffer = bytearray(settings.led_count * len(settings.color_order))

    def write(self, leds: bytes) -> None:
        self._buffer[:] = leds
        self._transmit(self._pixels.pin, self._buffer)

    def release(self) -> None:
        time.sleep(LATCH_SECONDS)
        self._pixels.pin.deinit()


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
                held.callback(os.close, _claim_leds(computer))
                self._strip = Strip(settings)
                held.callback(self._strip.release)
                # The device opens at the first write. If that fails, a second would crash the process.
                self._strip.write(self.black.leds)
            except DeviceError:
                raise
            except Exception as error:
                raise _explain(error, f"cannot open the LEDs on GPIO {data_pin(settings)}") from None
            self._held = held.pop_all()
        for finding in check_interference(computer, settings):
            if finding.level != "ok":
                log.warning("%s", finding)
        self.start()

    def carry(self) -> None:
        with self._held:
            try:
                self._send_until_closing()
                self._strip.write(self.black.leds)
            except Exception as error:
                with suppress(Exception):
                    self._strip.write(self.black.leds)
                raise _explain(error, "writing to the LEDs failed") from None

    def _send_until_closing(self) -> None:
        sent = None
        while True:
            sent = self.newest(sent, RESEND_SECONDS)
            if self.closing.is_set():
                return
            free_at = time.monotonic() + self._period
            self._strip.write((sent or self.black).leds)
            self.closing.wait(free_at - time.monotonic())


def _claim_leds(computer: Computer) -> int:
    """Lock the GPIO controller's device: every user who can drive LEDs sees it, and a kill unlocks it."""
    descriptor = os.open(computer.path(computer.gpio_chips()[0]), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise DeviceError(
            "another lifeled is driving these LEDs; stop it (for the service: sudo systemctl stop lifeled)."
        ) from None
    return descriptor


def _explain(error: Exception, what: str) -> DeviceError:
    cause = printable(" ".join(str(error).split()) or type(error).__name__, 300).rstrip(".")
    if "busy" in cause.lower():
        return DeviceError(f"{what}: another program or an overlay holds the pin; gpioinfo names it.")
    if "not supported" in cause.lower() or "unable to identify" in cause:
        return DeviceError(
            f"{what}: {cause}.\nUpgrade Adafruit-Blinka and rpi_ws281x, or use --display serial."
        )
    return DeviceError(f"{what}: {cause}.\nRun lifeled doctor to find the cause.")
