"""The settings of lifeled mqtt. They share the table's config file, so that its service finds them too."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from lifeled.errors import LifeledError
from lifeled.settings import values
from lifeled.settings.spec import Declared, setting

PLAIN_PORT, TLS_PORT = 1883, 8883


class BrokerAddress(NamedTuple):
    host: str
    port: int | None
    wants_tls: bool

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return "mqtts://" * self.wants_tls + host + (f":{self.port}" if self.port else "")


def _address(value: object) -> BrokerAddress:
    text = values.text(value)
    if "@" in text:  # not a ValueError, whose message would repeat the password
        raise LifeledError("give only the broker's address here", "use --user and --password-file to log in")
    try:
        url = urlsplit(text if "://" in text else f"mqtt://{text}")
        host = url.hostname or ""
        is_host = re.fullmatch(r"[\w.:%-]+", host) and host.encode("idna")
        if is_host and url.scheme in ("mqtt", "mqtts") and url.path in ("", "/") and url.port != 0:
            return BrokerAddress(host, url.port, url.scheme == "mqtts")
    except ValueError:
        pass
    raise ValueError("use the MQTT broker's name or address, such as homeassistant.local or 192.0.2.7:1883")


def _topic_word(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", str(value)):
        raise ValueError("use up to 40 letters, digits, - and _")
    return str(value)


def _short_text(value: object) -> str:
    text = values.text(value)
    if len(text) > 200 or any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in text):
        raise ValueError("use one line of up to 200 characters")
    return text


# fmt: off
class MqttSettings(Declared):
    broker: BrokerAddress | None = setting("mqtt.broker", None, _address, "HOST[:PORT]",
        "The MQTT broker. Its port is 1883, or 8883 with TLS.", live=False)
    user: str | None = setting("mqtt.user", None, _short_text, "NAME",
        "The user name at the broker.", live=False)
    password_file: Path | None = setting("mqtt.password_file", None, values.path, "FILE",
        "A file that holds that user's password.", live=False)
    tls: bool = setting("mqtt.tls", False, values.switch, "",
        "Encrypt the connection, and check the broker's certificate.", live=False)
    ca_file: Path | None = setting("mqtt.ca_file", None, values.path, "FILE",
        "Use TLS, and trust this certificate in place of the system's.", live=False)
    name: str = setting("mqtt.name", "Life table", _short_text, "TEXT",
        "What Home Assistant calls the table.", live=False)
    id: str | None = setting("mqtt.id", None, _topic_word, "WORD",
        "The table's word in its topics. Default: one made from this computer's identity.", live=False)
# fmt: on

    def checked_broker(self) -> BrokerAddress:
        """Return the broker with its port, or refuse settings with which the bridge cannot connect."""
        if not self.broker:
            raise LifeledError('no MQTT broker is named', 'give --broker HOST (mqtt.broker)')
        if self.password_file and not self.user:
            raise LifeledError("the MQTT password needs a user name too", "give --user (mqtt.user)")
        tls = self.tls or bool(self.ca_file) or self.broker.wants_tls
        return BrokerAddress(self.broker.host, self.broker.port or (TLS_PORT if tls else PLAIN_PORT), tls)
