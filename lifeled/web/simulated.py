"""A table with no hardware: the real daemon as a child process, on a socket of its own."""

import contextlib
import grp
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lifeled.client.blocking import ask
from lifeled.errors import DeviceError, LifeledError
from lifeled.settings.definitions import Settings

_STOP_SECONDS = 10


class SimulatedTable(NamedTuple):
    socket: Path
    process: subprocess.Popen[bytes]


@contextlib.contextmanager
def simulated_table(settings: Settings, size: str | None = None) -> Iterator[SimulatedTable]:
    """Run a table with the config's look, but never its LEDs, pins, socket or saved board."""
    folder = Path(tempfile.mkdtemp(prefix="lifeled-web-"))
    socket = folder / "lifeled.sock"
    flags = ["--display", "terminal", "--gpio", "off", "--socket", str(socket)]
    if size:
        flags += ["--size", size]
    if settings.state_dir:
        flags += ["--state-dir", str(folder)]
    if settings.socket_group:
        flags += ["--socket-group", grp.getgrgid(os.getegid()).gr_name]
    their_end, our_end = os.pipe()
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "lifeled.cli.tether", str(their_end), str(folder), "run", *flags],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=[their_end],
        start_new_session=True,  # Ctrl-C is for the web process, which then ends this one
    )
    os.close(their_end)
    try:
        _wait_until_ready(socket, process)
        yield SimulatedTable(socket, process)
    finally:
        os.close(our_end)
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        shutil.rmtree(folder, ignore_errors=True)


def _wait_until_ready(socket: Path, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        with contextlib.suppress(DeviceError):
            ask(socket, {"command": "about"})
            return
        time.sleep(0.05)
    raise LifeledError("the simulated table did not start; mend what the line above says.")
