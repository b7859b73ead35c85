"""Tell systemd that the daemon is ready, and that its frame loop still turns. Outside systemd, do nothing."""

import math
import os
import socket
from collections.abc import Sequence
from contextlib import suppress

from lifeled.daemon.loop import LoopHook

PINGS_PER_TIMEOUT = 4  # so that a lost ping or a slow frame is not taken for a hang


class Notifier(LoopHook):
    def __init__(self) -> None:
        self._next_ping = -math.inf
        timeout, owner = os.environ.get("WATCHDOG_USEC", ""), os.environ.get("WATCHDOG_PID")
        is_watched = timeout.isdecimal() and int(timeout) and owner in (None, str(os.getpid()))
        self.interval = int(timeout) / 1e6 / PINGS_PER_TIMEOUT if is_watched else None  # seconds

    def ready(self) -> None:
        _send(b"READY=1", wait=5)  # unlike a ping, this is sent only once

    def attend(self, ready: Sequence[int], now: float) -> None:
        """Feed the watchdog if that is due. Only the frame loop may call this."""
        if self.interval and now >= self._next_ping:
            self._next_ping = now + self.interval
            _send(b"WATCHDOG=1")

    def stopping(self) -> None:
        _send(b"STOPPING=1")


def _send(message: bytes, wait: float = 0) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.settimeout(wait)
            sender.sendto(message, "\0" + address[1:] if address.startswith("@") else address)
