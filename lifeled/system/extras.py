"""For hardware/install.sh: prints the extras to install, and then "rgbmatrix" if that is needed too.

It runs before lifeled is installed, so it may import nothing but the standard library.
"""

import sys
from pathlib import Path

from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.pi.findings import pi_extra
from lifeled.places import SYSTEM_CONFIG, on_system
from lifeled.settings.definitions import Settings
from lifeled.system.salvage import salvage_settings


def wanted(computer: Computer, display: str) -> str:
    """With no `display`, go by the config file, or else by what most tables have."""
    if not display:
        settings = salvage_settings(computer.path(SYSTEM_CONFIG), {})
        display = settings.display if settings.source_of("display") == "file" else "neopixel"
    kind, extras = kind_of(Settings(display=display), computer), ["web", "mqtt"]
    if computer.model:
        extras.append(pi_extra(computer))
    if computer.model or not kind.needs_pi:
        extras += kind.extras
    return ",".join(extras).replace(",rgbmatrix", " rgbmatrix")


if __name__ == "__main__":
    try:
        print(wanted(Computer(on_system(Path("/"))), sys.argv[1].lower()))
    except LifeledError as error:
        print(f"install.sh: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
