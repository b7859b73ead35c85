"""The daemon as systemd sees it: a real notify socket, and the unit's own command lines."""

import os
import shlex
import socket
from pathlib import Path

import pytest

from lifeled.connection import ask
from lifeled.pi.computer import Needs
from lifeled.places import SYSTEM_CONFIG
from lifeled.system import units
from lifeled.system.notify import Notifier
from tests.support.fake_pi import FakePi
from tests.support.system import wait_for

NEOPIXEL = '[display]\ntype = "neopixel"\n[fills]\naudition = false\n'


@pytest.fixture
def systemd(monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(path := os.path.join(os.environ["XDG_RUNTIME_DIR"], "notify"))
        manager.settimeout(30)
        monkeypatch.setenv("NOTIFY_SOCKET", path)
        monkeypatch.setenv("WATCHDOG_USEC", "200000")
        monkeypatch.delenv("WATCHDOG_PID", raising=False)
        yield manager


def heard(manager, quiet=0.01):
    """Return the messages that come before a silence of `quiet` seconds."""
    messages = []
    manager.settimeout(quiet)
    try:
        while len(messages) < 100:
            messages.append(manager.recv(100))
    except TimeoutError:
        pass
    manager.settimeout(30)
    return messages


def unit_arguments(pi, key):
    """Return a line of the unit, with its paths moved to where a test may write."""
    unit = units.daemon_unit(units.Installation("python"), Needs())
    words = shlex.split(next(line for line in unit.splitlines() if line.startswith(f"{key}=")))[4:]
    if "--socket-group" in words:
        del words[(at := words.index("--socket-group")) : at + 2]
        words[words.index("--socket") + 1] = os.path.relpath(os.environ["XDG_RUNTIME_DIR"], "/") + "/s"
    return [pi.computer.path(word) if word[0] == "/" else word for word in words]


def test_ready_then_pings_until_the_loop_stalls(tmp_path, systemd):
    pi = FakePi(tmp_path)
    pi.write(SYSTEM_CONFIG, NEOPIXEL)
    arguments = unit_arguments(pi, "ExecStart")
    with pi.running(*arguments, cwd="/") as daemon:
        assert systemd.recv(100) == b"READY=1"
        assert pi.frames(), "ready before the LEDs were open"
        assert [systemd.recv(100) for _ in range(3)] == [b"WATCHDOG=1"] * 3

        ask(Path(os.environ["XDG_RUNTIME_DIR"], "s"), {"command": "pause"})
        assert [systemd.recv(100) for _ in range(20)] == [b"WATCHDOG=1"] * 20

        pi.write("/broken/loop", "stall")
        wait_for(lambda: pi.events("stalled"))
        heard(systemd)
        # The display's thread lives on, and must not pass for the loop.
        sent = len(pi.frames())
        wait_for(lambda: len(pi.frames()) > sent)
        assert heard(systemd, 0.3) == []

        pi.remove("/broken/loop")
        assert systemd.recv(100) == b"WATCHDOG=1"
        daemon.terminate()
        while (message := systemd.recv(100)) == b"WATCHDOG=1":
            pass
        assert (message, daemon.wait(30)) == (b"STOPPING=1", 0)


@pytest.mark.parametrize("model", ["4", "5"])
def test_the_stop_command_blanks_what_a_kill_left_lit(tmp_path, model):
    pi = FakePi(tmp_path, model)
    pi.write(SYSTEM_CONFIG, NEOPIXEL)
    with pi.running(*unit_arguments(pi, "ExecStart"), cwd="/") as daemon:
        wait_for(pi.is_lit)
        daemon.kill()
        daemon.wait(30)
    assert pi.is_lit()
    assert pi.lifeled(*unit_arguments(pi, "ExecStopPost")).returncode == 0
    assert pi.frames()[-1] == bytes(768)


def test_a_bad_config_is_never_ready_and_exits_so_as_not_to_be_restarted(tmp_path, systemd):
    pi = FakePi(tmp_path)
    pi.write(SYSTEM_CONFIG, NEOPIXEL + "densty = 5\n")
    assert pi.lifeled(*unit_arguments(pi, "ExecStart"), cwd="/").returncode == 2
    assert heard(systemd) == []


def test_pings_are_spaced_out(systemd):
    notifier = Notifier()
    for tick in range(20):
        notifier.attend((), tick * 0.011)
    assert heard(systemd) == [b"WATCHDOG=1"] * 4


@pytest.mark.parametrize("variable", ["WATCHDOG_PID=1", "WATCHDOG_USEC=0", "WATCHDOG_USEC=soon"])
def test_a_watchdog_that_is_not_ours_is_not_fed(systemd, monkeypatch, variable):
    monkeypatch.setenv(*variable.split("="))
    notifier = Notifier()
    notifier.ready()
    notifier.attend((), 0)
    assert (notifier.interval, heard(systemd)) == (None, [b"READY=1"])


def test_an_abstract_socket_that_fills_up_and_then_goes_away(systemd, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("")
        monkeypatch.setenv("NOTIFY_SOCKET", "@" + manager.getsockname()[1:].decode())
        notifier = Notifier()
        for second in range(5000):
            notifier.attend((), second)
        assert manager.recv(100) == b"WATCHDOG=1"
    notifier.stopping()
