"""The joystick as five buttons, read from its evdev device."""

import fcntl
import os
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lifeled.settings.definitions import Settings

_EVENT = struct.Struct("llHHi")  # seconds, microseconds, type, code, value
_KEY, _RELEASED, _PRESSED = 1, 0, 1
_CLOCKWISE, _MIDDLE = (103, 106, 108, 105), 28  # up, right, down, left
_GRAB = 0x40044590
_SHORTEST_PRESS = 0.04  # one that began and ended between two readings must still outlast the debouncing


class Joystick:
    names = ("fill", "pause", "glider", "brighter", "dimmer")

    def __init__(self, device: Path, settings: Settings) -> None:
        up, right, down, left = (_CLOCKWISE[(way - settings.rotate // 90) % 4] for way in range(4))
        self._keys = (left, _MIDDLE, right, up, down)
        self._down: set[int] = set()
        self._down_until: dict[int, float] = {}
        self._descriptor = os.open(device, os.O_RDONLY | os.O_NONBLOCK)
        with suppress(OSError):  # or the console would take it for arrow keys and Enter
            fcntl.ioctl(self._descriptor, _GRAB, 1)

    def read(self, now: float) -> Sequence[bool] | None:
        try:
            events = os.read(self._descriptor, 256 * _EVENT.size)
        except BlockingIOError:
            events = b""
        except OSError:
            return None
        for *_, kind, key, value in _EVENT.iter_unpack(events):
            if (kind, value) == (_KEY, _PRESSED):
                self._down.add(key)
                self._down_until[key] = now + _SHORTEST_PRESS
            elif (kind, value) == (_KEY, _RELEASED):
                self._down.discard(key)
        return [
            key in self._down or (key in self._down_until and now < self._down_until[key])
            for key in self._keys
        ]

    def close(self) -> None:
        os.close(self._descriptor)
