"""What the daemon needs from a display."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from lifeled.displays.frame import Frame
from lifeled.inputs.base import Buttons


class Caption(NamedTuple):
    """What a display that uses the terminal writes under its picture."""

    status: str = ""
    message: str = ""
    keys: str = ""
    rows: Sequence[str] = ()


class Display(ABC):
    max_fps: float | None = None  # what the wire can carry
    buttons: Buttons | None = None  # for a receiver that has buttons of its own
    # Only for a kind that uses the terminal:
    caption = Caption()  # which the daemon sets
    is_gone = False  # the window has been closed, so the daemon stops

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
