"""Where this lifeled is installed, and whether a service, with another user and a sandbox, can run it."""

import os
import subprocess
import sys
from pathlib import Path

import lifeled
from lifeled.errors import DeviceError, printable
from lifeled.system.units import Installation

USUAL_INSTALLATION = Installation("/opt/lifeled/bin/python3")  # where the manual puts it on a Pi
_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")  # by ProtectHome and PrivateTmp


def is_hidden(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _HIDDEN)


def this_installation() -> Installation:
    probe = subprocess.run(
        [sys.executable, "-I", "-c", "import lifeled.cli"], capture_output=True, check=False
    )
    if probe.returncode:
        raise DeviceError(
            f"lifeled is not installed for every user of {printable(sys.executable)}, so a service cannot "
            "run it.\nInstall it in a virtual environment, such as /opt/lifeled, and run this from there."
        )
    folders = [Path(sys.prefix), Path(sys.base_prefix), Path(lifeled.__file__).parent]
    return Installation(sys.executable, folders_to_bind(folders))


def folders_to_bind(folders: list[Path]) -> list[str]:
    """Return the folders that must be let into the sandbox. Refuse any that only their owner can read."""
    bound: list[Path] = []
    for folder in sorted({*folders, *map(Path.resolve, folders)}):
        if any(folder.is_relative_to(outer) for outer in bound):
            continue
        # A bound folder is reached without passing through its own parents.
        for step in [folder] if is_hidden(folder) else [folder, *folder.parents]:
            if not os.stat(step).st_mode & 0o001:
                shown = printable(str(step))
                raise DeviceError(
                    f"only its owner may enter {shown}, so the service could not start; "
                    f"run sudo chmod -R a+rX {shown}, or install lifeled in /opt/lifeled."
                )
        if is_hidden(folder):
            bound.append(folder)
    return list(map(str, bound))
