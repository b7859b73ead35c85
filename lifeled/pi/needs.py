"""What a display or the buttons use of the computer."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lifeled.pi.computer import Computer


@dataclass(frozen=True)
class Needs:
    root: bool = False
    network: bool = False
    groups: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()  # paths, or classes such as char-ttyUSB, for systemd's DeviceAllow
    modules: tuple[str, ...] = ()  # of the kernel, to be loaded first
    bus_pins: Mapping[int, str] = field(default_factory=dict)  # the other pins that a bus takes, and its name
    realtime: bool = False  # a thread of the driver runs at real-time priority

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(
            self.root or other.root,
            self.network or other.network,
            tuple(dict.fromkeys(self.groups + other.groups)),
            tuple(dict.fromkeys(self.devices + other.devices)),
            tuple(dict.fromkeys(self.modules + other.modules)),
            {**self.bus_pins, **other.bus_pins},
            self.realtime or other.realtime,
        )


def gpio_needs(computer: Computer) -> Needs:
    """Return what any use of the header's pins takes."""
    memory = ("/dev/gpiomem",) if computer.generation < 5 else ()
    return Needs(groups=("gpio",), devices=("char-gpiochip", *memory))
