"""A display whose device takes whole frames by a blocking write."""

import fcntl
import threading
import time
from abc import abstractmethod
from contextlib import ExitStack, suppress

from lifeled.displays.base import Display, Frame
from lifeled.errors import DeviceError


class ThreadedDisplay(Display):
    """A display whose device is written by a thread. There is no queue: it sees only the newest frame."""

    def __init__(self, black: Frame) -> None:
        self.black = black
        self.closing = threading.Event()
        self._changed = threading.Condition()
        self.newest_frame: Frame | None = None
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._carry_guarded, name="display", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @abstractmethod
    def carry(self) -> None:
        """Send frames until `closing` is set, then send black and release the device. Runs in the thread."""

    def wake(self) -> None:
        """Called after a new frame and on closing, for a thread that sleeps elsewhere than in `newest`."""

    def newest(self, sent: Frame | None, timeout: float | None) -> Frame | None:
        """Wait for a frame other than `sent`, for closing, or for the timeout, and return the newest."""
        with self._changed:
            self._changed.wait_for(lambda: self.newest_frame is not sent or self.closing.is_set(), timeout)
            return self.newest_frame

    def show(self, frame: Frame) -> None:
        self._raise_failure()
        if frame is not self.newest_frame:
            with self._changed:
                self.newest_frame = frame
                self._changed.notify()
            self.wake()

    def close(self) -> None:
        with self._changed:
            self.closing.set()
            self._changed.notify()
        self.wake()
        if self._thread.is_alive():
            # Long enough for the frame in flight and the black one, on the slowest wire.
            self._thread.join(5 + 3 / (self.max_fps or 60))
            if self._thread.is_alive():
                raise DeviceError("the display did not take its last, black frame; cut the LEDs' power.")
        self._raise_failure()

    def _carry_guarded(self) -> None:
        try:
            self.carry()
        except Exception as error:
            self._failure = error

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure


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
