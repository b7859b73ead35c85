"""The serial display: an Adalight receiver, or the lifeled firmware with its buttons."""

import os
import re
from collections.abc import Iterable, Mapping

from lifeled.displays.base import Display
from lifeled.displays.kind import Changes, DisplayKind, FrameLimit, Questions
from lifeled.displays.serial.link import DEFAULT_BAUD, SerialSettings
from lifeled.errors import printable
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import Finding
from lifeled.pi.pins import BOARD_PORTS, UART_PINS, is_header_port
from lifeled.settings.definitions import Settings

_USB_CLASSES = ("char-ttyUSB", "char-ttyACM")
_RECEIVERS = {"lifeled": "an Arduino with the lifeled firmware", "adalight": "an Adalight or WLED board"}


def _needs(computer: Computer, port: str) -> Needs:
    """Name every device that the port may turn out to be.

    systemd looks a path up once, as the unit starts, when udev may not have made it yet.
    """
    pins = dict.fromkeys(UART_PINS, "the serial port") if is_header_port(computer, port) else {}
    is_usb = port.lower() == "auto" or port.startswith(("/dev/serial/", "/dev/ttyUSB", "/dev/ttyACM"))
    named = BOARD_PORTS if port == "/dev/serial0" else () if is_usb else (os.path.abspath(port),)
    needs = Needs(groups=("dialout", "uucp"), devices=named, bus_pins=pins)
    if re.fullmatch(r"/dev/(serial0|tty(S|AMA)\d+)", port):
        return needs
    # A replugged board may get another number, and any name from a udev rule. systemd can allow a class
    # of device only once its module is loaded, which it is not if the board is absent at boot.
    return needs._replace(devices=(*named, *_USB_CLASSES), modules=("usbserial", "cdc_acm"))


class SerialKind(DisplayKind):
    own_settings = SerialSettings
    usual_links: Mapping[str, Changes] = {protocol: {"protocol": protocol} for protocol in DEFAULT_BAUD}

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(settings, computer)
        self.own = settings.own(SerialSettings)
        self.receiver_orders_colors = self.own.protocol == "adalight"
        self.needs = _needs(computer, self.own.port)

    def open(self) -> Display:
        from lifeled.displays.serial.display import SerialDisplay

        return SerialDisplay(self)

    def frame_limit(self) -> FrameLimit:
        from lifeled.displays.serial.display import max_fps

        cause = f"the serial link at {self.own.baud_rate:,} baud"
        remedy = "raise display.baud (--baud), here and in the receiver"
        return FrameLimit(max_fps(self.settings), cause, remedy)

    def check(self) -> Iterable[Finding]:
        from lifeled.displays.serial import ports

        yield ports.check_port(self.computer, self.own, ports.candidate_ports())

    def connections(self) -> Mapping[str, Changes]:
        from lifeled.displays.serial.ports import candidate_ports

        given = [self.own.port]
        ports = given if "port" in self.settings.flagged else candidate_ports() or given
        places = {port: "USB" if port == "auto" else printable(port) for port in ports}
        return {
            f"to {receiver} on {place}": {"protocol": protocol, "port": port}
            for port, place in places.items()
            for protocol, receiver in _RECEIVERS.items()
        }

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        # A speed that was set for one protocol would not suit the other.
        switched = self.own.protocol != before.own(SerialSettings).protocol
        return {"baud": None} if switched and "baud" not in before.flagged else {}
