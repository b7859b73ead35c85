"""What every display on the Pi's own pins does as it opens: keep others off, and explain a failure."""

import fcntl
import os

from lifeled.errors import DeviceError, printable
from lifeled.pi.computer import Computer


def claim_leds(computer: Computer) -> int:
    """Lock the GPIO controller's device: every user who can drive LEDs sees it, and a kill unlocks it."""
    descriptor = os.open(computer.path(computer.gpio_chips()[0]), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise DeviceError(
            "another lifeled is driving these LEDs; stop it (for the service: sudo systemctl stop lifeled)."
        ) from None
    return descriptor


def driver_error(error: Exception, what: str) -> DeviceError:
    cause = printable(" ".join(str(error).split()) or type(error).__name__, 300).rstrip(".")
    if "busy" in cause.lower():
        return DeviceError(f"{what}: another program or an overlay holds the pin; gpioinfo names it.")
    return DeviceError(f"{what}: {cause}.\nRun lifeled doctor to find the cause.")
