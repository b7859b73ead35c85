"""Adalight: a six-byte header and RGB. Nothing is acknowledged, so frames are paced by the clock."""

import math

from lifeled.displays.device import RESEND_SECONDS
from lifeled.displays.encoder import to_rgb
from lifeled.displays.kind import in_rgb_order
from lifeled.displays.serial import BOOT_SECONDS, Sender

HEADER_BYTES = 6
GREETING = b"Ada\n"

# Room for the receiver's own work, the strip's latch time and USB's jitter.
_MARGIN_SHARE, _MARGIN_SECONDS = 0.015, 0.0003
# Out of step after a lost byte, WLED takes 176 to 183 for commands to change its baud rate.
_WITHOUT_COMMANDS = bytes(175 if 176 <= level <= 183 else level for level in range(256))


def encode(rgb: bytes) -> bytes:
    high, low = divmod(len(rgb) // 3 - 1, 256)
    return b"Ada" + bytes([high, low, high ^ low ^ 0x55]) + rgb


class AdalightSender(Sender):
    def __init__(self, leds: int, color_order: str, baud: int) -> None:
        super().__init__(leds, color_order, baud)
        self._color_order = color_order
        self.frame_seconds = (HEADER_BYTES + 3 * leds) * self.byte_seconds + self.strip_seconds
        self._deaf_seconds = self.strip_seconds + _MARGIN_SHARE * self.frame_seconds + _MARGIN_SECONDS

    def begin(self, now: float, resets: bool) -> None:
        """A receiver is sent nothing while it boots: WLED would take the tail of a frame for commands."""
        self._resets = resets
        self._awake_at = now + BOOT_SECONDS
        self._heard = b""
        self._sent: bytes | None = None
        self._sent_at = -math.inf

    def waiting_for(self, now: float) -> str | None:
        return "the board to start" if self._resets and now < self._awake_at else None

    def hear(self, data: bytes, now: float) -> None:
        heard = self._heard + data
        self._heard = heard[-len(GREETING) :]
        if GREETING in heard:
            self._awake_at = min(self._awake_at, now)

    def due(self, frame: bytes | None) -> float:
        if frame is None:
            return math.inf
        listening_at = self.wire_free_at + self._deaf_seconds
        if frame is not self._sent:
            return max(listening_at, self._awake_at) if self._resets else listening_at
        resend_at = self._sent_at + RESEND_SECONDS
        if self._sent_at < self._awake_at:  # it may have gone to a bootloader
            resend_at = min(resend_at, self._awake_at)
        return max(listening_at, resend_at)

    def speak(self, frame: bytes | None, now: float) -> bytes:
        assert frame  # or nothing would have been due
        self._sent, self._sent_at, order = frame, now, self._color_order
        rgb = to_rgb(frame, order).tobytes() if "W" in order else bytes(in_rgb_order(frame, order))
        return encode(rgb.translate(_WITHOUT_COMMANDS))

    def shown_at(self, frame: bytes) -> float:
        is_sure = frame is self._sent and self._sent_at >= self._awake_at
        return self.wire_free_at + self._deaf_seconds if is_sure else math.inf
