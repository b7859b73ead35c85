"""Facts about the computer, read from its files, and what a display or the buttons use of it."""

import importlib.util
import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lifeled.errors import printable


class Computer:
    """A computer. Paths are given as the running system sees them, and looked up under `root`."""

    def __init__(self, root: Path = Path("/")) -> None:
        self.root = root

    def path(self, name: str | Path) -> Path:
        return self.root / os.path.abspath(name).lstrip("/")

    def read(self, name: str | Path) -> str:
        """Return a file's text, or nothing if it cannot be read."""
        try:
            return self.path(name).read_text(errors="replace")
        except OSError:
            return ""

    def exists(self, name: str | Path) -> bool:
        return os.path.exists(self.path(name))

    def can_use(self, name: str | Path) -> bool:
        return os.access(self.path(name), os.R_OK | os.W_OK)

    def is_root(self) -> bool:
        return os.geteuid() == 0

    def has_module(self, name: str) -> bool:
        try:
            return importlib.util.find_spec(name) is not None
        except ImportError:
            return False

    def has_loaded(self, kernel_module: str) -> bool:
        return any(line.startswith(f"{kernel_module} ") for line in self.read("/proc/modules").splitlines())

    def groups(self) -> set[str]:
        return {line.partition(":")[0] for line in self.read("/etc/group").splitlines()}

    @cached_property
    def model(self) -> str | None:
        """The name of this Raspberry Pi, or None for any other computer."""
        # Containers often hide the device tree.
        text = self.read("/proc/device-tree/model") or self.read("/proc/cpuinfo")
        match = re.search(r"Raspberry Pi[^\0\n]*", text)
        return printable(match[0]) if match else None

    @cached_property
    def generation(self) -> int:
        """5 for a Pi 5, 500 or Compute Module 5, and so on. Every Zero counts as 1."""
        match = re.match(r"Raspberry Pi (?:Compute Module )?([1-9])", self.model or "")
        return int(match[1]) if match else 1

    def gpio_chips(self) -> list[str]:
        """Return the GPIO controllers' devices, without their aliases."""
        found = self.path("/dev").glob("gpiochip*")
        return sorted(f"/dev/{chip.name}" for chip in found if not chip.is_symlink())


def this_computer() -> Computer:
    return _THIS


_THIS = Computer()
MODELS = ("zero", "1", "2", "3", "4", "5")


class ImaginedPi(Computer):
    """A Pi with every library and the groups of Raspberry Pi OS, but with this computer's files."""

    def __init__(self, model: str, real: Computer) -> None:
        super().__init__(real.root)
        self.model = f"Raspberry Pi {model.capitalize()}"

    def has_module(self, name: str) -> bool:
        return True

    def groups(self) -> set[str]:
        return {"dialout", "gpio", "i2c", "input", "spi", "video"}


class Needs(NamedTuple):
    root: bool = False
    network: bool = False
    groups: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()  # paths, or classes such as char-ttyUSB, for systemd's DeviceAllow
    modules: tuple[str, ...] = ()  # of the kernel, to be loaded first
    bus_pins: Mapping[int, str] = {}  # the other pins that a bus takes, and its name
    realtime: bool = False  # a thread of the driver runs at real-time priority
    tunables: tuple[str, ...] = ()  # the files under /proc/sys and /sys that the driver writes

    def with_gpio(self, computer: Computer) -> "Needs":
        """Return these needs, and what any use of the header's pins takes."""
        memory = ("/dev/gpiomem",) if computer.generation < 5 else ()
        if "gpio" in self.groups:
            return self
        return self._replace(groups=("gpio", *self.groups), devices=("char-gpiochip", *memory, *self.devices))
