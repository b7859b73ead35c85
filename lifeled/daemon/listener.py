"""The control socket's file: who may use it, and that only one daemon does."""

import contextlib
import fcntl
import grp
import os
import socket
import stat
from collections.abc import Iterator
from pathlib import Path

from lifeled.errors import LifeledError, printable, quoted


class SocketTaken(LifeledError):
    """Another daemon has the socket."""


@contextlib.contextmanager
def listening(path: Path, group: str | None, in_own_folder: bool = False) -> Iterator[socket.socket]:
    """Listen at `path`. A folder that lifeled chose itself may be under /tmp, and must be `in_own_folder`."""
    shown = printable(str(path))
    with contextlib.ExitStack() as stack:
        try:
            group_id = _group_id(group)
            if not path.parent.is_dir():
                path.parent.mkdir(0o750, parents=True, exist_ok=True)
                os.chown(path.parent, -1, group_id)
            if in_own_folder and os.lstat(path.parent).st_uid != os.geteuid():
                raise LifeledError(f"the folder of {shown} is another user's; choose another --socket.")
            lock = os.open(f"{path}.lock", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            stack.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _remove_stale(path, shown)
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(str(path))
            stack.callback(path.unlink, missing_ok=True)
            # Nobody can connect before listen(), so the socket is never open to others.
            os.chown(path, -1, group_id)
            os.chmod(path, 0o660)
            listener.listen(256)
            listener.setblocking(False)
        except BlockingIOError:
            raise SocketTaken(
                f"another lifeled is already running on {shown}; command it with lifeled ctl, "
                "or give this one --socket none or another path."
            ) from None
        except OSError as error:
            raise LifeledError(
                f"cannot make the control socket {shown}: {error.strerror or error}; "
                "choose another --socket, or none."
            ) from None
        yield listener


def _group_id(group: str | None) -> int:
    try:
        return -1 if group is None else grp.getgrnam(group).gr_gid
    except KeyError:
        raise LifeledError(
            f"there is no group {quoted(group)}; create it, or name another --socket-group."
        ) from None


def _remove_stale(path: Path, shown: str) -> None:
    if not os.path.lexists(path):
        return
    if not stat.S_ISSOCK(path.lstat().st_mode):
        raise LifeledError(f"{shown} exists and is not a socket; choose another --socket.")
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(str(path))
        except ConnectionRefusedError:
            path.unlink()
            return
    raise LifeledError(f"another program is listening on {shown}; choose another --socket.")
