"""LEDs behind a serial port: an Adalight receiver, or the lifeled firmware with its buttons.

A cable may be pulled at any moment, and a message must never be cut short. So the thread holds one
conversation for each opening of the port, sleeps in select between its steps, and opens the port again
when it fails. What to say and when is left to the protocol's sender.
"""

import contextlib
import logging
import math
import os
import select
import socket
import threading
import time

import serial

from lifeled.displays.device import ThreadedDisplay
from lifeled.displays.serial import acknowledged, adalight, ports
from lifeled.displays.serial.acknowledged import AcknowledgedSender, RemoteButtons
from lifeled.displays.serial.adalight import AdalightSender
from lifeled.displays.serial.link import BOOT_SECONDS, Sender, SerialSettings
from lifeled.displays.strip import frame_bytes
from lifeled.errors import LifeledError, printable
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
_LONGEST_SLEEP = 1.0
_PATIENCE_SECONDS = 1.5  # for a receiver that has stopped reading or answering


def max_fps(settings: Settings) -> float:
    link = settings.own(SerialSettings)
    frame_seconds = adalight.frame_seconds if link.protocol == "adalight" else acknowledged.frame_seconds
    return 1 / frame_seconds(settings.led_count, len(settings.color_order), link.baud_rate)


class Talk:
    """A sender on an open port, with the part of its message that is not written yet."""

    def __init__(self, line: int, sender: Sender, now: float) -> None:
        self.line, self.sender, self.progress_at = line, sender, now
        self.unwritten = b""
        self.last_spoken: bytes | None = None

    def start(self, frame: bytes | None, now: float) -> bool:
        """Begin the next message, if it is due."""
        if self.unwritten or now < self.sender.due(frame):
            return False
        self.unwritten, self.last_spoken, self.progress_at = self.sender.speak(frame, now), frame, now
        return True

    def write(self) -> None:
        """Write as much as the port takes. pyserial's own write would spin on a full one."""
        with contextlib.suppress(BlockingIOError):
            count = os.write(self.line, self.unwritten)
            self.unwritten, self.progress_at = self.unwritten[count:], time.monotonic()
            self.sender.wrote(count, self.progress_at)


class SerialDisplay(ThreadedDisplay):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._black = bytes(frame_bytes(settings))
        self.max_fps = max_fps(settings)
        self._settings, self._own = settings, settings.own(SerialSettings)
        self._name = "" if self._own.port.lower() == "auto" else self._own.port
        self._remote = RemoteButtons()
        if self._own.protocol == "lifeled":
            self.buttons = self._remote
        self.link = "opening the port"
        self._logged: str | None = None
        self._port: serial.Serial | None = None
        self._wants_frame = False
        self._talk: Talk | None = None
        self._turn = threading.Lock()  # the thread has it, except while it sleeps
        self._open()
        # The thread sleeps in select, where the port or this bell can wake it.
        self._bell, self._bell_rope = socket.socketpair()
        self._bell_rope.setblocking(False)
        self.start()

    def wake(self) -> None:
        if self.closing.is_set() or (not self._send_at_once() and self._wants_frame):
            with contextlib.suppress(OSError):  # already ringing, or closed
                self._bell_rope.send(b"\0")

    def _send_at_once(self) -> bool:
        """Write the newest frame from the frame loop if the line is free; waking the thread costs more."""
        if not self._turn.acquire(blocking=False):
            return False
        try:
            talk, frame, now = self._talk, self.newest_leds, time.monotonic()
            # An acknowledged frame needs the thread anyway, to time its answer.
            if not talk or not isinstance(talk.sender, AdalightSender) or not talk.start(frame, now):
                return False
            with contextlib.suppress(OSError):  # the thread will meet it too
                talk.write()
            self._wants_frame = True
            return not talk.unwritten
        finally:
            self._turn.release()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._bell.close()
            self._bell_rope.close()

    def carry(self) -> None:
        while True:
            if self._port:
                try:
                    with self._turn:
                        try:
                            self._converse(self._port)
                        finally:
                            self._talk = None
                    return
                except ports.PORT_ERRORS:
                    self._report(f"waiting for {printable(self._name)}")
                finally:
                    self._remote.forget()
                    with contextlib.suppress(*ports.PORT_ERRORS):
                        self._port.close()
                    self._port = None
            closing = self.closing.wait(RETRY_SECONDS)
            try:
                self._open()
            except LifeledError as error:
                # A port that has just appeared may be held by ModemManager, or lack its permissions yet.
                self._report(str(error).replace("\n", " "))
            if closing and not self._port:
                return

    def _open(self) -> None:
        try:
            # Once found, the port is kept: whatever else is plugged in later may be somebody's 3D printer.
            self._name = self._name or ports.only_candidate()
            self._port = port = ports.open_port(self._name, self._own.baud_rate)
            self._report(
                "connected" if self._listens_at_once(port) else "waiting for the board to start", True
            )
        except ports.PortAbsentError as absent:
            self._report(f"waiting for {absent.cause}")

    def _listens_at_once(self, port: serial.Serial) -> bool:
        return self._own.protocol == "adalight" and not ports.can_reset_board(port)

    def _new_sender(self, port: serial.Serial, now: float) -> Sender:
        leds, channels = self._settings.led_count, len(self._settings.color_order)
        if self._own.protocol == "lifeled":
            return AcknowledgedSender(leds, channels, self._own.baud_rate, self._remote)
        return AdalightSender(
            leds, self._settings.color_order, self._own.baud_rate, now, not self._listens_at_once(port)
        )

    def _converse(self, port: serial.Serial) -> None:
        """Send frames until closing has left the LEDs black, or the port fails."""
        now = time.monotonic()
        booted_at, give_up_at = now + BOOT_SECONDS, math.inf
        sender = self._new_sender(port, now)
        line, bell = port.fileno(), self._bell.fileno()
        talk = self._talk = Talk(line, sender, now)
        while True:
            self._wants_frame = True  # before looking, so that no frame can slip by unannounced
            closing = self.closing.is_set()
            frame = self._black if closing else self.newest_leds
            self._wants_frame = frame is talk.last_spoken
            now = time.monotonic()
            if closing and not talk.unwritten and now >= sender.shown_at(self._black):
                return  # before a resend, which on a slow wire is due at the same moment
            if talk.start(frame, now):
                self._wants_frame = False
            unwritten = talk.unwritten
            wake_at = now + _LONGEST_SLEEP if unwritten else sender.due(frame)
            if closing:
                in_flight = 2 / (self.max_fps or 1)
                give_up_at = min(give_up_at, max(now, booted_at) + in_flight + _PATIENCE_SECONDS)
                done_at = math.inf if unwritten else sender.shown_at(self._black)
                if now >= give_up_at:
                    log.warning("%s did not take the last, black frame", printable(self._name))
                    self.link = f"waiting for {sender.waiting_for(now) or 'the receiver to take a frame'}"
                    port.reset_output_buffer()  # or closing the port waits for it to drain
                    return
                wake_at = min(wake_at, done_at, give_up_at)

            stalled = unwritten and now > max(talk.progress_at, sender.wire_free_at) + _PATIENCE_SECONDS
            awaited = "the receiver to read" if stalled else sender.waiting_for(now)
            self._report(f"waiting for {awaited}" if awaited else "connected", now < booted_at + 0.5)

            sleep = min(max(wake_at - now, 0), _LONGEST_SLEEP)
            self._turn.release()
            try:
                readable, writable, _ = select.select([line, bell], [line] if unwritten else [], [], sleep)
            finally:
                self._turn.acquire()
            if writable:
                talk.write()
            if line in readable:
                sender.hear(port.read(4096), time.monotonic())
            if bell in readable:
                self._bell.recv(4096)

    def _report(self, link: str, expected: bool = False) -> None:
        """Set the link's state, and log it once, unless it is a wait that every start goes through."""
        self.link = link
        if link == self._logged:
            return
        if link == "connected":
            log.info("serial display: connected to %s", printable(self._name))
        elif expected:
            return
        else:
            hint = "; check the upload and --baud" if "firmware" in link else ""
            log.warning("serial display: %s%s", link, hint)
        self._logged = link
