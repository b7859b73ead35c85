"""The bridge's unit."""

import shlex
import subprocess
import sys

import pytest

from lifeled import LifeledError
from lifeled.cli import service
from lifeled.cli.mqtt import command
from lifeled.system import units
from lifeled.system.config import load_store
from tests.support.fake_pi import FakePi
from tests.support.system import need

UNIT = units.UNIT_FOLDER / units.MQTT_UNIT
LOGIN = {"broker": "broker.local", "user": "table", "password_file": "/etc/lifeled/my secret"}


def texts(pi, mqtt, **flags):
    store = load_store(None, {"display": "serial"} | flags)
    return service.unit_texts(pi.computer, store, units.Installation(sys.executable), False, mqtt)


def test_the_unit_is_unprivileged_and_gets_its_password_from_systemd(tmp_path, capsys):
    pi = FakePi(tmp_path / "pi")
    pi.write(LOGIN["password_file"], "hunter2")
    text = texts(pi, True, **LOGIN)[UNIT.name]
    lines = text.splitlines()
    assert {"DynamicUser=yes", "LoadCredential=password-file:/etc/lifeled/my secret"} <= set(lines)
    assert "hunter2" not in text
    (start,) = [line for line in lines if line.startswith("ExecStart=")]
    assert command.make_context("mqtt", shlex.split(start)[5:]).params["password_file"] == "%d/password-file"

    (tmp_path / UNIT.name).write_text(text)
    verify = [need("systemd-analyze", "systemd"), "verify", "--man=no", tmp_path / UNIT.name]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert (done.returncode, UNIT.name in done.stderr) == (0, False)

    pi.write(UNIT, text)
    installer = service.Installer(pi.computer, True)
    installer.install(texts(pi, False), None)
    installer.uninstall()
    assert capsys.readouterr().out.splitlines().count(f"Would remove {UNIT}") == 2


@pytest.mark.parametrize(
    ("flags", "missing", "cause"),
    [
        ({}, [], r"under \[mqtt\]"),
        (LOGIN, [], "does not exist"),
        ({"broker": "b"}, ["paho.mqtt"], "mqtt extra"),
    ],
)
def test_a_bridge_that_could_never_start_is_refused(tmp_path, flags, missing, cause):
    pi = FakePi(tmp_path)
    pi.set(missing=missing)
    with pytest.raises(LifeledError, match=cause):
        texts(pi, True, **flags)
