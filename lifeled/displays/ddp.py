"""The ddp display: LEDs behind a WLED controller, reached by DDP, the Distributed Display Protocol.

DDP goes over UDP, so nothing is acknowledged. The display never gives up: it keeps looking the name up and
sending, and its link says what it is waiting for.
"""

import errno
import logging
import math
import socket
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lifeled.displays.base import Display
from lifeled.displays.device import RESEND_SECONDS, STOP_THE_OTHER, ThreadedDisplay
from lifeled.displays.kind import Changes, DisplayKind, Questions, in_rgb_order
from lifeled.displays.wled import ask_controller, parse_host, read_config, white_mode
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.pi.computer import Needs
from lifeled.pi.findings import Finding
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import setting

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.5
_LOOKUP_SECONDS = 30.0  # a controller's address may change when it or the router restarts
_FIRST_LOOKUP_SECONDS = 3.0
_PROVEN_SECONDS = 2.5  # UDP reports a failure only on a later send, so one that works proves nothing
_BLACK_FRAMES = 3  # any one may be lost

_HEADER = struct.Struct(">BBBBIH")
_MOST_DATA = 1440  # whole LEDs of three bytes or of four, within one Ethernet frame
_VERSION_1, _PUSH = 0x40, 0x01
_TYPE_OF_CHANNELS = {3: 0x0B, 4: 0x1B}
_DISPLAY = 1


def packets(pixels: bytes, channels: int, frame_number: int) -> Iterator[bytes]:
    """Yield a frame of RGB or RGBW pixels as datagrams. The last one tells the receiver to show it."""
    sequence = frame_number % 15 + 1
    for offset in range(0, len(pixels), _MOST_DATA):
        data = pixels[offset : offset + _MOST_DATA]
        flags = _VERSION_1 | (_PUSH if offset + len(data) == len(pixels) else 0)
        yield _HEADER.pack(flags, sequence, _TYPE_OF_CHANNELS[channels], _DISPLAY, offset, len(data)) + data


def _move_white(pixels: bytearray, mode: str | None) -> None:
    """Change RGBW pixels so that they give their light, within their budget, once WLED works W out again.

    Accurate takes W out of RGB, so all of the white goes there. Brighter sets W to what RGB shares, so half
    does; that also suits an unknown mode, since it is exact in all but Accurate, where white is only dimmer.
    """
    import numpy as np

    leds = np.frombuffer(pixels, np.uint8).reshape(-1, 4)
    moved = leds[:, 3:] // (1 if mode == "accurate" else 2)
    leds[:, :3] += moved
    leds[:, 3:] -= moved
    leds //= 2 if mode == "max" else 1  # Max adds a W as strong as the strongest color


def _claim(host: str, port: int) -> socket.socket:
    """Keep a second lifeled on this computer off the same controller, until the result is closed."""
    claim = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    if sys.platform == "linux":  # an abstract name is seen by every user, and a kill frees it
        try:
            claim.bind(f"\0lifeled-ddp:{port}:{host.lower()[:80]}")
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                claim.close()
                cause = f"another lifeled is sending to {printable(host)}"
                raise DeviceError(cause, STOP_THE_OTHER) from None
    return claim


class DdpDisplay(ThreadedDisplay):
    def __init__(self, kind: "DdpKind") -> None:
        super().__init__(kind)
        self._address = kind.host or ""
        self._host, self._port = parse_host(self._address)
        self._claim = _claim(self._host, self._port)
        self._found: tuple[socket.AddressFamily, Any] | None = None
        self._looked_up = threading.Event()
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._connected_to: object = None
        self._white_mode: str | None = None
        self._frames = 0
        self._failed_at = -math.inf
        # A look-up can take many seconds and cannot be interrupted, so it gets a thread of its own.
        threading.Thread(target=self._keep_looking_up, name="look-up", daemon=True).start()
        self.thread.start()

    def carry(self) -> None:
        self._looked_up.wait(_FIRST_LOOKUP_SECONDS)
        try:
            for leds in self.frames(RESEND_SECONDS):
                if leds and not self._send(leds):
                    self.closing.wait(RETRY_SECONDS)
        finally:
            for _ in range(_BLACK_FRAMES):
                self._send(self.black)
                time.sleep(0.03)
            self._socket.close()
            self._claim.close()

    def _keep_looking_up(self) -> None:
        while not self._looked_up.is_set() or not self.closing.wait(_LOOKUP_SECONDS if self._found else 1):
            with suppress(OSError, UnicodeError):  # keep the last address, if there is one
                answers = socket.getaddrinfo(self._host, self._port, type=socket.SOCK_DGRAM)
                family, *_, address = min(answers, key=lambda answer: answer[0] != socket.AF_INET)
                self._found = family, address
            self._looked_up.set()
            if self._found and "W" in self.kind.color_order and (config := read_config(self._address)):
                self._white_mode = white_mode(config)

    def _send(self, leds: bytes) -> bool:
        pixels = in_rgb_order(leds, self.kind.color_order)
        channels = len(self.kind.color_order)
        if channels == 4 and self._white_mode not in ("none", "dual"):
            _move_white(pixels, self._white_mode)
        try:
            self._connect()
            for packet in packets(bytes(pixels), channels, self._frames):
                self._socket.send(packet)
        except OSError as error:
            self._connected_to = None  # our own address may be another when the network returns
            link = f"waiting for {printable(self._host)} ({(error.strerror or str(error)).lower()})"
            if self.link == "connected":
                log.warning("ddp display: %s", link)
            self.link, self._failed_at = link, time.monotonic()
            return False
        self._frames += 1
        if self.link != "connected" and time.monotonic() - self._failed_at > _PROVEN_SECONDS:
            self.link = "connected"
            log.info("ddp display: sending to %s again", printable(self._host))
        return True

    def _connect(self) -> None:
        if not (found := self._found):
            raise OSError("no such name")
        if found != self._connected_to:
            self._socket.close()
            self._socket, self._connected_to = socket.socket(found[0], socket.SOCK_DGRAM), found
            self._socket.settimeout(RETRY_SECONDS)
            self._socket.connect(found[1])


class DdpKind(DisplayKind):
    # fmt: off
    host: str | None = setting("display.host", None, values.text, "HOST[:PORT]",
        "The WLED controller that the ddp display sends to.", live=False)
    # fmt: on
    connection = "to a WLED controller on the network"
    extras = ("wled",)
    needs = Needs(network=True)
    receiver_orders_colors = True
    default_wiring = "progressive"  # WLED knows the matrix's wiring itself

    def open(self) -> Display:
        return DdpDisplay(self)

    def check(self) -> Iterator[Finding]:
        try:
            host, port = parse_host(self.host)
        except LifeledError as error:
            fix = "run: lifeled setup --display ddp"
            yield Finding("controller", "fault", error.cause, fix, is_in_settings=True)
        else:
            yield Finding("controller", "ok", f"{host}, port {port}; nothing was sent to it")

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        return ask_controller(dialog, self.computer, self.settings, self.host or "")
