"""A reader of standard error or output who stalls must not hold up the table, or its exit."""

import contextlib
import fcntl
import os
import re
import signal
import sys
import termios

import pytest

from tests.support.daemons import daemon
from tests.support.receiver import AdalightReceiver
from tests.support.system import LIFELED, running, wait_for

SERIAL = ("--audition", "off", "--display", "serial", "--baud", 1_000_000, "--port")


def patched(code):
    return [sys.executable, "-c", f"import sys, warnings, lifeled.cli\n{code}\nlifeled.cli.main()"]


@pytest.fixture
def full_pipe():
    """The reading and the writing end of a pipe that has no room left."""
    reader, writer = os.pipe()
    os.write(writer, b"\n" * fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ))
    yield reader, writer
    os.close(reader)
    os.close(writer)


@contextlib.contextmanager
def lit_table(output, program=LIFELED, status=0):
    """Yield a table that writes to `output`, and then check that SIGTERM ends it, dark."""
    with (
        AdalightReceiver() as receiver,
        daemon(*SERIAL, receiver.port, stdout=output, stderr=output, program=program) as table,
    ):
        yield table
        table.ask("fill")
        seen = len(receiver.frames)
        wait_for(lambda: any(map(any, receiver.frames[seen:])))
        table.process.send_signal(signal.SIGTERM)
        assert table.process.wait(15) == status
    assert not any(receiver.frames[-1])


def test_the_table_runs_and_stops_while_nobody_reads_its_log(full_pipe):
    with lit_table(full_pipe[1]) as table:
        for _ in range(20):
            table.ask("fill")


def test_a_reader_who_returns_learns_how_many_lines_were_dropped(full_pipe):
    reader, writer = full_pipe
    flood = """
import logging, lifeled.daemon.loop as loop
run = loop.Loop.run
loop.Loop.run = lambda self: ([logging.warning("line %d", n) for n in range(3000)], run(self))
"""
    with lit_table(writer, patched(flood)):
        os.set_blocking(reader, False)
        text = bytearray()

        def notice():
            with contextlib.suppress(BlockingIOError):
                text.extend(os.read(reader, 1 << 20))
            return re.search(rb"([\d,]+) lines were dropped", text)

        dropped = int(wait_for(notice)[1].replace(b",", b""))
        assert re.findall(rb"line (\d+)", text) == [b"%d" % n for n in range(3000 - dropped)]


def test_prints_warnings_progress_and_a_last_traceback_do_not_wait(full_pipe):
    noise = """
import lifeled.cli.progress as progress, lifeled.daemon.loop as loop
progress.QUIET_SECONDS, run = 0, loop.Loop.run

def noisy(self):
    print("from a driver", flush=True)
    warnings.warn("from a library")
    with progress.progress("Jumping", 2) as report:
        report(1)
    run(self)
    raise RuntimeError("a bug")

loop.Loop.run = noisy
"""
    with lit_table(full_pipe[1], patched(noise), status=1):
        pass


def test_the_last_error_message_does_not_hold_up_the_exit(full_pipe):
    with running("run", "--size", "wide", stderr=full_pipe[1]) as process:
        assert process.wait(15) == 2


def test_a_terminal_stopped_with_ctrl_s_holds_up_nothing():
    master, terminal = os.openpty()
    try:
        with daemon(stdin=terminal, stdout=terminal, stderr=terminal) as table:
            termios.tcflow(terminal, termios.TCOOFF)
            generation = table.status()["generation"]
            wait_for(lambda: table.status()["generation"] > generation + 2)
            table.process.send_signal(signal.SIGTERM)
            assert table.process.wait(15) == 0
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
    finally:
        os.close(master)
        os.close(terminal)
