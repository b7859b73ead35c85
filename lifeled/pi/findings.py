"""The result of one check, the checks that several devices share, and what to say when a driver fails."""

import os
import shlex
import sys
from collections.abc import Container, Iterable, Mapping
from importlib import import_module
from typing import Literal, NamedTuple

from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.pi.boot import adding_to_config
from lifeled.pi.computer import Computer, this_computer

PIO_DEVICE = "/dev/pio0"  # the Pi 5's programmable I/O, which makes the signal for strips and panels
SPI_DEVICE = "/dev/spidev0.0"
Level = Literal["ok", "warning", "fault"]
GPIOD = {"gpiod": "gpiod>=2.2.2,<3"}  # a module, and the package that has it


class Finding(NamedTuple):
    """One check's result. A fault stops the table from working well; a warning is only worth knowing."""

    topic: str
    level: Level
    text: str
    fix: str = ""
    boot_command: str = ""  # a shell line that mends it from the next boot on
    is_in_settings: bool = False  # and not in a device, which has another exit status

    def __str__(self) -> str:
        return f"{self.text}; {self.fix}" if self.fix else self.text


def until_reboot(topic: str, text: str, command: str, level: Level = "fault") -> Finding:
    """Return a trouble that a command and a reboot mend. Setup offers to run the command."""
    return Finding(topic, level, text, f"run: {command} && sudo reboot", command)


def refuse_faults(findings: Iterable[Finding]) -> None:
    for finding in findings:
        if finding.level == "fault":
            raise (LifeledError if finding.is_in_settings else DeviceError)(finding.text, finding.fix)


def explained(error: Exception, what: str, otherwise: str = "") -> DeviceError:
    """Return whatever a driver raised as an error that starts with `what`. `otherwise` is a second fix."""
    if isinstance(error, DeviceError):
        return error
    cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
    cause, fix = printable(cause, 400).rstrip(".!"), "run lifeled doctor to find the cause"
    if isinstance(error, ImportError):  # doctor loads only the compiled drivers, and would find no fault
        cause, fix = f"a library does not load ({cause})", "install it again"
    elif "busy" in cause.lower():
        cause, fix = "another program or an overlay holds the pin", "stop it (gpioinfo names it)"
    return DeviceError(f"{what}: {cause}", f"{fix}, or {otherwise}" if otherwise else fix)


def check_model(computer: Computer, display: str) -> Finding:
    """Check that this is a Raspberry Pi, for a display that needs one."""
    if computer.model:
        return Finding("computer", "ok", computer.model)
    text = f"the {display} display needs a Raspberry Pi, and this computer is not one"
    return Finding("computer", "fault", text, "use --display terminal, serial or ddp.")


def install_command(computer: Computer, packages: Iterable[str]) -> str:
    sudo = ["sudo"] if computer.is_root() or not os.access(sys.prefix, os.W_OK) else []
    return shlex.join([*sudo, sys.executable, "-m", "pip", "install", *packages])


def pi_extra(computer: Computer) -> str:
    """Return lifeled's extra that has the libraries for this Pi's pins."""
    return "pi5" if computer.generation >= 5 else "pi"


def check_libraries(
    computer: Computer, packages: Mapping[str, str], extra: str = "", unloaded: Container[str] = ()
) -> Finding:
    """Check that some modules, each given with the package that has it, are there and load.

    The usual extra is the Pi's own. Modules whose import opens a device must be `unloaded`.
    """
    missing = {module: package for module, package in packages.items() if not computer.has_module(module)}
    if missing:
        text = f"Python cannot find {', '.join(missing)}, from lifeled's {extra or pi_extra(computer)} extra"
        return Finding("libraries", "fault", text, f"run: {install_command(computer, missing.values())}")
    for module, package in packages.items():
        if module in unloaded or computer is not this_computer():
            continue
        try:
            import_module(module)
        except Exception as error:
            text = f"{module} is installed, but does not load ({printable(str(error), 300)})"
            command = install_command(computer, ["--force-reinstall", "--no-deps", package])
            return Finding("libraries", "fault", text, f"run: {command}")
    return Finding("libraries", "ok", "installed")


def join_group(group: str) -> str:
    return f"run sudo usermod -aG {group} $USER, then log out and in again."


def check_access(computer: Computer, topic: str, device: str, group: str) -> Finding:
    if not computer.can_use(device):
        return Finding(topic, "fault", f"this user may not use {device}", join_group(group))
    return Finding(topic, "ok", f"this user may use {device}")


def check_gpio_access(computer: Computer, topic: str = "permissions") -> Finding:
    chips = computer.gpio_chips()
    if not chips:
        fix = "use Raspberry Pi OS, and in a container pass /dev/gpiochip0 in."
        return Finding(topic, "fault", "there is no /dev/gpiochip device", fix)
    return check_access(computer, topic, chips[0], "gpio")


def check_pio(computer: Computer) -> Finding:
    if not computer.exists(PIO_DEVICE):
        text = f"{PIO_DEVICE} is missing, so the firmware or kernel is too old"
        return until_reboot(
            "PIO", text, "sudo apt update && sudo apt full-upgrade && sudo rpi-eeprom-update -a"
        )
    found = check_access(computer, "PIO", PIO_DEVICE, "gpio")
    if found.level == "fault" and not computer.path(PIO_DEVICE).stat().st_mode & 0o020:  # nor may its group
        rule = 'SUBSYSTEM=="*-pio", GROUP="gpio", MODE="0660"'
        fix = f"run: echo '{rule}' | sudo tee /etc/udev/rules.d/99-pio.rules && sudo reboot"
        return found._replace(fix=fix)
    return found


def check_spi(computer: Computer) -> Finding:
    if not computer.exists(SPI_DEVICE):
        text = f"{SPI_DEVICE} is missing, so SPI is off"
        return until_reboot("SPI", text, adding_to_config(computer, "dtparam=spi=on"))
    return check_access(computer, "SPI", SPI_DEVICE, "spi")
