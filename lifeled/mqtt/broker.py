"""The connection to the broker. paho runs it in a thread, and every event is handed to the asyncio loop."""

import asyncio
import contextlib
import logging
import ssl
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from lifeled.errors import LifeledError, printable, quoted
from lifeled.files import read_start, to_text
from lifeled.mqtt.home_assistant import OFFLINE, Topics
from lifeled.settings.mqtt import MqttSettings

log = logging.getLogger(__name__)

_KEEPALIVE_SECONDS = 20  # the broker sends the last will after one and a half times this
_LONGEST_RETRY_SECONDS = 10
_MAX_PASSWORD_BYTES = 4096
_WRONG_LOGIN = ("Bad user name or password", "Not authorized")


class Broker:
    def __init__(self, settings: MqttSettings, topics: Topics) -> None:
        self._address, self._user, self._topics = settings.checked_broker(), settings.user, topics
        # With a clean session, which is paho's default, and QoS 0, no command is kept while we are away.
        self._client = client = Client(CallbackAPIVersion.VERSION2, f"lifeled-{topics.id}")
        client.will_set(topics.availability, OFFLINE, qos=1, retain=True)
        client.reconnect_delay_set(1, _LONGEST_RETRY_SECONDS)
        if settings.user:
            password = _read_password(settings.password_file) if settings.password_file else None
            client.username_pw_set(settings.user, password)
        if self._address.wants_tls:
            client.tls_set_context(_tls_context(settings.ca_file))
        client.on_connect, client.on_message = self._connected, self._heard
        client.on_connect_fail, client.on_disconnect = self._unreachable, self._disconnected
        self._has_logged_in = self._is_logged_in = self._is_closing = False
        self._trouble = ""
        self._refusals: asyncio.Queue[LifeledError] = asyncio.Queue()

    async def run(self, on_connect: Callable[[], None], on_message: Callable[[str, bytes], None]) -> None:
        """Stay connected until cancelled, or raise LifeledError if the very first login fails."""
        self._loop, self._on_connect, self._on_message = asyncio.get_running_loop(), on_connect, on_message
        self._client.connect_async(self._address.host, self._address.port or 0, _KEEPALIVE_SECONDS)
        self._client.loop_start()
        with contextlib.closing(self):
            raise await self._refusals.get()

    def publish(self, topic: str, payload: str, retain: bool = True) -> bool:
        """Send a message, or return False if the broker is away. All state is sent again when it returns."""
        if self._is_logged_in:
            self._client.publish(topic, payload, retain=retain)
        return self._is_logged_in

    def close(self) -> None:
        """A clean goodbye cancels the last will, so this says the same itself."""
        self._is_closing = True
        if self._is_logged_in:
            with contextlib.suppress(RuntimeError, ValueError):  # the connection went just now
                self._client.publish(self._topics.availability, OFFLINE, 1, retain=True).wait_for_publish(2)
        self._client.disconnect()

    # The rest runs in paho's thread.

    def _connected(self, client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        if reason.getName() in _WRONG_LOGIN and self._user is None:
            self._refuse("wants a user name and a password", "give --user and --password-file")
        elif reason.getName() in _WRONG_LOGIN:
            trouble = f"says that the password or the user name {quoted(self._user)} is wrong"
            self._refuse(trouble, "check both")
        elif reason.is_failure:
            self._complain(f"refuses the connection ({reason})")
        else:
            client.subscribe([(topic, 0) for topic in self._topics.incoming])  # before anything is published
            self._has_logged_in = self._is_logged_in = True
            self._trouble = ""
            log.info("Connected to %s. Commands go to %s", self._address, self._topics.command)
            self._hand_over(self._on_connect)

    def _heard(self, _: Client, __: Any, message: MQTTMessage) -> None:
        if not message.retain:  # a retained command is an old one
            self._hand_over(self._on_message, message.topic, message.payload)

    def _unreachable(self, *_: Any) -> None:
        error = sys.exception()  # paho calls this while it handles the error
        if isinstance(error, ssl.SSLCertVerificationError):
            fix = "use the name on its certificate, and give a private one with --ca-file"
            self._refuse(f"has a certificate that cannot be trusted ({error.verify_message})", fix)
        elif isinstance(error, ssl.SSLError | ConnectionResetError) and self._address.wants_tls:
            self._complain("does not seem to speak TLS on that port")
        else:
            self._complain(f"cannot be reached ({getattr(error, 'strerror', None) or error})")

    def _disconnected(self, *_: Any) -> None:
        was_logged_in, self._is_logged_in = self._is_logged_in, False
        if was_logged_in:
            self._complain("has ended the connection (it may be restarting, or two tables share one mqtt.id)")
        elif not self._trouble:
            self._complain("hung up at once (check the port, and whether it wants TLS)")

    def _refuse(self, trouble: str, fix: str) -> None:
        if self._has_logged_in:  # Home Assistant's broker refuses everybody while its logins restart
            self._complain(f"{trouble}; {fix}")
        else:
            self._trouble = trouble
            error = LifeledError(f"the MQTT broker {self._address} {trouble}", fix)
            self._hand_over(self._refusals.put_nowait, error)

    def _complain(self, trouble: str) -> None:
        if trouble != self._trouble and not self._is_closing:
            self._trouble = trouble
            log.warning("The MQTT broker %s %s. Trying again.", self._address, printable(trouble))

    def _hand_over(self, action: Callable[..., object], *arguments: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has ended
            self._loop.call_soon_threadsafe(action, *arguments)


def _read_password(path: Path) -> str:
    # The error leaves out the path: it may be the password itself, given by mistake.
    data = read_start(
        path, _MAX_PASSWORD_BYTES, "the password file", "--password-file names a file that holds it"
    )
    lines = [line for line in to_text(data).splitlines() if line]
    if len(lines) != 1 or len(data) > _MAX_PASSWORD_BYTES or "\0" in lines[0]:
        cause = f"{printable(str(path))} does not hold one line"
        raise LifeledError(cause, "put the password there, and nothing else")
    return lines[0]


def _tls_context(ca_file: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise LifeledError(
            f"cannot use {printable(str(ca_file))}: {cause}", "give --ca-file a certificate in PEM form"
        ) from None
    if ca_file:  # Python 3.13 asks for extensions that a CA made by mosquitto's own recipe lacks
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
