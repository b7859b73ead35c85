"""Passwords, TLS, and the settings that name them."""

import asyncio
import ssl
import subprocess
from pathlib import Path

import pytest

from lifeled import LifeledError
from lifeled.mqtt.broker import Broker
from lifeled.mqtt.home_assistant import Topics, usual_id
from lifeled.pi.computer import Computer
from lifeled.settings.mqtt import MqttSettings
from lifeled.system.config import load_settings
from tests.support.mosquitto import Listener, Mosquitto, bridge
from tests.support.system import lifeled, need

PASSWORD = "s\u00e9same ouvre-toi "


def call(*command):
    subprocess.run(command, check=True, capture_output=True)


def test_a_login_over_tls_works_and_each_way_to_fail_is_named(tmp_path):
    users, key, certificate, secret = (tmp_path / name for name in ("users", "key", "certificate", "secret"))
    call(need("mosquitto_passwd", "mosquitto"), "-c", "-b", users, "table", PASSWORD)
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=broker -addext subjectAltName=IP:127.0.0.1"
    call(need("openssl", "openssl"), *request.split(), "-keyout", key, "-out", certificate)
    lines = [f"password_file {users}", f"keyfile {key}", f"certfile {certificate}"]
    with Mosquitto(tmp_path, lines) as broker, Listener(broker, ("table", PASSWORD), certificate) as home:
        login, trust = ("--user", "table", "--password-file", secret), ("--ca-file", certificate)
        secret.write_text("guess-123\n")
        for flags, cause in (
            ((*login, *trust), 'the password or the user name "table" is wrong'),
            (trust, "wants a user name and a password"),
            ((*login, "--tls"), "certificate that cannot be trusted"),
        ):
            done = lifeled("mqtt", "--broker", broker.address, *flags)
            assert (done.returncode, cause in done.stderr, "guess-123" in done.stderr) == (2, True, False)

        secret.write_bytes(f"{PASSWORD}\r\n".encode("utf-8-sig"))  # as Notepad saves it
        with bridge(broker, tmp_path / "no.sock", "--id", "t", *login, *trust) as process:
            home.wait_until("offline")
            assert b"ouvre" not in Path(f"/proc/{process.pid}/cmdline").read_bytes()
            process.terminate()
            log = process.stderr.read()
        assert ("Connected" in log, "ouvre" in log) == (True, False)


def test_a_ca_made_by_mosquittos_recipe_is_trusted_but_only_for_the_right_host(tmp_path, monkeypatch):
    for line in (
        "req -new -x509 -days 9 -extensions v3_ca -keyout ca.key -out ca.crt -nodes -subj /CN=home",
        "genrsa -out server.key 2048",
        "req -out server.csr -key server.key -new -subj /CN=localhost",
        "x509 -req -in server.csr -CA ca.crt -CAkey ca.key -CAcreateserial -out server.crt -days 9",
    ):
        subprocess.run(
            [need("openssl", "openssl"), *line.split()], cwd=tmp_path, check=True, capture_output=True
        )

    def as_strict_as_python_3_13(usual=ssl.create_default_context, **options):
        context = usual(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    async def log_in(address):
        link = Broker(mqtt_settings(broker=address, ca_file=str(tmp_path / "ca.crt")), Topics("t"))
        connected = asyncio.Event()
        await next(asyncio.as_completed([link.run(connected.set, None), connected.wait()], timeout=30))

    monkeypatch.setattr(ssl, "create_default_context", as_strict_as_python_3_13)
    lines = ["allow_anonymous true", f"keyfile {tmp_path}/server.key", f"certfile {tmp_path}/server.crt"]
    with Mosquitto(tmp_path, lines) as broker:
        asyncio.run(log_in(f"localhost:{broker.port}"))
        with pytest.raises(LifeledError, match="mismatch"):
            asyncio.run(log_in(broker.address))


@pytest.mark.parametrize("name", ["Hall\u00a0table", "\U0001f469\u200d\U0001f52c lab"])
def test_a_name_may_be_typed_on_a_phone(name):
    assert mqtt_settings(name=name).name.split() == name.split()


def mqtt_settings(**flags):
    return load_settings(None, flags).own(MqttSettings)


@pytest.mark.parametrize(
    ("flags", "address"),
    [
        ({"broker": "Broker.local"}, ("broker.local", 1883, False)),
        ({"broker": "mqtt://192.0.2.7:1884/"}, ("192.0.2.7", 1884, False)),
        ({"broker": "mqtts://broker"}, ("broker", 8883, True)),
        ({"broker": "[::1]", "tls": True}, ("::1", 8883, True)),
    ],
)
def test_the_brokers_address(flags, address):
    assert mqtt_settings(**flags).checked_broker() == address


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"broker": None}, "give --broker"),
        ({"broker": "http://homeassistant.local:8123"}, "the MQTT broker's name"),
        ({"broker": "broker:99999"}, "the MQTT broker's name"),
        ({"broker": "a..b"}, "the MQTT broker's name"),
        ({"broker": "mqtt://me:hunter2@broker"}, "--password-file"),
        ({"user": "me", "password_file": "hunter2"}, "names a file that holds it"),
        ({"password_file": "/dev/null"}, "needs a user name"),
        ({"user": "me", "password_file": "/dev/zero"}, "does not hold one line"),
        ({"ca_file": __file__}, "holds no certificate"),
        ({"name": "two\x1blines"}, "x1b"),
        ({"id": "hall/#"}, "letters, digits"),
    ],
)
def test_bad_settings_are_refused_without_showing_a_password(flags, cause):
    with pytest.raises(LifeledError, match=cause) as refusal:
        Broker(mqtt_settings(**{"broker": "127.0.0.1"} | flags), Topics("t"))
    assert "hunter2" not in str(refusal.value)


def test_two_pis_with_copies_of_one_card_have_different_topics(tmp_path):
    computer, ids = Computer(tmp_path), []
    for name in ("etc/machine-id", "proc/device-tree/serial-number"):
        (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / "etc/machine-id").write_text("copied")
    for serial in ("1001", "1002", "1001"):
        (tmp_path / "proc/device-tree/serial-number").write_text(serial)
        ids.append(usual_id(computer, None))
    assert ids[0] == ids[2] != ids[1]
