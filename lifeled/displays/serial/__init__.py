"""The serial display: an Adalight receiver, or the lifeled firmware with its buttons."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from lifeled.displays.base import Display
from lifeled.displays.device import STRIP_BYTE_SECONDS
from lifeled.displays.kind import Changes, DisplayKind, FrameLimit, Questions
from lifeled.errors import printable
from lifeled.inputs import Buttons
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import Finding
from lifeled.pi.pins import BOARD_PORTS, UART_PINS, is_header_port
from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import setting

DEFAULT_BAUD = {"adalight": 115_200, "lifeled": 500_000}
BOOT_SECONDS = 2.5  # opening a port resets most boards, and a bootloader runs first
_BITS_PER_BYTE = 10  # with the start and stop bits
_USB_CLASSES = ("char-ttyUSB", "char-ttyACM")
_RECEIVERS = {"lifeled": "an Arduino with the lifeled firmware", "adalight": "an Adalight or WLED board"}


class Sender(ABC):
    """The host's side of a protocol. It has no port and no clock, so an emulated board can drive it too."""

    buttons: Buttons | None = None  # if the receiver has some
    frame_seconds: float  # from the largest frame's first byte until the next may be sent

    def __init__(self, leds: int, color_order: str, baud: int) -> None:
        self.byte_seconds = _BITS_PER_BYTE / baud
        self.strip_seconds = leds * len(color_order) * STRIP_BYTE_SECONDS  # in which the receiver is deaf
        self.wire_free_at = -math.inf

    def wrote(self, count: int, now: float) -> None:
        """Note that the port took some bytes. It only queues them, so the wire is busy for longer."""
        self.wire_free_at = max(self.wire_free_at, now) + count * self.byte_seconds

    @abstractmethod
    def begin(self, now: float, resets: bool) -> None:
        """Start anew on a port that has just been opened. `resets` says that this may reset the receiver."""

    @abstractmethod
    def waiting_for(self, now: float) -> str | None:
        """Return why frames are not flowing, or None if they are."""

    @abstractmethod
    def hear(self, data: bytes, now: float) -> None:
        """Take bytes from the receiver."""

    @abstractmethod
    def due(self, frame: bytes | None) -> float:
        """Return when to call `speak`, if `frame` stays the newest and nothing is heard."""

    @abstractmethod
    def speak(self, frame: bytes | None, now: float) -> bytes:
        """Return a message that must be written whole."""

    @abstractmethod
    def shown_at(self, frame: bytes) -> float:
        """Return when `frame` is on the LEDs, or infinity if it is not yet sure to get there."""


def _needs(computer: Computer, port: str) -> Needs:
    """Name every device that the port may turn out to be.

    systemd looks a path up once, as the unit starts, when udev may not have made it yet.
    """
    pins = dict.fromkeys(UART_PINS, "the serial port") if is_header_port(computer, port) else {}
    is_usb = port.lower() == "auto" or port.startswith(("/dev/serial/", "/dev/ttyUSB", "/dev/ttyACM"))
    named = BOARD_PORTS if port == "/dev/serial0" else () if is_usb else (os.path.abspath(port),)
    needs = Needs(groups=("dialout", "uucp"), devices=named, bus_pins=pins)
    if port == "/dev/serial0" or port.rstrip("0123456789") in ("/dev/ttyS", "/dev/ttyAMA"):
        return needs
    # A replugged board may get another number, and any name from a udev rule. systemd can allow a class
    # of device only once its module is loaded, which it is not if the board is absent at boot.
    return needs._replace(devices=(*named, *_USB_CLASSES), modules=("usbserial", "cdc_acm"))


class SerialKind(DisplayKind):
    # fmt: off
    port: str = setting("display.port", "auto", values.text, "PORT",
        "The serial port; auto takes the only likely one.", live=False)
    baud: int | None = setting("display.baud", None, values.whole(300, 12_000_000), "N",
        "Serial speed. Default: 115,200 for adalight, 500,000 for lifeled.", live=False)
    protocol: str = setting("display.protocol", "adalight", values.choice(tuple(DEFAULT_BAUD)),
        "adalight|lifeled", "What the serial receiver speaks.", live=False)
    # fmt: on
    usual_links: Mapping[str, Changes] = {protocol: {"protocol": protocol} for protocol in DEFAULT_BAUD}

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(settings, computer)
        self.baud_rate = self.baud or DEFAULT_BAUD[self.protocol]
        self.receiver_orders_colors = self.protocol == "adalight"
        self.needs = _needs(computer, self.port)

    def sender(self) -> Sender:
        if self.protocol == "lifeled":
            from lifeled.displays.serial.acknowledged import AcknowledgedSender

            return AcknowledgedSender(self.settings.led_count, self.color_order, self.baud_rate)
        from lifeled.displays.serial.adalight import AdalightSender

        return AdalightSender(self.settings.led_count, self.color_order, self.baud_rate)

    def open(self) -> Display:
        from lifeled.displays.serial.display import SerialDisplay

        return SerialDisplay(self)

    def frame_limit(self) -> FrameLimit:
        cause = f"the serial link at {self.baud_rate:,} baud"
        remedy = "raise display.baud (--baud), here and in the receiver"
        return FrameLimit(1 / self.sender().frame_seconds, cause, remedy)

    def check(self) -> Iterable[Finding]:
        from lifeled.displays.serial import ports

        yield ports.check_port(self)

    def connections(self) -> Mapping[str, Changes]:
        from lifeled.displays.serial.ports import candidate_ports

        given = [self.port]
        ports = given if "port" in self.settings.flagged else candidate_ports() or given
        places = {port: "USB" if port == "auto" else printable(port) for port in ports}
        return {
            f"to {receiver} on {place}": {"protocol": protocol, "port": port}
            for port, place in places.items()
            for protocol, receiver in _RECEIVERS.items()
        }

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        # A speed that was set for one protocol would not suit the other.
        switched = self.protocol != self.given(before).protocol
        return {"baud": None} if switched and "baud" not in before.flagged else {}
