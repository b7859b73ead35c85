"""The host's side of the lifeled protocol, which firmware/PROTOCOL.md specifies.

The board cannot listen while it writes its strip, so the host greets it and then sends one frame for each
acknowledgement. A frame that is too large for the board's memory goes as a palette, and the board's reports
carry its buttons.
"""

import math
import re
import struct
import zlib
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.base import Bytes
from lifeled.displays.device import RESEND_SECONDS
from lifeled.displays.serial import Sender
from lifeled.errors import LifeledError

VERSION = 1
PALETTE_COLORS = 128  # more would cost a 32x32 matrix its 15 frames a second
UNO_CAPACITY = 1536

_TO_BOARD = b"\xc5\x1e"
_HELLO, _FRAME = 1, 2
_HEADER = struct.Struct(">2sBBBBH")
_REPORT = struct.Struct(">2xBBHB3s")
_MAYBE_REPORT = re.compile(rb"(?=(\xc5\xe1.{12}))", re.DOTALL)  # one may start inside a damaged one
_CRC_BYTES = 4
REPORT_BYTES = _REPORT.size + _CRC_BYTES
_HELLO_SECONDS = 0.4
_ANSWER_SECONDS = 0.2  # the board reports damage after 0.05 s of quiet, and USB adapters add up to 0.016 s
_SILENCE_SECONDS = 1.0

# Each rung: the significant bits kept of the strongest channel, and the steps up to that for the others.
# The first changes nothing. The last leaves at most 8 levels of 15 mixtures, and black: always few enough.
_LADDER = ((8, 512), (8, 32), (6, 20), (5, 14), (5, 10), (4, 8), (4, 6), (4, 4), (3, 4), (3, 3), (2, 3),
           (2, 2), (2, 1), (1, 1))  # fmt: skip
_BIT_LENGTHS = np.array([level.bit_length() for level in range(256)], np.int32)
PATIENCE = 150  # changed frames that a finer rung must fit in a row before it is taken

SHORTEST_LEVEL = 0.06  # each press and release is shown this long, so that a poll and a debouncer see it
TRUSTED_SECONDS = 0.35  # reports come every 0.1 s; without them a button must not stay down
_MOST_REPLAYED = 6  # changes; more than this are too stale to act on


class Kind(IntEnum):
    READY = 1
    WELCOME = 2
    SHOWN = 3
    DAMAGED = 4
    BUTTONS = 5


class Report(NamedTuple):
    kind: int
    version: int
    capacity: int
    sequence: int
    edges: bytes  # for each button, how often it has changed; odd is down


def _sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(_CRC_BYTES, "big")


def hello() -> bytes:
    return _sealed(_HEADER.pack(_TO_BOARD, _HELLO, 0, 0, 0, 0))


def frame_message(sequence: int, channels: int, leds: bytes, palette: bytes = b"") -> bytes:
    """`leds` has each LED's color or, with a palette, its index there."""
    colors, count = len(palette) // channels, len(leds) if palette else len(leds) // channels
    return _sealed(_HEADER.pack(_TO_BOARD, _FRAME, sequence, channels, colors, count) + palette + leds)


class ReportReader:
    """Finds the undamaged reports in whatever a board sends."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, data: bytes) -> list[Report]:
        heard = self._unread + data
        self._unread = heard[1 - REPORT_BYTES :]  # too short to be found twice
        sound = (each for each in _MAYBE_REPORT.findall(heard) if each == _sealed(each[:-_CRC_BYTES]))
        return [Report(*_REPORT.unpack_from(each)) for each in sound]


def _rounded(colors: Bytes, rung: int) -> Bytes:
    bits, steps = _LADDER[rung]
    levels = colors.astype(np.int32)
    peak = levels.max(axis=1, keepdims=True)
    dropped = np.maximum(_BIT_LENGTHS[peak] - bits, 0)
    # Even steps of the square root, as the eye sees: even steps of light would strip a pastel of its white.
    step = np.sqrt(levels * steps**2 // np.maximum(peak, 1)).astype(np.int32)
    # This rounding up undoes the rounding down at most, so no channel ends above where it began.
    rounded: Bytes = (-(-(step**2) * (peak >> dropped << dropped) // steps**2)).astype(np.uint8)
    return rounded


def _distinct(colors: Bytes) -> tuple[Bytes, NDArray[np.intp]]:
    """Return the different rows of four bytes, and which of them each row is."""
    packed, which = np.unique(colors.view(np.uint32).ravel(), return_inverse=True)
    return packed.view(np.uint8).reshape(-1, 4), which


class PaletteReducer:
    """Fits a frame into a palette, by rounding colors down on a ladder of ever coarser grids.

    On one rung an LED's color depends only on the color asked for, so a still life cannot shimmer because of
    what moves beside it. No channel is ever raised, so the power budget holds, and the strongest never
    reaches zero, so what is lit stays lit.
    """

    def __init__(self, channels: int) -> None:
        self._channels = channels
        self._rung = 0
        self._finer_fits = 0
        self._leds = b""
        self._reduced = (b"", b"")

    def reduce(self, leds: bytes) -> tuple[bytes, bytes]:
        """Return a palette and an index for each LED. A repeated frame gets the same answer."""
        if leds != self._leds:
            padded = np.zeros((len(leds) // self._channels, 4), np.uint8)
            padded[:, : self._channels] = np.frombuffer(leds, np.uint8).reshape(-1, self._channels)
            colors, color_of_led = _distinct(padded)
            palette, entry_of_color = self._fit(colors)
            indexes = entry_of_color[color_of_led].astype(np.uint8)
            self._leds, self._reduced = leds, (palette[:, : self._channels].tobytes(), indexes.tobytes())
        return self._reduced

    def _fit(self, colors: Bytes) -> tuple[Bytes, NDArray[np.intp]]:
        if self._rung and len(_distinct(_rounded(colors, self._rung - 1))[0]) <= PALETTE_COLORS:
            self._finer_fits += 1
        else:
            self._finer_fits = 0
        if self._finer_fits >= PATIENCE:
            self._rung, self._finer_fits = self._rung - 1, 0
        while len((fitted := _distinct(_rounded(colors, self._rung)))[0]) > PALETTE_COLORS:
            self._rung, self._finer_fits = self._rung + 1, 0
        return fitted


class RemoteButtons:
    """Turns the board's counts of button changes back into levels, for the same debouncer as GPIO pins.

    One thread may call `report` and `close` while another calls `read`.
    """

    names = ("fill", "pause", "glider")

    def __init__(self) -> None:
        # The counts that have been replayed, the newest that were reported, and when that was.
        self._counts: tuple[list[int], bytes, float] | None = None
        self._last_read: list[int] | None = None
        self._changed_at = [-math.inf] * len(self.names)

    def report(self, edges: bytes, now: float) -> None:
        self._counts = self._counts[0] if self._counts else list(edges), edges, now

    def close(self) -> None:
        """Forget the counts when the board is gone or has restarted, so that new ones are not presses."""
        self._counts = None

    def read(self, now: float) -> Sequence[bool] | None:
        replayed, reported, reported_at = self._counts or ([], b"", -math.inf)
        if now - reported_at > TRUSTED_SECONDS:
            self._last_read = None
            return None
        for button, count in enumerate(reported):
            if not (behind := (count - replayed[button]) % 256):
                continue
            if replayed is not self._last_read:
                # After a gap, start from released, since a button that is first seen down is distrusted.
                replayed[button] += replayed[button] % 2
                self._changed_at[button] = now
            elif now - self._changed_at[button] >= SHORTEST_LEVEL:
                replayed[button] += max(behind - _MOST_REPLAYED, 0) // 2 * 2 + 1
                self._changed_at[button] = now
        self._last_read = replayed
        return [count % 2 == 1 for count in replayed]


class AcknowledgedSender(Sender):
    buttons: RemoteButtons

    def __init__(self, leds: int, color_order: str, baud: int) -> None:
        super().__init__(leds, color_order, baud)
        self._leds, self._channels = leds, len(color_order)
        # The time is that on an Uno, and runs to the end of its acknowledgement.
        full = leds * self._channels
        with_palette = PALETTE_COLORS * self._channels + leds
        payload = full if full <= UNO_CAPACITY else with_palette
        wire_bytes = _HEADER.size + payload + _CRC_BYTES + REPORT_BYTES
        self.frame_seconds = wire_bytes * self.byte_seconds + self.strip_seconds
        self.buttons = RemoteButtons()
        self._reader = ReportReader()
        self._reducer = PaletteReducer(self._channels)
        self._heard_at = self._shown_at = -math.inf
        self._sequence = 0

    def begin(self, now: float, resets: bool = True) -> None:
        self._capacity: int | None = None  # known while the board has welcomed us
        self._in_flight: bytes | None = None
        self._shown: bytes | None = None
        self._hello_at = -math.inf
        self.buttons.close()

    def waiting_for(self, now: float) -> str | None:
        return "the lifeled firmware to answer" if self._capacity is None else None

    def hear(self, data: bytes, now: float) -> None:
        for report in self._reader.feed(data):
            self._heard_at = now
            if report.kind == Kind.READY:
                self.begin(now)
                continue
            if report.kind == Kind.WELCOME and self._capacity is None:
                self._check(report)
                self._capacity = report.capacity
            elif report.kind == Kind.SHOWN and self._in_flight and report.sequence == self._sequence:
                self._shown, self._shown_at, self._in_flight = self._in_flight, now, None
                self.wire_free_at = now
            elif report.kind == Kind.DAMAGED and now >= self.wire_free_at:
                self._in_flight = self._shown = None
            if self._capacity is not None:
                self.buttons.report(report.edges, now)

    def due(self, frame: bytes | None) -> float:
        if self._capacity is None:
            return max(self._hello_at + _HELLO_SECONDS, self.wire_free_at)
        if self._in_flight:
            return self.wire_free_at + self.strip_seconds + _ANSWER_SECONDS
        if frame is None:
            return self._hello_at + RESEND_SECONDS
        return self._shown_at + RESEND_SECONDS if frame is self._shown else self.wire_free_at

    def speak(self, frame: bytes | None, now: float) -> bytes:
        if now - self._heard_at > _SILENCE_SECONDS:
            self.begin(now)
        if self._capacity is None or frame is None:
            self._hello_at = now
            return hello()
        self._in_flight, self._shown = frame, None
        self._sequence = (self._sequence + 1) % 256
        palette, leds = self._reducer.reduce(frame) if len(frame) > self._capacity else (b"", frame)
        return frame_message(self._sequence, self._channels, leds, palette)

    def shown_at(self, frame: bytes) -> float:
        return self._shown_at if frame is self._shown else math.inf

    def _check(self, welcome: Report) -> None:
        if welcome.version != VERSION:
            raise LifeledError(
                f"the board speaks version {welcome.version} of the lifeled protocol, not version {VERSION}",
                "upload the firmware that came with this lifeled",
            )
        most = max(welcome.capacity // self._channels, welcome.capacity - PALETTE_COLORS * self._channels)
        if self._leds > most:
            raise LifeledError(
                f"the matrix has {self._leds:,} LEDs, but the board has room for {most:,}",
                "use a smaller --size, or a WLED controller with --display ddp",
            )
