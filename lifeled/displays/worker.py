"""A thread that carries frames to a slow device, so that the frame loop never waits for it."""

import threading
from abc import abstractmethod

from lifeled.displays.base import Display
from lifeled.displays.frame import Frame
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
