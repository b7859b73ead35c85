"""The firmware's config.txt, as this model of Pi reads it."""

import re

from lifeled.pi.computer import Computer

_MODEL_FILTERS = {
    "pi0": ("Pi Zero", "Compute Module 0"),
    "pi0w": ("Pi Zero W", "Pi Zero 2", "Compute Module 0"),
    "pi02": ("Pi Zero 2", "Compute Module 0"),
    "pi1": ("Pi Model", "Compute Module Rev"),
    "pi2": ("Pi 2",),
    "pi3": ("Pi 3", "Compute Module 3"),
    "pi3+": ("Pi 3 Model A Plus", "Pi 3 Model B Plus", "Compute Module 3 Plus"),
    "pi4": ("Pi 4", "Compute Module 4"),
    "pi400": ("Pi 400",),
    "pi5": ("Pi 5", "Compute Module 5"),
    "pi500": ("Pi 500",),
    "cm0": ("Compute Module 0",),
    "cm1": ("Compute Module Rev",),
    "cm3": ("Compute Module 3",),
    "cm3+": ("Compute Module 3 Plus",),
    "cm4": ("Compute Module 4",),
    "cm4s": ("Compute Module 4S",),
    "cm5": ("Compute Module 5",),
}


def boot_file(computer: Computer, name: str) -> str:
    """Return where config.txt or cmdline.txt is. Before Bookworm they lay one folder up."""
    old, new = f"/boot/{name}", f"/boot/firmware/{name}"
    return old if computer.exists(old) and not computer.exists(new) else new


def adding_to_config(computer: Computer, *lines: str) -> str:
    """Return the command that adds lines to config.txt, for every model, whatever section it ends in."""
    config = computer.path(boot_file(computer, "config.txt"))
    return rf"printf '%s\n' '' '[all]' {' '.join(lines)} | sudo tee -a {config}"


def editing(computer: Computer, name: str, change: str) -> str:
    """Return the command that makes a change, in sed's language, to config.txt or cmdline.txt."""
    return f"sudo sed -i -E '{change}' {computer.path(boot_file(computer, name))}"


def silencing_audio(computer: Computer) -> str:
    """Return the command that turns onboard audio off. HDMI's sound has another driver, and stays."""
    blacklist = f"echo 'blacklist snd_bcm2835' | sudo tee {computer.path('/etc/modprobe.d/lifeled.conf')}"
    return f"{blacklist} && {editing(computer, 'config.txt', 's/audio=on/audio=off/')}"


class BootConfig:
    """What config.txt and the files that it includes say to this Pi."""

    def __init__(self, computer: Computer) -> None:
        self.settings: dict[str, str] = {}  # the last value of each; `dtparam=spi=on` gives "spi"
        self.overlays: list[tuple[str, dict[str, str]]] = []  # with their parameters; one may be loaded twice
        self._matches: dict[str, bool] = {}  # an included file shares them, as if its lines stood here
        self._read(computer, boot_file(computer, "config.txt"), 0)

    def _read(self, computer: Computer, path: str, depth: int) -> None:
        """A filter replaces the last one of its kind, and a line applies if all kinds match."""
        for raw in computer.read(path).lstrip("\ufeff").splitlines():
            line = raw.partition("#")[0].strip()
            key, _, value = map(str.strip, line.partition("="))
            if line.lower() == "[all]":
                self._matches.clear()
            elif line.startswith("["):
                self._matches |= _filter(computer, line.strip("[]").lower())
            elif not line or not all(self._matches.values()):
                continue
            elif line.startswith("include ") and depth < 2:
                included = line.removeprefix("include ").strip()
                self._read(computer, f"{path.rpartition('/')[0]}/{included}", depth + 1)
            elif key in ("dtoverlay", "device_tree_overlay"):  # one with no name only ends the one before
                name, _, parameters = value.replace(":", ",").partition(",")
                self.overlays.append((name.strip(), _parameters(parameters)))
            elif key in ("dtparam", "device_tree_param"):
                self.settings |= _parameters(value)
                if self.overlays:
                    self.overlays[-1][1].update(_parameters(value))
            else:
                self.settings[key] = value


def _parameters(text: str) -> dict[str, str]:
    pairs = (parameter.partition("=") for parameter in text.split(",") if parameter.strip())
    return {name.strip(): value.strip() or "on" for name, _, value in pairs}


def _filter(computer: Computer, name: str) -> dict[str, bool]:
    """Return a filter's kind and whether it matches. One on a monitor or a pin is taken to."""
    if name in ("none", "tryboot"):
        return {name: False}
    if name.startswith(("pi", "cm")):
        return {"model": any(words in (computer.model or "") for words in _MODEL_FILTERS.get(name, ()))}
    if wanted := re.fullmatch(r"board-type=(0x[0-9a-f]+|[1-9][0-9]?|0)", name):
        return {"model": int(wanted[1], 0) == _board_number(computer, "Revision") >> 4 & 0xFF}
    if re.fullmatch(r"0x[0-9a-f]{1,8}", name):
        return {"serial number": int(name, 16) == _board_number(computer, "Serial") & 0xFFFFFFFF}
    return {}


def _board_number(computer: Computer, label: str) -> int:
    found = re.search(rf"^{label}\s*: ([0-9a-f]+)$", computer.read("/proc/cpuinfo"), re.MULTILINE)
    return int(found[1], 16) if found else -1
