"""The real daemon in a process of its own, reached through its control socket."""

import contextlib
import os
from pathlib import Path

from lifeled.connection import ask
from lifeled.errors import DeviceError
from tests.support.system import running, wait_for


class Daemon:
    def __init__(self, process, path):
        self.process, self.path = process, path

    def ask(self, name, **arguments):
        return ask(self.path, {"command": name, **arguments})

    def status(self):
        """Return the status, or None while nothing answers."""
        assert self.process.poll() is None, self.process.stderr.read()
        with contextlib.suppress(DeviceError):
            return self.ask("status")


@contextlib.contextmanager
def daemon(*arguments, path=None, **options):
    path = path or Path(os.environ["XDG_RUNTIME_DIR"], "table.sock")
    with running("run", "--socket", path, *arguments, **options) as process:
        table = Daemon(process, path)
        wait_for(table.status)
        yield table
