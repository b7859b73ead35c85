"""Write a config file, and keep a copy of the old one."""

import errno
import os
from itertools import count
from pathlib import Path

from lifeled.errors import LifeledError, printable
from lifeled.files import cause_and_fix, require_writable, write_atomically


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
