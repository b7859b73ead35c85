"""lifeled mqtt: the bridge to an MQTT broker and Home Assistant."""

import asyncio
from pathlib import Path
from typing import Any

import click

from lifeled.cli.options import setting_options
from lifeled.client.asynchronous import AsyncClient
from lifeled.connection import find_socket
from lifeled.errors import DeviceError
from lifeled.mqtt.home_assistant import Topics, usual_id
from lifeled.pi.computer import this_computer
from lifeled.pi.findings import install_command
from lifeled.places import SERVICE_SOCKET, user_socket
from lifeled.settings.mqtt import MqttSettings
from lifeled.system.config import load_settings


@click.command("mqtt")
@setting_options(["broker", "user", "password_file", "ca_file", "name", "id"])
@click.option("--tls", is_flag=True, help="Encrypt the connection, and check the broker's certificate.")
@click.option("--socket", type=Path, metavar="PATH", help="Default: your daemon's, else the service's.")
def command(config: Path | None, tls: bool, socket: Path | None, **flags: Any) -> None:
    """Show the table to Home Assistant, through an MQTT broker.

    It runs beside the table, and waits for the table and the broker whenever either is away.
    """
    settings, computer = load_settings(config, flags | {"tls": tls or None}), this_computer()
    if not computer.has_module("paho.mqtt"):
        raise DeviceError(
            "the mqtt extra is not installed", f"run: {install_command(computer, ['paho-mqtt'])}"
        )
    from lifeled.mqtt.bridge import Bridge
    from lifeled.mqtt.broker import Broker

    own = settings.own(MqttSettings)
    socket = (socket or settings.socket or find_socket()).absolute()
    topics = Topics(
        own.id or usual_id(computer, None if socket in (SERVICE_SOCKET, user_socket()) else socket)
    )
    asyncio.run(Bridge(Broker(own, topics), topics, AsyncClient(socket), own.name).run())
