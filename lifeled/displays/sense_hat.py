"""The sense-hat display: the 8x8 matrix of the Raspberry Pi Sense HAT, with its joystick as the buttons."""

import fcntl
import math
import os
import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path

from lifeled.displays.base import Bytes, Display, LevelFormat, Levels, Light
from lifeled.displays.device import DeviceDisplay
from lifeled.displays.kind import Changes, DisplayKind, PowerModel, Questions
from lifeled.errors import LifeledError
from lifeled.pi.boot import boot_file
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import Finding, check_access
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import block_of
from lifeled.settings.values import Size

SIDE = 8
_IDLE_MILLIAMPS, _WHITE_MILLIAMPS = 20, 260  # from the Pi's 5 V; these are estimates, not measurements
_PINS = (2, 3, 8, 23, 24, 25)  # I2C, the joystick's interrupt, and the lines that program its controller
_AS_IT_COMES = {"panel_size": None, "panel_rotations": (), "max_milliamps": None}

# The level that the kernel's default table gives for each 5-bit value. Green's sixth bit is ignored.
_LEVEL_OF_VALUE = (*[0] * 6, 1, 1, 2, 2, 3, 3, *range(4, 13), 14, 15, 17, 18, 20, 21, 23, 25, 27, 29, 31)
_VALUE_OF_LEVEL = (0, *(bisect_right(_LEVEL_OF_VALUE, level) - 1 for level in range(1, 32)))
_SHIFTS = (11, 6, 0)
_RESET_GAMMA = 0xF102

_JOYSTICK = "Raspberry Pi Sense HAT Joystick"
_EVENT = struct.Struct("llHHi")  # seconds, microseconds, type, code, value
_KEY, _RELEASED, _PRESSED = 1, 0, 1
_CLOCKWISE, _MIDDLE = (103, 106, 108, 105), 28  # up, right, down, left
_GRAB = 0x40044590
_SHORTEST_PRESS = 0.04  # one that began and ended between two readings must still outlast the debouncing


def _named(computer: Computer, pattern: str, file: str, wanted: str, folder: str) -> str:
    """Return the device in `folder` that has this name, or nothing. Its number can change at each boot."""
    for entry in sorted(computer.path("/sys/class").glob(pattern)):
        if computer.read(f"/sys/class/{entry.parent.name}/{entry.name}/{file}").strip() == wanted:
            return f"{folder}/{entry.name}"
    return ""


class SenseHatFormat(LevelFormat):
    """The framebuffer's RGB565. The kernel applies a curve of its own, which is undone here."""

    full_level = 31
    dimmest_level = 2.0

    def pack(self, shares: Light, white: float) -> bytes:
        import numpy as np

        values = np.take(_VALUE_OF_LEVEL, (shares * white + 0.5).astype(int))
        return bytes((values << _SHIFTS).sum(axis=1).astype("<u2").tobytes())

    def unpack(self, leds: Bytes) -> Levels:
        import numpy as np

        values = leds.view("<u2")[:, None] >> np.array(_SHIFTS) & 31
        levels: Levels = np.take(_LEVEL_OF_VALUE, values)
        return levels


class Joystick:
    names = ("fill", "pause", "glider", "brighter", "dimmer")

    def __init__(self, device: Path, settings: Settings) -> None:
        up, right, down, left = (_CLOCKWISE[(way - settings.rotate // 90) % 4] for way in range(4))
        self._keys = (left, _MIDDLE, right, up, down)
        self._down: set[int] = set()
        self._pressed_at = dict.fromkeys(self._keys, -math.inf)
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
                self._pressed_at[key] = now
            elif (kind, value) == (_KEY, _RELEASED):
                self._down.discard(key)
        return [key in self._down or now < self._pressed_at[key] + _SHORTEST_PRESS for key in self._keys]

    def close(self) -> None:
        os.close(self._descriptor)


class SenseHatDisplay(DeviceDisplay):
    kind: "SenseHatKind"

    def open(self, held: ExitStack) -> None:
        computer, joystick = self.kind.computer, self.kind.joystick
        self._descriptor = self.lock(held, self.kind.matrix)
        with suppress(OSError):  # another program may have left its low-light curve in force
            fcntl.ioctl(self._descriptor, _RESET_GAMMA, 0)
        if joystick and computer.can_use(joystick):
            self.buttons = held.enter_context(closing(Joystick(computer.path(joystick), self.kind.settings)))

    def write(self, leds: bytes) -> None:
        os.pwrite(self._descriptor, leds, 0)


class SenseHatKind(DisplayKind):
    connection = "nowhere: it is a Sense HAT"
    needs_pi = True
    fixed_grid = True
    has_wiring = False
    level_format = SenseHatFormat()
    pins = dict.fromkeys(_PINS, "the Sense HAT")
    needs = Needs(groups=("video", "input"), devices=("char-fb", "char-input"), bus_pins=pins)

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(settings, computer)
        self.color_order = "RGB"
        self.power = PowerModel(_IDLE_MILLIAMPS, _WHITE_MILLIAMPS, _IDLE_MILLIAMPS + 6)  # two levels an LED
        size = Size(*(max(SIDE // side, 1) for side in block_of(settings)))
        self.defaults = {"size": size, "gpio": "off"}  # the HAT covers the header

    @cached_property
    def matrix(self) -> str:
        return _named(self.computer, "graphics/fb*", "name", "RPi-Sense FB", "/dev")

    @cached_property
    def joystick(self) -> str:
        return _named(self.computer, "input/event*", "device/name", _JOYSTICK, "/dev/input")

    def check_settings(self) -> None:
        if self.settings.grid_size != (SIDE, SIDE):
            raise LifeledError(
                f"the Sense HAT has 8x8 LEDs, not {self.settings.grid_size}",
                "remove matrix.size (--size) and matrix.leds_per_cell",
            )

    def black(self) -> bytes:
        return bytes(2 * SIDE * SIDE)

    def open(self) -> Display:
        return SenseHatDisplay(self, "the Sense HAT")

    def check(self) -> Iterator[Finding]:
        if self.matrix:
            yield check_access(self.computer, "Sense HAT", self.matrix, "video")
        else:
            fix = (
                "with the Pi off, press the HAT onto all 40 pins; if it is still missing, "
                f"add dtoverlay=rpi-sense to {boot_file(self.computer, 'config.txt')} and reboot."
            )
            yield Finding("Sense HAT", "fault", "the kernel has found no Sense HAT", fix)
        if self.joystick:
            access = check_access(self.computer, "joystick", self.joystick, "input")
            yield access if access.level == "ok" else access._replace(level="warning")
        else:
            fix = "see what dmesg says of it."
            yield Finding("joystick", "warning", "the kernel has found no Sense HAT joystick", fix)

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        self.refuse_unready()
        dialog.say(
            "\nThe joystick: left fills, right adds a glider, a press pauses, up and down set the brightness."
        )
        return {"size": self.defaults["size"], "gpio": self.settings.gpio, **_AS_IT_COMES}
