"""MAX7219 modules, APA102 LEDs and a Sense HAT, as their data sheets and driver take bytes.

None uses lifeled's own code. Each gives the light at each lit place, and what it draws.
"""

import os
import struct
from dataclasses import dataclass, field

from tests.support.matrix import Matrix

FC16 = ("progressive", "top-left", "rows")
FROM_THE_RIGHT = ("progressive", "top-right", "rows")
SENSE_LEVELS = bytes.fromhex("00000000000001010202030304050607 08090a0b0c0e0f111214151719 1b1d1f")
LEFT, DOWN, MIDDLE = 105, 108, 28


@dataclass
class Modules:
    """A chain of MAX7219s. They power up with anything in their registers, at worst in test mode."""

    matrix: Matrix = field(default_factory=lambda: Matrix((8, 8), FC16, grid=(4, 1), chain=FROM_THE_RIGHT))

    def __post_init__(self):
        self.count = self.matrix.grid[0] * self.matrix.grid[1]
        self.chips = [dict.fromkeys(range(1, 16), 255) | {11: 0, 12: 0} for _ in range(self.count)]

    def take(self, transfer):
        assert len(transfer) == 2 * self.count
        for chip, register, value in zip(reversed(self.chips), transfer[::2], transfer[1::2], strict=True):
            chip[register] = value
        return self

    def take_frame(self, leds):
        """Take a frame of a trace, which leaves out the setting of the modes."""
        for chip in self.chips:
            chip |= {9: 0, 11: 7, 12: 1, 15: 0}
        for at in range(0, len(leds), 2 * self.count):
            self.take(leds[at : at + 2 * self.count])
        return self

    def lit(self):
        places, lit = iter(self.matrix.places()), {}
        for chip in self.chips:
            for row in range(8):
                for bit in reversed(range(8)):
                    place, is_shown = next(places), chip[12] & 1 and row <= chip[11] & 7
                    if chip[15] & 1 or (is_shown and (chip[9] or chip[row + 1] >> bit & 1)):
                        lit[place] = (2 * (chip[10] & 15) + 1) / 32
        return lit

    def milliamps(self):
        return 10 * self.count + 5 * sum(self.lit().values())


def dotstars(data, count):
    """Return the blue, green and red, out of 255, of each LED."""
    assert data[:4] == bytes(4)
    assert len(data[4 + 4 * count :]) >= 4 + count / 16, "the last LEDs need more clocks"
    assert not any(data[4 + 4 * count :])
    leds = list(struct.iter_unpack("4B", data[4 : 4 + 4 * count]))
    assert all(first >> 5 == 7 for first, *_ in leds)
    return [[(first & 31) * color / 31 for color in colors] for first, *colors in leds]


def sense_levels(data):
    """Return the red, green and blue, out of 31, at each lit place."""
    pixels = struct.unpack("<64H", data)
    levels = ([SENSE_LEVELS[pixel >> shift & 31] for shift in (11, 6, 0)] for pixel in pixels)
    return {(at % 8, at // 8): color for at, color in enumerate(levels) if any(color)}


class SenseHat:
    """On a FakePi, beside a monitor and a keyboard. A file and a FIFO stand in for its devices."""

    def __init__(self, pi):
        for number, name in enumerate(["vc4drmfb", "RPi-Sense FB"]):
            pi.write(f"/sys/class/graphics/fb{number}/name", name + "\n")
            self.framebuffer = pi.write(f"/dev/fb{number}", "~" * 128)
        for number, name in enumerate(["A keyboard", "Raspberry Pi Sense HAT Joystick"]):
            pi.write(f"/sys/class/input/event{number}/device/name", name + "\n")
        pi.write("/etc/group", pi.computer.read("/etc/group") + "video:x:44:\ninput:x:102:\n")
        self._joystick = pi.write("/dev/input/event0", "").with_name("event1")
        os.mkfifo(self._joystick)

    def lit(self):
        return sense_levels(self.framebuffer.read_bytes())

    def flick(self, key):
        """Press and release within one reading, each followed by the kernel's report."""
        events = [(1, key, 1), (0, 0, 0), (1, key, 0), (0, 0, 0)]
        self._joystick.write_bytes(b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))
