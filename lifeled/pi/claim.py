"""What every display on the Pi's own pins does as it opens: keep others off, and explain a failure."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from lifeled.errors import DeviceError, printable
from lifeled.pi.computer import Computer


def open_pins_lock(computer: Computer, held: ExitStack) -> int:
    """Return what to lock: the GPIO controller's device, which every user who can drive LEDs sees."""
    descriptor = os.open(computer.path(computer.gpio_chips()[0]), os.O_RDONLY)
    held.callback(os.close, descriptor)
    return descriptor


@contextmanager
def driver_errors(what: str) -> Iterator[None]:
    """Turn whatever a driver raises into a DeviceError that starts with `what`."""
    try:
        yield
    except Exception as error:
        cause = printable(" ".join(str(error).split()) or type(error).__name__, 300).rstrip(".")
        if isinstance(error, ImportError):  # doctor loads only the compiled drivers, and would find no fault
            raise DeviceError(f"{what}: a library does not load ({cause}); install it again.") from None
        if "busy" in cause.lower():
            raise DeviceError(
                f"{what}: another program or an overlay holds the pin; gpioinfo names it."
            ) from None
        raise DeviceError(f"{what}: {cause}.\nRun lifeled doctor to find the cause.") from None
