"""A real daemon with a pty for its LEDs, a real lifeled web, and Debian's Chromium."""

import contextlib
import re
import socket
import subprocess
import tempfile
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from lifeled.connection import ask
from tests.support.daemons import daemon
from tests.support.receiver import AdalightReceiver
from tests.support.system import need, running, wait_for

SIDE = 16
OWN_NAME = socket.gethostname().partition(".")[0].lower() + ".local"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}


class Daemon:
    def __init__(self, *flags):
        self._flags = flags

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lifeled-")))
            self.socket, self.patterns = self.folder / "table.sock", self.folder / "patterns"
            (self.folder / "empty.toml").touch()
            self.receiver = stack.enter_context(AdalightReceiver())
            self._running = stack.enter_context(contextlib.ExitStack())
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self, *flags):
        leds = ("--display", "serial", "--port", self.receiver.port, "--baud", 1_000_000)
        files = ("--config", self.folder / "empty.toml", "--pattern-folder", self.patterns)
        usual = ("--wiring", "progressive", "--gpio", "off", "--seed", 1)
        started = daemon(
            *leds, *files, *usual, *self._flags, *flags, path=self.socket, stderr=subprocess.DEVNULL
        )
        self.process = self._running.enter_context(started).process
        wait_for(lambda: self.status()["link"] == "connected")

    def stop(self):
        self._running.close()

    def obey(self, command, **arguments):
        return ask(self.socket, {"command": command, **arguments})

    def status(self):
        return self.obey("status")

    def cells(self):
        rows = self.status()["rows"]
        return {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "O"}

    def lit(self):
        """Return the LEDs that the last frame on the wire lights."""
        frame = self.receiver.frames[-1] if self.receiver.frames else b""
        return {(led % SIDE, led // SIDE) for led in range(len(frame) // 3) if any(frame[3 * led :][:3])}

    def reset(self):
        """Make the board empty and paused, with the usual settings."""
        self.obey("pause")
        self.obey("clear")
        usual = {"rule": "Life", "edges": "wrap", "speed": 8, "brightness": 40, "colors": "lineage"}
        for name, value in (usual | {"palette": "aurora"}).items():
            self.obey(name, value=value)


class Web:
    """lifeled web on a free loopback port. `said` is what it printed up to its address."""

    def __init__(self, *flags, **options):
        self._flags, self._options = flags, options

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.process = stack.enter_context(
                running("web", "--port", 0, *self._flags, stdout=subprocess.PIPE, **self._options)
            )
            self.said = ""
            while not (found := re.search(r"http://127\.0\.0\.1:(\d+)", self.said)):
                line = self.process.stdout.readline()
                assert line, self.process.stderr.read()
                self.said += line
            self.url, self.port = found[0], int(found[1])
            self.stream = f"ws://127.0.0.1:{self.port}/api/stream"
            # There is no TLS, and to load the certificates takes longer than most tests.
            client = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)
            self.http = stack.enter_context(client)
            self.http.get("/")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def command(self, command, **arguments):
        return self.http.post("/api/command", json={"command": command, **arguments})

    def stop(self):
        """Return the rest of its output, and its log."""
        self.process.terminate()
        self.process.wait(30)
        return self.process.stdout.read(), self.process.stderr.read()


@contextlib.contextmanager
def reserved_port():
    """Yield a port on which lifeled web can listen, and which Linux meanwhile hands to nobody else."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@contextlib.contextmanager
def chromium():
    program = need("chromium-headless-shell", "chromium-headless-shell")  # the whole browser costs more
    with sync_playwright() as playwright:
        # Only loopback can be reached, so a page that needed the internet would fail.
        flags = [
            "--disable-gpu",
            "--no-proxy-server",
            f"--host-resolver-rules=MAP {OWN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


def wait_until_live(page):
    page.wait_for_selector("body[data-link=live] #board[width]")


def point_of(page, x, y, side=SIDE):
    """Return the middle of a cell, in the window."""
    box = page.locator("#board").bounding_box()
    return box["x"] + (x + 0.5) * box["width"] / side, box["y"] + (y + 0.5) * box["height"] / side


def bright_cells(page):
    """Return the cells that the canvas shows as lit or filled, judged by a pixel beside any number."""
    cells = page.evaluate(
        """(count) => {
            const board = document.getElementById("board");
            const { data } = board.getContext("2d").getImageData(0, 0, board.width, board.height);
            const side = board.width / count, found = [];
            for (let y = 0; y < count; y++) for (let x = 0; x < count; x++) {
                const at = 4 * (Math.floor((y + 0.5) * side) * board.width + Math.floor((x + 0.26) * side));
                if (Math.max(...data.slice(at, at + 3)) > 110) found.push([x, y]);
            }
            return found;
        }""",
        SIDE,
    )
    return set(map(tuple, cells))
