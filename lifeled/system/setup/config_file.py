"""Write a config file in which every setting is explained."""

import errno
import json
import os
import textwrap
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from lifeled.errors import LifeledError, printable
from lifeled.files import cause_and_fix, require_writable, write_atomically
from lifeled.settings.definitions import SPECS, Settings

_HEADING = (
    "# Settings for lifeled. To change one that starts with #, remove the #. Check with: lifeled doctor"
)
# For the settings whose default cannot be written down.
_EXAMPLES: dict[str, object] = {
    "wiring": "serpentine",
    "panel_size": "16x16",
    "panel_rotations": [0, 0, 180, 180],
    "rule": "B3/S23",
    "edges": "wrap",
    "engine": "bitboard",
    "seed": 1,
    "pattern": "glider",
    "when_settled": "refill",
    "pattern_folder": "patterns",
    "playlist": ["glider", "fill"],
    "max_milliamps": 2000,
    "color": "#ff8000",
    "night": "22:00-07:00",
    "fps": 60,
    "baud": 115200,
    "host": "wled.local",
}


def as_written(name: str, value: object) -> object:
    """Return a setting's value as the file spells it."""
    if name in ("size", "panel_size") and isinstance(value, tuple):
        return "x".join(map(str, value))
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return list(value) if isinstance(value, tuple) else value


def config_text(values: Mapping[str, object]) -> str:
    """Return a file that sets `values`, which are as written, and lists the other settings in comments."""
    sections: dict[str, list[str]] = {}
    for name, spec in SPECS.items():
        section, _, key = spec.key.partition(".")
        unset = _EXAMPLES.get(name, as_written(name, getattr(Settings, name)))
        if name in values:
            line = f"{key} = {_toml(values[name])}"
        elif unset is not None or name.startswith("button_"):
            line = f"#{key} = {_toml('none' if unset is None else unset)}"
        else:
            continue
        choices = f" ({spec.value.replace('|', ', ')})" if "|" in spec.value else ""
        comment = textwrap.fill(spec.help + choices, 100, initial_indent="## ", subsequent_indent="## ")
        sections.setdefault(section, []).append(f"{comment}\n{line}\n")
    return "\n".join([_HEADING + "\n", *(f"[{name}]\n{''.join(lines)}" for name, lines in sections.items())])


def _toml(value: object) -> str:
    # JSON's strings, numbers and lists are TOML's too, but for one character.
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def check_writable(path: Path) -> None:
    """Refuse a config file that could not be written, before any work has gone into it."""
    target = Path(os.path.realpath(path))
    if os.path.exists(target) and not target.is_file():
        raise LifeledError(f"{printable(str(path))} is not a file; give --config a file's name.")
    folder = next(parent for parent in target.parents if os.path.exists(parent))
    try:
        if not folder.is_dir():
            raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
        require_writable(folder)
        if os.path.exists(target):
            require_writable(target)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> LifeledError:
    sudo = "use sudo, or " if isinstance(error, PermissionError) else ""
    advice = cause_and_fix(error, f"{sudo}name another with --config")
    return LifeledError(f"cannot write {printable(str(path))}: {advice}.")


def write_config(path: Path, data: bytes) -> Path | None:
    """Write the file, and return where a copy of a different old one was kept."""
    target, copy = Path(os.path.realpath(path)), None
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists() and (old := target.read_bytes()) != data:
            names = (target.with_name(f"{target.name}.old{number or ''}") for number in count())
            copy = next(name for name in names if not os.path.lexists(name))
            write_atomically(copy, old)
        write_atomically(target, data)
    except OSError as error:
        raise _cannot_write(path, error) from None
    return copy
