"""Displays whose device is slow, so that a thread writes to it and the frame loop never waits.

There is no queue: the thread sees only the newest frame's bytes. It is also the one that sends the last,
black frame, since only it knows when the device is free.
"""

import fcntl
import logging
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from lifeled.displays.base import Display, Frame
from lifeled.displays.kind import DisplayKind
from lifeled.errors import DeviceError
from lifeled.pi.findings import check_model, explained, refuse_faults

log = logging.getLogger(__name__)

# A still frame is sent again this often. That mends a glitch and lights LEDs whose supply came on late.
# It also keeps a receiver listening: WLED gives up after 2.5 s of silence, and our firmware after 3.
RESEND_SECONDS = 1.0
STRIP_BYTE_SECONDS = 10e-6  # for each byte to pass into a WS2812 strip
STOP_THE_OTHER = "stop that one first (the service: sudo systemctl stop lifeled)"


class ThreadedDisplay(Display, ABC):
    """A display whose device is written by a thread. A subclass starts it, once it is ready."""

    def __init__(self, kind: DisplayKind) -> None:
        self.kind = kind
        self.black = kind.black()
        if limit := kind.frame_limit():
            self.max_fps = limit.fps
        self.closing = threading.Event()
        self._changed = threading.Event()
        self.newest_leds: bytes | None = None
        self._failure: Exception | None = None
        self.thread = threading.Thread(target=self._carry_guarded, name="display", daemon=True)

    @abstractmethod
    def carry(self) -> None:
        """Send frames until `closing` is set, then send black and release the device. Runs in the thread."""

    def wake(self) -> None:
        """Tell the thread of a new frame, or of closing."""
        self._changed.set()

    def frames(self, resend_seconds: float | None) -> Iterator[bytes | None]:
        """Until closing, yield each new frame, and a still one now and then. Before the first it is None."""
        while True:
            self._changed.wait(resend_seconds)
            self._changed.clear()
            if self.closing.is_set():
                return
            yield self.newest_leds

    def show(self, frame: Frame) -> None:
        self._raise_failure()
        if frame.leds != self.newest_leds:
            self.newest_leds = frame.leds
            self.wake()

    def close(self) -> None:
        self.closing.set()
        self.wake()
        if self.thread.is_alive():
            # Long enough for the frame in flight and the black one, on the slowest wire.
            self.thread.join(5 + 3 / (self.max_fps or 60))
            if self.thread.is_alive():
                raise DeviceError("the display did not take its last, black frame", "cut the LEDs' power")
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


class DeviceDisplay(ThreadedDisplay):
    """LEDs on the Pi itself, which take whole frames by a blocking write. They start and end black."""

    def __init__(self, kind: DisplayKind, device: str) -> None:
        """Open them if doctor would let them. Errors name `device`."""
        super().__init__(kind)
        self.device = device
        refuse_faults([check_model(kind.computer, kind.settings.display)])
        troubles = kind.refuse_unready()
        with ExitStack() as held:
            try:
                self.open(held)
                self.write(self.black)
            except Exception as error:  # each library has errors of its own
                raise explained(error, f"cannot open {device}") from None
            self._held = held.pop_all()
        for trouble in troubles:
            log.warning("%s", trouble)
        self.thread.start()

    @abstractmethod
    def open(self, held: ExitStack) -> None:
        """Lock the device and set it up, and leave it to `held` to release."""

    def lock(self, held: ExitStack, path: str = "") -> int:
        """Open and lock a device. The usual one is the GPIO controller, which all users of pins see."""
        descriptor = os.open(self.kind.computer.path(path or self.kind.computer.gpio_chips()[0]), os.O_RDWR)
        held.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DeviceError("another lifeled is driving these LEDs", STOP_THE_OTHER) from None
        return descriptor

    @abstractmethod
    def write(self, leds: bytes) -> None: ...

    def write_last(self) -> None:
        self.write(self.black)

    def carry(self) -> None:
        with self._held:
            try:
                for leds in self.frames(RESEND_SECONDS):
                    self.write(leds or self.black)
                self.write_last()
            except Exception as error:
                with suppress(OSError):
                    self.write_last()
                raise explained(error, f"cannot write to {self.device}") from None
