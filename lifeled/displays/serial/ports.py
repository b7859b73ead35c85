"""Finding and opening serial ports, with the cause and the fix when that fails."""

import contextlib
import errno
import os
import termios
from pathlib import Path

import serial
from serial.tools import list_ports

from lifeled.errors import DeviceError, LifeledError, printable

STABLE_NAMES = Path("/dev/serial/by-id")
PORT_ERRORS = (OSError, termios.error)  # pyserial's own are OSErrors, but it lets those of termios through

_ABSENT = (errno.ENOENT, errno.ENODEV, errno.ENXIO, errno.EIO)


class PortAbsentError(DeviceError):
    """The port is not plugged in yet. The message names the port."""


def candidate_ports() -> list[str]:
    """Return the USB serial ports, each by a name that survives replugging if it has one. None is opened."""
    stable = {os.path.realpath(link): str(link) for link in sorted(STABLE_NAMES.glob("*"))}
    devices = [port.device for port in list_ports.comports() if port.vid is not None]
    return sorted(stable.get(os.path.realpath(device), device) for device in devices)


def only_candidate() -> str:
    candidates = candidate_ports()
    if not candidates:
        raise PortAbsentError("a USB serial port")
    if len(candidates) > 1:
        raise LifeledError(
            f"{len(candidates)} serial ports could be the matrix; choose one with --port:\n"
            + ", ".join(map(printable, candidates))
        )
    return candidates[0]


def open_port(name: str, baud: int) -> serial.Serial:
    """Return the port, locked against a second lifeled. Its reads and writes never wait."""
    try:
        port = serial.Serial(name, baud, timeout=0, write_timeout=0, exclusive=True)
    except (ValueError, NotImplementedError):
        raise DeviceError(f"{printable(name)} cannot run at {baud:,} baud; choose another --baud.") from None
    except PORT_ERRORS as error:
        raise _explained(error, printable(name)) from None
    # FTDI adapters otherwise hold each acknowledgement back for 16 ms. Others lack the setting.
    with contextlib.suppress(ValueError, NotImplementedError):
        port.set_low_latency_mode(True)
    return port


def can_reset_board(port: serial.Serial) -> bool:
    """Return whether the port has modem lines. Opening it raises DTR, which resets most boards."""
    try:
        _ = port.cts
    except PORT_ERRORS:
        return False
    return True


def _explained(error: BaseException, name: str) -> LifeledError:
    # pyserial keeps the error number of a failed tcgetattr only in the exception that it replaces.
    arguments = (*error.args[:1], *(error.__context__.args[:1] if error.__context__ else ()))
    code = next((each for each in arguments if isinstance(each, int)), 0)
    if code in _ABSENT:
        return PortAbsentError(name)
    if code in (errno.EAGAIN, errno.EBUSY):
        return DeviceError(
            f"{name} is in use by another lifeled or another program; stop that one first "
            "(the service: sudo systemctl stop lifeled)."
        )
    if code in (errno.EACCES, errno.EPERM):
        return DeviceError(
            f"no permission to open {name}; run `sudo usermod -aG dialout $USER`, then log in again."
        )
    if code in (errno.ENOTTY, errno.EISDIR, errno.ENOTDIR):
        return LifeledError(f"{name} is not a serial port; use one such as /dev/ttyUSB0, or --port auto.")
    return DeviceError(f"cannot open {name}: {os.strerror(code) if code else printable(str(error))}.")
