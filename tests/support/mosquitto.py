"""Debian's mosquitto on loopback, a client that records all that it hears, and the real bridge."""

import contextlib
import getpass
import json
import socket
import subprocess
import time

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.support.system import need, running, wait_for


class Mosquitto:
    """It keeps nothing across a restart, retained messages included. `lines` are added to its config."""

    def __init__(self, folder, lines=("allow_anonymous true",)):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address, self._config = f"127.0.0.1:{self.port}", folder / "mosquitto.conf"
        start = [f"user {getpass.getuser()}", "set_tcp_nodelay true", f"listener {self.port} 127.0.0.1"]
        self._config.write_text("\n".join([*start, *lines, ""]))

    def __enter__(self):
        program = need("/usr/sbin/mosquitto", "mosquitto")
        self._process = subprocess.Popen([program, "-c", self._config], stderr=subprocess.DEVNULL)
        wait_for(self._is_listening)
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def _is_listening(self):
        assert self._process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Listener:
    """A client of the broker. `heard` has each message's time, topic and text."""

    def __init__(self, broker, login=None, ca_file=None):
        self.heard, self._port, self._is_subscribed = [], broker.port, False
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.on_connect = lambda client, *_: client.subscribe("#")
        self.client.on_subscribe = lambda *_: setattr(self, "_is_subscribed", True)
        self.client.on_message = lambda _, __, message: self.heard.append(
            (time.monotonic(), message.topic, message.payload.decode(errors="replace"))
        )
        if login:
            self.client.username_pw_set(*login)
        if ca_file:
            self.client.tls_set(ca_file)

    def __enter__(self):
        self.client.connect("127.0.0.1", self._port)
        self.client.loop_start()
        wait_for(lambda: self._is_subscribed)
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()

    def on(self, topic):
        return [text for _, heard_on, text in self.heard if heard_on == topic]

    def last(self, topic):
        return next(reversed(self.on(topic)), None)

    def send(self, topic, payload, retain=False):
        payload = json.dumps(payload) if isinstance(payload, dict) else payload
        self.client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(30)

    def ask(self, topic, payload):
        """Send a message to one of a table's topics, and return the bridge's answer."""
        answers = topic.rpartition("/")[0] + "/answer"
        count = len(self.on(answers))
        self.send(topic, payload)
        return json.loads(wait_for(lambda: self.on(answers)[count:])[0])

    def wait_until(self, availability, id="t"):
        wait_for(lambda: self.last(f"lifeled/{id}/availability") == availability)

    def state(self, id="t"):
        return json.loads(self.last(f"lifeled/{id}/state"))


@contextlib.contextmanager
def bridge(broker, socket_path, *flags):
    with running("mqtt", "--broker", broker.address, "--socket", socket_path, *flags) as process:
        yield process
