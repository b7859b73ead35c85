"""The neopixel display: a strip on one of the Pi's own pins, through Adafruit's neopixel and Blinka.

Which part of the chip makes the signal depends on the model and the pin, and each part has its own limits and
its own ways of garbling the colors. The libraries report few of these, so most of this module is checks.
"""

import ctypes
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack

from lifeled.displays.base import Display
from lifeled.displays.device import STRIP_BYTE_SECONDS, DeviceDisplay
from lifeled.displays.kind import Changes, DisplayKind, FrameLimit, Questions
from lifeled.pi import findings
from lifeled.pi.boot import BootConfig, adding_to_config, editing, silencing_audio
from lifeled.pi.computer import Computer, Needs, this_computer
from lifeled.pi.findings import GPIOD, PIO_DEVICE, Finding
from lifeled.pi.pins import SPI_NEEDS
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import setting

_LATCH_SECONDS = 300e-6
_WS281X_HERTZ = 2_400_000  # three clocks for each bit
_DRIVER_OF_PIN = {12: "PWM", 13: "PWM", 18: "PWM", 19: "PWM", 21: "PCM", 10: "SPI"}
_AS_ROOT = Needs(root=True, devices=("/dev/mem", "/dev/vcio"))
_NEEDS = {"PWM": _AS_ROOT, "PCM": _AS_ROOT, "SPI": SPI_NEEDS, "PIO": Needs(devices=(PIO_DEVICE,))}
# One transfer holds 64 KB. rpi_ws281x spends 12 bytes on an LED, and twice that on PWM.
_MAX_LEDS = {"PWM": 2700, "PCM": 5400, "SPI": 5400}
_MAX_PIO_BYTES = 65_532
_QUEUE_SECONDS = 0.002  # from a write's return until its first bit is surely out
_DEFAULT_SPI_BUFFER = 4096
_BLINKA = {"neopixel": "adafruit-circuitpython-neopixel", "neopixel_write": "Adafruit-Blinka"}
_OLDER_WRITER = {"_rpi_ws281x": "rpi_ws281x"}
_PI5_WRITER = {"adafruit_raspberry_pi5_neopixel_write": "Adafruit-Blinka-Raspberry-Pi5-Neopixel>=1.0.0rc2"}


def _check_board(computer: Computer) -> Iterator[Finding]:
    """Ask the libraries whether they know this board. Each has a list, and newer boards are not on it."""
    from adafruit_platformdetect import Detector

    stranger = None if Detector().board.id else "Adafruit-PlatformDetect"
    if not stranger and computer.generation < 5:
        import _rpi_ws281x

        detect = ctypes.CDLL(_rpi_ws281x.__file__).rpi_hw_detect
        detect.restype = ctypes.c_void_p
        stranger = None if detect() else "rpi_ws281x"
    if stranger:
        text = f"{stranger} does not know the {computer.model}, so its pins cannot drive a strip"
        fix = "use an Arduino (--display serial) or a WLED controller (--display ddp)."
        yield Finding("board", "fault", text, fix)


def _check_spi_buffer(computer: Computer, needed: int) -> Finding:
    stated = computer.read("/sys/module/spidev/parameters/bufsiz").strip()
    size = int(stated) if stated.isdecimal() else _DEFAULT_SPI_BUFFER
    text = f"a frame takes {needed:,} bytes, and the SPI buffer holds {size:,}"
    if needed > size:
        command = editing(computer, "cmdline.txt", r"1s/\s*$/ spidev.bufsiz=65536/")
        return findings.until_reboot("SPI buffer", text, command)
    return Finding("SPI buffer", "ok", text)


def _check_audio(computer: Computer, pin: int) -> Finding:
    # The module may be loaded for HDMI alone; only its Headphones card takes PWM.
    cards = computer.read("/proc/asound/cards")
    loaded = computer.has_loaded("snd_bcm2835")
    if "Headphones" in cards or (loaded and BootConfig(computer).settings.get("audio", "off") != "off"):
        text = f"onboard audio shares PWM with GPIO {pin}, which garbles the colors"
        return findings.until_reboot("audio", text, silencing_audio(computer))
    return Finding("audio", "ok", "onboard audio is off, so PWM is free")


def _check_core_clock(computer: Computer) -> Finding:
    stated, is_pi4 = BootConfig(computer).settings, computer.generation == 4
    wanted = "500" if is_pi4 else "250"
    if is_pi4:
        usual = "550" if stated.get("hdmi_enable_4kp60") == "1" else "500"
    else:
        usual = "400" if computer.generation == 3 or "Zero" in (computer.model or "") else "250"
    busy = stated.get("core_freq", stated.get("gpu_freq", usual))
    idle = stated.get("core_freq_min", "200" if is_pi4 else "250")
    found = {"core_freq": busy, "core_freq_min": wanted if stated.get("force_turbo") == "1" else idle}
    lines = [f"{key}={wanted}" for key, value in found.items() if value != wanted]
    if lines:
        text = "the core clock, which times SPI, is not fixed, so the LEDs may flash white"
        return findings.until_reboot("core clock", text, adding_to_config(computer, *lines))
    return Finding("core clock", "ok", f"fixed at {wanted} MHz")


class NeoPixelDisplay(DeviceDisplay):
    kind: "NeoPixelKind"

    def open(self, held: ExitStack) -> None:
        self.lock(held)
        # Otherwise importing Blinka on a terminal offers to run pip.
        os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
        import board
        import neopixel
        import neopixel_write

        if self.kind.driver != "PIO":
            _let_other_threads_run()
        pin = getattr(board, f"D{self.kind.pin}")
        self._pin = neopixel.NeoPixel(pin, self.kind.settings.led_count, auto_write=False).pin
        self._settling = self.kind.wire_seconds + _QUEUE_SECONDS
        held.callback(self._pin.deinit)
        held.callback(time.sleep, self._settling)  # first, since a released pin would cut the last frame off
        # Blinka restarts DMA whenever it sees another buffer, so pixels.show() and deinit() are never used.
        self._buffer = bytearray(self.black)
        # The device opens at the first write. If that fails, a second would crash the process.
        self._transmit = neopixel_write.neopixel_write

    def write(self, leds: bytes) -> None:
        free_at = time.monotonic() + 1 / (self.max_fps or 1)
        self._buffer[:] = leds
        self._transmit(self._pin, self._buffer)
        self.closing.wait(free_at - time.monotonic())

    def write_last(self) -> None:
        # The frame before may still be on the wire, and black would run on from it.
        time.sleep(self._settling)
        super().write_last()


def _let_other_threads_run() -> None:
    """Make Blinka call rpi_ws281x's render through ctypes, which lets go of the GIL.

    Its own wrapper keeps the GIL for a whole SPI transfer, and a short press of a button would go unseen.
    """
    import _rpi_ws281x

    render = ctypes.CDLL(_rpi_ws281x.__file__).ws2811_render
    _rpi_ws281x.ws2811_render = lambda strip: render(ctypes.c_void_p(int(strip)))


class NeoPixelKind(DisplayKind):
    pin: int = setting("display.pin", 18, values.pin, "GPIO", "The neopixel display's data pin.", live=False)
    needs_pi = True
    gpio_buttons = "required"
    tolerated = ("audio", "core clock")
    usual_links: Mapping[str, Changes] = {"neopixel": {}}

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(settings, computer)
        self.pins = {self.pin: "display.pin"}
        self.connection = f"to this Pi's GPIO {self.pin}"
        # The part of the chip that makes the signal, or None if the pin has none.
        self.driver = "PIO" if computer.generation >= 5 else _DRIVER_OF_PIN.get(self.pin)
        if self.driver:
            self.needs = _NEEDS[self.driver].with_gpio(computer)
        self._frame_bytes = size = settings.led_count * len(self.color_order)
        self.wire_seconds = size * STRIP_BYTE_SECONDS + _LATCH_SECONDS  # to receive a frame and show it
        # The LEDs that rpi_ws281x counts. Blinka takes any frame for RGB if its length allows.
        self._counted = settings.led_count if size % 3 else size // 3
        # It clocks out room for four colors even on an RGB LED, a pause and padding.
        self._transfer_bytes = self._counted * 12 // 8 * 8 + 24

    def open(self) -> Display:
        return NeoPixelDisplay(self, f"the LEDs on GPIO {self.pin}")

    def frame_limit(self) -> FrameLimit:
        if self._check_pin().level == "fault":
            return FrameLimit(0, f"cannot be driven from GPIO {self.pin}", "")
        transfer = self._transfer_bytes * 8 / _WS281X_HERTZ
        # After a write rpi_ws281x waits out the wire's time, and Blinka sleeps. Only SPI has sent by then.
        pause = max(self.wire_seconds, (self._frame_bytes // 100 + 1) / 1000)
        seconds = transfer + pause if self.driver == "SPI" else max(transfer, pause)
        if self.driver == "PIO":
            # On older kernels this writer stops all of Python while it sends, so leave the buttons a fifth.
            seconds = self.wire_seconds * 1.25 + 0.001
        return FrameLimit(1 / seconds, "the time that the strip takes", "use fewer LEDs or --display ddp")

    def check(self) -> Iterator[Finding]:
        computer, pin, driver = self.computer, self.pin, self.driver
        yield self._check_pin()
        writer = _PI5_WRITER if driver == "PIO" else _OLDER_WRITER
        yield (libraries := findings.check_libraries(computer, _BLINKA | GPIOD | writer, unloaded=_BLINKA))
        if libraries.level == "ok" and computer is this_computer():  # the libraries can look at no other
            yield from _check_board(computer)
        if driver in ("PWM", "PCM") and not computer.is_root():
            fix = "use sudo or the service, or move the data wire to GPIO 10, which needs no root."
            yield Finding("permissions", "fault", f"driving LEDs from GPIO {pin} needs root", fix)
        else:
            yield findings.check_gpio_access(computer)
        if driver == "PIO":
            yield findings.check_pio(computer)
        elif driver == "PWM":
            yield _check_audio(computer, pin)
        elif driver == "SPI":
            yield findings.check_spi(computer)
            yield _check_spi_buffer(computer, self._transfer_bytes)
            yield _check_core_clock(computer)

    def _check_pin(self) -> Finding:
        pin = self.pin
        leds = self.settings.led_count
        if self.driver is None:
            fix = "move the data wire to GPIO 18, 12, 13, 19, 21 or 10, and set display.pin (--pin) to match."
            text = f"this Pi cannot drive LEDs from GPIO {pin}"
        elif leds > (most := self._most_leds(self.driver)):
            text = f"GPIO {pin} can drive {most:,} of these LEDs, and the matrix has {leds:,}"
            fits_pcm = self.driver == "PWM" and leds <= self._most_leds("PCM")
            fix = "use GPIO 21." if fits_pcm else "use --display ddp."
        else:
            return Finding("data pin", "ok", f"GPIO {pin}, by {self.driver}")
        return Finding("data pin", "fault", text, fix, is_in_settings=True)

    def _most_leds(self, driver: str) -> int:
        if driver == "PIO":
            return _MAX_PIO_BYTES // len(self.color_order)
        return _MAX_LEDS[driver] * self.settings.led_count // self._counted

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        self.given(self.settings.changed(size=(1, 1))).refuse_unready()  # the size comes later
        return {}
