"""hardware/install.sh under another root, with stand-ins for pip and systemd."""

import getpass
import os
import subprocess
import sys

import pytest

from lifeled.system.setup.hardware import REBOOT_MARK
from tests.support.fake_pi import FakePi
from tests.support.system import ROOT, need

# Each notes its call, and fails if the file "fail" has a pattern that matches it.
STAND_IN = """#!/bin/bash
call="${0##*/} $*"
echo "$call" >> "$LIFELED_TEST_ROOT/calls"
case $call in
    "python3 -B -m lifeled.system.extras"*) exec PYTHON -S "$@" ;;
    "python3 -m venv"*) mkdir -p "$4/bin" && touch "$4/pyvenv.cfg" && cp "$0" "$4/bin"
        cp "$0" "$4/bin/lifeled" ;;
    "python3 -Ic import rgbmatrix") [ -e "$LIFELED_TEST_ROOT/own-rgbmatrix" ]; exit ;;
    *"pip install --prefer-binary"*) [ "$SKIP_CYTHON" ] || exit 1 ;;
    "python3 -m pip wheel"*) mkdir "$6" && echo "$CMAKE_BUILD_PARALLEL_LEVEL" > "$6/rgbmatrix.whl" ;;
    "lifeled setup"*) exec bash "$LIFELED_TEST_ROOT/setup" ;;
    sudo*) exec "$@" ;;
    *"service install --config"*.toml) echo new | tee "$LIFELED_TEST_ROOT"/{STATE,UNIT} >/dev/null ;;
esac
! grep -qsf "$LIFELED_TEST_ROOT/fail" <<< "$call"
"""
STATE, UNIT = "var/lib/lifeled/state.json", "etc/systemd/system/lifeled.service"
CONFIG, PATTERN = "etc/lifeled/lifeled.toml", "var/lib/lifeled/patterns/mine.rle"


def make_pi(root, model="4"):
    pi = FakePi(root, model)
    text = STAND_IN.replace("PYTHON", sys.executable).replace("STATE", STATE).replace("UNIT", UNIT)
    for name in ("python3", "apt-get", "dpkg-query", "systemctl", "git", "sudo"):
        pi.write(f"/stand-ins/{name}", text).chmod(0o755)
    (root / "usr/local/bin").mkdir(parents=True, exist_ok=True)
    return pi


def install(pi, *flags, status=0, typed=None, command=(ROOT / "hardware/install.sh",)):
    """With `typed`, it runs at a terminal."""
    pi.write("/calls", "")
    places = {"LIFELED_TEST_ROOT": str(pi.root), "PATH": f"{pi.root}/stand-ins:/usr/bin:/bin"}
    options = {"env": os.environ | places | {"SUDO_USER": getpass.getuser()}, "capture_output": True}
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{typed}\x04".encode())
    stdin = subprocess.DEVNULL if typed is None else terminal
    done = subprocess.run([*command, *flags], stdin=stdin, text=True, timeout=60, **options)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def contents(pi):
    """Return what is installed and stored, by the names through which it is used."""
    found = {
        name: pi.computer.read(f"/{name}") for name in (STATE, UNIT, CONFIG, PATTERN, "opt/lifeled/mark")
    }
    return found | {"command": (pi.root / "usr/local/bin/lifeled").exists()}


@pytest.fixture
def pi(tmp_path):
    """A table that was installed by hand, as the first release's manual said."""
    pi = make_pi(tmp_path)
    for name in (
        STATE,
        UNIT,
        PATTERN,
        "opt/lifeled/pyvenv.cfg",
        "opt/lifeled/mark",
        "opt/lifeled/bin/lifeled",
    ):
        pi.write(f"/{name}", "old")
    pi.write(f"/{CONFIG}", '[display]\ntype = "serial"\n')
    (tmp_path / "usr/local/bin/lifeled").symlink_to(tmp_path / "opt/lifeled/bin/lifeled")
    return pi


@pytest.mark.parametrize(
    ("model", "flags", "extras"),
    [
        ("zero", [], "[web,mqtt,pi]"),
        ("5", [], "[web,mqtt,pi5]"),
        ("4", ["--display", "max7219"], "[web,mqtt,pi,spi]"),
        ("4", ["--display", "hub75"], "[web,mqtt,pi]"),
        ("5", ["--display", "hub75"], "[web,mqtt,pi5,hub75]"),
    ],
)
def test_a_first_install_picks_the_extras_and_links_the_command(tmp_path, model, flags, extras):
    pi = make_pi(tmp_path, model)
    assert "sudo lifeled setup" in install(pi, *flags)
    assert extras in pi.computer.read("/calls")
    assert "apt-get install" in pi.computer.read("/calls")
    assert contents(pi)["command"]


def test_upgrades_leave_one_version_and_uninstall_leaves_the_users_files(pi):
    for _ in range(2):
        install(pi)
        assert list((pi.root / "opt/lifeled-builds").iterdir()) == [(pi.root / "opt/lifeled").resolve()]
    assert [contents(pi)[key] for key in (UNIT, PATTERN, "command")] == ["new\n", "old", True]
    install(pi, "--uninstall")
    assert "service uninstall" in pi.computer.read("/calls")
    assert not [*(pi.root / "opt").iterdir(), *(pi.root / "usr/local/bin").iterdir()]
    assert all(contents(pi)[name] for name in (CONFIG, STATE, PATTERN))


@pytest.mark.parametrize(
    ("failing", "restarts"),
    [("pip install", False), ("simulate", False), ("dry-run", False), ("service install.*toml$", True)],
)
def test_a_failed_upgrade_leaves_the_old_table_working(pi, failing, restarts):
    before = contents(pi)
    pi.write("/fail", failing)
    assert "as it was" in install(pi, status=1)
    assert contents(pi) == before
    calls = pi.computer.read("/calls")
    assert ("systemctl stop" in calls, calls.endswith("systemctl restart lifeled.service\n")) == (
        restarts,
    ) * 2


@pytest.mark.parametrize("flags", [[], ["--uninstall"]])
def test_a_dry_run_changes_nothing(pi, flags):
    before = contents(pi), sorted(pi.root.glob("opt/*"))
    assert "Would run" in install(pi, "--dry-run", *flags)
    assert (contents(pi), sorted(pi.root.glob("opt/*"))) == before


def test_a_first_install_asks_reboots_and_carries_on_at_the_next_login(tmp_path):
    pi = make_pi(tmp_path)
    mark, reminder = pi.computer.path(REBOOT_MARK), tmp_path / "etc/profile.d/lifeled-install.sh"
    pi.write("/setup", f"mkdir -p {mark.parent}; touch {mark}; exit 1")
    install(pi, typed="9\n3\nno\n")
    assert pi.computer.read("/calls").endswith("lifeled setup --display max7219\n")
    install(pi, "--display=max7219", typed="\n")
    assert pi.computer.read("/calls").endswith("systemctl reboot\n")

    mark.unlink()
    pi.write("/setup", f"mkdir -p {tmp_path}/etc/lifeled; touch {tmp_path / CONFIG}")
    login = ("sh", "-c", f". {reminder}")
    assert not install(pi, command=login)  # as by scp
    install(pi, command=login, typed="\n\n")
    calls = pi.computer.read("/calls")
    assert calls.endswith("setup --display max7219\nlifeled doctor\nlifeled service install\n")
    assert ("pip" in calls, reminder.exists()) == (False, False)


def test_hzellers_library_is_built_once_at_its_commit_and_within_memory(tmp_path):
    pi = make_pi(tmp_path)

    def steps(*flags):
        install(pi, *flags)
        calls = pi.computer.read("/calls")
        return ["checkout --quiet cf60d08f" in calls, "pip wheel" in calls, "rgbmatrix.whl" in calls]

    assert steps("--display", "neopixel") == [False, False, False]
    pi.write("/own-rgbmatrix", "")
    assert steps("--display", "hub75") == [False, False, False]
    pi.remove("/own-rgbmatrix")
    pi.write(f"/{CONFIG}", 'display.type = "hub75"')
    pi.write(f"/{UNIT}", "")
    pi.write(f"/{STATE}", "")
    assert steps() == [True, True, True]
    assert steps() == [False, False, True]
    for name in ("lib", "include", "bindings", "CMakeLists.txt", "pyproject.toml", "README.md", "COPYING"):
        pi.write(f"/my checkout/{name}", "project(rgbmatrix)")
    assert steps("--rgbmatrix", tmp_path / "my checkout") == [False, True, True]
    assert [wheel.read_text() for wheel in tmp_path.glob("var/cache/lifeled/*/*.whl")] == ["1\n"]


def test_mistakes_are_refused(pi):
    assert "top folder of a checkout" in install(pi, "--rgbmatrix", "/nowhere", status=2)
    assert "use terminal, neopixel" in install(pi, "--display", "hub57", status=2)
    assert "no option" in install(pi, "--dryrun", status=2)
    pi.write("/opt/lifeled/pyproject.toml", "somebody's clone")
    assert "move it away" in install(pi, "--uninstall", status=1)


def test_the_script_passes_shellcheck():
    done = subprocess.run(
        [need("shellcheck", "shellcheck"), ROOT / "hardware/install.sh"], capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode()
