"""The host's side of the lifeled protocol: greet, then one frame for each acknowledgement."""

import math

from lifeled.displays.frame import Frame
from lifeled.displays.serial.wire import messages
from lifeled.displays.serial.wire.button_reports import RemoteButtons
from lifeled.displays.serial.wire.messages import Kind, Report
from lifeled.displays.serial.wire.palette import PaletteReducer
from lifeled.displays.serial.wire.sender import RESEND_SECONDS, Sender, strip_seconds
from lifeled.errors import LifeledError

_HELLO_SECONDS = 0.4
_ANSWER_SECONDS = 0.2  # the board reports damage after 0.05 s of quiet, and USB adapters add up to 0.016 s
_SILENCE_SECONDS = 1.0


class AcknowledgedSender(Sender):
    def __init__(self, leds: int, channels: int, baud: int, buttons: RemoteButtons) -> None:
        super().__init__(baud)
        self._leds, self._channels = leds, channels
        self._buttons = buttons
        self._reader = messages.ReportReader()
        self._reducer = PaletteReducer(channels)
        self._capacity: int | None = None  # known while the board has welcomed us
        self._heard_at = self._hello_at = self._shown_at = -math.inf
        self._sequence = 0
        self._in_flight: Frame | None = None
        self._shown: Frame | None = None

    def waiting_for(self, now: float) -> str | None:
        return "the lifeled firmware to answer" if self._capacity is None else None

    def hear(self, data: bytes, now: float) -> None:
        for report in self._reader.feed(data):
            self._heard_at = now
            if report.kind == Kind.READY:
                self._start_over()
                continue
            if report.kind == Kind.WELCOME and self._capacity is None:
                self._check(report)
                self._capacity = report.capacity
            elif report.kind == Kind.SHOWN and self._in_flight and report.sequence == self._sequence:
                self._shown, self._shown_at, self._in_flight = self._in_flight, now, None
                self.wire_free_at = now
            elif report.kind == Kind.DAMAGED and now >= self.wire_free_at:
                self._in_flight = self._shown = None
            if self._capacity is not None:
                self._buttons.report(report.edges, now)

    def due(self, frame: Frame | None) -> float:
        if self._capacity is None:
            return max(self._hello_at + _HELLO_SECONDS, self.wire_free_at)
        if self._in_flight:
            return self.wire_free_at + strip_seconds(self._leds, self._channels) + _ANSWER_SECONDS
        if frame is None:
            return self._hello_at + RESEND_SECONDS
        return self._shown_at + RESEND_SECONDS if frame is self._shown else self.wire_free_at

    def speak(self, frame: Frame | None, now: float) -> bytes:
        if now - self._heard_at > _SILENCE_SECONDS:
            self._start_over()
        if self._capacity is None or frame is None:
            self._hello_at = now
            return messages.hello()
        self._in_flight, self._shown = frame, None
        self._sequence = (self._sequence + 1) % 256
        if messages.needs_palette(self._leds, self._channels, self._capacity):
            return messages.palette_frame(self._sequence, self._channels, *self._reducer.reduce(frame.leds))
        return messages.direct_frame(self._sequence, self._channels, frame.leds)

    def shown_at(self, frame: Frame) -> float:
        return self._shown_at if frame is self._shown else math.inf

    def _start_over(self) -> None:
        self._capacity = self._in_flight = self._shown = None
        self._hello_at = -math.inf
        self._buttons.forget()

    def _check(self, welcome: Report) -> None:
        if welcome.version != messages.VERSION:
            raise LifeledError(
                f"the board speaks version {welcome.version} of the lifeled protocol and this program "
                f"version {messages.VERSION}; upload the firmware that came with this lifeled."
            )
        most = messages.most_leds(self._channels, welcome.capacity)
        if self._leds > most:
            raise LifeledError(
                f"the matrix has {self._leds:,} LEDs, but the board has room for {most:,}; "
                "use a smaller --size, or a WLED controller with --display ddp."
            )
