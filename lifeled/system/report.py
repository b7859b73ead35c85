"""What somebody who helps on a forum needs to know, with nothing private in it.

Only the settings of the hardware are listed. The log and the findings may repeat whatever a user wrote, such
as a password on a broken line or a Wi-Fi name shown as text, so all that is quoted there is taken out.
"""

import platform
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from lifeled.errors import printable
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import as_written
from lifeled.system.config import all_specs, value_of

_PACKAGES = (
    "lifeled numpy pillow pyserial gpiod RPi.GPIO rpi_ws281x spidev rgbmatrix Adafruit-Blinka "
    "Adafruit-Blinka-Raspberry-Pi5-Neopixel Adafruit-Blinka-Raspberry-Pi5-Piomatter"
)
_HARDWARE = ("display.", "matrix.", "panels.", "buttons.", "light.")
_PRIVATE = re.compile(r'".*"|\S+(?=@)|(?<=token=)\S+|(?<=\btext ).+')
_ROUTINE = re.compile(r"]: (run \d+:|settled |scene )")
_LOG_LINES = 30


def without_private(line: str) -> str:
    return _PRIVATE.sub("[hidden]", line)


def about(computer: Computer, settings: Settings) -> Iterator[str]:
    """Yield the versions, the board and the display."""
    system = re.search(r'^PRETTY_NAME="?([^"\n]*)', computer.read("/etc/os-release"), re.MULTILINE)
    yield f"{computer.model or 'Not a Raspberry Pi'}, {system[1] if system else platform.system()}"
    yield f"Python {platform.python_version()} on {platform.machine()}, kernel {platform.release()}"
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            yield f"{package} {version(package)}"
    for name, spec in all_specs().items():
        if spec.key.startswith(_HARDWARE) and name in {*settings.sources, "display", "size"}:
            yield printable(f"{spec.key} = {as_written(value_of(settings, name))}")


def recent_log() -> list[str]:
    """Return the services' last lines, less those that every run writes."""
    command = ["journalctl", "--unit=lifeled*", "--lines=2000", "--no-hostname", "--quiet"]
    with suppress(OSError):
        said = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
        if lines := [
            printable(without_private(line)) for line in said.splitlines() if not _ROUTINE.search(line)
        ]:
            return lines[-_LOG_LINES:]
    return ["There is no log of the service, or only root may read it."]
