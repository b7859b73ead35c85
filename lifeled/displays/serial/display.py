"""LEDs behind a serial port: an Adalight receiver, or the lifeled firmware with its buttons.

A cable may be pulled at any moment, and a message must never be cut short. So the thread holds one
conversation for each opening of the port, sleeps in select between its steps, and opens the port again
when it fails. What to say and when is left to the protocol's sender.

Waking the thread costs several times as much as a write, and the port never blocks. So while the thread
sleeps and the wire is free, the frame loop writes a new frame itself.
"""

import logging
import math
import os
import select
import socket
import threading
import time
from contextlib import suppress

import serial

from lifeled.displays.device import ThreadedDisplay
from lifeled.displays.serial import BOOT_SECONDS, SerialKind, ports
from lifeled.errors import LifeledError, printable

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
_LONGEST_SLEEP = 1.0
_PATIENCE_SECONDS = 1.5  # for a receiver that has stopped reading or answering


def _link(awaited: str | None) -> str:
    return f"waiting for {awaited}" if awaited else "connected"


class SerialDisplay(ThreadedDisplay):
    def __init__(self, kind: SerialKind) -> None:
        super().__init__(kind)
        self._sender = kind.sender()
        self._baud = kind.baud_rate
        self.buttons = self._sender.buttons
        self._name = "" if kind.port.lower() == "auto" else kind.port
        self._logged: str | None = None
        self._port: serial.Serial | None = None  # while it is open
        self._turn = threading.Lock()
        self._turn.acquire()  # for the thread, which lets go only while it sleeps in a conversation
        self._open()
        # The thread sleeps in select, where the port or this bell can wake it.
        self._bell, self._bell_rope = socket.socketpair()
        self._bell_rope.setblocking(False)
        self.thread.start()

    def wake(self) -> None:
        if self.closing.is_set() or not self._write_at_once():
            with suppress(OSError):  # already ringing, or closed
                self._bell_rope.send(b"\0")

    def _write_at_once(self) -> bool:
        """Write the newest frame if it is due, and return whether the thread may sleep on."""
        if not self._turn.acquire(blocking=False):
            return False
        try:
            self._write_what_is_due(self.newest_leds)
            self.busy_until = self._sender.shown_at(self.newest_leds or self.black)
            return not self._unwritten and self._sleeps_until <= self._sender.due(self.newest_leds)
        except OSError:  # the thread will meet it too
            return False
        finally:
            self._turn.release()

    def close(self) -> None:
        self.newest_leds = self.black
        with self._bell, self._bell_rope:
            super().close()

    def carry(self) -> None:
        while True:
            if port := self._port:
                try:
                    self._converse(port)
                    return
                except ports.PORT_ERRORS:
                    self._report(f"waiting for {printable(self._name)}")
                finally:
                    self._port = None
                    if self.buttons:
                        self.buttons.close()
                    with suppress(*ports.PORT_ERRORS):
                        port.close()
            closing = self.closing.wait(RETRY_SECONDS)
            try:
                self._open()
            except LifeledError as error:
                # A port that has just appeared may be held by ModemManager, or lack its permissions yet.
                self._report(str(error).replace("\n", " "))
            if closing and not self._port:
                return

    def _open(self) -> None:
        # Once found, the port is kept: whatever else is plugged in later may be somebody's 3D printer.
        self._name = self._name or ports.only_candidate()
        self._port = ports.open_port(self._name, self._baud) if self._name else None
        if self._port:
            self._sender.begin(time.monotonic(), ports.can_reset_board(self._port))
            self._report(_link(self._sender.waiting_for(time.monotonic())), expected=True)
        else:
            self._report(f"waiting for {printable(self._name) or 'a USB serial port'}")

    def _converse(self, port: serial.Serial) -> None:
        """Send frames until closing has left the LEDs black, or the port fails."""
        booted_at, give_up_at = time.monotonic() + BOOT_SECONDS, math.inf
        sender = self._sender
        line, bell = port.fileno(), self._bell.fileno()
        self._unwritten, self._progress_at = b"", 0.0
        # The end comes before a resend, which on a slow wire is due at the same moment.
        while self._unwritten or time.monotonic() < sender.shown_at(self.black):
            frame, now = self.newest_leds, time.monotonic()
            self._write_what_is_due(frame)
            unwritten = self._unwritten
            if self.closing.is_set():
                in_flight = 2 * sender.frame_seconds
                give_up_at = min(give_up_at, max(now, booted_at) + in_flight + _PATIENCE_SECONDS)
            if now >= give_up_at:
                log.warning("%s did not take the last, black frame", printable(self._name))
                self.link = _link(sender.waiting_for(now) or "the receiver to take a frame")
                port.reset_output_buffer()  # or closing the port waits for it to drain
                return
            stalled = unwritten and now > max(self._progress_at, sender.wire_free_at) + _PATIENCE_SECONDS
            awaited = "the receiver to read" if stalled else sender.waiting_for(now)
            self._report(_link(awaited), expected=now < booted_at + 0.5)

            due = math.inf if unwritten else min(sender.due(frame), sender.shown_at(self.black))
            self._sleeps_until = min(due, give_up_at, now + _LONGEST_SLEEP)
            sleep = max(self._sleeps_until - time.monotonic(), 0)
            self._turn.release()
            try:
                readable, _, _ = select.select([line, bell], [line] if unwritten else [], [], sleep)
            finally:
                self._turn.acquire()
            if line in readable:
                sender.hear(port.read(4096), time.monotonic())
            if bell in readable:
                self._bell.recv(4096)

    def _write_what_is_due(self, frame: bytes | None) -> None:
        assert self._port
        sender, now = self._sender, time.monotonic()
        if not self._unwritten and now >= sender.due(frame):
            self._unwritten, self._progress_at = sender.speak(frame, now), now
        if self._unwritten:
            try:
                count = os.write(self._port.fileno(), self._unwritten)  # pyserial's would spin on a full port
            except BlockingIOError:
                return
            self._unwritten, self._progress_at = self._unwritten[count:], time.monotonic()
            sender.wrote(count, self._progress_at)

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
