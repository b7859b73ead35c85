"""The table that lifeled web starts when none is running: the real daemon, with no hardware.

It is a child process, which must never outlive its parent. So the child runs this module, and stops at the
end of a pipe: the kernel closes the parent's end however the parent ends, even by SIGKILL.
"""

import contextlib
import grp
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from lifeled.cli import main
from lifeled.connection import ask
from lifeled.errors import DeviceError, LifeledError
from lifeled.places import user_patterns
from lifeled.settings.definitions import Settings
from lifeled.system.state import StateFile

_STOP_SECONDS = 10


@contextlib.contextmanager
def simulated_table(settings: Settings, size: str | None) -> Iterator[Path]:
    """Yield the socket of a table with the config's look, but never its LEDs, pins or state folder."""
    folder = Path(tempfile.mkdtemp(prefix="lifeled-web-"))
    socket = folder / "lifeled.sock"
    flags = ["--display", "terminal", "--gpio", "off", "--socket", str(socket)]
    if size:
        flags += ["--size", size]
    flags += ["--state-dir", str(_free_state_folder(size or str(settings.size)) or folder)]
    if settings.socket_group:
        flags += ["--socket-group", grp.getgrgid(os.getegid()).gr_name]
    their_end, our_end = os.pipe()
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(their_end), str(folder), "run", *flags],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=[their_end],
        start_new_session=True,  # Ctrl-C is for the web process, which then ends this one
    )
    os.close(their_end)
    is_leaving = threading.Event()
    try:
        _wait_until_ready(socket, process)
        _stop_when(lambda: process.wait() is not None and not is_leaving.is_set())
        yield socket
        if process.returncode is not None:
            raise DeviceError("the simulated table has stopped", "start lifeled web again")
    finally:
        is_leaving.set()
        os.close(our_end)
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        shutil.rmtree(folder, ignore_errors=True)


def _free_state_folder(size: str) -> Path | None:
    """Return the folder that remembers a simulated table of this size, unless another is using it."""
    folder = user_patterns().with_name(f"simulated-{size}")
    with contextlib.suppress(LifeledError), StateFile(folder).claimed():
        return folder
    return None


def _wait_until_ready(socket: Path, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        with contextlib.suppress(DeviceError):
            ask(socket, {"command": "about"})
            return
        time.sleep(0.05)
    raise LifeledError("the simulated table did not start", "mend what the line above says")


def _stop_when(other_has_ended: Callable[[], bool]) -> None:
    """Wait for the other process in a thread, and then stop this one."""

    def watch() -> None:
        if other_has_ended():
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def _run_as_child(pipe: str, folder: str, *arguments: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # until the daemon takes the signal over
    logging.disable(logging.INFO)  # the terminal is showing the link
    sys.argv[1:] = arguments
    try:
        _stop_when(lambda: not os.read(int(pipe), 1))
        main()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _run_as_child(*sys.argv[1:])
