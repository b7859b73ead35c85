"""`lifeled service`, under a root folder and with stand-ins for systemd's commands."""

import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from lifeled.cli import service
from lifeled.errors import LifeledError
from lifeled.places import SYSTEM_CONFIG
from lifeled.system import units
from lifeled.system.config import load_settings, load_store
from tests.support.fake_pi import FakePi
from tests.support.system import lifeled, need

DAEMON, WEB = units.UNIT_FOLDER / "lifeled.service", units.UNIT_FOLDER / "lifeled-web.service"
NEOPIXEL = '[display]\ntype = "neopixel"\n'
PYTHON = units.Installation(sys.executable)
STAND_IN = """#!/bin/sh
echo "${0##*/} $*" >> "${0%/*}/calls"
if [ -e "${0%/*}/fail-$1" ]; then echo "Job for lifeled.service failed." >&2; exit 1; fi
"""


@pytest.fixture
def pi(tmp_path, monkeypatch):
    pi = FakePi(tmp_path)
    pi.write("/run/systemd/system/.keep", "")
    for name in ("systemctl", "systemd-sysusers"):
        pi.write(f"/stand-ins/{name}", STAND_IN).chmod(0o755)
    monkeypatch.setenv("PATH", str(pi.computer.path("/stand-ins")))
    monkeypatch.setenv("SUDO_USER", "maker")
    return pi


def calls(pi):
    made = pi.computer.read("/stand-ins/calls").splitlines()
    pi.write("/stand-ins/calls", "")
    return made


def files(pi):
    return {path: path.read_bytes() for path in pi.root.rglob("*") if path.is_file()}


def values(unit, key):
    return [line.partition("=")[2] for line in unit.splitlines() if line.startswith(f"{key}=")]


def test_install_upgrade_and_uninstall(pi):
    mine = pi.write("/home/maker/table.toml", NEOPIXEL)
    pi.write(SYSTEM_CONFIG, "# the old one").chmod(0o600)
    done = pi.lifeled("service", "install", "--web", "--config", mine)
    assert done.returncode == 0, done.stderr
    both = "lifeled.service lifeled-web.service"
    start = ["systemd-sysusers lifeled.conf", "systemctl daemon-reload", f"systemctl enable {both}"]
    assert calls(pi) == [*start, f"systemctl start {both}"]
    assert (pi.computer.read(SYSTEM_CONFIG), pi.computer.read(f"{SYSTEM_CONFIG}.old")) == (
        NEOPIXEL,
        "# the old one",
    )
    assert pi.computer.path(SYSTEM_CONFIG).stat().st_mode & 0o004
    assert "--link" in done.stdout

    before = pi.computer.read(WEB)
    assert pi.lifeled("service", "install").returncode == 0
    assert calls(pi)[:2] == ["systemctl stop lifeled.service", "systemctl stop lifeled-web.service"]
    assert pi.computer.read(WEB) == before

    assert pi.lifeled("service", "uninstall").returncode == 0
    assert calls(pi) == [
        "systemctl disable --now lifeled-web.service",
        "systemctl disable --now lifeled.service",
        "systemctl daemon-reload",
    ]
    assert not any(map(pi.computer.exists, (DAEMON, WEB, service.ACCOUNT_FILE)))
    assert pi.computer.read(SYSTEM_CONFIG) == NEOPIXEL
    assert "not installed" in pi.lifeled("service", "uninstall").stdout


def test_a_dry_run_needs_no_root_and_changes_nothing(pi):
    pi.write(SYSTEM_CONFIG, NEOPIXEL)
    pi.write(WEB, "old")
    pi.set(root=False)
    before = files(pi)
    shown = pi.lifeled("service", "install", "--no-web", "--dry-run").stdout
    assert f"Would remove {WEB}" in shown
    assert "    Type=notify" in shown
    refused = pi.lifeled("service", "install")
    assert (refused.returncode, "use sudo" in refused.stderr) == (1, True)
    assert files(pi) == before


@pytest.mark.parametrize(
    ("config", "flags", "model", "lines"),
    [
        (NEOPIXEL, [], "4", ["User=root", "SupplementaryGroups=gpio", "DeviceAllow=/dev/mem rw"]),
        (NEOPIXEL, ["--pi", "5", "--web"], "5", ["User=lifeled", "DeviceAllow=/dev/pio0 rw", "Type=exec"]),
        ('display.type = "serial"', ["--pi", "Zero"], "Zero", ["SupplementaryGroups=gpio dialout"]),
    ],
)
def test_a_pc_shows_the_unit_of_a_pi(tmp_path, config, flags, model, lines):
    (tmp_path / "t").write_text(config)
    done = lifeled("service", "install", "--dry-run", "--config", tmp_path / "t", *flags)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"This is the service for a Raspberry Pi {model};")
    assert set(lines) <= set(map(str.strip, done.stdout.splitlines()))
    assert "ExecStart=/opt/lifeled/bin/python3 " in done.stdout


def test_the_unit_of_another_model_is_never_installed(pi):
    pi.write(SYSTEM_CONFIG, NEOPIXEL)
    done = pi.lifeled("service", "install", "--pi", "5")
    assert (done.returncode, "add --dry-run" in done.stderr, calls(pi)) == (2, True, [])


def test_a_service_that_does_not_start_is_reported(pi):
    pi.write(SYSTEM_CONFIG, NEOPIXEL)
    pi.write("/stand-ins/fail-start", "")
    done = pi.lifeled("service", "install")
    assert done.returncode == 1
    assert "Job for lifeled.service failed" in done.stderr
    assert "journalctl" in done.stderr
    assert "is running" not in done.stdout


@pytest.mark.parametrize(
    ("flags", "missing", "message"),
    [
        ({"display": "terminal"}, [], "lifeled setup"),
        ({"display": "ddp"}, [], "address"),
        ({"pin": 5}, [], "GPIO 5"),
        ({}, ["_rpi_ws281x"], "pip install rpi_ws281x"),
        ({}, ["uvicorn"], "web extra"),
        ({"playlist": "gun:30"}, [], "does not fit"),
        ({"engine": "hashlife"}, [], "does not support wrap"),
        ({"pattern": "/home/maker/mine.rle"}, [], "/var/lib/lifeled/patterns"),
        ({"playlist": "fill,glider:30,mine.rle:5"}, [], '"mine.rle"'),
    ],
)
def test_what_could_never_start_is_refused(pi, flags, missing, message):
    pi.write("/home/maker/mine.rle", "3o!")
    pi.set(missing=missing)
    with pytest.raises(LifeledError, match=message):
        service.unit_texts(pi.computer, load_store(None, {"display": "neopixel"} | flags), PYTHON, web=True)


CHIP, MEMORY, USB = ["char-gpiochip"], ["/dev/gpiomem"], ["char-ttyUSB", "char-ttyACM"]
HARDWARE = {
    "PWM": ("4", {}, "root", ["gpio"], [*CHIP, *MEMORY, "/dev/mem", "/dev/vcio"]),
    "SPI": ("zero", {"pin": 10}, "lifeled", ["gpio spi"], [*CHIP, *MEMORY, "/dev/spidev0.0"]),
    "PIO": ("5", {}, "lifeled", ["gpio"], [*CHIP, "/dev/pio0"]),
    "USB": ("3", {"display": "serial"}, "lifeled", ["gpio dialout"], CHIP + MEMORY + USB),
    "UART": ("4", {"display": "serial", "port": "/dev/serial0", "gpio": "off"}, "lifeled", ["dialout"],
             ["/dev/serial0", "/dev/ttyS0", "/dev/ttyAMA0", "/dev/ttyAMA10"]),
    "named": ("5", {"display": "serial", "port": "/dev/ttyAMA2", "gpio": "off"}, "lifeled", ["dialout"],
              ["/dev/ttyAMA2"]),
    "alias": ("4", {"display": "serial", "port": "/dev/leds", "gpio": "off"}, "lifeled", ["dialout"],
              ["/dev/leds", *USB]),
    "DDP": ("5", {"display": "ddp", "host": "wled.local", "gpio": "off"}, "lifeled", [], []),
}  # fmt: skip


def unit_for(tmp_path, kind, python=PYTHON):
    model, flags = HARDWARE[kind][:2]
    settings = load_settings(None, {"display": "neopixel"} | flags)
    return units.daemon_unit(python, units.service_needs(FakePi(tmp_path / kind, model).computer, settings))


@pytest.mark.parametrize("kind", HARDWARE)
def test_each_display_gets_only_what_it_needs(tmp_path, kind):
    unit, (user, groups, devices) = unit_for(tmp_path, kind), HARDWARE[kind][2:]
    assert (values(unit, "User"), values(unit, "SupplementaryGroups")) == ([user], groups)
    assert values(unit, "DeviceAllow") == [f"{device} rw" for device in devices]
    assert bool(values(unit, "PrivateDevices")) == (not devices)
    assert values(unit, "CapabilityBoundingSet") == ["CAP_SYS_RAWIO" if user == "root" else ""]
    assert ("modprobe@usbserial" in unit) == ("char-ttyUSB" in devices)
    assert values(unit, "StateDirectory") == ["lifeled lifeled/patterns"]
    assert ("AF_INET" in unit) == (kind == "DDP")
    assert (values(unit, "Restart"), values(unit, "RestartPreventExitStatus")) == (["on-failure"], ["2"])
    assert shlex.split(values(unit, "ExecStopPost")[0])[4:] == ["off", "--config", str(SYSTEM_CONFIG)]


def test_hzellers_library_may_make_its_two_writes_against_flicker(tmp_path):
    pi = FakePi(tmp_path)
    needs = units.service_needs(pi.computer, load_settings(None, {"display": "hub75"}))
    unit = units.daemon_unit(PYTHON, needs)
    opened = [path.rpartition("/")[2] for path in values(unit, "ReadWritePaths")]
    assert (opened, values(unit, "ProtectKernelTunables")) == (
        ["sched_rt_runtime_us", "scaling_governor"],
        ["yes"],
    )


def test_the_commands_accept_what_the_units_give_them(tmp_path):
    daemon, web = unit_for(tmp_path, "PWM"), units.web_unit(PYTHON)
    for line in (*values(daemon, "ExecStart"), *values(daemon, "ExecStopPost"), *values(web, "ExecStart")):
        name, *arguments = shlex.split(line)[4:]
        parsed = import_module(f"lifeled.cli.{name}").command.make_context(name, arguments).params
        assert set(arguments[1::2]) <= set(map(str, parsed.values()))


def test_systemd_accepts_every_unit(tmp_path):
    analyze = need("systemd-analyze", "systemd")
    awkward = tmp_path / "my 100% venv"
    awkward.mkdir()
    (awkward / "python").symlink_to(sys.executable)
    python = units.Installation(str(awkward / "python"), [str(awkward)])
    texts = {kind: unit_for(tmp_path, kind, python) for kind in HARDWARE} | {"web": units.web_unit(python)}

    def verify(texts):
        paths = [tmp_path / f"lifeled-{name}.service" for name in texts]
        for path, text in zip(paths, texts.values(), strict=True):
            path.write_text(text)
        done = subprocess.run([analyze, "verify", "--man=no", *paths], capture_output=True, text=True)
        # It also reports on this computer's own units, and only warns of a key that it does not know.
        return done.returncode, [line for line in done.stderr.splitlines() if "lifeled-" in line]

    assert verify(texts) == (0, [])
    assert verify({"slip": texts["PWM"].replace("WatchdogSec", "WatchdogSecs")})[1]


def test_systemd_makes_the_account_from_our_file(pi):
    sysusers = need("/usr/bin/systemd-sysusers", "systemd")
    service.Installer(pi.computer, False).install({}, pi.write("/mine.toml", NEOPIXEL))
    done = subprocess.run([sysusers, "--root", pi.root, "lifeled.conf"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "\nlifeled:" in pi.computer.read("/etc/passwd")
    assert re.search(r"^lifeled:x:\d+:maker$", pi.computer.read("/etc/group"), re.MULTILINE)


def test_patterns_that_the_service_can_reach(pi):
    for name in ("/etc/lifeled/beside.rle", "/var/lib/lifeled/patterns/kept.rle", "/srv/shared.rle"):
        pi.write(name, "3o!")
    flags = {"display": "neopixel", "playlist": "fill:5,beside.rle:10,kept,/srv/shared.rle,glider,3o!"}
    assert service.unit_texts(pi.computer, load_store(None, flags), PYTHON, web=False)


def test_an_installation_in_a_home_folder_is_let_into_the_sandbox(tmp_path, monkeypatch):
    venv = tmp_path / "home" / "maker" / "venv"
    (venv / "lib").mkdir(parents=True)
    venv.chmod(0o755)
    venv.parent.chmod(0o700)
    monkeypatch.setattr(units, "_HIDDEN", [tmp_path / "home"])
    assert units.folders_to_bind([venv / "lib", Path("/usr"), venv]) == [str(venv)]
    monkeypatch.setattr(units, "_HIDDEN", [])
    with pytest.raises(LifeledError, match=r"only its owner may enter .*maker"):
        units.folders_to_bind([venv])


def test_a_port_cannot_add_lines_to_the_unit(pi):
    store = load_store(None, {"display": "serial", "port": "/dev/x\nUser=root"})
    with pytest.raises(LifeledError, match="cannot take the path"):
        service.unit_texts(pi.computer, store, PYTHON, web=False)
