"""HUB75 panels on the Pi's own pins, through one of two libraries, and the checks that a Pi can drive them.

Each library keeps the chain refreshed from a thread of its own, and starts black. Both answer some faults by
exiting or crashing, so a driver is first opened in a child process.
"""

import logging
import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Protocol

from lifeled.displays.device import DeviceDisplay
from lifeled.displays.hub75.panels import (
    FLICKER_HERTZ,
    Hub75Settings,
    chain_of,
    dithered_planes,
    pinout_of,
    refresh_hertz,
)
from lifeled.pi.claim import driver_errors, refuse_held_pins
from lifeled.pi.computer import Computer, this_computer
from lifeled.pi.findings import (
    Finding,
    check_gpio_access,
    check_libraries,
    check_model,
    check_pio,
    log_troubles,
    refuse_faults,
)
from lifeled.pi.pins import check_pins
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

_PACKAGE = "Adafruit-Blinka-Raspberry-Pi5-Piomatter==1.0.0"
_SOURCE = "https://github.com/hzeller/rpi-rgb-led-matrix"
_LONGEST_SECONDS = 20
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

        from lifeled.displays.hub75.encoder import TO_CIE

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


def panel_pins(settings: Settings) -> dict[int, str]:
    pinout = pinout_of(settings)
    pins = (*pinout.colors, *pinout.addresses[: chain_of(settings).address_lines], *pinout.controls)
    return dict.fromkeys(pins, f'display.pinout "{settings.own(Hub75Settings).pinout}"')


def other_driven_pins(computer: Computer, settings: Settings) -> dict[int, str]:
    """Return the pins that the driver sets low as it opens. A button can take one back afterwards."""
    pins = pinout_of(settings).others_in_piomatter if library_of(computer) == PIOMATTER else ()
    return dict.fromkeys(pins, 'a pin that PioMatter drives low for display.pinout "regular"')


def check_library(computer: Computer) -> Finding:
    if library_of(computer) == PIOMATTER:
        found = check_libraries(computer, {PIOMATTER: _PACKAGE}, "hub75")
        return replace(found, text="PioMatter") if found.level == "ok" else found
    fix = f"install it as docs/hub75.md says, from {_SOURCE}"
    if not computer.has_module(RGBMATRIX):
        text = "before the Pi 5, HUB75 panels need hzeller's rgbmatrix, which Python cannot find"
        return Finding("libraries", "fault", text, fix)
    found = check_libraries(computer, {RGBMATRIX: RGBMATRIX})
    return replace(found, text="hzeller's rgbmatrix") if found.level == "ok" else replace(found, fix=fix)


def check_needs(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what the panels cannot be opened without."""
    yield check_library(computer)
    if library_of(computer) == RGBMATRIX and not computer.is_root():
        yield Finding("permissions", "fault", "hzeller's library needs root", "use sudo or the service.")
    else:
        yield check_gpio_access(computer, "permissions")
    if library_of(computer) == PIOMATTER:
        yield check_pio(computer)
    shorted = other_driven_pins(computer, settings).keys() & settings.button_pins.values()
    if shorted and settings.polarity == "high" and settings.gpio != "off":
        text = f"PioMatter drives GPIO {min(shorted)} low as it opens, which a button to 3.3 V would short"
        yield Finding("buttons", "fault", text, 'wire the buttons to ground, with buttons.polarity = "low".')


def check_interference(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what would let the panels open, and then spoil the picture or something else."""
    others = check_pins(computer, settings.changed(gpio="off"), other_driven_pins(computer, settings), {})
    yield from (finding for finding in others if finding.level != "ok")
    if library_of(computer) == PIOMATTER:
        text = f"the panels are refreshed {(hertz := refresh_hertz(chain_of(settings))):.0f} times a second"
        if hertz < FLICKER_HERTZ:
            yield Finding("refresh", "warning", f"{text}, so they flicker", "use a shorter chain.")
        else:
            yield Finding("refresh", "ok", text)
    elif computer.has_loaded("snd_bcm2835") and 18 in pinout_of(settings).controls:
        fix = "run: echo 'blacklist snd_bcm2835' | sudo tee /etc/modprobe.d/lifeled.conf && sudo reboot"
        yield Finding("audio", "warning", "onboard audio has the pulse timer, so the panels flicker", fix)


def rehearse(driver: PanelDriver, black: bytes) -> None:
    """Raise RuntimeError, with the driver's last words, unless it opens, takes a frame and closes."""
    hear, say = os.pipe()
    if not (child := os.fork()):
        _try_out(driver, black, say)
    os.close(say)
    with open(hear, errors="replace") as output:
        words = output.read().strip("*= \n")
    if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        ending = f"its driver ended by {signal.Signals(-status).name}" if status < 0 else "its driver gave up"
        raise RuntimeError(f"{ending}: {words}" if words else ending)


def _try_out(driver: PanelDriver, black: bytes, say: int) -> None:
    status = 1
    try:
        os.dup2(say, 1)
        os.dup2(say, 2)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_LONGEST_SECONDS)
        driver.open()
        driver.write(black)
        driver.close()
        status = 0
    except Exception as error:
        os.write(say, str(error).encode(errors="replace"))
    finally:
        os._exit(status)


class Hub75Display(DeviceDisplay):
    def __init__(self, settings: Settings) -> None:
        self._computer = computer = this_computer()
        self._settings = settings
        refuse_faults([check_model(computer, settings.display)])
        refuse_faults(check_needs(computer, settings))
        chain = chain_of(settings)
        self.max_fps = refresh_hertz(chain) if library_of(computer) == PIOMATTER else None
        super().__init__("the HUB75 panels", bytes(chain.columns * chain.rows * 3))
        log_troubles(log, check_interference(computer, settings))

    def prepare(self, held: ExitStack) -> None:
        computer, settings = self._computer, self._settings
        pins = other_driven_pins(computer, settings) | panel_pins(settings)
        refuse_held_pins(computer, pins, "stop that program, or take its line out of config.txt and reboot.")
        with driver_errors(f"cannot open {self.device}"):
            is_piomatter = library_of(computer) == PIOMATTER
            driver: PanelDriver = (
                PioMatterDriver(settings) if is_piomatter else RgbMatrixDriver(settings, computer)
            )
            rehearse(driver, self.black)
            driver.open()
        held.callback(driver.close)
        self._driver = driver

    def write(self, leds: bytes) -> None:
        began = time.monotonic()
        self._driver.write(leds)
        # Both drivers keep the GIL while they wait for a refresh, so leave the table as long again.
        self.closing.wait(time.monotonic() - began)
