"""A healthy Raspberry Pi as a folder of files, which tests then break. pi_drivers.py runs lifeled on it."""

import functools
import hashlib
import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from tests.support import pi_drivers
from tests.support.system import ROOT, c_compiler, running

# Name, revision code, chip and the header's GPIO controller.
MODELS = {
    "zero": ("Raspberry Pi Zero W Rev 1.1", "9000c1", "bcm2835", "pinctrl-bcm2835"),
    "3": ("Raspberry Pi 3 Model B Plus Rev 1.3", "a020d3", "bcm2837", "pinctrl-bcm2835"),
    "4": ("Raspberry Pi 4 Model B Rev 1.4", "c03114", "bcm2711", "pinctrl-bcm2711"),
    "5": ("Raspberry Pi 5 Model B Rev 1.0", "d04170", "bcm2712", "pinctrl-rp1"),
}
BOOT_CONFIG = "/boot/firmware/config.txt"


class Transfer(NamedTuple):
    bus: str  # "spidev0.0", "pwm", "pcm", "pio", or "hub75" for a whole refresh
    pin: int
    start: float  # on the monotonic clock
    end: float
    data: bytes


@functools.cache
def devices_library(name="pi_devices"):
    """Return pi_devices.c, or another file beside it, compiled."""
    if not importlib.util.find_spec("spidev"):
        pytest.skip(
            "needs the Pi's drivers, which tests/run builds with the Debian packages g++ and python3-dev"
        )
    source = Path(__file__).with_name(f"{name}.c")
    library = ROOT / "build" / f"{name}-{hashlib.sha256(source.read_bytes()).hexdigest()[:12]}.so"
    if not library.exists():
        library.parent.mkdir(exist_ok=True)
        mine = library.with_suffix(f".{os.getpid()}")
        flags = ["-O1", "-Wall", "-U_FORTIFY_SOURCE", "-shared", "-fPIC"]
        subprocess.run([c_compiler(), *flags, source, "-o", mine, "-ldl"], check=True)
        mine.replace(library)
    return library


def strip_bytes(transfer):
    """Return the bytes that a WS2812 strip takes from a transfer."""
    if transfer.bus.startswith("spidev"):
        signal = transfer.data
    else:  # these send words, highest bit first, and PWM's two channels take turns
        words = np.frombuffer(transfer.data, "<u4")
        signal = (
            (words[transfer.pin in (13, 19) :: 2] if transfer.bus == "pwm" else words).byteswap().tobytes()
        )
    if transfer.bus == "pio":  # its program makes the pulses
        return signal
    pulses = np.unpackbits(np.frombuffer(signal.rstrip(b"\0"), np.uint8)).reshape(-1, 3)
    assert (pulses[:, ::2] == (1, 0)).all(), "each bit must start high and end low"
    return np.packbits(pulses[:, 1]).tobytes()


class FakePi:
    def __init__(self, root, model="4"):
        self.root, self.model = Path(root), model
        self.computer = pi_drivers.FixtureComputer(self.root)
        self._events, self._read_up_to = [], 0
        name, revision, chip, label = MODELS[model]
        self._facts = {"root": True, "denied": [], "missing": [], "busy_pins": []}
        self.set()
        self.name_board(name, revision)
        self.write("/proc/device-tree/compatible", f"raspberrypi,model\0brcm,{chip}\0")
        self.write("/proc/cmdline", "console=tty1 rootwait\n")
        self.write("/etc/group", "root:x:0:\ndialout:x:20:\nspi:x:989:\ngpio:x:993:\n")
        self.write("/etc/passwd", "root:x:0:0::/root:/bin/sh\nmaker:x:1000:1000::/home/maker:/bin/sh\n")
        self.write(BOOT_CONFIG, "dtparam=audio=off\n")
        self.write("/events", "")
        # Early Pi 5 kernels put the header's controller last.
        self.write("/dev/gpiochip0", "gpio-brcmstb@107d508500" if model == "5" else label)
        self.write("/dev/gpiochip4", label if model == "5" else "raspberrypi-exp-gpio")
        if model == "5":
            self.write("/dev/pio0", "").chmod(0o660)
        else:
            self.write("/dev/gpiomem", "\0" * 4096)
            self.write("/dev/mem", "")
            self.write("/dev/vcio", "")

    @property
    def environment(self):
        return {"LD_PRELOAD": str(devices_library()), "LIFELED_TEST_PI": str(self.root)}

    @property
    def program(self):
        variables = (f"{name}={value}" for name, value in self.environment.items())
        return ["/usr/bin/env", *variables, sys.executable, "-P", pi_drivers.__file__, str(self.root)]

    def name_board(self, name, revision):
        self.write("/proc/device-tree/model", name + "\0")
        self.write("/proc/cpuinfo", f"Revision\t: {revision}\nModel\t\t: {name}\n")
        self.write("/proc/device-tree/system/linux,revision", "").write_bytes(int(revision, 16).to_bytes(4))

    def enable_spi(self, buffer=4096):
        self.write(BOOT_CONFIG, self.computer.read(BOOT_CONFIG) + "dtparam=spi=on\n")
        self.write("/dev/spidev0.0", "")
        self.write("/dev/spidev0.1", "")
        self.write("/sys/module/spidev/parameters/bufsiz", f"{buffer}\n")

    def set(self, **facts):
        assert facts.keys() <= self._facts.keys()
        self._facts |= facts
        self.write("/facts.json", json.dumps(self._facts))

    def write(self, name, text):
        path = self.computer.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_name(".new").write_text(text)
        os.replace(path.with_name(".new"), path)
        return path

    def remove(self, name):
        self.computer.path(name).unlink()

    def connect(self, pin, to):
        """Connect a pin to "ground" or "3v3", or to nothing with None."""
        self.write(f"/pins/{pin}", to or "")

    def events(self, kind=None):
        with self.computer.path("/events").open("rb") as log:
            log.seek(self._read_up_to)
            for line in log.read().split(b"\n")[:-1]:
                self._read_up_to += len(line) + 1
                self._events.append(json.loads(line))
        return [event for event in self._events if kind in (None, event[0])]

    def transfers(self):
        """Return all that has gone out on a wire."""
        return [Transfer(*event[1:5], bytes.fromhex(event[5])) for event in self.events("wire")]

    def frames(self):
        """Return what a WS2812 strip has been sent."""
        return [strip_bytes(transfer) for transfer in self.transfers()]

    def is_lit(self):
        return any(any(strip_bytes(transfer)) for transfer in self.transfers()[-1:])

    def pulled_pins(self):
        """Return the pull of each pin that RPi.GPIO has set up. It claims nothing from the kernel."""
        path = self.computer.path("/dev/gpiomem")
        pulls = pi_drivers.pulls(path.read_bytes() if path.exists() else b"")
        return {pin: pull for pin, pull in enumerate(pulls) if pull}

    def held_pins(self):
        last = {event[1]: event[0] for event in self.events() if event[0] in ("claim", "release")}
        return {pin for pin, action in last.items() if action == "claim"} | self.pulled_pins().keys()

    def lifeled(self, *arguments, **options):
        if "input" not in options:
            options["stdin"] = subprocess.DEVNULL
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)

    def running(self, *arguments, **options):
        return running(*arguments, program=self.program, **options)
