"""What the daemon needs from a display."""

from abc import ABC, abstractmethod

from lifeled.displays.frame import Frame
from lifeled.inputs.base import Buttons


class Display(ABC):
    max_fps: float | None = None  # what the wire can carry
    buttons: Buttons | None = None  # for a receiver that has buttons of its own

    @property
    def link(self) -> str:
        """Return "connected", or a few words on what the display is waiting for."""
        return "connected"

    @abstractmethod
    def show(self, frame: Frame) -> None:
        """Take the newest frame without waiting for the device, or raise what has stopped it for good.

        This is called on every tick, with the very same object while the picture is unchanged.
        """

    @abstractmethod
    def close(self) -> None:
        """Finish the frame in flight, send a whole black one and release the device. Safe to call twice."""
