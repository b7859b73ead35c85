"""Where the kernel has put the Sense HAT's matrix and joystick. Their numbers can change at each boot."""

from dataclasses import replace

from lifeled.pi.boot import boot_file
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, check_access


def find_matrix(computer: Computer) -> str | None:
    name = _named(computer, "/sys/class/graphics", "fb*", "name", "RPi-Sense FB")
    return name and f"/dev/{name}"


def find_joystick(computer: Computer) -> str | None:
    name = _named(computer, "/sys/class/input", "event*", "device/name", "Raspberry Pi Sense HAT Joystick")
    return name and f"/dev/input/{name}"


def _named(computer: Computer, folder: str, pattern: str, file: str, wanted: str) -> str | None:
    names = sorted(entry.name for entry in computer.path(folder).glob(pattern))
    return next((name for name in names if computer.read(f"{folder}/{name}/{file}").strip() == wanted), None)


def check_matrix(computer: Computer) -> Finding:
    if not (device := find_matrix(computer)):
        fix = (
            "with the Pi off, press the HAT onto all 40 pins; if it is still missing, "
            f"add dtoverlay=rpi-sense to {boot_file(computer, 'config.txt')} and reboot."
        )
        return Finding("Sense HAT", "fault", "the kernel has found no Sense HAT", fix)
    return check_access(computer, "Sense HAT", device, "video")


def check_joystick(computer: Computer) -> Finding:
    if not (device := find_joystick(computer)):
        fix = "see what dmesg says of it."
        return Finding("joystick", "warning", "the kernel has found no Sense HAT joystick", fix)
    access = check_access(computer, "joystick", device, "input")
    return access if access.level == "ok" else replace(access, level="warning")
