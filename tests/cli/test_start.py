"""What commands load before they answer, which on a small Pi is most of their time."""

import subprocess
import sys

import pytest

from lifeled.cli import COMMANDS, group
from lifeled.places import user_config, user_socket
from tests.support.daemons import daemon
from tests.support.system import lifeled

# Runs a command, and lists the modules that were loaded by its end, or by the first frame that is lit.
PROGRAM = """
import os, sys
from lifeled.cli import main

def report():
    os.write(2, " ".join(sys.modules).encode())
    os._exit(0)

if sys.argv[1] == "run":
    from lifeled.displays.terminal import TerminalDisplay
    TerminalDisplay.show = lambda self, frame: any(frame.leds) and report()
try:
    main()
except SystemExit as end:
    assert not end.code
    report()
"""


def loaded_by(*arguments):
    command = [sys.executable, "-c", PROGRAM, *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    modules = set(done.stderr.split())
    assert "click" in modules
    return modules


def write_config(text, encoding="utf-8"):
    user_config().parent.mkdir(parents=True, exist_ok=True)
    user_config().write_text(text, encoding)


def test_help_loads_no_command_and_no_numpy():
    assert not loaded_by("--help") & {"numpy", *(f"lifeled.cli.{name}" for name in COMMANDS)}


def test_help_lists_each_command_in_the_words_of_its_own_help():
    listed = " ".join(lifeled("--help").stdout.split())
    for name, summary in COMMANDS.items():
        assert group.get_command(None, name).help.startswith(summary)
        assert f"{name} {summary}" in listed


def test_ctl_loads_neither_numpy_nor_the_settings_even_with_a_config():
    write_config('[life]\nspeed = 3\n[daemon]\n# socket = "none"\nstate_dir = "state"\n')
    with daemon(path=user_socket()) as table:
        for verb in ("pause", "status"):
            assert not loaded_by("ctl", verb) & {"numpy", "lifeled.life", "lifeled.settings", "logging"}
        assert table.status()["paused"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_ctl_finds_the_socket_that_the_config_names(encoding):
    path = user_socket().parents[1] / "named"
    write_config(f'[daemon]\nSocket = "{path}"\n', encoding)
    with daemon(path=path) as table:
        assert lifeled("ctl", "pause").returncode == 0
        assert table.status()["paused"]


def test_a_fill_is_lit_before_the_library_and_the_server_are_loaded():
    write_config("[life]\nspeed = 3\n")
    later = {"lifeled.library", "lifeled.patterns.read", "lifeled.daemon.queries"}
    assert not loaded_by("run") & later
