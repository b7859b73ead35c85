"""Carries commands from the broker to the daemon, and the table's state back."""

import asyncio
import json
import logging
import math
import signal
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any

from lifeled.client.asynchronous import AsyncClient
from lifeled.client.messages import WATCH_EVENTS, WATCH_STATUS
from lifeled.client.verbs import read_verb
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.files import to_text
from lifeled.mqtt import home_assistant
from lifeled.mqtt.broker import Broker
from lifeled.mqtt.home_assistant import HOME_ASSISTANT_STATUS, OFFLINE, ONLINE, Topics
from lifeled.remote import Remote, read_request
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 1 << 16
SENSOR_SECONDS = 60.0  # Home Assistant records every change
_SUBJECT = ("on", "paused", "scene", "pattern", "text", "rule")  # but news of these does not wait
_MAX_WAITING = 16  # beyond that the oldest are dropped, so that a slider's last value arrives
_FRESH_SECONDS = 2.0  # a command that has waited longer is dropped
_COMMAND_GAP_SECONDS = 0.02  # so that a flood leaves the table time for its frames
_CHECK_SECONDS, _RETRY_SECONDS = 2.0, 0.5
_QUIET_SECONDS = 10.0  # between refusals in the log


class Bridge:
    def __init__(self, broker: Broker, topics: Topics, client: AsyncClient, name: str) -> None:
        self._broker, self._topics, self._client, self._name = broker, topics, client, name
        self._remote = Remote(client)
        self._status: Mapping[str, Any] | None = None  # None while the daemon is away
        self._scenes: list[str] = []
        self._waiting: asyncio.Queue[tuple[str, bytes, float]] = asyncio.Queue(_MAX_WAITING)
        self._published: dict[str, str] = {}
        self._last_lit = Settings.brightness  # the last brightness above 0
        self._missed = 0  # events, while the broker was away
        self._subject: list[object] = []
        self._sensors_at = self._refusal_at = -math.inf

    async def run(self) -> None:
        """Run until a signal comes, or raise LifeledError if the broker refuses the first login."""
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        link = self._broker.run(self._publish_again, self._take_message)
        await next(asyncio.as_completed([link, stop.wait(), self._follow_daemon(), self._obey_messages()]))

    # From the table to the broker

    async def _follow_daemon(self) -> None:
        is_first = True
        while True:
            try:
                await self._watch_daemon()
            except LifeledError as error:
                if self._status or is_first:
                    log.warning("Waiting for the table: %s", error)
            self._status, is_first = None, False
            self._publish_changes()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _watch_daemon(self) -> None:
        """Publish each change of the status, until the daemon stops or hangs."""
        self._scenes = (await self._client.ask({"command": "about"}))["scenes"]
        events = self._client.watch(WATCH_EVENTS)
        await anext(events)
        relay = asyncio.create_task(self._relay(events))
        try:
            async for result in self._client.watch(WATCH_STATUS, check_after=_CHECK_SECONDS):
                self._status = result["status"]
                self._last_lit = result["status"]["brightness"] or self._last_lit
                self._publish_changes()
        finally:
            relay.cancel()

    async def _relay(self, events: AsyncIterator[dict[str, Any]]) -> None:
        with suppress(DeviceError):  # the watch of the status will say that the daemon has gone
            async for event in events:
                if not self._broker.publish(self._topics.event, json.dumps(event), retain=False):
                    self._missed += event.get("count", 1)

    def _publish_again(self) -> None:
        if self._missed:
            missed, self._missed = {"event": "missed", "count": self._missed}, 0
            self._broker.publish(self._topics.event, json.dumps(missed), retain=False)
        self._published, self._sensors_at = {}, -math.inf
        self._publish_changes()

    def _publish_changes(self) -> None:
        topics, status = self._topics, self._status
        if status:
            if self._published.get(topics.availability) != ONLINE:
                self._publish(
                    topics.discovery, json.dumps(home_assistant.device(topics, self._name, self._scenes))
                )
                self._sensors_at = -math.inf
            self._publish(topics.state, json.dumps(home_assistant.state(status)))
            now, subject = time.monotonic(), [status[key] for key in _SUBJECT]
            if now - self._sensors_at >= SENSOR_SECONDS or subject != self._subject:
                self._sensors_at, self._subject = now, subject
                self._publish(topics.sensors, json.dumps(home_assistant.sensors(status)))
        self._publish(topics.availability, ONLINE if status else OFFLINE)

    def _publish(self, topic: str, payload: str) -> None:
        if self._published.get(topic) != payload:
            self._published[topic] = payload
            self._broker.publish(topic, payload)

    # From the broker to the table

    def _take_message(self, topic: str, payload: bytes) -> None:
        if topic != HOME_ASSISTANT_STATUS:
            if self._waiting.full():
                self._waiting.get_nowait()
            # Enough of an oversized one is kept to refuse it in its turn.
            self._waiting.put_nowait((topic, payload[: MAX_MESSAGE_BYTES + 1], time.monotonic()))
        elif payload == ONLINE.encode():
            self._publish_again()

    async def _obey_messages(self) -> None:
        while True:
            topic, payload, came_at = await self._waiting.get()
            began = time.monotonic()
            try:
                if not self._status or began - came_at > _FRESH_SECONDS:
                    cause = "the table is away or busy, so the command was dropped"
                    raise DeviceError(cause, "send it again")
                for request in self._requests_for(topic, payload):
                    answer = await self._remote.carry_out(request)
            except LifeledError as error:
                answer = {"error": str(error)}
                if began - self._refusal_at >= _QUIET_SECONDS:
                    self._refusal_at = began
                    log.warning("Refused a message on %s: %s", topic, printable(str(error), 400))
            self._broker.publish(self._topics.answer, json.dumps(answer), retain=False)
            await asyncio.sleep(began + _COMMAND_GAP_SECONDS - time.monotonic())

    def _requests_for(self, topic: str, payload: bytes) -> list[dict[str, Any]]:
        topics = self._topics
        if len(payload) > MAX_MESSAGE_BYTES:
            raise LifeledError(f"the message is over {MAX_MESSAGE_BYTES // 1024} KB", "send less at once")
        if topic == topics.speed:
            return [{"command": "speed", "value": to_text(payload)}]
        if topic == topics.text:
            return [home_assistant.setting_request("life.text", to_text(payload).strip())]
        if topic == topics.say:
            return [{"command": "say", "text": to_text(payload)}]
        if topic == topics.light:
            relight = None if self._status and self._status["brightness"] else self._last_lit
            return home_assistant.light_requests(read_request(payload, "state"), self._scenes, relight)
        asked = read_request(payload)
        read_verb(asked["command"])  # the socket's own queries are private
        return [asked]
