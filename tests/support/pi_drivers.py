"""Runs lifeled on the Pi that fake_pi.py laid out: python pi_drivers.py ROOT ARGUMENTS...

The libraries and their compiled drivers are real, and pi_devices.c gives them their device files. This module
stands in for gpiod's calls to the kernel and for the voltage on each pin. Claims are appended to ROOT/events.
"""

import ctypes
import errno
import json
import os
import sys
import time
import types
from pathlib import Path

from lifeled.pi import computer as computer_module
from lifeled.pi.computer import Computer

LEVELS_AT, PULLS_AT = 0x34, 0xE4  # in /dev/gpiomem, as on a Pi 4


class FixtureComputer(Computer):
    """Who the user is and what is installed come from ROOT/facts.json, whoever runs the tests."""

    @property
    def facts(self):
        return json.loads(self.read("/facts.json"))

    def is_root(self):
        return self.facts["root"]

    def can_use(self, name):
        return self.exists(name) and (self.is_root() or str(name) not in self.facts["denied"])

    def has_module(self, name):
        return name not in self.facts["missing"]


class Hardware:
    def __init__(self, root):
        self.computer = FixtureComputer(Path(root))
        self.facts = self.computer.facts
        self._log = os.open(self.computer.path("/events"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self._held = set(self.facts["busy_pins"])

    def note(self, *event):
        os.write(self._log, json.dumps(event).encode() + b"\n")

    def claim(self, pins, library):
        """As the kernel does, grant all of them or none."""
        if self._held.intersection(pins):
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))
        self._held.update(pins)
        for pin in pins:
            self.note("claim", pin, library)

    def release(self, pin):
        self._held.remove(pin)
        self.note("release", pin, time.monotonic())

    def level(self, pin, pulled_up):
        """A pin follows whatever is connected to it, and otherwise its pull."""
        if self.computer.exists("/broken/pins"):
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
        return {"ground": 0, "3v3": 1}.get(self.computer.read(f"/pins/{pin}"), int(pulled_up))

    def holder(self, pin):
        return "w1" if pin in self.facts["busy_pins"] else "lifeled" if pin in self._held else None


def wire_the_registers(hardware):
    """Make the register that RPi.GPIO reads follow each pin's pull and what is connected to it."""
    from RPi import GPIO

    def read(pin, real=GPIO.input):
        with hardware.computer.path("/dev/gpiomem").open("r+b") as memory:
            level = hardware.level(pin, pulls(memory.read())[pin] == "up")
            os.pwrite(memory.fileno(), (level << pin).to_bytes(4, "little"), LEVELS_AT)
        return real(pin)

    GPIO.input = read


def pulls(registers):
    bits = int.from_bytes(registers[PULLS_AT : PULLS_AT + 8], "little")
    return [(None, "up", "down")[bits >> 2 * pin & 3] for pin in range(28)]


def replace_gpiod_kernel_calls(hardware):
    import gpiod
    from gpiod import _ext
    from gpiod.line import Value

    class LineConfig(dict):
        def add_line_settings(self, offsets, settings):
            self.update(dict.fromkeys(offsets, settings))

    class Request:
        chip_name = "gpiochip"

        def __init__(self, config):
            self.config, self.offsets = config, list(config)
            hardware.claim(self.offsets, "gpiod")

        def reconfigure_lines(self, config):
            self.config = config

        def set_values(self, values):
            assert all(self.config[pin].direction == _ext.DIRECTION_OUTPUT for pin in values)
            hardware.note("drive", {pin: value.value for pin, value in values.items()})

        def get_values(self, pins, values):
            assert all(self.config[pin].direction == _ext.DIRECTION_INPUT for pin in pins)
            values[:] = [
                Value(hardware.level(pin, self.config[pin].bias == _ext.BIAS_PULL_UP)) for pin in pins
            ]

        def release(self):
            for pin in self.offsets:
                hardware.release(pin)

    class Chip:
        def __init__(self, path):
            self.label = hardware.computer.read(path)

        def get_info(self):
            return gpiod.ChipInfo("gpiochip", self.label, 54)

        def get_line_info(self, offset, watch):
            holder = hardware.holder(offset)
            return types.SimpleNamespace(used=bool(holder), consumer=holder)

        def get_line_name(self, offset):
            return f"GPIO{offset}"

        def request_lines(self, config, consumer, event_buffer_size):
            assert self.label.startswith("pinctrl-"), "this is not the header's controller"
            return Request(config)

        def close(self):
            pass

    _ext.Chip, _ext.LineConfig, _ext.LineSettings = Chip, LineConfig, types.SimpleNamespace


def become_pi(root):
    """Turn this process into the Pi under `root`, for good. It must have that Pi's environment."""
    assert ctypes.CDLL(None).lifeled_test_devices(), "the drivers would reach this computer's devices"
    hardware = Hardware(root)
    computer = computer_module._THIS = hardware.computer
    replace_gpiod_kernel_calls(hardware)
    if computer.generation < 5:
        wire_the_registers(hardware)

    from adafruit_blinka.microcontroller.generic_linux import raspberry_pi_pin

    raspberry_pi_pin._chip_paths = lambda: [Path(chip) for chip in computer.gpio_chips()]
    return hardware


def let_the_loop_break(hardware):
    """ROOT/broken/loop makes the frame loop "raise", or "stall" for as long as the file is there."""
    from lifeled.daemon.output import Output

    show = Output.show

    def show_or_break(*arguments, **options):
        if (fault := hardware.computer.read("/broken/loop")) == "raise":
            raise ZeroDivisionError
        if fault:
            hardware.note("stalled")
        while hardware.computer.exists("/broken/loop") and fault:
            time.sleep(0.01)
        show(*arguments, **options)

    Output.show = show_or_break


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    root = os.environ["LIFELED_TEST_ROOT"] = sys.argv.pop(1)
    if sys.argv[1] in ("doctor", "service"):  # these open no device
        computer_module._THIS = FixtureComputer(Path(root))
    elif sys.argv[1] == "run":
        let_the_loop_break(become_pi(root))
    else:
        become_pi(root)

    from lifeled.cli import main

    main()
