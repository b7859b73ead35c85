"""The Pi 5's programmable I/O, which makes the signal for strips and for HUB75 panels."""

from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, join_group

PIO_DEVICE = "/dev/pio0"


def check_pio(computer: Computer) -> Finding:
    if not computer.exists(PIO_DEVICE):
        fix = "run: sudo apt update && sudo apt full-upgrade && sudo rpi-eeprom-update -a && sudo reboot"
        return Finding("PIO", "fault", f"{PIO_DEVICE} is missing, so the firmware or kernel is too old", fix)
    if computer.can_use(PIO_DEVICE):
        return Finding("PIO", "ok", f"this user may use {PIO_DEVICE}")
    fix = join_group("gpio")
    if not computer.path(PIO_DEVICE).stat().st_mode & 0o020:
        rule = 'SUBSYSTEM=="*-pio", GROUP="gpio", MODE="0660"'
        fix = f"run: echo '{rule}' | sudo tee /etc/udev/rules.d/99-pio.rules && sudo reboot"
    return Finding("PIO", "fault", f"this user may not use {PIO_DEVICE}", fix)
