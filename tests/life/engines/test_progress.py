import io
import sys

import pytest

from lifeled.cli.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def work(monkeypatch, stream, seconds, interrupted=False):
    """Report 100 times a second, on a clock of the test's own."""
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    now, total = 0.0, round(100 * seconds)
    with progress("Working", total, lambda: now) as report:
        for done in range(total + 1):
            now = done / 100
            report(done)
        if interrupted:
            raise KeyboardInterrupt
    return stream.getvalue()


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_short_work_shows_nothing(monkeypatch, stream):
    assert work(monkeypatch, stream(), 0.9) == ""


def test_a_log_gets_a_few_plain_lines(monkeypatch):
    lines = work(monkeypatch, io.StringIO(), 100).split("\n")
    assert lines[:2] == ["Working: 1% (100 of 10,000), 1 s", "Working: 3% (300 of 10,000), 3 s"]
    assert len(lines) < 10


def test_a_terminal_gets_one_bar_which_is_erased_even_on_ctrl_c(monkeypatch):
    terminal = Terminal()
    with pytest.raises(KeyboardInterrupt):
        work(monkeypatch, terminal, 2, interrupted=True)
    shown = terminal.getvalue()
    assert shown.startswith("\rWorking [##########----------] 50% (100 of 200), 1 s")
    assert shown.endswith("\r\x1b[K")
    assert "\n" not in shown
