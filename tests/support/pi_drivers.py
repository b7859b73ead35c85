"""The lowest layer of a Pi, for a process that otherwise runs the real libraries.

    python pi_drivers.py ROOT ARGUMENTS...     runs lifeled on the Pi that fake_pi.py laid out under ROOT

neopixel, Blinka, PlatformDetect and gpiod's Python are real. Replaced are the four compiled modules that
touch hardware, each after its source. What they are asked to do is appended to ROOT/events.
"""

import errno
import json
import os
import sys
import time
import types
from pathlib import Path

from lifeled.pi import computer as computer_module
from lifeled.pi.computer import Computer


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
    def __init__(self, root, record=True):
        self.computer = FixtureComputer(Path(root))
        self.facts = self.computer.facts
        self.record = record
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
        self.note("release", pin)

    def level(self, pin, pulled_up):
        """A pin follows whatever is connected to it, and otherwise its pull."""
        if self.computer.exists("/broken/pins"):
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
        return {"ground": 0, "3v3": 1}.get(self.computer.read(f"/pins/{pin}"), int(pulled_up))

    def glitches(self):
        """Whether this write fails, which one does after each ROOT/broken/write."""
        try:
            self.computer.path("/broken/write").unlink()
        except FileNotFoundError:
            return False
        return True


def rpi_ws281x(hardware):
    ws = types.ModuleType("_rpi_ws281x")
    ws.WS2811_SUCCESS, ws.WS2811_STRIP_RGB, ws.SK6812_STRIP_RGBW = 0, 0x00100800, 0x18100800
    errors = {
        -3: "Hardware revision is not supported",
        -9: "Failed to create mailbox device",
        -10: "DMA error",
    }

    def setter(field):
        return lambda target, value: setattr(target, field, value)

    def init(strip):
        if code := hardware.facts["init_error"]:
            return code
        strip.used = next(channel for channel in strip.channels if channel.count)
        strip.used.leds = [0] * strip.used.count
        hardware.note("init", strip.used.gpionum)
        return 0

    def led_set(channel, index, color):
        try:
            channel.leds[index] = color
        except AttributeError:  # init failed
            hardware.note("crash")
            os._exit(139)

    def render(strip):
        if not hardware.record:
            return 0
        if hardware.glitches():
            return -10
        shifts = (16, 8, 0) if strip.used.strip_type == ws.WS2811_STRIP_RGB else (16, 8, 0, 24)
        sent = bytes(color >> shift & 255 for color in strip.used.leds for shift in shifts)
        hardware.note("frame", strip.used.gpionum, sent.hex())
        return 0

    for field in ("count", "gpionum", "invert", "brightness", "strip_type"):
        setattr(ws, f"ws2811_channel_t_{field}_set", setter(field))
    ws.ws2811_t_freq_set, ws.ws2811_t_dmanum_set = setter("freq"), setter("dmanum")
    ws.ws2811_channel_t_gpionum_get = lambda channel: channel.gpionum
    ws.ws2811_channel_t_strip_type_get = lambda channel: channel.strip_type
    ws.new_ws2811_t = lambda: types.SimpleNamespace(channels=[types.SimpleNamespace() for _ in range(2)])
    ws.ws2811_channel_get = lambda strip, number: strip.channels[number]
    ws.ws2811_init, ws.ws2811_led_set, ws.ws2811_render = init, led_set, render
    ws.ws2811_get_return_t_str = errors.get
    ws.ws2811_fini = lambda strip: hardware.note("fini")
    ws.delete_ws2811_t = lambda strip: None
    return ws


def pi5_writer(hardware):
    def neopixel_write(gpio, buffer):
        if not hardware.record:
            return
        if hardware.facts["init_error"]:
            raise RuntimeError("Failed to open PIO device (error -19)")
        if hardware.glitches():
            raise RuntimeError("pio_sm_xfer_data() failed")
        hardware.note("frame", gpio._pin.id, bytes(buffer).hex())

    writer = types.ModuleType("adafruit_raspberry_pi5_neopixel_write")
    writer.neopixel_write = neopixel_write
    return writer


def rpi_gpio(hardware):
    gpio = types.ModuleType("RPi.GPIO")
    gpio.BCM, gpio.IN, gpio.PUD_DOWN, gpio.PUD_UP = 11, 1, 21, 22
    pulls, modes = {}, []

    def setup(pin, direction, pull_up_down):
        assert (modes[-1], direction) == (gpio.BCM, gpio.IN)
        if hardware.computer.generation == 5:
            raise RuntimeError("Cannot determine SOC peripheral base address")
        hardware.claim([pin], "RPi.GPIO")
        pulls[pin] = pull_up_down

    def cleanup(pins):
        for pin in pins:
            del pulls[pin]
            hardware.release(pin)

    gpio.setwarnings, gpio.setmode, gpio.setup, gpio.cleanup = lambda on: None, modes.append, setup, cleanup
    gpio.input = lambda pin: hardware.level(pin, pulls[pin] == gpio.PUD_UP)
    return gpio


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

        def get_line_name(self, offset):
            return f"GPIO{offset}"

        def request_lines(self, config, consumer, event_buffer_size):
            assert self.label.startswith("pinctrl-"), "this is not the header's controller"
            return Request(config)

        def close(self):
            pass

    _ext.Chip, _ext.LineConfig, _ext.LineSettings = Chip, LineConfig, types.SimpleNamespace


def become_pi(root, record=True):
    """Turn this process into the Pi under `root`, for good. Without `record`, frames cost nothing."""
    hardware = Hardware(root, record)
    computer = computer_module._THIS = hardware.computer
    gpio = rpi_gpio(hardware)
    sys.modules["RPi"] = types.ModuleType("RPi")
    sys.modules["RPi"].GPIO = sys.modules["RPi.GPIO"] = gpio
    writer = pi5_writer(hardware) if computer.generation == 5 else rpi_ws281x(hardware)
    sys.modules[writer.__name__] = writer
    replace_gpiod_kernel_calls(hardware)

    import adafruit_platformdetect

    adafruit_platformdetect.open = lambda name, *more, **options: computer.path(name).open(*more, **options)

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
