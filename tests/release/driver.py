"""Drives lifeled from outside, as a user does, so that these tests outlive any change to its insides."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import groupby
from pathlib import Path

from click.testing import CliRunner

import lifeled
from lifeled.cli import group

FIXTURES = Path(__file__).with_name("fixtures")
PATIENCE = 30  # seconds


def recorded(name):
    return json.loads((FIXTURES / f"{name}.json").read_text())


def copy_of(name):
    """Return a copy of a folder of fixtures, at a path short enough to hold a socket."""
    return Path(shutil.copytree(FIXTURES / name, _new_folder() / "copy"))


def _new_folder():
    return Path(tempfile.mkdtemp(dir=os.environ["XDG_RUNTIME_DIR"]))


def _start(arguments, **streams):
    source = str(Path(lifeled.__file__).parent.parent)
    return subprocess.Popen(
        [sys.executable, "-m", "lifeled", *map(str, arguments)],
        cwd=os.environ["XDG_RUNTIME_DIR"],
        env=os.environ | {"PYTHONPATH": source},
        stdin=subprocess.DEVNULL,
        text=True,
        **streams,
    )


def run(*arguments):
    """Run a command in a process of its own, and return its exit status, output and errors."""
    with _start(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    return process.returncode, output, errors


def output_of(*arguments):
    """Return what a command that succeeds prints. It runs in this process, which is much quicker."""
    result = CliRunner().invoke(group, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def trace_of(*flags):
    path = _new_folder() / "trace.jsonl"
    output_of("simulate", *flags, "--trace", path)
    return [json.loads(line) for line in path.read_text().splitlines()]


def digests_of(line):
    """Return a digest of each run's generations and cells. How many frames show a board does not count."""
    digests = []
    for _, frames in groupby(trace_of(*line.split()), lambda frame: frame["run"]):
        shown = ((frame["generation"], frame["rows"], frame.get("states")) for frame in frames)
        boards = [board for board, _ in groupby(shown)]
        digests.append(hashlib.sha256(json.dumps(boards).encode()).hexdigest()[:12])
    return digests


def cells_of(rows):
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "O"}


def eventually(read):
    deadline = time.monotonic() + PATIENCE
    while not (value := read()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def kind_of(value):
    if isinstance(value, int | float) and not isinstance(value, bool):
        return "number"
    return type(value).__name__


def assert_holds(now, released, where="answer", values=True):
    """Check that all the released keys remain, with their values or at least their types.

    New keys are welcome at any depth. A whole number must stay whole. Without `values`, the first item of a
    released list stands for every item.
    """
    assert kind_of(now) == kind_of(released), f"{where} is {now!r}, and was {released!r}"
    if isinstance(released, dict):
        for key, value in released.items():
            assert key in now, f"{where} has lost {key!r}"
            assert_holds(now[key], value, f"{where}.{key}", values)
    elif isinstance(released, list) and values:
        assert len(now) == len(released), f"{where} is {now!r}, and was {released!r}"
        for at, (item, before) in enumerate(zip(now, released, strict=True)):
            assert_holds(item, before, f"{where}[{at}]")
    elif isinstance(released, list) and released:
        assert now, f"{where} is empty"
        for item in now:
            assert_holds(item, released[0], f"{where}[]", values)
    else:
        assert type(released) is not int or type(now) is int, f"{where} is no longer a whole number"
        assert not values or now == released, f"{where} is {now!r}, and was {released!r}"


@contextmanager
def _serving(arguments, is_ready):
    """Yield what `is_ready` makes of a server's log. The server must then stop cleanly on SIGTERM."""
    log = _new_folder() / "log"
    with log.open("w") as file, _start(arguments, stdout=file, stderr=file) as process:

        def ready():
            assert process.poll() is None, log.read_text()
            return is_ready(log)

        try:
            yield eventually(ready)
            process.terminate()
            assert process.wait(PATIENCE) == 0, log.read_text()[-1000:]
        finally:
            process.kill()


class Table:
    def __init__(self, socket):
        self.socket = socket

    def ctl(self, *words):
        return output_of("ctl", "--socket", self.socket, *words)

    def status(self):
        return json.loads(self.ctl("status", "--json"))

    def after(self, *lines):
        """Give some commands, and return the status that follows."""
        for line in lines:
            self.ctl(*line.split())
        return self.status()

    def board(self):
        """Return the whole board as RLE, in view or not, without its comments."""
        return "".join(line for line in self.ctl("save", "-").splitlines(True) if not line.startswith("#"))

    def answers(self):
        try:
            return self.socket.exists() and bool(self.status())
        except lifeled.LifeledError:
            return False


@contextmanager
def running(*flags, socket=None):
    """Run a daemon on the terminal display. `socket` is where its config file has it listen."""
    table = Table(socket or _new_folder() / "sock")
    own = () if socket else ("--socket", table.socket)
    with _serving(["run", "--display", "terminal", "--gpio", "off", *own, *flags], lambda _: table.answers()):
        yield table


class Web:
    def __init__(self, port):
        self.port = port

    def request(self, method, path, body=None, headers=None):
        """Return the status code and the body, decoded if it is JSON."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        return response.status, json.loads(text) if "json" in response.getheader("content-type") else text

    def ask(self, path, body=None):
        code, answer = self.request("GET" if body is None else "POST", path, body)
        assert code == 200, answer
        return answer

    def command(self, name, **keys):
        return self.ask("/api/command", json.dumps({"command": name, **keys}))


@contextmanager
def served(socket, *flags):
    with _serving(
        ["web", "--port", 0, "--socket", socket, *flags],
        lambda log: re.search(r"http://127\.0\.0\.1:(\d+)/", log.read_text()),
    ) as address:
        yield Web(int(address[1]))
