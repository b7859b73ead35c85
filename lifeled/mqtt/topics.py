"""One table's topics."""

import hashlib
from pathlib import Path

from lifeled.pi.computer import Computer

ONLINE, OFFLINE = "online", "offline"
HOME_ASSISTANT_STATUS = "homeassistant/status"  # it says "online" there each time that it starts


class Topics:
    def __init__(self, id: str) -> None:
        self.id = id
        self.discovery = f"homeassistant/device/lifeled_{id}/config"
        names = ("availability", "state", "sensors", "command", "answer", "light", "speed", "text")
        self.availability, self.state, self.sensors, self.command, self.answer, *controls = (
            f"lifeled/{id}/{name}" for name in names
        )
        self.light, self.speed, self.text = controls
        self.incoming = (self.command, *controls, HOME_ASSISTANT_STATUS)


def usual_id(computer: Computer, socket: Path | None) -> str:
    """Return a word that outlasts restarts and new host names, and differs from every other table's.

    The serial number tells apart Pis with copies of one card, and `socket` two tables on one computer.
    """
    identity = computer.read("/proc/device-tree/serial-number") or computer.read("/etc/machine-id")
    identity = identity.strip() or computer.read("/proc/sys/kernel/hostname")
    return hashlib.sha256(f"lifeled {identity} {socket or ''}".encode(errors="replace")).hexdigest()[:8]
