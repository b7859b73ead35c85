"""HUB75 panels on the Pi's own pins, through PioMatter or hzeller's library, in a process of their own.

Each library keeps the panels refreshed from a thread, and is a bad guest in the table's process: it holds the
GIL while it waits for a refresh, answers some faults by exiting or crashing, and hzeller's keeps its first
options for good. So a child process has the driver, and takes each frame from a socket. When the socket
closes, even because the table was killed, the child darkens the panels; a stopped refresh leaves a row lit.

A frame is the chain's pixels row by row, three bytes each. Each library bends a byte by a curve of its own.
The tables here undo that, so that gamma is applied once.
"""

import os
import signal
import socket
import time
from contextlib import ExitStack, closing, suppress
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.base import Bytes, LevelFormat, Levels, Light, T
from lifeled.displays.device import DeviceDisplay
from lifeled.displays.hub75 import Hub75Kind
from lifeled.displays.hub75.panels import FULL_LEVEL, PANEL_TYPES, Chain
from lifeled.pi.computer import Computer
from lifeled.pi.pins import header_chip, refuse_held_pins

_LONGEST_SECONDS = 20  # for any one call of a driver
_BYTES = np.arange(256)


def _brightest_within(curve: Levels, levels: Levels) -> Bytes:
    """Return for each level the highest byte that gives no more, which keeps a frame within its budget."""
    return (np.searchsorted(curve, levels + 1e-6) - 1).astype(np.uint8)


# PioMatter's curve: gamma 2.2, but never less than the byte itself. A frame's bytes are on this curve.
LEVEL_OF_BYTE = np.maximum(_BYTES, np.rint(FULL_LEVEL * (_BYTES / 255) ** 2.2))
# With an entry for each half of a level, the table does the rounding too.
_BYTE_OF_HALF_LEVEL = _brightest_within(LEVEL_OF_BYTE, np.ceil(np.arange(2 * FULL_LEVEL) / 2))

# hzeller's library takes a byte for CIE 1931 lightness.
_LIGHTNESS = _BYTES * (100 / 255)
_CIE_LEVELS = FULL_LEVEL * np.where(_LIGHTNESS <= 8, _LIGHTNESS / 902.3, ((_LIGHTNESS + 16) / 116) ** 3)
TO_CIE = _brightest_within(_CIE_LEVELS, LEVEL_OF_BYTE).tobytes()


class PanelFormat(LevelFormat):
    full_level = FULL_LEVEL

    def __init__(self, chain: Chain) -> None:
        self._panels = chain.parallel, -1, chain.rows, chain.panel.width

    def in_frame_order(self, leds: NDArray[T]) -> NDArray[T]:
        """A row's left end is shifted in first, and so ends up in the panel farthest from the cable."""
        panels = leds.reshape(*self._panels, *leds.shape[1:])
        return panels[:, ::-1].swapaxes(1, 2).reshape(leds.shape)

    def pack(self, shares: Light, white: float) -> bytes:
        return _BYTE_OF_HALF_LEVEL.take((shares * (2 * white)).astype(np.int16), mode="clip").tobytes()

    def unpack(self, leds: Bytes) -> Levels:
        return LEVEL_OF_BYTE.take(leds)


class PioMatterDriver:
    def __init__(self, computer: Computer, chain: Chain) -> None:
        import adafruit_blinka_raspberry_pi5_piomatter as library

        self._chain = chain
        self._pixels = bytearray(chain.black())
        lanes = 2 * chain.parallel
        places = (
            chain.unfolded(column, lane * chain.addresses + row)
            for row in range(chain.addresses)
            for column in range(chain.row_length)
            for lane in range(lanes)
        )
        geometry = library.Geometry(
            chain.columns,
            chain.rows * chain.parallel,
            n_addr_lines=chain.addresses.bit_length() - 1,
            map=[y * chain.columns + x for x, y in places],
            n_temporal_planes=chain.dithered_planes(),
            n_lanes=lanes,
        )
        if registers := PANEL_TYPES[chain.own.panel_type]:
            self._set_chips_up(computer, registers)
        pinout = getattr(library.Pinout, chain.pinout.in_piomatter)
        self._matrix = library.PioMatter(library.Colorspace.RGB888Packed, pinout, self._pixels, geometry)

    def _set_chips_up(self, computer: Computer, registers: dict[int, str]) -> None:
        """PioMatter cannot write the chips' registers, so they are clocked in before it takes the pins."""
        import gpiod
        from gpiod.line import Direction, Value

        colors = self._chain.color_pins
        clock, latch, enable = self._chain.pinout.controls[:3]
        low, dark = (gpiod.LineSettings(Direction.OUTPUT, output_value=Value(level)) for level in (0, 1))
        outputs = {(*colors, clock, latch): low, enable: dark}
        with gpiod.request_lines(header_chip(computer), outputs) as lines:
            for latched, bits in registers.items():
                for left in range(self._chain.row_length, 0, -1):
                    data = dict.fromkeys(colors, Value(int(bits[-left % 16])))
                    lines.set_values(data | {latch: Value(int(left <= latched)), clock: Value.INACTIVE})
                    lines.set_values({clock: Value.ACTIVE})
                lines.set_values({clock: Value.INACTIVE, latch: Value.INACTIVE})

    def write(self, leds: bytes) -> None:
        self._pixels[:] = leds
        self._matrix.show()

    def close(self) -> None:
        # Its destructor lets go of the pins at once, and the panel would keep a lit row. It has three
        # buffers, so after three more shows the last frame has gone to the kernel, which queues up to 40 ms.
        for _ in range(4):
            with suppress(OSError):  # it reports an earlier transfer's failure in place of one show
                self._matrix.show()
        time.sleep(0.04 + 1 / self._chain.refresh_hertz())
        del self._matrix


class RgbMatrixDriver:
    """hzeller's library. It takes bad options in silence and then crashes, so `check_chain` comes first."""

    def __init__(self, computer: Computer, chain: Chain) -> None:
        import rgbmatrix
        from PIL import Image

        self._image = Image.new("RGB", (chain.columns, chain.rows * chain.parallel))
        options = rgbmatrix.RGBMatrixOptions()
        options.cols = chain.panel.width if chain.multiplexing else chain.columns
        options.rows, options.chain_length = chain.rows, chain.columns // options.cols
        options.parallel, options.multiplexing = chain.parallel, chain.multiplexing
        options.row_address_type = chain.own.row_address_type
        options.panel_type = "" if chain.own.panel_type == "none" else chain.own.panel_type.upper()
        options.hardware_mapping = chain.pinout.in_rgbmatrix
        usual = 4 if computer.generation >= 4 else 2 if computer.generation == 3 else 1
        options.gpio_slowdown = usual if chain.own.slowdown is None else chain.own.slowdown
        options.disable_hardware_pulsing = computer.has_loaded("snd_bcm2835")  # or it would end the process
        options.drop_privileges = False  # the service may not change its user
        self._matrix = rgbmatrix.RGBMatrix(options=options)
        self._spare = self._matrix.CreateFrameCanvas()

    def write(self, leds: bytes) -> None:
        self._image.frombytes(leds.translate(TO_CIE))
        self._spare.SetImage(self._image)
        self._spare = self._matrix.SwapOnVSync(self._spare)

    def close(self) -> None:
        del self._spare, self._matrix  # its destructor sends black and ends its thread


class Hub75Display(DeviceDisplay):
    kind: Hub75Kind

    def open(self, held: ExitStack) -> None:
        fix = "stop that program, or take it out of config.txt and reboot"
        refuse_held_pins(self.kind.computer, {**self.kind.other_driven_pins, **self.kind.pins}, fix)
        self.lock(held)
        self._said = held.enter_context(open(os.memfd_create("said"), "r+", errors="replace"))  # noqa: SIM115
        self._line, far_end = socket.socketpair()
        with far_end:
            self.child = os.fork()
            if not self.child:
                self._line.close()
                self._serve(far_end)
        self._status: int | None = None
        held.callback(self._end_child)

    def write(self, leds: bytes) -> None:
        with suppress(OSError):
            self._line.sendall(leds)
            if self._line.recv(1):
                return
        status = self._end_child()
        self._said.seek(0)
        words = self._said.read()[-300:].strip("*= \n")
        ending = f"its driver ended by {signal.Signals(-status).name}" if status < 0 else "its driver gave up"
        raise OSError(f"{ending}: {words}" if words else ending)

    def _end_child(self) -> int:
        self._line.close()
        if self._status is None:
            self._status = os.waitstatus_to_exitcode(os.waitpid(self.child, 0)[1])
        return self._status

    def _serve(self, line: socket.socket) -> NoReturn:
        """Be the child. Neither the terminal's signals nor systemd's may end it before the table."""
        try:
            os.setsid()
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            os.dup2(self._said.fileno(), 1)
            os.dup2(self._said.fileno(), 2)
            signal.alarm(_LONGEST_SECONDS)
            library = PioMatterDriver if self.kind.by_piomatter else RgbMatrixDriver
            with closing(library(self.kind.computer, self.kind.chain)) as driver, ExitStack() as last:
                last.callback(driver.write, self.black)
                last.callback(signal.alarm, _LONGEST_SECONDS)
                while len(leds := line.recv(len(self.black), socket.MSG_WAITALL)) == len(self.black):
                    signal.alarm(_LONGEST_SECONDS)
                    driver.write(leds)
                    signal.alarm(0)
                    line.send(b".")
        except Exception as error:
            os.write(2, str(error).encode(errors="replace"))
        finally:
            os._exit(0)
