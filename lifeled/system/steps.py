"""Changes to the computer that can be described in a dry run, or made."""

import shlex
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from lifeled.errors import DeviceError, printable
from lifeled.files import write_atomically
from lifeled.pi.computer import Computer
from lifeled.places import SYSTEM_CONFIG
from lifeled.system.setup.config_file import write_config


@dataclass(frozen=True)
class Write:
    path: Path
    text: str

    def __str__(self) -> str:
        return f"write {self.path}"

    def take(self, computer: Computer) -> None:
        computer.path(self.path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(computer.path(self.path), self.text.encode())


@dataclass(frozen=True)
class CopyConfig:
    source: Path

    def __str__(self) -> str:
        return f"copy {printable(str(self.source))} to {SYSTEM_CONFIG}, keeping a copy of any old one"

    def take(self, computer: Computer) -> None:
        write_config(computer.path(SYSTEM_CONFIG), self.source.read_bytes())


@dataclass(frozen=True)
class ShareConfig:
    def __str__(self) -> str:
        return f"let every user read {SYSTEM_CONFIG}"

    def take(self, computer: Computer) -> None:
        config = computer.path(SYSTEM_CONFIG)
        config.chmod(config.stat().st_mode | 0o044)
        config.parent.chmod(config.parent.stat().st_mode | 0o055)


@dataclass(frozen=True)
class Remove:
    path: Path

    def __str__(self) -> str:
        return f"remove {self.path}"

    def take(self, computer: Computer) -> None:
        computer.path(self.path).unlink(missing_ok=True)


@dataclass(frozen=True)
class RunCommand:
    command: tuple[str, ...]
    advice: str = "Mend that, and run this again."

    def __str__(self) -> str:
        return f"run {shlex.join(self.command)}"

    def take(self, computer: Computer) -> None:
        done = subprocess.run(self.command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
        if done.returncode:
            said = printable(done.stderr.decode(errors="replace").strip().partition("\n")[0])
            raise DeviceError(f"{shlex.join(self.command)} failed: {said}\n{self.advice}")


Step: TypeAlias = Write | CopyConfig | ShareConfig | Remove | RunCommand


def describe(step: Step) -> str:
    """Return a step in full, as a dry run shows it."""
    return f"{step}:\n{textwrap.indent(step.text.rstrip(), '    ')}" if isinstance(step, Write) else str(step)


def take(step: Step, computer: Computer) -> None:
    try:
        step.take(computer)
    except OSError as error:
        raise DeviceError(f"could not {step}: {error.strerror}; mend that, and run this again.") from None
