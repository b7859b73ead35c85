"""A display whose device takes whole frames by a blocking write."""

import fcntl
import time
from abc import abstractmethod
from contextlib import ExitStack, suppress

from lifeled.displays.frame import Frame
from lifeled.displays.worker import ThreadedDisplay
from lifeled.errors import DeviceError

RESEND_SECONDS = 1.0  # mends a glitch, and lights LEDs whose supply came on late


class DeviceDisplay(ThreadedDisplay):
    """It starts and ends black. `device` is the path that errors name."""

    def __init__(self, device: str, black: Frame) -> None:
        super().__init__(black)
        self.device = device
        with ExitStack() as held:
            try:
                fcntl.flock(self.open(held), fcntl.LOCK_EX | fcntl.LOCK_NB)
                self.prepare(held)
                self.write(black.leds)
            except BlockingIOError:
                raise DeviceError(
                    "another lifeled is driving these LEDs; "
                    "stop it (for the service: sudo systemctl stop lifeled)."
                ) from None
            except OSError as error:
                raise self._explain("cannot open", error) from None
            self._held = held.pop_all()
        self.start()

    @abstractmethod
    def open(self, held: ExitStack) -> int:
        """Open the device, leave it to `held` to close, and return its descriptor."""

    @abstractmethod
    def prepare(self, held: ExitStack) -> None:
        """Set the device up, now that no other lifeled has it."""

    @abstractmethod
    def write(self, leds: bytes) -> None: ...

    def write_last(self) -> None:
        self.write(self.black.leds)

    def carry(self) -> None:
        with self._held:
            try:
                self._send_until_closing()
                self.write_last()
            except Exception as error:
                with suppress(OSError):
                    self.write_last()
                raise self._explain("cannot write to", error) from None

    def _send_until_closing(self) -> None:
        frame, written, written_at = None, self.black.leds, time.monotonic()
        while True:
            frame = self.newest(frame, RESEND_SECONDS)
            if self.closing.is_set():
                return
            leds, now = (frame or self.black).leds, time.monotonic()
            if leds != written or now - written_at >= RESEND_SECONDS:
                self.write(leds)
                written, written_at = leds, now

    def _explain(self, what: str, error: Exception) -> DeviceError:
        cause = getattr(error, "strerror", None) or str(error)
        return DeviceError(f"{what} {self.device}: {cause}; run lifeled doctor to find the cause.")
