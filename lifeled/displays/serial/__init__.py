"""The serial display: an Adalight receiver, or the lifeled firmware with its buttons."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from lifeled.displays.base import Display
from lifeled.displays.kind import Changes, FrameLimit, Questions, StripKind
from lifeled.displays.serial.link import DEFAULT_BAUD, SerialSettings
from lifeled.errors import printable
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import Finding
from lifeled.pi.pins import BOARD_PORTS, UART_PINS, is_header_port
from lifeled.settings.definitions import Settings

_USB_CLASSES = ("char-ttyUSB", "char-ttyACM")
_RECEIVERS = {"lifeled": "an Arduino with the lifeled firmware", "adalight": "an Adalight or WLED board"}


class SerialKind(StripKind):
    own_settings = SerialSettings

    def open(self, settings: Settings) -> Display:
        from lifeled.displays.serial.display import SerialDisplay

        return SerialDisplay(settings)

    def receiver_orders_colors(self, settings: Settings) -> bool:
        return settings.own(SerialSettings).protocol == "adalight"

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit:
        from lifeled.displays.serial.display import max_fps

        cause = f"the serial link at {settings.own(SerialSettings).baud_rate:,} baud"
        return FrameLimit(max_fps(settings), cause, "raise display.baud (--baud), here and in the receiver")

    def usual_links(self) -> Mapping[str, Changes]:
        return {protocol: {"protocol": protocol} for protocol in DEFAULT_BAUD}

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        """Name every device that the port may turn out to be.

        systemd looks a path up once, as the unit starts, when udev may not have made it yet.
        """
        port = settings.own(SerialSettings).port
        pins = dict.fromkeys(UART_PINS, "the serial port") if is_header_port(computer, port) else {}
        is_usb = re.match(r"auto$|/dev/(serial/|ttyUSB|ttyACM)", port, re.IGNORECASE)
        named = BOARD_PORTS if port == "/dev/serial0" else () if is_usb else (os.path.abspath(port),)
        needs = Needs(groups=("dialout", "uucp"), devices=named, bus_pins=pins)
        if re.fullmatch(r"/dev/(serial0|tty(S|AMA)\d+)", port):
            return needs
        # A replugged board may get another number, and any name from a udev rule. systemd can allow a class
        # of device only once its module is loaded, which it is not if the board is absent at boot.
        return replace(needs, devices=(*named, *_USB_CLASSES), modules=("usbserial", "cdc_acm"))

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        from lifeled.displays.serial import ports

        yield ports.check_port(computer, settings.own(SerialSettings), ports.candidate_ports())

    def connections(self, computer: Computer, settings: Settings) -> Mapping[str, Changes]:
        from lifeled.displays.serial.ports import candidate_ports

        given = [settings.own(SerialSettings).port]
        ports = given if "port" in settings.flagged else candidate_ports() or given
        places = {port: "USB" if port == "auto" else printable(port) for port in ports}
        return {
            f"to {receiver} on {place}": {"protocol": protocol, "port": port}
            for port, place in places.items()
            for protocol, receiver in _RECEIVERS.items()
        }

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        # A speed that was set for one protocol would not suit the other.
        switched = chosen.own(SerialSettings).protocol != before.own(SerialSettings).protocol
        return {"baud": None} if switched and "baud" not in before.flagged else {}


KIND = SerialKind()
