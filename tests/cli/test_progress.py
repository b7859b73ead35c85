import io
import os
import sys
import termios

import pyte
import pytest

from lifeled.cli.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def work(monkeypatch, stream, seconds):
    """Report 100 times a second, on a clock of the test's own."""
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    now, total = 0.0, round(100 * seconds)
    with progress("Working", total, lambda: now) as report:
        for done in range(total + 1):
            now = done / 100
            report(done)
    return stream.getvalue()


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_short_work_shows_nothing(monkeypatch, stream):
    assert work(monkeypatch, stream(), 0.9) == ""


def test_a_log_gets_a_few_plain_lines(monkeypatch):
    lines = work(monkeypatch, io.StringIO(), 100).split("\n")
    assert lines[:2] == ["Working: 1% (100 of 10,000), 00:01", "Working: 3% (300 of 10,000), 00:03"]
    assert len(lines) < 10


@pytest.mark.parametrize("columns", [0, 50, 120])
@pytest.mark.parametrize("total", [1000, 10**100])
def test_a_terminal_gets_one_bar_which_is_erased_even_on_ctrl_c(monkeypatch, columns, total):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24 if columns else 0, columns))
    screen = pyte.Screen(columns or 80, 24)
    clock = iter([0, 2, 2.2]).__next__

    def shown():
        os.write(theirs, b"\0")  # marks the end of what there is to read
        data = b""
        while not data.endswith(b"\0"):
            data += os.read(ours, 4096)
        pyte.ByteStream(screen).feed(data)
        return "".join(screen.display).strip()

    def interrupted():
        with progress("Working", total, clock) as report:
            report(total // 4)
            assert shown().startswith("Working: 25%|")
            report(total // 2)
            assert shown().startswith("Working: 50%|")
            raise KeyboardInterrupt

    with open(ours, "rb"), open(theirs, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        monkeypatch.setenv("TERM", "xterm")
        with pytest.raises(KeyboardInterrupt):
            interrupted()
        assert shown() == ""
