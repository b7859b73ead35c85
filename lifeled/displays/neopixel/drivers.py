"""Which part of a Pi's chip makes the strip's signal, and how much it can send."""

from typing import Literal

from lifeled.displays.neopixel.settings import NeoPixelSettings
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings

Driver = Literal["PWM", "PCM", "SPI", "PIO"]

_SECONDS_PER_BYTE, _LATCH_SECONDS = 10e-6, 300e-6
_WS281X_HERTZ = 2_400_000  # three clocks for each bit
_DRIVER_OF_PIN: dict[int, Driver] = {12: "PWM", 13: "PWM", 18: "PWM", 19: "PWM", 21: "PCM", 10: "SPI"}
# One transfer holds 64 KB. rpi_ws281x spends 12 bytes on an LED, and twice that on PWM.
_MAX_LEDS = {"PWM": 2700, "PCM": 5400, "SPI": 5400}
_MAX_PIO_BYTES = 65_532


def data_pin(settings: Settings) -> int:
    return settings.own(NeoPixelSettings).pin


def driver_of(computer: Computer, settings: Settings) -> Driver | None:
    """Return the part of the chip that would make the signal, or None if the data pin has none."""
    return "PIO" if computer.generation >= 5 else _DRIVER_OF_PIN.get(data_pin(settings))


def frame_bytes(settings: Settings) -> int:
    return settings.led_count * len(settings.color_order)


def driver_leds(settings: Settings) -> int:
    """Return the LEDs that rpi_ws281x counts. Blinka takes any frame for RGB if its length allows."""
    size = frame_bytes(settings)
    return settings.led_count if size % 3 else size // 3


def most_leds(driver: Driver, settings: Settings) -> int:
    if driver == "PIO":
        return _MAX_PIO_BYTES // len(settings.color_order)
    return _MAX_LEDS[driver] * settings.led_count // driver_leds(settings)


def transfer_bytes(settings: Settings) -> int:
    """Return what rpi_ws281x clocks out: room for four colors even on an RGB LED, a pause and padding."""
    return driver_leds(settings) * 12 // 8 * 8 + 24


def wire_seconds(settings: Settings) -> float:
    """Return how long the strip takes to receive a frame and show it."""
    return frame_bytes(settings) * _SECONDS_PER_BYTE + _LATCH_SECONDS


def strip_fps(computer: Computer, settings: Settings) -> float:
    wire, driver = wire_seconds(settings), driver_of(computer, settings)
    if driver == "PIO":
        # On older kernels this writer stops every Python thread while it sends, so leave the buttons a fifth.
        return 1 / (wire * 1.25 + 0.001)
    transfer = transfer_bytes(settings) * 8 / _WS281X_HERTZ
    # After a write rpi_ws281x waits out the wire's time, and Blinka sleeps. Only SPI has sent by then.
    pause = max(wire, (frame_bytes(settings) // 100 + 1) / 1000)
    return 1 / (transfer + pause if driver == "SPI" else max(transfer, pause))
