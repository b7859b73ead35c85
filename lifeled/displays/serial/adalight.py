"""Adalight: a six-byte header and RGB. Nothing is acknowledged, so frames are paced by the clock."""

import math

from lifeled.displays.device import RESEND_SECONDS
from lifeled.displays.encoder import to_rgb
from lifeled.displays.serial.link import BITS_PER_BYTE, BOOT_SECONDS, Sender
from lifeled.displays.strip import strip_seconds

HEADER_BYTES = 6
GREETING = b"Ada\n"

# Room for the receiver's own work, the strip's latch time and USB's jitter.
_MARGIN_SHARE, _MARGIN_SECONDS = 0.015, 0.0003
# Out of step after a lost byte, WLED takes 176 to 183 for commands to change its baud rate.
_WITHOUT_COMMANDS = bytes(175 if 176 <= level <= 183 else level for level in range(256))


def encode(rgb: bytes) -> bytes:
    high, low = divmod(len(rgb) // 3 - 1, 256)
    return b"Ada" + bytes([high, low, high ^ low ^ 0x55]) + rgb


def frame_seconds(leds: int, channels: int, baud: int) -> float:
    return (HEADER_BYTES + 3 * leds) * BITS_PER_BYTE / baud + strip_seconds(leds * channels)


class AdalightSender(Sender):
    def __init__(self, leds: int, color_order: str, baud: int, now: float, resets: bool) -> None:
        """Begin a conversation. `resets` says that opening the port may have reset the receiver.

        Such a receiver is sent nothing while it boots: WLED would take the tail of a frame for commands.
        """
        super().__init__(baud)
        self._color_order, channels = color_order, len(color_order)
        margin = _MARGIN_SHARE * frame_seconds(leds, channels, baud) + _MARGIN_SECONDS
        self._deaf_seconds = strip_seconds(leds * channels) + margin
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
        return max(listening_at, min(resend_at, self._awake_at) if self._unsure else resend_at)

    def speak(self, frame: bytes | None, now: float) -> bytes:
        if frame is None:
            return b""
        self._sent, self._sent_at = frame, now
        if "W" in self._color_order:
            rgb = bytearray(to_rgb(frame, self._color_order).tobytes())
        else:  # just after a sleep, numpy would take several times as long
            rgb = bytearray(len(frame))
            rgb[0::3], rgb[1::3], rgb[2::3] = (frame[self._color_order.index(each) :: 3] for each in "RGB")
        return encode(bytes(rgb.translate(_WITHOUT_COMMANDS)))

    def shown_at(self, frame: bytes) -> float:
        return (
            self.wire_free_at + self._deaf_seconds if frame is self._sent and not self._unsure else math.inf
        )

    @property
    def _unsure(self) -> bool:
        """Whether the last frame may have gone to a bootloader."""
        return self._sent_at < self._awake_at
