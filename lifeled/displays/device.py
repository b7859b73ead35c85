"""Displays whose device is slow, so that a thread writes to it and the frame loop never waits.

There is no queue: the thread sees only the newest frame's bytes. It is also the one that sends the last,
black frame, since only it knows when the device is free.
"""

import fcntl
import os
import threading
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from lifeled.displays.base import Display, Frame
from lifeled.errors import DeviceError
from lifeled.pi.claim import explained
from lifeled.pi.computer import this_computer

# A still frame is sent again this often. That mends a glitch and lights LEDs whose supply came on late.
# It also keeps a receiver listening: WLED gives up after 2.5 s of silence, and our firmware after 3.
RESEND_SECONDS = 1.0


class ThreadedDisplay(Display):
    """A display whose device is written by a thread."""

    def __init__(self) -> None:
        self.closing = threading.Event()
        self._changed = threading.Condition()
        self.newest_leds: bytes | None = None
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._carry_guarded, name="display", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @abstractmethod
    def carry(self) -> None:
        """Send frames until `closing` is set, then send black and release the device. Runs in the thread."""

    def wake(self) -> None:
        """Called after a new frame and on closing, for a thread that sleeps elsewhere than in `newest`."""

    def newest(self, sent: bytes | None, timeout: float | None) -> bytes | None:
        """Wait for a frame other than `sent`, for closing, or for the timeout, and return the newest."""
        with self._changed:
            self._changed.wait_for(lambda: self.newest_leds is not sent or self.closing.is_set(), timeout)
            return self.newest_leds

    def frames(self) -> Iterator[bytes | None]:
        """Until closing, yield each new frame, and a still one now and then. Before the first it is None."""
        leds = self.newest(None, RESEND_SECONDS)
        while not self.closing.is_set():
            yield leds
            leds = self.newest(leds, RESEND_SECONDS)

    def show(self, frame: Frame) -> None:
        self._raise_failure()
        if frame.leds != self.newest_leds:
            with self._changed:
                self.newest_leds = frame.leds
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
    """Takes whole frames by a blocking write, and starts and ends black. Errors name `device`."""

    def __init__(self, device: str, black: bytes) -> None:
        super().__init__()
        self.device, self.black = device, black
        with ExitStack() as held:
            try:
                fcntl.flock(self.open(held), fcntl.LOCK_EX | fcntl.LOCK_NB)
                self.prepare(held)
                self.write(black)
            except BlockingIOError:
                raise DeviceError(
                    "another lifeled is driving these LEDs",
                    "stop it (for the service: sudo systemctl stop lifeled)",
                ) from None
            except Exception as error:  # each library has errors of its own
                raise explained(error, f"cannot open {device}") from None
            self._held = held.pop_all()
        self.start()

    def open(self, held: ExitStack) -> int:
        """Open what is to be locked, leave it to `held` to close, and return its descriptor.

        For a display on the Pi's own pins that is the GPIO controller, which all who can drive LEDs see.
        """
        computer = this_computer()
        descriptor = os.open(computer.path(computer.gpio_chips()[0]), os.O_RDONLY)
        held.callback(os.close, descriptor)
        return descriptor

    @abstractmethod
    def prepare(self, held: ExitStack) -> None:
        """Set the device up, now that no other lifeled has it."""

    @abstractmethod
    def write(self, leds: bytes) -> None: ...

    def write_last(self) -> None:
        self.write(self.black)

    def carry(self) -> None:
        with self._held:
            try:
                for leds in self.frames():
                    self.write(leds or self.black)
                self.write_last()
            except Exception as error:
                with suppress(OSError):
                    self.write_last()
                raise explained(error, f"cannot write to {self.device}") from None
