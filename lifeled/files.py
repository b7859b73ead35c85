"""Bounded reads, and writes after which a crash or a full disk leaves the old file or the new one, whole."""

import contextlib
import errno
import json
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lifeled.errors import LifeledError, printable

_FIXES = {errno.ENOSPC: "make room", errno.EROFS: "mount the disk for writing"}


def read_start(path: Path, limit: int, what: str, fix: str = "check its path and its permissions") -> bytes:
    """Return a file's bytes, up to one more than `limit`, so that the caller can refuse a longer one."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError) as error:  # the second is for a NUL in the name
        cause = f"cannot read {printable(what, 300)}: {getattr(error, 'strerror', error)}"
        raise LifeledError(cause, fix, page_fix="") from None


def to_text(data: bytes) -> str:
    """Return the text of a file. Binary data and damaged UTF-16 come out with NULs, which readers refuse."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:  # what Windows saves as "ANSI", in which users' stored files must still open
        return data.decode("cp1252", "replace")


def write_output(path: Path, data: bytes) -> None:
    """Write a file that a user has asked for, or raise LifeledError."""
    try:
        write_atomically(path, data)
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(what: Path | str, error: OSError, otherwise: str = "choose another place") -> LifeledError:
    """Return why a write failed, with the fix for that cause if there is one, or else `otherwise`."""
    fix = _FIXES.get(error.errno or 0)
    cause = f"cannot write {printable(str(what))}: {error.strerror}"
    return LifeledError(cause, f"{fix}, or {otherwise}" if fix else otherwise)


def require_writable(path: Path) -> None:
    """Raise OSError, with the real cause, if an existing file or folder may not be written."""
    if not os.access(path, os.W_OK):
        code = errno.EROFS if os.statvfs(path).f_flag & os.ST_RDONLY else errno.EACCES
        raise OSError(code, os.strerror(code), str(path))


def write_atomically(path: Path, data: bytes, make_folder: bool = False) -> None:
    if make_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that replaces the one at `path`, keeping its permissions and links, or raise OSError.

    A pipe or a device, such as /dev/stdout, cannot be replaced, and is simply written to.
    """
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    if old and (not stat.S_ISREG(old.st_mode) or names_a_descriptor(path)):
        with open(path, "ab") as stream:
            yield stream
        return
    if old:
        require_writable(path)
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".lifeled-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if old:
                # Only root may give a file away, and FAT has neither owners nor modes.
                with contextlib.suppress(OSError):
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                with contextlib.suppress(OSError):
                    os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise
    _sync_folder(target.parent)


def names_a_descriptor(path: Path) -> bool:
    """/dev/stdout may lead to a regular file, which the shell holds open and goes on writing to."""
    return os.path.abspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"))


def _sync_folder(folder: Path) -> None:
    # The file is already in place, and some file systems cannot sync a folder.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
