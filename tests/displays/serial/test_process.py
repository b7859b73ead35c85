"""The real process against a pty."""

import signal
import sys

import pytest

from tests.displays.serial.unplugging import unplug_repeatedly
from tests.support.receiver import AdalightReceiver
from tests.support.system import lifeled, running, wait_for

BLACK = bytes(768)


def on(port, command="run"):
    return [
        command,
        "--display",
        "serial",
        "--port",
        port,
        *(["--socket", "none"] if command == "run" else []),
    ]


def is_lit(receiver):
    return any(map(any, receiver.frames))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_ends_with_a_whole_black_frame(stop):
    with AdalightReceiver() as receiver, running(*on(receiver.port)) as process:
        wait_for(lambda: is_lit(receiver))
        process.send_signal(stop)
        assert process.wait(30) == 0
    assert (receiver.frames[-1], receiver.stray, receiver.partial) == (BLACK, 0, b"")


def test_an_exception_ends_with_a_whole_black_frame():
    script = """
import signal
from lifeled.cli import main
from lifeled.render.renderer import Renderer

signal.signal(signal.SIGUSR1, lambda *_: setattr(Renderer, "picture", lambda *_: 1 / 0))
main()
"""
    program = [sys.executable, "-c", script]
    with AdalightReceiver() as receiver, running(*on(receiver.port), program=program) as process:
        wait_for(lambda: is_lit(receiver))
        process.send_signal(signal.SIGUSR1)
        assert process.wait(60) != 0
        assert "ZeroDivisionError" in process.stderr.read()
    assert (receiver.frames[-1], receiver.stray, receiver.partial) == (BLACK, 0, b"")


def test_after_a_kill_off_blanks_the_leds():
    with AdalightReceiver(greets=False) as receiver:
        with running(*on(receiver.port)) as process:
            wait_for(lambda: is_lit(receiver))
            process.kill()
        assert lifeled(*on(receiver.port, "off")).returncode == 0
    assert receiver.frames[-1] == BLACK


def test_a_second_daemon_on_the_port_is_refused_and_the_first_goes_on():
    with AdalightReceiver() as receiver, running(*on(receiver.port)) as first:
        wait_for(lambda: is_lit(receiver))
        second = lifeled(*on(receiver.port), "--size", "8x8")
        count = len(receiver.frames)
        wait_for(lambda: len(receiver.frames) > count)
        assert first.poll() is None
    assert second.returncode == 1
    assert f"{receiver.port} is in use by another lifeled" in second.stderr.splitlines()[-1]
    assert {len(frame) for frame in receiver.frames} == {768}


def test_a_port_that_is_absent_at_the_start_is_waited_for(tmp_path):
    with running(*on(tmp_path / "tty")) as process:
        assert any(f"waiting for {tmp_path}/tty" in line for line in process.stderr)
        with AdalightReceiver(tmp_path / "tty") as receiver:
            wait_for(lambda: is_lit(receiver))
    assert receiver.stray == 0


def test_unplugging_leaks_nothing(tmp_path):
    returns, log = unplug_repeatedly(tmp_path / "tty", 8)
    assert len({(each.descriptors, each.threads) for each in returns}) == 1
    assert returns[-1].resident_bytes - returns[0].resident_bytes < 4_000_000
    assert log.count("waiting for") in (9, 10)


def test_on_a_slow_wire_no_frames_pile_up_behind_a_pause(tmp_path_factory):
    socket = tmp_path_factory.mktemp("s") / "s"
    options = ["--size", "20x20", "--fps", 60, "--speed", 30, "--fade", 0, "--seed", 1, "--socket", socket]
    with AdalightReceiver() as receiver, running(*on(receiver.port)[:-2], *options):
        wait_for(lambda: len(receiver.frames) > 10)
        assert lifeled("ctl", "--socket", socket, "pause").returncode == 0
        paused_at = len(receiver.frames)
        wait_for(lambda: len(receiver.frames) > paused_at + 2)
        later, settled = receiver.frames[paused_at + 1 : paused_at + 3]
    assert [any(later[at : at + 3]) for at in range(0, 1200, 3)] == [
        any(settled[at : at + 3]) for at in range(0, 1200, 3)
    ]


def test_off_knows_that_black_has_arrived_when_a_frame_takes_over_a_second():
    with AdalightReceiver() as receiver:
        done = lifeled("off", "--display", "serial", "--port", receiver.port, "--size", "64x64")
    assert (done.returncode, set(receiver.frames)) == (0, {bytes(3 * 64 * 64)})
