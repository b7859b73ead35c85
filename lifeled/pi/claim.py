"""What a display or a button does as it takes the Pi's pins: see who holds them, and explain a failure."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from lifeled.errors import DeviceError, printable, quoted
from lifeled.pi.computer import Computer

# The header's controller has had several numbers, but always one of these labels.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


def explained(error: Exception, what: str, otherwise: str = "") -> DeviceError:
    """Return whatever a driver raised as an error that starts with `what`. `otherwise` is a second fix."""
    cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
    cause, fix = printable(cause, 400).rstrip(".!"), "run lifeled doctor to find the cause"
    if isinstance(error, ImportError):  # doctor loads only the compiled drivers, and would find no fault
        cause, fix = f"a library does not load ({cause})", "install it again"
    elif "busy" in cause.lower():
        cause, fix = "another program or an overlay holds the pin", "stop it (gpioinfo names it)"
    return DeviceError(f"{what}: {cause}", f"{fix}, or {otherwise}" if otherwise else fix)


def header_chip(computer: Computer) -> str | None:
    """Return the device of the controller that has the header's pins."""
    import gpiod

    for path in computer.gpio_chips():
        with suppress(PermissionError), gpiod.Chip(path) as chip:
            if chip.get_info().label in HEADER_LABELS:
                return path
    return None


def refuse_held_pins(computer: Computer, pins: Mapping[int, str], fix: str) -> None:
    """Raise DeviceError if something holds one of these pins, each given with its use.

    RPi.GPIO and the HUB75 drivers write to the chip itself, and so would take a held pin without a word.
    """
    if not computer.has_module("gpiod"):
        return
    try:
        import gpiod
    except ImportError:  # the pins can still be used through another library
        return

    # gpiod 1, which Bookworm ships, has none of these calls.
    if not hasattr(gpiod, "request_lines") or not (path := header_chip(computer)):
        return
    with gpiod.Chip(path) as chip:
        lines: dict[int, Any] = {pin: chip.get_line_info(pin) for pin in pins}
    for pin, line in lines.items():
        if line.used:
            holder = quoted(line.consumer) if line.consumer else "the kernel"
            raise DeviceError(f"{pins[pin]} is GPIO {pin}, which {holder} holds", fix)
