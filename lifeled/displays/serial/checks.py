"""Doctor's check of the serial port, which does not open it."""

import re
import stat
from collections.abc import Sequence

from lifeled.displays.serial.settings import SerialSettings
from lifeled.errors import printable
from lifeled.pi.boot import boot_file
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, join_group
from lifeled.pi.pins import is_header_port


def check_port(computer: Computer, settings: SerialSettings, usb_ports: Sequence[str]) -> Finding:
    def fault(text: str, fix: str) -> Finding:
        return Finding("serial port", "fault", text, fix)

    port, listed = settings.port, ", ".join(map(printable, usb_ports))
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
            fix = f"add {line} to {boot_file(computer, 'config.txt')} and reboot."
            return fault(f"{shown} does not exist", fix)
        return fault(f"{shown} does not exist", f"set display.port to {listed}" if listed else plug_in)
    if not stat.S_ISCHR(computer.path(port).stat().st_mode):
        return fault(
            f"{shown} is not a serial port", 'set display.port to "auto", or one such as /dev/ttyUSB0.'
        )
    if not computer.can_use(port):
        return fault(f"this user may not use {shown}", join_group("dialout"))
    if computer.generation >= 5 and port == "/dev/serial0" and not is_header_port(computer, port):
        text = f"on a Pi 5, {shown} is the debug socket, and not GPIO 14 and 15"
        return Finding("serial port", "warning", text, "for those pins, set display.port to /dev/ttyAMA0")
    consoles = re.findall(r"\bconsole=(\w+)", computer.read("/proc/cmdline"))
    if is_header_port(computer, port) and any(is_header_port(computer, f"/dev/{name}") for name in consoles):
        fix = f"remove console=serial0,115200 from {boot_file(computer, 'cmdline.txt')} and reboot."
        return fault(f"{shown} is also the login console", fix)
    if len(usb_ports) > 1 and re.match(r"/dev/tty(USB|ACM)", port):
        text = f"{shown} may name another board after a reboot"
        return Finding("serial port", "warning", text, f"set display.port to one of {listed}")
    return Finding("serial port", "ok", f"{shown}, {settings.protocol} at {settings.baud_rate:,} baud")
