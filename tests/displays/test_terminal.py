import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import termios

import pyte
import pytest

from lifeled.daemon.console import commands_in
from lifeled.show.commands.handlers import Command
from tests.support.system import running, wait_for


class Terminal:
    def __init__(self, columns, rows):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(columns, rows)
        self._stream, self.raw = pyte.ByteStream(self.screen), b""
        self.modes = termios.tcgetattr(self.slave)
        self.resize(columns, rows)

    def resize(self, columns, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        self.screen.resize(rows, columns)

    def text(self):
        while select.select([self.master], [], [], 0.02)[0]:
            data = os.read(self.master, 65536)
            self.raw += data
            self._stream.feed(data)
            if len(data) < 1024:
                break
        return "\n".join(self.screen.display)

    def shows(self, words):
        return wait_for(lambda: words in self.text())

    def red_pixels(self):
        """Each character is two pixels: its upper half block, and its background."""
        self.text()
        return {
            (x, 2 * y + half)
            for y, line in self.screen.buffer.items()
            for x, char in line.items()
            for half, color in enumerate((char.fg if char.data == "\u2580" else char.bg, char.bg))
            if len(color) == 6 and int(color[:2], 16) > 96 > int(color[2:4], 16)
        }


@contextlib.contextmanager
def in_terminal(*arguments, columns=80, rows=24):
    terminal = Terminal(columns, rows)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal.slave)
    environment = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
    try:
        with running(
            "--audition", "off", *arguments, env=environment, start_new_session=True, **streams
        ) as process:
            yield terminal, process
    finally:
        os.close(terminal.master)
        os.close(terminal.slave)


def test_cells_are_square_and_keys_command_the_table():
    with in_terminal("--pattern", "block", "--color", "red") as (terminal, process):
        terminal.shows("4 alive")
        assert terminal.red_pixels() == {(x, y) for x in range(14, 18) for y in range(14, 18)}
        for key, words in (
            (" ", "PAUSED"),
            ("g", "9 alive"),
            ("+", "12/s"),
            ("m", "lineage"),
            ("f", "run 2: fill"),
        ):
            os.write(terminal.master, key.encode())
            terminal.shows(words)
        os.write(terminal.master, b"q")
        assert process.wait(30) == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored(stop):
    with in_terminal("--pattern", "block") as (terminal, process):
        terminal.shows("q quit")
        assert termios.tcgetattr(terminal.slave) != terminal.modes
        process.send_signal(stop)
        wait_for(lambda: terminal.text() and process.poll() is not None)
        terminal.text()
        assert process.returncode == 0
        assert termios.tcgetattr(terminal.slave) == terminal.modes
        assert terminal.raw.endswith(b"\x1b[?25h\x1b[?1049l")


def test_a_small_window_shows_the_whole_board_and_follows_a_resize():
    with in_terminal("--size", "64x64", "--pattern", "block", "--color", "red", columns=16, rows=9) as (
        terminal,
        _,
    ):
        terminal.shows("SHRUNK 1:4")
        assert terminal.red_pixels() == {(7, 7), (8, 7), (7, 8), (8, 8)}
        terminal.resize(90, 40)
        terminal.shows("q quit")
        assert "SHRUNK" not in terminal.text()
        assert terminal.red_pixels() == {(31, 31), (32, 31), (31, 32), (32, 32)}


def test_with_no_terminal_it_prints_plain_text_until_the_reader_leaves():
    with running("--size", "4x4", "--pattern", "block", stdout=subprocess.PIPE) as process:
        lines = [process.stdout.readline() for _ in range(5)]
        assert lines[:4] == ["....\n", ".OO.\n", ".OO.\n", "....\n"]
        assert "4 alive" in lines[4]
        process.stdout.close()
        assert process.wait(30) == 0
        assert "Error" not in process.stderr.read()


def test_escape_sequences_are_not_read_as_letters():
    assert commands_in(b"\x1b[F\x1bOP\x1b[15~\x1b[1;5CF") == [Command("pan", {"dx": 2}), Command("fill")]
