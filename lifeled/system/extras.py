"""Prints the extras for this computer and display, for hardware/install.sh. It needs no numpy."""

import sys
from pathlib import Path

from lifeled.displays.registry import kind_named
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.pi.findings import pi_extra
from lifeled.places import SYSTEM_CONFIG, on_system
from lifeled.system.config import salvage_settings

_USUAL_DISPLAY = "neopixel"


def extras_for(computer: Computer, display: str) -> list[str]:
    """With no `display`, go by the config file, or else by what most tables have."""
    if not display:
        settings = salvage_settings(computer.path(SYSTEM_CONFIG), {})
        display = settings.display if settings.source_of("display") == "file" else _USUAL_DISPLAY
    kind, extras = kind_named(display.lower()), ["web", "mqtt"]
    if computer.model:
        extras.append(pi_extra(computer))
    if computer.model or not kind.needs_pi:
        extras += kind.extras(computer)
    return extras


if __name__ == "__main__":
    try:
        print(",".join(extras_for(Computer(on_system(Path("/"))), sys.argv[1])))
    except LifeledError as error:
        print(f"install.sh: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
