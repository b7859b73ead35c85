"""The table as Home Assistant sees it: its topics, its device, its state, and what its controls send."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lifeled.errors import LifeledError, quoted
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import MAX_SPEED, MIN_SPEED

ONLINE, OFFLINE = "online", "offline"
HOME_ASSISTANT_STATUS = "homeassistant/status"  # it says "online" there each time that it starts
NO_SCENE = "off"  # Home Assistant's word for no effect
_MAX_TEXT = 255  # its limit on any state
_BUTTONS = {"fill": ("Fill", "dice-5"), "toggle": ("Pause", "play-pause"), "glider": ("Glider", "airplane")}
_SENSORS: dict[str, dict[str, Any]] = {
    "playing": {"name": "Playing", "icon": "mdi:play"},
    "showing": {"name": "Showing", "icon": "mdi:grid"},
    "population": {"name": "Population", "unit_of_measurement": "cells", "state_class": "measurement"},
    "milliamps": {
        "name": "Estimated current",
        "device_class": "current",
        "unit_of_measurement": "mA",
        "state_class": "measurement",
        "entity_category": "diagnostic",
    },
}


class Topics:
    def __init__(self, id: str) -> None:
        self.id = id
        self.discovery = f"homeassistant/device/lifeled_{id}/config"
        outgoing, incoming = "availability state sensors answer event", "command light speed text say"
        self.availability, self.state, self.sensors, self.answer, self.event = (
            f"lifeled/{id}/{name}" for name in outgoing.split()
        )
        controls = [f"lifeled/{id}/{name}" for name in incoming.split()]
        self.command, self.light, self.speed, self.text, self.say = controls
        self.incoming = (*controls, HOME_ASSISTANT_STATUS)


def usual_id(computer: Computer, socket: Path | None) -> str:
    """Return a word that outlasts restarts and new host names, and differs from every other table's.

    The serial number tells apart Pis with copies of one card, and `socket` two tables on one computer.
    """
    identity = computer.read("/proc/device-tree/serial-number") or computer.read("/etc/machine-id")
    identity = identity.strip() or computer.read("/proc/sys/kernel/hostname")
    return hashlib.sha256(f"lifeled {identity} {socket or ''}".encode(errors="replace")).hexdigest()[:8]


def device(topics: Topics, name: str, scenes: Sequence[str]) -> dict[str, Any]:
    """Return the discovery message, which makes the whole device."""

    def reading(topic: str, key: str) -> dict[str, str]:
        return {"state_topic": topic, "value_template": "{{ value_json." + key + " }}"}

    components: dict[str, dict[str, Any]] = {
        "light": {
            "platform": "light",
            "name": None,  # so that it takes the device's
            "schema": "json",
            "state_topic": topics.state,
            "command_topic": topics.light,
            "supported_color_modes": ["brightness"],
            "brightness_scale": 100,
            "effect": True,
            "effect_list": [NO_SCENE, *scenes],
            "flash": False,
            "transition": False,
        },
        "speed": {
            "platform": "number",
            "name": "Speed",
            "icon": "mdi:speedometer",
            "command_topic": topics.speed,
            "unit_of_measurement": "generations/s",
            "min": MIN_SPEED,
            "max": MAX_SPEED,
            "step": 0.05,
            "mode": "box",
            **reading(topics.state, "speed"),
        },
        "text": {
            "platform": "text",
            "name": "Text",
            "command_topic": topics.text,
            **reading(topics.state, "text"),
        },
        "notice": {"platform": "notify", "name": "Notice", "command_topic": topics.say},
        "paused": {
            "platform": "binary_sensor",
            "name": "Paused",
            "payload_on": "True",
            "payload_off": "False",
            **reading(topics.state, "paused"),
        },
    }
    for verb, (label, icon) in _BUTTONS.items():
        components[label.lower()] = {
            "platform": "button",
            "name": label,
            "icon": f"mdi:{icon}",
            "command_topic": topics.command,
            "payload_press": json.dumps({"command": verb}),
        }
        components[f"{label.lower()}_pressed"] = {
            "platform": "device_automation",
            "automation_type": "trigger",
            "type": "button_short_press",
            "subtype": label,
            "topic": topics.event,
            "value_template": "{{ value_json.get('button') }}",
            "payload": label.lower(),
        }
    for key, sensor in _SENSORS.items():
        components[key] = {"platform": "sensor", **sensor, **reading(topics.sensors, key)}
    return {
        "device": {"identifiers": [f"lifeled_{topics.id}"], "name": name, "model": "lifeled"},
        "origin": {"name": "lifeled", "sw_version": version("lifeled")},
        "availability_topic": topics.availability,
        "components": {
            key: each | {"unique_id": f"lifeled_{topics.id}_{key}"} for key, each in components.items()
        },
    }


def state(status: Mapping[str, Any]) -> dict[str, Any]:
    """Return what changes only when somebody, or a playlist, changes it."""
    return {
        "state": "ON" if status["on"] and status["brightness"] else "OFF",
        "color_mode": "brightness",
        "brightness": round(status["brightness"]) or int(status["brightness"] > 0),
        "effect": status["scene"] or NO_SCENE,
        "speed": status["speed"],
        "paused": status["paused"],
        "text": (status["text"] or "")[:_MAX_TEXT],
    }


def sensors(status: Mapping[str, Any]) -> dict[str, Any]:
    """Return what changes all the time."""
    showing = status["pattern"] or ("random fill" if status["soup"] else "drawing")
    return {
        "playing": status["playing"][:_MAX_TEXT],
        "showing": showing[:_MAX_TEXT],
        "population": status["population"],
        "milliamps": status["milliamps"],
    }


def light_requests(
    asked: Mapping[str, Any], scenes: Sequence[str], relight: float | None
) -> list[dict[str, Any]]:
    """Return the commands for a message to the light. `relight` is a brightness for a table that has none."""
    brightness, effect = asked.get("brightness"), asked.get("effect")
    if asked.get("state") not in ("ON", "OFF"):
        raise LifeledError(
            "the light's message has no state", 'send JSON such as {"state": "ON", "brightness": 40}'
        )
    if brightness is not None and not (type(brightness) in (int, float) and 0 <= brightness <= 100):
        raise LifeledError(f"the brightness is {quoted(brightness)}", "use a number from 0 to 100")
    if effect not in (None, NO_SCENE, *scenes):
        raise LifeledError(f"there is no scene {quoted(effect)}", f"the scenes are {', '.join(scenes)}")
    if asked["state"] == "OFF" or brightness == 0:  # the brightness stays, for the next ON
        return [{"command": "off"}]
    # The scene goes first, since it may set a brightness, and the light last, so that nothing old flashes up.
    requests = []
    if effect is not None:
        scene = None if effect == NO_SCENE else effect
        requests += [setting_request("life.clock", None), setting_request("life.scene", scene)]
    if brightness or relight:
        requests.append({"command": "brightness", "value": brightness or relight})
    return [*requests, {"command": "on"}]


def setting_request(key: str, value: str | None) -> dict[str, Any]:
    return {"command": "set", "key": key, "value": value} if value else {"command": "unset", "key": key}
