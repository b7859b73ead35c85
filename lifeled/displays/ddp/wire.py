"""DDP, the Distributed Display Protocol, as WLED takes it."""

import struct

PORT = 4048

_HEADER = struct.Struct(">BBBBIH")
_MOST_DATA = 1440  # whole LEDs of three bytes or of four, within one Ethernet frame
_VERSION_1, _PUSH = 0x40, 0x01
_TYPE_OF_CHANNELS = {3: 0x0B, 4: 0x1B}
_DISPLAY = 1


def packets(pixels: bytes, channels: int, frame_number: int) -> list[bytes]:
    """Return a frame of RGB or RGBW pixels as datagrams. The last one tells the receiver to show it."""
    sequence = frame_number % 15 + 1
    datagrams = []
    for offset in range(0, len(pixels), _MOST_DATA):
        data = pixels[offset : offset + _MOST_DATA]
        flags = _VERSION_1 | (_PUSH if offset + len(data) == len(pixels) else 0)
        header = _HEADER.pack(flags, sequence, _TYPE_OF_CHANNELS[channels], _DISPLAY, offset, len(data))
        datagrams.append(header + data)
    return datagrams
