"""The two libraries that keep a chain refreshed, each from a thread of its own. Both start black."""

import time
from contextlib import suppress
from typing import Protocol

from lifeled.displays.hub75.chain import chain_of
from lifeled.displays.hub75.settings import Hub75Settings, pinout_of
from lifeled.displays.hub75.timing import dithered_planes, refresh_hertz
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings

PIOMATTER, RGBMATRIX = "adafruit_blinka_raspberry_pi5_piomatter", "rgbmatrix"


def library_of(computer: Computer) -> str:
    """Return the module that drives the panels, or the one to install if there is none."""
    if computer.generation >= 5 and (computer.has_module(PIOMATTER) or not computer.has_module(RGBMATRIX)):
        return PIOMATTER
    return RGBMATRIX


class PanelDriver(Protocol):
    """Making one loads its library and touches no device."""

    def open(self) -> None: ...

    def write(self, leds: bytes) -> None: ...

    def close(self) -> None:
        """Stop refreshing, once the last frame has reached the panels."""


class PioMatterDriver:
    def __init__(self, settings: Settings) -> None:
        import adafruit_blinka_raspberry_pi5_piomatter as piomatter

        self._library, self._chain, self._pinout = piomatter, chain_of(settings), pinout_of(settings)
        self._pixels = bytearray(self._chain.columns * self._chain.rows * 3)

    def open(self) -> None:
        library, chain = self._library, self._chain
        geometry = library.Geometry(
            chain.columns, chain.rows, chain.address_lines, n_temporal_planes=dithered_planes(chain)
        )
        pinout = getattr(library.Pinout, self._pinout.in_piomatter)
        self._matrix = library.PioMatter(library.Colorspace.RGB888Packed, pinout, self._pixels, geometry)

    def write(self, leds: bytes) -> None:
        self._pixels[:] = leds
        self._matrix.show()

    def close(self) -> None:
        # Its destructor lets go of the pins at once, and the panel would keep a lit row. It has three
        # buffers, so after three more shows the last frame has gone to the kernel, which queues up to 40 ms.
        for _ in range(4):
            with suppress(OSError):  # it reports an earlier transfer's failure in place of one show
                self._matrix.show()
        time.sleep(0.04 + 1 / refresh_hertz(self._chain))
        del self._matrix


class RgbMatrixDriver:
    """hzeller's library. It takes bad options in silence and then crashes, so `check_chain` comes first."""

    def __init__(self, settings: Settings, computer: Computer) -> None:
        import rgbmatrix
        from PIL import Image

        from lifeled.displays.hub75.curves import TO_CIE

        self._library, self._curve, self._chain = rgbmatrix, TO_CIE, chain_of(settings)
        self._image = Image.new("RGB", self._chain)
        self._options = options = rgbmatrix.RGBMatrixOptions()
        options.cols, options.rows = self._chain
        options.hardware_mapping = pinout_of(settings).in_rgbmatrix
        slowdown = settings.own(Hub75Settings).slowdown
        usual = 4 if computer.generation >= 4 else 2 if computer.generation == 3 else 1
        options.gpio_slowdown = usual if slowdown is None else slowdown
        options.disable_hardware_pulsing = computer.has_loaded("snd_bcm2835")  # or it would end the process
        options.drop_privileges = False  # as the user daemon, we could not save the board

    def open(self) -> None:
        self._matrix = self._library.RGBMatrix(options=self._options)
        self._spare = self._matrix.CreateFrameCanvas()

    def write(self, leds: bytes) -> None:
        self._image.frombytes(leds.translate(self._curve))
        self._spare.SetImage(self._image)
        self._spare = self._matrix.SwapOnVSync(self._spare)

    def close(self) -> None:
        del self._spare, self._matrix  # its destructor sends black and ends its thread
