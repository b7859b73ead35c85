"""HUB75 panels on the Pi's own pins, through PioMatter or hzeller's library, in a process of their own.

Each library keeps the panels refreshed from a thread, and is a bad guest in the table's process: it holds the
GIL while it waits for a refresh, answers some faults by exiting or crashing, and hzeller's keeps its first
options for good. So a child process has the driver, and takes each frame from a socket. When the socket
closes, even because the table was killed, the child darkens the panels; a stopped refresh leaves a row lit.
"""

import os
import signal
import socket
import time
from contextlib import ExitStack, closing, suppress
from typing import NoReturn

from lifeled.displays.device import DeviceDisplay
from lifeled.displays.hub75 import panels
from lifeled.displays.hub75.multiplexing import FOLDINGS, unfolded
from lifeled.pi.computer import Computer
from lifeled.pi.pins import header_chip, refuse_held_pins
from lifeled.settings.definitions import Settings

PIOMATTER, RGBMATRIX = "adafruit_blinka_raspberry_pi5_piomatter", "rgbmatrix"
_LONGEST_SECONDS = 20  # for any one call of a driver


def beyond_piomatter(settings: Settings) -> str:
    """Return the option that PioMatter cannot follow, if there is one."""
    own = settings.own(panels.Hub75Settings)
    if own.row_address_type:
        return f"--row-address-type {own.row_address_type}"
    return "" if own.multiplexing in FOLDINGS else f"--multiplexing {own.multiplexing}"


def uses_piomatter(computer: Computer, settings: Settings) -> bool:
    """A Pi 5 takes hzeller's library only if that is there, and PioMatter is missing or will not do."""
    will_do = computer.has_module(PIOMATTER) and not beyond_piomatter(settings)
    return computer.generation >= 5 and (will_do or not computer.has_module(RGBMATRIX))


def other_driven_pins(computer: Computer, settings: Settings) -> dict[int, str]:
    """Return the pins that the driver sets low as it opens. A button can take one back afterwards."""
    unused = panels.pinout_of(settings).colors[6 * panels.chain_of(settings).parallel :]
    pins = unused if uses_piomatter(computer, settings) else ()
    return dict.fromkeys(pins, 'a pin that PioMatter drives low for display.pinout "regular"')


class PioMatterDriver:
    def __init__(self, computer: Computer, settings: Settings) -> None:
        import adafruit_blinka_raspberry_pi5_piomatter as library

        self._chain = chain = panels.chain_of(settings)
        self._pixels = bytearray(chain.black)
        lanes, panel_columns = 2 * chain.parallel, panels.panel_of(settings).width
        places = (
            unfolded(chain.multiplexing, panel_columns, chain.addresses, column, lane * chain.addresses + row)
            for row in range(chain.addresses)
            for column in range(chain.row_length)
            for lane in range(lanes)
        )
        geometry = library.Geometry(
            chain.columns,
            chain.rows * chain.parallel,
            n_addr_lines=chain.addresses.bit_length() - 1,
            map=[y * chain.columns + x for x, y in places],
            n_temporal_planes=panels.dithered_planes(chain),
            n_lanes=lanes,
        )
        if registers := panels.PANEL_TYPES[settings.own(panels.Hub75Settings).panel_type]:
            self._set_chips_up(computer, panels.pinout_of(settings), registers)
        pinout = getattr(library.Pinout, panels.pinout_of(settings).in_piomatter)
        self._matrix = library.PioMatter(library.Colorspace.RGB888Packed, pinout, self._pixels, geometry)

    def _set_chips_up(self, computer: Computer, pinout: panels.Pinout, registers: dict[int, str]) -> None:
        """PioMatter cannot write the chips' registers, so they are clocked in before it takes the pins."""
        import gpiod
        from gpiod.line import Direction, Value

        colors, (clock, latch, enable) = pinout.colors[: 6 * self._chain.parallel], pinout.controls[:3]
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
        time.sleep(0.04 + 1 / panels.refresh_hertz(self._chain))
        del self._matrix


class RgbMatrixDriver:
    """hzeller's library. It takes bad options in silence and then crashes, so `check_chain` comes first."""

    def __init__(self, computer: Computer, settings: Settings) -> None:
        import rgbmatrix
        from PIL import Image

        from lifeled.displays.hub75.encoder import TO_CIE

        own, chain = settings.own(panels.Hub75Settings), panels.chain_of(settings)
        self._curve, self._image = TO_CIE, Image.new("RGB", (chain.columns, chain.rows * chain.parallel))
        options = rgbmatrix.RGBMatrixOptions()
        options.cols = panels.panel_of(settings).width if chain.multiplexing else chain.columns
        options.rows, options.chain_length = chain.rows, chain.columns // options.cols
        options.parallel, options.multiplexing = chain.parallel, chain.multiplexing
        options.row_address_type = own.row_address_type
        options.panel_type = "" if own.panel_type == "none" else own.panel_type.upper()
        options.hardware_mapping = panels.pinout_of(settings).in_rgbmatrix
        usual = 4 if computer.generation >= 4 else 2 if computer.generation == 3 else 1
        options.gpio_slowdown = usual if own.slowdown is None else own.slowdown
        options.disable_hardware_pulsing = computer.has_loaded("snd_bcm2835")  # or it would end the process
        options.drop_privileges = False  # the service may not change its user
        self._matrix = rgbmatrix.RGBMatrix(options=options)
        self._spare = self._matrix.CreateFrameCanvas()

    def write(self, leds: bytes) -> None:
        self._image.frombytes(leds.translate(self._curve))
        self._spare.SetImage(self._image)
        self._spare = self._matrix.SwapOnVSync(self._spare)

    def close(self) -> None:
        del self._spare, self._matrix  # its destructor sends black and ends its thread


class Hub75Display(DeviceDisplay):
    def open(self, held: ExitStack) -> None:
        pins = other_driven_pins(self.computer, self.settings) | panels.panel_pins(self.settings)
        refuse_held_pins(self.computer, pins, "stop that program, or take it out of config.txt and reboot")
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
            library = PioMatterDriver if uses_piomatter(self.computer, self.settings) else RgbMatrixDriver
            with closing(library(self.computer, self.settings)) as driver, ExitStack() as last:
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
