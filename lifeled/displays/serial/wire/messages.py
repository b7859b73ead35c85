"""The messages of the lifeled protocol. firmware/PROTOCOL.md is the specification."""

import struct
import zlib
from enum import IntEnum
from typing import NamedTuple

from lifeled.displays.serial.wire.sender import BITS_PER_BYTE, strip_seconds

VERSION = 1
BUTTONS = ("fill", "pause", "glider")
PALETTE_COLORS = 128  # more would cost a 32x32 matrix its 15 frames a second
UNO_CAPACITY = 1536

_TO_BOARD, _TO_HOST = b"\xc5\x1e", b"\xc5\xe1"
_HELLO, _FRAME = 1, 2
_HEADER = struct.Struct(">2sBBBBH")
_REPORT = struct.Struct(">2sBBHB3s")
_CRC_BYTES = 4
REPORT_BYTES = _REPORT.size + _CRC_BYTES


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


def direct_frame(sequence: int, channels: int, leds: bytes) -> bytes:
    return _sealed(_HEADER.pack(_TO_BOARD, _FRAME, sequence, channels, 0, len(leds) // channels) + leds)


def palette_frame(sequence: int, channels: int, palette: bytes, indexes: bytes) -> bytes:
    header = _HEADER.pack(_TO_BOARD, _FRAME, sequence, channels, len(palette) // channels, len(indexes))
    return _sealed(header + palette + indexes)


def needs_palette(leds: int, channels: int, capacity: int) -> bool:
    return leds * channels > capacity


def most_leds(channels: int, capacity: int) -> int:
    return max(capacity // channels, capacity - PALETTE_COLORS * channels)


def frame_seconds(leds: int, channels: int, baud: int) -> float:
    """Return the time from the largest frame's first byte to its acknowledgement's last, on an Uno."""
    paletted = needs_palette(leds, channels, UNO_CAPACITY)
    payload = PALETTE_COLORS * channels + leds if paletted else channels * leds
    wire_bytes = _HEADER.size + payload + _CRC_BYTES + REPORT_BYTES
    return wire_bytes * BITS_PER_BYTE / baud + strip_seconds(leds, channels)


class ReportReader:
    """Finds the undamaged reports in whatever a board sends."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, data: bytes) -> list[Report]:
        unread, reports = self._unread + data, []
        at = 0
        while (start := unread.find(_TO_HOST, at)) >= 0 and start + REPORT_BYTES <= len(unread):
            body = unread[start : start + _REPORT.size]
            if unread.startswith(_sealed(body), start):
                reports.append(Report(*_REPORT.unpack(body)[1:]))
                at = start + REPORT_BYTES
            else:
                at = start + 1
        self._unread = unread[at:][1 - REPORT_BYTES :]
        return reports
