"""Finding, checking and opening serial ports, with the cause and the fix when that fails."""

import contextlib
import errno
import os
import re
import stat
import termios
from functools import partial
from pathlib import Path

import serial

from lifeled.displays.device import STOP_THE_OTHER
from lifeled.displays.serial import SerialKind
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.pi.boot import adding_to_config, editing
from lifeled.pi.findings import Finding, join_group, until_reboot
from lifeled.pi.pins import is_header_port

STABLE_NAMES = Path("/dev/serial/by-id")
PORT_ERRORS = (OSError, termios.error)  # pyserial's own are OSErrors, but it lets those of termios through

_ABSENT = (errno.ENOENT, errno.ENODEV, errno.ENXIO, errno.EIO)
_USE_A_PORT = 'set display.port (--port) to "auto", or one such as /dev/ttyUSB0.'


def candidate_ports() -> list[str]:
    """Return the USB serial ports, each by a name that survives replugging if it has one. None is opened."""
    from serial.tools import list_ports

    stable = {os.path.realpath(link): str(link) for link in sorted(STABLE_NAMES.glob("*"))}
    devices = [port.device for port in list_ports.comports() if port.vid is not None]
    return sorted(stable.get(os.path.realpath(device), device) for device in devices)


def only_candidate() -> str:
    """Return the one USB serial port, or nothing if there is none yet."""
    if len(candidates := candidate_ports()) > 1:
        fix = f"choose one with --port:\n{', '.join(map(printable, candidates))}"
        raise LifeledError(f"{len(candidates)} serial ports could be the matrix", fix)
    return candidates[0] if candidates else ""


def open_port(name: str, baud: int) -> serial.Serial | None:
    """Return the port, locked against a second lifeled, or None if it is not plugged in. It never waits."""
    try:
        port = serial.Serial(name, baud, timeout=0, write_timeout=0, exclusive=True)
    except (ValueError, NotImplementedError):
        raise DeviceError(f"{printable(name)} cannot run at {baud:,} baud", "choose another --baud") from None
    except PORT_ERRORS as error:
        # pyserial keeps the error number of a failed tcgetattr only in the exception that it replaces.
        arguments = (*error.args[:1], *(error.__context__.args[:1] if error.__context__ else ()))
        if (code := next((each for each in arguments if isinstance(each, int)), 0)) in _ABSENT:
            return None
        raise _explained(code, printable(name), os.strerror(code) if code else str(error)) from None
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


def _explained(code: int, name: str, words: str) -> LifeledError:
    if code in (errno.EAGAIN, errno.EBUSY):
        return DeviceError(f"{name} is in use by another lifeled or another program", STOP_THE_OTHER)
    if code in (errno.EACCES, errno.EPERM):
        return DeviceError(f"this user may not use {name}", join_group("dialout"))
    if code in (errno.ENOTTY, errno.EISDIR, errno.ENOTDIR):
        return LifeledError(f"{name} is not a serial port", _USE_A_PORT)
    return DeviceError(f"cannot open {name}: {printable(words)}")


def check_port(kind: SerialKind) -> Finding:
    """Return doctor's finding. The port is not opened, since that would reset its board."""
    fault = partial(Finding, "serial port", "fault")
    computer = kind.computer
    port = kind.port
    usb_ports = candidate_ports()
    listed = ", ".join(map(printable, usb_ports))
    plug_in = "plug the board in, with a cable that carries data and not only power."
    if port.lower() == "auto":
        if not usb_ports:
            return fault("there is no USB serial port", plug_in)
        if len(usb_ports) > 1:
            return fault("several ports could be the matrix", f"set display.port to one of {listed}")
        (port,) = usb_ports
    shown = printable(port)
    if not computer.exists(port):
        if is_header_port(computer, port):
            line = "dtparam=uart0=on" if computer.generation >= 5 else "enable_uart=1"
            return until_reboot("serial port", f"{shown} does not exist", adding_to_config(computer, line))
        return fault(f"{shown} does not exist", f"set display.port to {listed}" if listed else plug_in)
    if not stat.S_ISCHR(computer.path(port).stat().st_mode):
        return fault(f"{shown} is not a serial port", _USE_A_PORT)
    if not computer.can_use(port):
        return fault(f"this user may not use {shown}", join_group("dialout"))
    if computer.generation >= 5 and port == "/dev/serial0" and not is_header_port(computer, port):
        text = f"on a Pi 5, {shown} is the debug socket, and not GPIO 14 and 15"
        return Finding("serial port", "warning", text, "for those pins, set display.port to /dev/ttyAMA0")
    consoles = re.findall(r"\bconsole=(\w+)", computer.read("/proc/cmdline"))
    if is_header_port(computer, port) and any(is_header_port(computer, f"/dev/{name}") for name in consoles):
        command = editing(computer, "cmdline.txt", r"s/console=(serial0|ttyS0|ttyAMA0)\S* ?//g")
        return until_reboot("serial port", f"{shown} is also the login console", command)
    if len(usb_ports) > 1 and re.match(r"/dev/tty(USB|ACM)", port):
        text = f"{shown} may name another board after a reboot"
        return Finding("serial port", "warning", text, f"set display.port to one of {listed}")
    return Finding("serial port", "ok", f"{shown}, {kind.protocol} at {kind.baud_rate:,} baud")
