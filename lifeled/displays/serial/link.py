"""The serial link's settings, and what the host's side of each protocol has in common.

A sender opens no port and reads no clock, so that an emulated board can drive it too.
"""

import math
from abc import ABC, abstractmethod

from lifeled.settings import values
from lifeled.settings.spec import Declared, setting

DEFAULT_BAUD = {"adalight": 115_200, "lifeled": 500_000}
BITS_PER_BYTE = 10  # with the start and stop bits
BOOT_SECONDS = 2.5  # opening a port resets most boards, and a bootloader runs first


# fmt: off
class SerialSettings(Declared):
    port: str = setting("display.port", "auto", values.text, "PORT",
        "The serial port; auto takes the only likely one.", live=False)
    baud: int | None = setting("display.baud", None, values.whole(300, 12_000_000), "N",
        "Serial speed. Default: 115,200 for adalight, 500,000 for lifeled.", live=False)
    protocol: str = setting("display.protocol", "adalight", values.choice(tuple(DEFAULT_BAUD)),
        "adalight|lifeled", "What the serial receiver speaks.", live=False)

    @property
    def baud_rate(self) -> int:
        return self.baud or DEFAULT_BAUD[self.protocol]
# fmt: on


class Sender(ABC):
    """One conversation, from the opening of a port to its closing."""

    def __init__(self, baud: int) -> None:
        self._byte_seconds = BITS_PER_BYTE / baud
        self.wire_free_at = -math.inf

    def wrote(self, count: int, now: float) -> None:
        """Note that the port took some bytes. It only queues them, so the wire is busy for longer."""
        self.wire_free_at = max(self.wire_free_at, now) + count * self._byte_seconds

    @abstractmethod
    def waiting_for(self, now: float) -> str | None:
        """Return why frames are not flowing, or None if they are."""

    @abstractmethod
    def hear(self, data: bytes, now: float) -> None:
        """Take bytes from the receiver."""

    @abstractmethod
    def due(self, frame: bytes | None) -> float:
        """Return when to call `speak`, if `frame` stays the newest and nothing is heard."""

    @abstractmethod
    def speak(self, frame: bytes | None, now: float) -> bytes:
        """Return a message that must be written whole."""

    @abstractmethod
    def shown_at(self, frame: bytes) -> float:
        """Return when `frame` is on the LEDs, or infinity if it is not yet sure to get there."""
